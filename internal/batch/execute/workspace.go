package execute

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxLinks = 200

// workspace makes folders that look like the job's own, through a link to each of its entries.
// Relative paths work there, and the files that the job creates stay out of its source.
type workspace struct {
	source, parent string
	entries        []string
	linkable       bool
}

func newWorkspace(source, parent string) workspace {
	entries, err := os.ReadDir(source)
	w := workspace{source: source, parent: parent, linkable: err == nil && len(entries) <= maxLinks}
	for _, entry := range entries {
		if !strings.HasPrefix(parent, filepath.Join(source, entry.Name(), "run_")) && entry.Name() != ".git" {
			w.entries = append(w.entries, entry.Name())
		}
	}
	return w
}

// create returns a case's folder, and the folder to run the job in. That is the job's own where
// links cannot be made, as on Windows without the privilege.
func (w workspace) create(name string) (folder, workingDir string, err error) {
	folder = filepath.Join(w.parent, name)
	if err := os.Mkdir(folder, 0o777); err != nil {
		if err = os.RemoveAll(folder); err == nil {
			err = os.MkdirAll(folder, 0o777)
		}
		if err != nil {
			return "", "", cannotWrite(err)
		}
	}
	if !w.linkable || slices.ContainsFunc(w.entries, func(entry string) bool {
		return os.Symlink(filepath.Join(w.source, entry), filepath.Join(folder, entry)) != nil
	}) {
		return folder, w.source, nil
	}
	return folder, folder, nil
}

// release removes a folder, or if it is kept for a person, the links in it. What cannot be removed
// is only clutter.
func (w workspace) release(folder string, keep bool) {
	if !keep {
		_ = os.RemoveAll(folder)
		return
	}
	for _, entry := range w.entries {
		_ = os.Remove(filepath.Join(folder, entry))
	}
}

// anchor makes a path that leaves the job's folder absolute, since no link leads there.
func (w workspace) anchor(argument string) string {
	if !strings.HasPrefix(filepath.ToSlash(argument), "../") {
		return argument
	}
	return filepath.Join(w.source, argument)
}

func cannotWrite(err error) error {
	return fmt.Errorf("cannot prepare a case: %w; check the folder's permissions and free space", err)
}
