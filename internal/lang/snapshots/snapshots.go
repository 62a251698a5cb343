// Package snapshots is the frontend for files of snapshots whose test file is gone. The others are
// read along with their tests.
package snapshots

import (
	"path"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/snapshot/snapfile"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/workspace"
)

type frontend struct{}

// New returns the frontend.
func New() lang.Frontend { return frontend{} }

func (frontend) Handles(file string) bool {
	return slices.Contains([]string{".snap", ".txt", ".json", ".yml", ".html", ".xml"}, path.Ext(file))
}

func (frontend) Classify(files *workspace.View, file string, _ bool) lang.Verdict {
	if owner, _, ok := snapfile.Owner(file); ok && !files.IsFile(owner) {
		return lang.IsTest
	}
	return lang.NotTest
}

func (frontend) Sniff(string) bool { return false }

func (frontend) Load(_ *workspace.View, src *source.File) (*model.File, error) {
	file := model.NewBuilder(src, model.Snapshots, nil).Finish()
	file.Dialect = &model.Dialect{API: func(model.Symbol) *model.API { return nil }}
	return file, nil
}
