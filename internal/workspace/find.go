package workspace

import (
	"path"
	"slices"
	"strings"
)

// Text returns a file's content, or "" if it cannot be read.
func (v *View) Text(file string) string {
	read, err := v.Read(file)
	if err != nil {
		return ""
	}
	return read.Text
}

// Exists reports whether there is a file or folder, ignored by git or not.
func (v *View) Exists(name string) bool {
	_, found := v.find(name)
	return found
}

// First returns the first of the names that exists in a folder, or "".
func (v *View) First(folder string, names ...string) string {
	for _, name := range names {
		if file := path.Join(folder, name); v.Exists(file) {
			return file
		}
	}
	return ""
}

// Upward is First for a folder and then each of its parents, up to the root.
func (v *View) Upward(folder string, names ...string) string {
	for _, at := range Upwards(folder) {
		if file := v.First(at, names...); file != "" {
			return file
		}
	}
	return ""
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

// Within reports whether a path is a folder or lies below it.
func Within(file, folder string) bool {
	return folder == "." || file == folder || strings.HasPrefix(file, folder+"/")
}

// NameFits reports whether a file's base name fits one of the patterns.
func NameFits(file string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		fits, _ := path.Match(pattern, path.Base(file))
		return fits
	})
}

// IsSample tells projects that are the input of tests, or someone else's, from the repository's own.
func IsSample(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch strings.ToLower(strings.Trim(folder, "_")) {
		case "testdata", "fixture", "fixtures", "node_modules", "vendor", "templates", "stubs":
			return true
		}
	}
	return false
}
