// Package listing lists a project's own files: not what git ignores, nor what was vendored or built.
package listing

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/gitrepo"
)

// parallelDepth is how many levels of folders are walked side by side.
const parallelDepth = 2

// Listing walks nothing until it is asked, and each folder asked for once. It is safe for concurrent use.
type Listing struct {
	// OnFolder, if it is set, is told what each folder holds, ignored entries included.
	OnFolder func(folder string, entries []fs.DirEntry)

	root  string
	inGit bool

	mu     sync.Mutex
	walked map[string]found

	ignores sync.Map // by the top of a work tree, a func() ignores
}

type found struct {
	files   []string
	notices []finding.Notice
}

// New prepares to list the project at an absolute path.
func New(root string) *Listing {
	_, inGit := gitrepo.Root(root)
	return &Listing{root: root, inGit: inGit, walked: map[string]found{}}
}

// Files returns the files under a folder, sorted, with a notice for each folder that cannot be
// read. All paths are slash-separated and relative to the root, which is ".". The folder itself is
// listed even if it would be skipped. The caller must not change the results.
func (l *Listing) Files(ctx context.Context, folder string) ([]string, []finding.Notice) {
	l.mu.Lock()
	defer l.mu.Unlock()
	result, done := l.walked[folder]
	if !done {
		at, notices := l.reach(ctx, folder)
		result = l.walk(ctx, at)
		result.notices = append(result.notices, notices...)
		slices.Sort(result.files)
		l.walked[folder] = result
	}
	return result.files, result.notices
}

// place is a folder, with what the walk knows on reaching it.
type place struct {
	folder   string
	depth    int
	ignored  map[string]bool // nil until git has been asked
	compiled bool            // inside a package's build output
}

func (l *Listing) walk(ctx context.Context, at place) (result found) {
	if ctx.Err() != nil {
		return result
	}
	entries, err := os.ReadDir(l.osPath(at.folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // one that vanished held nothing to miss
		result.notices = append(result.notices, unreadable(at.folder, err))
	}
	if err == nil && l.OnFolder != nil {
		l.OnFolder(at.folder, entries)
	}
	if at.depth > 0 && l.inGit && holds(entries, ".git") {
		return result // a submodule or another work tree
	}
	result.notices = append(result.notices, l.enter(ctx, &at, func(name string) bool { return holds(entries, name) })...)
	var below []place
	for _, entry := range entries {
		name, file := entry.Name(), join(at.folder, entry.Name())
		switch {
		case name == ".git", at.ignored[file], entry.IsDir() && isForeignFolder(name), !entry.IsDir() && at.compiled && isCompiledFile(name):
		case entry.IsDir():
			compiled := at.compiled || isOutputFolder(name) && holds(entries, "package.json")
			below = append(below, place{file, at.depth + 1, at.ignored, compiled})
		case entry.Type()&fs.ModeSymlink == 0 || l.listsLink(file):
			result.files = append(result.files, file)
		}
	}
	for _, more := range l.walkEach(ctx, below) {
		result.files = append(result.files, more.files...)
		result.notices = append(result.notices, more.notices...)
	}
	return result
}

func (l *Listing) walkEach(ctx context.Context, places []place) []found {
	if len(places) > 1 && places[0].depth <= parallelDepth {
		return iter.Map(places, func(at *place) found { return l.walk(ctx, *at) })
	}
	results := make([]found, len(places))
	for i, at := range places {
		results[i] = l.walk(ctx, at)
	}
	return results
}

// listsLink passes over links to folders, which can loop, and to files that are listed under
// their own name. A broken link is listed, so that reading it gives a notice.
func (l *Listing) listsLink(link string) bool {
	target, err := filepath.EvalSymlinks(l.osPath(link))
	if err != nil {
		return true
	}
	info, err := os.Stat(target)
	return err == nil && !info.IsDir() && !strings.HasPrefix(target, l.root+string(filepath.Separator))
}

func (l *Listing) osPath(file string) string { return filepath.Join(l.root, filepath.FromSlash(file)) }

func holds(entries []fs.DirEntry, name string) bool {
	_, present := slices.BinarySearchFunc(entries, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	return present
}

func join(folder, name string) string {
	if folder == "." {
		return name
	}
	return folder + "/" + name
}

func unreadable(folder string, err error) finding.Notice {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return finding.Notice{File: folder, Message: fmt.Sprintf("the folder cannot be read (%v); check its permissions or exclude it", err)}
}
