package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed notestidqueries.md
var noTestIDQueriesPage string

var noTestIDQueries = &rule.Rule{
	ID:         "testing-library/no-test-id-queries",
	Summary:    "Element is found by its test id",
	Page:       noTestIDQueriesPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoTestIDQueries,
}

func checkNoTestIDQueries(pass *rule.Pass) {
	for query := range calls(pass, tl.Query) {
		if query.By == "TestId" {
			found := pass.Reportf(query.X.NameSpan(), "`%s` finds the element by something that users cannot see", query.Method)
			found.Help = "query by role, label or text"
		}
	}
}
