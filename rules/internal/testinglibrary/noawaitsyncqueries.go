package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed noawaitsyncqueries.md
var noAwaitSyncQueriesPage string

var noAwaitSyncQueries = &rule.Rule{
	ID:         "testing-library/no-await-sync-queries",
	Summary:    "Synchronous query is awaited",
	Page:       noAwaitSyncQueriesPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkNoAwaitSyncQueries,
}

func checkNoAwaitSyncQueries(pass *rule.Pass) {
	for query := range calls(pass, tl.Query) {
		awaited := query.Parent.Is(model.Await)
		if query.Variant == tl.Find || !awaited && (!query.Parent.Is(model.Member) || query.Parent.Name != "then") {
			continue
		}
		found := pass.Reportf(query.X.NameSpan(), "`%s` looks once and returns no promise, so nothing waits for the element", query.Method)
		found.Help = "remove `await`, or wait for the element with `" + query.As(tl.Find) + "`"
		if query.Variant == tl.Maybe {
			found.Help = "remove `await`, or retry the assertion with `waitFor`"
		}
		if awaited && !query.Presumed() {
			if found.Fix = rewrite.RemoveAwait(pass, query.Parent); found.Fix != nil {
				found.Fix.Safe = endsTest(query.Value)
			}
		}
	}
}

// endsTest reports whether a call is a test's last statement, after which nothing can notice a lost turn.
func endsTest(call *model.Value) bool {
	statement := rewrite.Alone(call)
	return call.In.Role == model.Test && statement.Parent() == call.In.Value.Node().Field("body") && !statement.Next().Exists()
}
