package execute

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// RunsFolder holds the folders of all runs.
const RunsFolder = "test_runs"

// original lists a folder that is only ever read.
type original struct {
	root    string
	names   []string // a folder comes before its content
	entries map[string]entry
	bytes   int64
}

type entry struct {
	fs.FileInfo
	from string // where its content is, or what a link says
}

func readOriginal(root string) (*original, error) {
	o := &original{root: root, entries: map[string]entry{}}
	return o, o.add(".", root, nil)
}

// add lists what is at path under a name. Above are the folders on the way there.
func (o *original) add(name, path string, above []string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return ignoreUnreadable(err)
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		return o.addLink(name, path, info, above)
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return nil
	}
	o.put(name, entry{info, path})
	if o.bytes += info.Size(); len(o.names) > maxEntries || o.bytes > maxBytes {
		return errTooLarge
	}
	if !info.IsDir() {
		return nil
	}
	children, err := os.ReadDir(path)
	for _, child := range children {
		if child.Name() == ".git" || child.Name() == RunsFolder {
			continue
		}
		if err := o.add(filepath.Join(name, child.Name()), filepath.Join(path, child.Name()), append(above, path)); err != nil {
			return err
		}
	}
	return ignoreUnreadable(err)
}

// addLink keeps a link that stays in the copy, and one to an installed program, which finds its
// libraries by its place. What any other leads to is copied, since a job could write through it.
func (o *original) addLink(name, path string, link fs.FileInfo, above []string) error {
	target, err := filepath.EvalSymlinks(path)
	info, statErr := os.Stat(path)
	switch {
	case err != nil || statErr != nil:
	case within(o.root, target):
		short, _ := filepath.Rel(filepath.Dir(filepath.Join(o.root, name)), target) // both are absolute
		o.put(name, entry{link, short})
	case info.Mode().IsRegular() && info.Mode()&0o111 != 0 && filepath.Base(filepath.Dir(target)) == "bin":
		o.put(name, entry{link, target})
	case !slices.ContainsFunc(above, func(folder string) bool { return within(target, folder) }):
		return o.add(name, target, above)
	}
	return nil
}

func (o *original) put(name string, e entry) { o.names, o.entries[name] = append(o.names, name), e }

// ignoreUnreadable passes over what the job could not read either.
func ignoreUnreadable(err error) error {
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// restore makes the folder at root like the original, and touches only what differs.
func (o *original) restore(ctx context.Context, root string, written func(name string)) error {
	intact := make(map[string]bool, len(o.names))
	var surplus []string
	err := filepath.WalkDir(root, func(path string, found fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(root, path) // it lies within
		if intact[name] = o.entries[name].isAt(path); !intact[name] {
			if surplus = append(surplus, path); found.Type().IsRegular() && written != nil {
				written(name)
			}
		}
		return ctx.Err()
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, path := range slices.Backward(surplus) {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	for _, name := range o.names {
		if !intact[name] {
			if err := cmp.Or(ctx.Err(), o.entries[name].copyTo(filepath.Join(root, name))); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e entry) isAt(path string) bool {
	now, err := os.Lstat(path)
	switch {
	case err != nil || e.FileInfo == nil || now.Mode().Type() != e.Mode().Type():
		return false
	case now.Mode().IsRegular():
		return now.Size() == e.Size() && now.ModTime().Equal(e.ModTime()) && now.Mode().Perm() == e.Mode().Perm()
	}
	target, _ := os.Readlink(path)
	return now.IsDir() || target == e.from
}

func (e entry) copyTo(path string) error {
	switch {
	case e.IsDir():
		return os.Mkdir(path, 0o777)
	case !e.Mode().IsRegular():
		return os.Symlink(e.from, path)
	}
	from, err := os.Open(e.from)
	if err != nil {
		return ignoreUnreadable(err)
	}
	defer from.Close()
	// A process started meanwhile would hold the file open for writing, and so keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	to, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), os.Chtimes(path, time.Time{}, e.ModTime()), os.Chmod(path, e.Mode().Perm()))
}
