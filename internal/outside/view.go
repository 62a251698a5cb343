package outside

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/source"
)

// View is the tree as one analysis sees it, with a record of what it asked. It belongs to one goroutine.
// Paths are slash-separated and relative to the root; nothing outside the root exists.
type View struct {
	tree     *Tree
	asked    map[Question]struct{}
	used     map[any]*sharedResult
	problems map[string]string
}

// View starts an empty record.
func (t *Tree) View() *View {
	return &View{tree: t, asked: map[Question]struct{}{}}
}

// Read returns a file's text. A missing file gives fs.ErrNotExist. The text is not kept: use Share
// for what is made from it.
func (v *View) Read(file string) (*source.File, error) {
	if v.tree.overlay[file] == nil && !v.IsFile(file) {
		return nil, fs.ErrNotExist
	}
	v.asked[Question{Path: file}] = struct{}{}
	text, _, err := v.tree.read(file)
	return text, err
}

// List returns what a folder holds, sorted by name. The caller must not change it.
func (v *View) List(folder string) []Entry {
	v.asked[Question{Path: folder, Folder: true}] = struct{}{}
	return v.tree.folder(folder).entries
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
	entries := v.List(path.Dir(name))
	index, ok := slices.BinarySearchFunc(entries, path.Base(name), func(e Entry, base string) int {
		return strings.Compare(e.Name, base)
	})
	if !ok {
		return Entry{}, false
	}
	return entries[index], true
}

// Upwards returns a folder and those above it, ending with the root.
func Upwards(folder string) []string {
	folders := []string{folder}
	for folder != path.Dir(folder) {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

// Problem notes that another file could not be used, with the cause and the next step.
func (v *View) Problem(file, message string) {
	if v.problems == nil {
		v.problems = map[string]string{}
	}
	v.problems[file] = message
}

type sharedResult struct {
	once  sync.Once
	value any
	view  *View
}

// Share returns what compute makes for a key, computing it once for the whole run. What compute
// asks goes on the record of every view that uses the result. Give each kind of result its own
// key type. compute may call Share, but never so that it comes back to its own key.
func Share[Key comparable, Result any](v *View, key Key, compute func(*View) Result) Result {
	shared := v.used[key]
	if shared == nil {
		stored, ok := v.tree.shared.Load(key)
		if !ok {
			stored, _ = v.tree.shared.LoadOrStore(key, &sharedResult{view: v.tree.View()})
		}
		shared = stored.(*sharedResult)
		if v.used == nil {
			v.used = map[any]*sharedResult{}
		}
		v.used[key] = shared
		shared.once.Do(func() { shared.value = compute(shared.view) })
	}
	result, _ := shared.value.(Result) // zero if compute panicked for another file
	return result
}

// Questions returns all that the view asked, through shared results too, in a fixed order.
func (v *View) Questions() []Question {
	all := map[Question]struct{}{}
	v.visit(map[*View]bool{}, func(view *View) { maps.Copy(all, view.asked) })
	return slices.SortedFunc(maps.Keys(all), func(a, b Question) int {
		if a.Folder != b.Folder && a.Path == b.Path {
			return map[bool]int{true: 1, false: -1}[a.Folder]
		}
		return cmp.Compare(a.Path, b.Path)
	})
}

// Problems returns the message of each file that could not be used.
func (v *View) Problems() map[string]string {
	all := map[string]string{}
	v.visit(map[*View]bool{}, func(view *View) { maps.Copy(all, view.problems) })
	return all
}

func (v *View) visit(seen map[*View]bool, each func(*View)) {
	each(v)
	for _, shared := range v.used {
		if !seen[shared.view] {
			seen[shared.view] = true
			shared.view.visit(seen, each)
		}
	}
}
