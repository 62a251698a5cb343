// Package workspace is the one view of a repository: its files, manifests, lock files and the
// places of its runners' settings. It executes none of them.
package workspace

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/workspace/listing"
)

// Tree is a repository during one command. It is safe for concurrent use, but for Scan.
// Its own View asks the disk each time; Record gives one that remembers.
type Tree struct {
	*View
	Root string

	overlay map[string]*source.File
	listing *listing.Listing
	scanned []string // sorted

	knownFiles, knownFolders sync.Map                 // path -> *subject
	shared                   atomic.Pointer[sync.Map] // key -> *sharedResult
}

// NewTree reads nothing yet. In a record, the files in overlay, an editor's buffers, win over the disk.
func NewTree(root string, overlay map[string]*source.File) *Tree {
	t := &Tree{Root: root, overlay: overlay, listing: listing.New(root)}
	t.View, t.listing.OnFolder = &View{tree: t}, t.learn
	t.Forget()
	return t
}

// ReadTree opens a repository and scans all of it.
func ReadTree(ctx context.Context, root string) (*Tree, []finding.Notice) {
	t := NewTree(root, nil)
	return t, t.Scan(ctx, ".")
}

// Abs returns the path by which to open a file.
func (t *Tree) Abs(file string) string { return filepath.Join(t.Root, filepath.FromSlash(file)) }

// Files returns the project's own files under a folder, as listing.Listing.Files does.
func (t *Tree) Files(ctx context.Context, folder string) ([]string, []finding.Notice) {
	return t.listing.Files(ctx, folder)
}

// Scan adds a folder's files to those that Starting, Under, In and Named choose from.
func (t *Tree) Scan(ctx context.Context, folder string) []finding.Notice {
	files, notices := t.Files(ctx, folder)
	t.scanned = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.scanned, files))))
	return notices
}

// Starting returns the files whose path starts with a prefix, sorted. The caller must not change them.
func (t *Tree) Starting(prefix string) []string {
	first, _ := slices.BinarySearch(t.scanned, prefix)
	count, _ := slices.BinarySearchFunc(t.scanned[first:], prefix, func(file, prefix string) int {
		if strings.HasPrefix(file, prefix) {
			return -1
		}
		return 1
	})
	return slices.Clip(t.scanned[first : first+count])
}

// Under returns the files in a folder, at any depth.
func (t *Tree) Under(folder string) []string {
	return t.Starting(strings.TrimPrefix(folder+"/", "./"))
}

// In returns the files directly in a folder whose base name fits one of the patterns.
func (t *Tree) In(folder string, patterns ...string) []string {
	return those(t.Under(folder), func(file string) bool { return path.Dir(file) == folder && NameFits(file, patterns...) })
}

// Named returns the files whose base name fits one of the patterns, outside folders of test data.
func (t *Tree) Named(patterns ...string) []string {
	return those(t.scanned, func(file string) bool { return NameFits(file, patterns...) && !IsSample(file) })
}

func those(files []string, wanted func(string) bool) (found []string) {
	for _, file := range files {
		if wanted(file) {
			found = append(found, file)
		}
	}
	return found
}
