// Package starter writes a first specification to edit.
package starter

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/draft"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

//go:embed SPEC.en.md SPEC.ja.md SPEC.json batch-spec.schema.json schema.sql
var files embed.FS

// Write creates a specification, in JSON if the path ends in .json, and beside it the files that it
// refers to, unless they exist. It returns the paths that it wrote.
func Write(path string, language wording.Language) ([]string, error) {
	if err := checkFree(path); err != nil {
		return nil, err
	}
	sources := []string{"SPEC." + string(language) + ".md", "schema.sql"}
	if strings.EqualFold(filepath.Ext(path), ".json") {
		sources = []string{"SPEC.json", "schema.sql", "batch-spec.schema.json"}
	}
	var written []string
	for i, name := range sources {
		target := path
		if i > 0 {
			target = filepath.Join(filepath.Dir(path), name)
		}
		if _, err := os.Lstat(target); err == nil {
			continue
		}
		content, err := files.ReadFile(name)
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

func checkFree(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already; name another file", path)
	}
	return nil
}

// Draft creates a specification from a design document, and tells out what is left to fill in.
// Without a language, it takes the document's.
func Draft(out io.Writer, path, from string, language wording.Language) error {
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return errors.New("a draft is written in Markdown; name a file that ends in .md")
	}
	design, err := source.Read(from, from, spec.MaxSize)
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s: there is no such file; check the path", from)
	} else if err != nil {
		return fmt.Errorf("%s: %w; --from reads Markdown, which pandoc makes of Word and HTML", from, err)
	}
	if err := cmp.Or(checkFree(path), spec.CheckEncoding(design)); err != nil {
		return err
	}
	language = cmp.Or(language, spec.LanguageOf(design.Text))
	text, left, err := draft.From(design, path, language)
	if err == nil {
		err = atomicfile.Write(path, []byte(text))
	}
	if err != nil {
		return err
	}
	next := language.Say("draft.next", escape.Shell("testvet", "batch", "--until", "cases", "--", path))
	for _, line := range slices.Concat([]string{language.Say("draft.wrote", path, from)}, left, []string{next}) {
		fmt.Fprintln(out, escape.Terminal(line))
	}
	return nil
}
