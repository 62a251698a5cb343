// Package starter writes a first specification to edit.
package starter

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/batch/wording"
)

//go:embed SPEC.en.md SPEC.ja.md SPEC.json batch-spec.schema.json schema.sql
var files embed.FS

// Write creates a specification, in JSON if the path ends in .json, and beside it the files that it
// refers to, unless they exist. It returns the paths that it wrote.
func Write(path string, language wording.Language) ([]string, error) {
	if _, err := os.Lstat(path); err == nil {
		return nil, fmt.Errorf("%s exists already; name another file", path)
	}
	sources := []string{"SPEC." + string(language) + ".md", "schema.sql"}
	if strings.EqualFold(filepath.Ext(path), ".json") {
		sources = []string{"SPEC.json", "schema.sql", "batch-spec.schema.json"}
	}
	var written []string
	for i, source := range sources {
		target := path
		if i > 0 {
			target = filepath.Join(filepath.Dir(path), source)
		}
		if _, err := os.Lstat(target); err == nil {
			continue
		}
		content, err := files.ReadFile(source)
		if err == nil {
			err = atomicfile.Write(target, content)
		}
		if err != nil {
			return written, err
		}
		written = append(written, target)
	}
	return written, nil
}
