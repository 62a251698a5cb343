package lang

import (
	"errors"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/workspace"
)

// Reader turns the files of one language into unlinked models.
type Reader struct {
	Parse Parser
	Lower func(*source.File, *syntax.Tree) *model.File
}

// Read parses and lowers a file's text.
func (r Reader) Read(src *source.File) (*model.File, error) {
	if len(src.Text) > source.MaxCodeSize {
		return nil, errors.New("it is too large to parse; split it or exclude it")
	}
	tree, err := r.Parse(src.Path, src.Text)
	if err != nil {
		return nil, err
	}
	return r.Lower(src, tree), nil
}

type helperKey string

// Helper returns a file that tests depend on, or nil if there is none or it cannot be read.
// It is kept for the run, so ask only for the files that support tests.
func (r Reader) Helper(files *workspace.View, path string) *model.File {
	if !files.IsFile(path) {
		return nil
	}
	return workspace.Share(files, helperKey(path), func(files *workspace.View) (file *model.File) {
		src, err := files.Read(path)
		if err == nil {
			file, err = r.Read(src)
		}
		if err != nil {
			files.Problem(path, "tests depend on it, but "+err.Error())
		}
		return file
	})
}
