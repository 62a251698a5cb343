// Package analyzers offers testvet's rules for Go tests as one go/analysis analyzer. It needs no cgo.
package analyzers

import (
	"golang.org/x/tools/go/analysis"

	"github.com/testvet/testvet/internal/analysis/link"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/lang/golang/driver"
	"github.com/testvet/testvet/internal/lint/suppress"
)

// Analyzer runs the recommended rules. Its flags change its Settings.
var Analyzer = newAnalyzer(Settings{})

// New returns an analyzer with settings of its own. It fails if they name an unknown rule.
func New(settings Settings) (*analysis.Analyzer, error) {
	if _, err := settings.rules(); err != nil {
		return nil, err
	}
	return newAnalyzer(settings), nil
}

type checker struct {
	Settings
	nolint bool
}

func newAnalyzer(settings Settings) *analysis.Analyzer {
	c := &checker{Settings: settings}
	analyzer := &analysis.Analyzer{
		Name: "testvet",
		Doc: "find the tests that will flake, mislead or rot\n\n" +
			"Each message starts with the id of its rule, which `testvet explain ID` describes.",
		Requires:         []*analysis.Analyzer{driver.Request},
		RunDespiteErrors: true,
		Run:              c.run,
	}
	c.addFlags(&analyzer.Flags)
	analyzer.Flags.BoolVar(&c.nolint, "nolint", true, "honour //nolint:testvet comments")
	return analyzer
}

func (c *checker) run(pass *analysis.Pass) (any, error) {
	if job := pass.ResultOf[driver.Request].(*driver.Job); job != nil {
		job.Result = rule.Run(job.File, job.Rules, job.Compat)
		return nil, nil
	}
	enabled, err := c.rules()
	if err != nil {
		return nil, err
	}
	files, err := driver.Load(pass, link.Helpers{Sleep: c.SleepHelpers, Assert: c.AssertHelpers})
	for _, file := range files {
		c.report(pass, file, rule.Run(file, enabled, false))
	}
	return nil, err
}

func (c *checker) report(pass *analysis.Pass, file *model.File, result rule.Result) {
	for _, notice := range result.Notices {
		pass.Report(analysis.Diagnostic{Pos: driver.Pos(file, 0), Message: notice.Message})
	}
	comments := suppress.Parse(file.Source, nil)
	if !c.nolint {
		comments = comments.Own()
	}
	finding.Sort(result.Findings)
	for _, found := range result.Findings {
		if (found.Level > finding.Note || c.Notes) && !comments.Hides(&found, nil) {
			pass.Report(diagnosticOf(file, found))
		}
	}
}

// diagnosticOf suits golangci-lint, which prints no category, makes an issue of each related
// place, and applies every fix that it is given.
func diagnosticOf(file *model.File, found finding.Finding) analysis.Diagnostic {
	diagnostic := analysis.Diagnostic{
		Pos: driver.Pos(file, found.Location.Span.Lo), End: driver.Pos(file, found.Location.Span.Hi),
		Category: found.Rule, Message: found.Rule + ": " + found.Message,
	}
	if found.Help != "" {
		diagnostic.Message += "; " + found.Help
	}
	if found.Fix != nil && found.Fix.Safe {
		fix := analysis.SuggestedFix{Message: found.Fix.Title}
		for _, edit := range found.Fix.Edits {
			fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{
				Pos: driver.Pos(file, edit.Location.Span.Lo), End: driver.Pos(file, edit.Location.Span.Hi), NewText: []byte(edit.Text),
			})
		}
		diagnostic.SuggestedFixes = []analysis.SuggestedFix{fix}
	}
	return diagnostic
}
