package workspace

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/base/source"
)

// View reads a tree's files. Paths are slash-separated and relative to the root.
//
// One from Tree.Record is the only way in which the analysis of a file learns about other files.
// It records each question, so that a cached result or an editor's diagnostics can be checked later.
// It belongs to one goroutine, and nothing outside the root exists for it.
type View struct {
	tree     *Tree
	shared   *sync.Map
	basis    *Basis
	problems map[string]string

	// These find what is on record already. A shared result's view drops them when it is done.
	listed map[string]*subject
	byKey  map[any]*sharedResult
}

// Record starts an empty record. The tree then assumes that the files do not change: make a new one when they have.
func (t *Tree) Record() *View { return &View{tree: t, shared: t.shared.Load(), basis: &Basis{}} }

// Basis returns the record, which grows as long as the view is used.
func (v *View) Basis() *Basis { return v.basis }

// isLive tells the tree's own view, which asks the disk each time and keeps nothing.
func (v *View) isLive() bool { return v.shared == nil }

// Read returns a file's text. A missing file gives fs.ErrNotExist. The text is not kept: use Share
// for what is made from it.
func (v *View) Read(path string) (*source.File, error) {
	if v.isLive() {
		return source.Read(v.tree.Abs(path), path, source.MaxDataSize)
	}
	if v.tree.overlay[path] == nil && !v.IsFile(path) {
		return nil, fs.ErrNotExist
	}
	file := v.tree.subject(Question{Path: path})
	v.basis.Facts = append(v.basis.Facts, &file.Fact)
	text, err := v.tree.load(path)
	file.once.Do(func() { file.Answer = answerFor(text, err) })
	return text, err
}

// List returns what a folder holds, sorted by name. The caller must not change it.
func (v *View) List(path string) []Entry {
	if v.isLive() {
		found, _ := os.ReadDir(v.tree.Abs(path)) // what cannot be listed holds nothing
		return v.tree.entries(path, found)
	}
	folder := v.listed[path]
	if folder == nil {
		if v.listed == nil {
			v.listed = map[string]*subject{}
		}
		folder = v.tree.folder(path)
		v.listed[path], v.basis.Facts = folder, append(v.basis.Facts, &folder.Fact)
	}
	return folder.entries
}

// IsFile reports whether a file exists.
func (v *View) IsFile(file string) bool {
	entry, ok := v.find(file)
	return ok && !entry.Folder
}

// IsFolder reports whether a folder exists.
func (v *View) IsFolder(folder string) bool {
	entry, ok := v.find(folder)
	return ok && entry.Folder || folder == "."
}

func (v *View) find(name string) (Entry, bool) {
	if v.isLive() {
		info, err := os.Stat(v.tree.Abs(name))
		return Entry{path.Base(name), err == nil && info.IsDir()}, err == nil && name != ""
	}
	entries := v.List(path.Dir(name))
	index, ok := slices.BinarySearchFunc(entries, path.Base(name), func(e Entry, base string) int {
		return strings.Compare(e.Name, base)
	})
	if !ok {
		return Entry{}, false
	}
	return entries[index], true
}

// Problem notes that another file could not be used, with the cause and the next step.
func (v *View) Problem(file, message string) {
	if v.isLive() {
		return
	}
	if v.problems == nil {
		v.problems = map[string]string{}
	}
	v.problems[file] = message
}

type sharedResult struct {
	once  sync.Once
	value any
	view  View
}

// Share returns what compute makes for a key, computing it once until Tree.Forget. What compute
// asks goes on the record of every view that uses the result. Give each kind of result its own
// key type. compute may call Share, but never so that it comes back to its own key.
func Share[Key comparable, Result any](v *View, key Key, compute func(*View) Result) Result {
	if v.isLive() {
		return compute(v)
	}
	shared := v.byKey[key]
	if shared == nil {
		shared = v.use(key)
		shared.once.Do(func() {
			shared.value = compute(&shared.view)
			shared.view.listed, shared.view.byKey = nil, nil
		})
		for file, message := range shared.view.problems {
			v.Problem(file, message)
		}
	}
	result, _ := shared.value.(Result) // zero if compute panicked for another file
	return result
}

func (v *View) use(key any) *sharedResult {
	stored, ok := v.shared.Load(key)
	if !ok {
		stored, _ = v.shared.LoadOrStore(key, &sharedResult{view: View{tree: v.tree, shared: v.shared, basis: &Basis{}}})
	}
	shared := stored.(*sharedResult)
	if v.byKey == nil {
		v.byKey = map[any]*sharedResult{}
	}
	v.byKey[key], v.basis.Shared = shared, append(v.basis.Shared, shared.view.basis)
	return shared
}

// Problems returns the message of each file that could not be used, by the view or for a shared result that it took.
func (v *View) Problems() map[string]string {
	all := map[string]string{}
	maps.Copy(all, v.problems)
	return all
}
