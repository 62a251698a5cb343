package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed awaitasyncqueries.md
var awaitAsyncQueriesPage string

var awaitAsyncQueries = &rule.Rule{
	ID:         "testing-library/await-async-queries",
	Summary:    "findBy query is not awaited",
	Page:       awaitAsyncQueriesPage,
	Level:      finding.Error,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkAwaitAsyncQueries,
}

func checkAwaitAsyncQueries(pass *rule.Pass) {
	for _, query := range floatingPromises(pass, func(call tl.Call) bool { return call.Variant == tl.Find }) {
		query.report(pass, "the test gets a promise in place of the element, whether or not it appears")
	}
}
