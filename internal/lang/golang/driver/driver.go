// Package driver joins the Go frontend to go/analysis, so that one analyzer serves both the
// command line, on stub imports, and the drivers that have full types.
package driver

import (
	"go/ast"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/lang/golang/lower"
)

// Job is a file that the command line has already loaded, with the rules that its config chose.
// The analyzer leaves Result in it, which says more than a diagnostic can.
type Job struct {
	File   *model.File
	Rules  []rule.Enabled
	Compat bool
	Result rule.Result
}

// Request is the prerequisite through which an analyzer gets its Job. Under any driver but Run,
// the Job is nil, and the analyzer works from the pass and its own settings.
var Request = &analysis.Analyzer{
	Name:             "testvetjob",
	Doc:              "hands the testvet analyzer its work when the testvet command is the driver",
	RunDespiteErrors: true,
	ResultType:       reflect.TypeFor[*Job](),
	Run:              func(*analysis.Pass) (any, error) { return (*Job)(nil), nil },
}

// Run is the command line's driver: it runs the analyzer on a package of one file with stub imports.
func Run(analyzer *analysis.Analyzer, job Job) (rule.Result, error) {
	unit := job.File.Dialect.Frontend.(lower.Unit)
	_, err := analyzer.Run(&analysis.Pass{
		Analyzer: analyzer, Fset: unit.Fset, Files: []*ast.File{unit.Syntax},
		Pkg: unit.Package, TypesInfo: unit.Info, TypesSizes: types.SizesFor("gc", "amd64"),
		ResultOf: map[*analysis.Analyzer]any{Request: &job},
		Report:   func(analysis.Diagnostic) {},
	})
	return job.Result, err
}
