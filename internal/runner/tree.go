package runner

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/workspace/listing"
)

// Tree is the files of a repository that git does not ignore.
type Tree struct {
	Root  string
	files []string // sorted
}

// ReadTree lists a repository.
func ReadTree(ctx context.Context, root string) (*Tree, []finding.Notice) {
	files, notices := listing.New(root).Files(ctx, ".")
	return &Tree{Root: root, files: files}, notices
}

// Under returns the files in a folder, at any depth.
func (t *Tree) Under(folder string) []string {
	if folder == "." {
		return t.files
	}
	first, _ := slices.BinarySearch(t.files, folder+"/")
	end, _ := slices.BinarySearch(t.files, folder+"0") // '0' follows '/'
	return t.files[first:end]
}

// Named returns the files whose base name fits one of the patterns, outside folders of test data.
func (t *Tree) Named(patterns ...string) []string {
	var found []string
	for _, file := range t.files {
		if nameFits(file, patterns...) && !isSample(file) {
			found = append(found, file)
		}
	}
	return found
}

// In returns the files directly in a folder whose base name fits one of the patterns.
func (t *Tree) In(folder string, patterns ...string) []string {
	var found []string
	for _, file := range t.Under(folder) {
		if path.Dir(file) == folder && nameFits(file, patterns...) {
			found = append(found, file)
		}
	}
	return found
}

// Exists asks the disk, so it sees ignored files too.
func (t *Tree) Exists(file string) bool {
	_, err := os.Stat(t.Abs(file))
	return err == nil && file != ""
}

// First returns the first of the names that exists in a folder, or "".
func (t *Tree) First(folder string, names ...string) string {
	for _, name := range names {
		if file := path.Join(folder, name); t.Exists(file) {
			return file
		}
	}
	return ""
}

// Upward is First for a folder and then each of its parents, up to the root.
func (t *Tree) Upward(folder string, names ...string) string {
	for ; ; folder = path.Dir(folder) {
		if file := t.First(folder, names...); file != "" || folder == "." {
			return file
		}
	}
}

// Text returns a file's content, or "" if it cannot be read.
func (t *Tree) Text(file string) string {
	read, err := source.Read(t.Abs(file), file, source.MaxCodeSize)
	if err != nil {
		return ""
	}
	return read.Text
}

// Settings returns the variables of an env file.
func (t *Tree) Settings(file string) map[string]string { return secret.ParseEnv(t.Text(file)) }

// Abs returns the path by which to open a file.
func (t *Tree) Abs(file string) string { return filepath.Join(t.Root, filepath.FromSlash(file)) }

func nameFits(file string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		fits, _ := path.Match(pattern, path.Base(file))
		return fits
	})
}

// isSample tells projects that are the input of tests, or someone else's, from the repository's own.
func isSample(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch strings.ToLower(strings.Trim(folder, "_")) {
		case "testdata", "fixture", "fixtures", "node_modules", "vendor", "templates", "stubs":
			return true
		}
	}
	return false
}
