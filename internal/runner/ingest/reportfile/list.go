package reportfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// List returns the file at path, or the files in that folder at any depth, and follows links.
// seen holds the real paths that are not to be listed again; what cannot be listed goes to lost.
func List(path string, seen map[string]bool, lost func(path string, err error)) []string {
	target, err := filepath.EvalSymlinks(path)
	var info os.FileInfo
	if err == nil {
		info, err = os.Stat(target)
	}
	var entries []os.DirEntry
	if err == nil && info.IsDir() {
		entries, err = os.ReadDir(target)
	}
	if err != nil {
		lost(path, fmt.Errorf("it cannot be opened (%w); check its permissions, and where a link leads", cmp.Or(errors.Unwrap(err), err)))
		return nil
	}
	if seen[target] {
		return nil
	}
	if seen[target] = true; !info.IsDir() {
		return []string{path}
	}
	var files []string
	for _, entry := range entries {
		// ._NAME is what macOS packs beside a file.
		if name := entry.Name(); name != "node_modules" && name != ".git" && !strings.HasPrefix(name, "._") {
			files = append(files, List(filepath.Join(path, name), seen, lost)...)
		}
	}
	return files
}

// HasReportName reports whether a file's name alone suggests a report, so that it is missed if it cannot be read.
func HasReportName(file string) bool {
	extensions := []string{".xml", ".junit", ".json", ".jsonl", ".ndjson", ".info", ".lcov", ".out", ".cov", ".coverprofile"}
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(file)))
}
