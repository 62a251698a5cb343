package testinglibrary

import (
	"cmp"
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed preferscreenqueries.md
var preferScreenQueriesPage string

var preferScreenQueries = &rule.Rule{
	ID:         "testing-library/prefer-screen-queries",
	Summary:    "Query does not come from screen",
	Page:       preferScreenQueriesPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferScreenQueries,
}

func checkPreferScreenQueries(pass *rule.Pass) {
	var rendered []reportedQuery
	for query := range calls(pass, tl.Query) {
		if query.Via == tl.Screen || query.Via == tl.Scoped || !query.BuiltIn() || query.Presumed() && looksScoped(query) {
			continue
		}
		if query.Via == tl.Imported {
			found := pass.Reportf(query.X.NameSpan(), "`%s` is imported on its own, where `screen` and `within` have every query", query.Method)
			found.Help = "write `within(element)." + query.Method + "(...)`"
			continue
		}
		render := renderOf(query)
		if hasOwnRoot(pass.File, render) {
			continue
		}
		found := pass.Reportf(query.X.NameSpan(), "`%s` is taken from the result of `render`, where `screen` has every query", query.Method)
		found.Help = "write `screen." + query.Method + "(...)`"
		if query.Via == tl.Rendered && render.Is(model.Call) && render != query.Receiver() {
			rendered = append(rendered, reportedQuery{query, found})
		}
	}
	for _, group := range groupQueries(rendered, renderOf) {
		group.findings[0].Fix = screenFix(pass, group.queries)
	}
}

// renderOf returns the expression whose result a query was taken from, as far as this file's variables show.
func renderOf(query tl.Call) *model.Value {
	v := query.X
	for range 4 {
		if v.Is(model.Ref) {
			v = flow.LastWrite(v).Value
		}
		if v.Is(model.Member) {
			v = v.X
		}
	}
	return v.Unawaited()
}

func looksScoped(query tl.Call) bool {
	return query.Receiver() != nil && query.Receiver().Name == "screen" || renderOf(query).CalleeName() == "within"
}

func hasOwnRoot(file *model.File, render *model.Value) bool {
	options := render.Arg(1)
	return render.Is(model.Call) && options != nil && (file.Field(options, "container") != nil || file.Field(options, "baseElement") != nil)
}

// screenFix rewrites all queries of one render, and removes the variables that nothing else reads.
func screenFix(pass *rule.Pass, queries []tl.Call) *finding.Fix {
	var edits []finding.Edit
	var variables []*model.Var
	rewritten := map[*model.Var]int{}
	for i, query := range queries {
		imports, ok := rewrite.Import(pass, "screen", query.Value)
		holder := cmp.Or(query.Receiver(), query.X)
		if !ok || !holder.Is(model.Ref) {
			return nil
		}
		if i == 0 {
			edits = imports
		}
		if holder == query.X {
			edits = append(edits, pass.Edit(holder.Span, "screen."+query.Method))
		} else {
			edits = append(edits, pass.Edit(holder.Span, "screen"))
		}
		if rewritten[holder.Var]++; rewritten[holder.Var] == len(holder.Var.Reads) {
			variables = append(variables, holder.Var)
		}
	}
	if len(variables) > 0 {
		if edit, ok := rewrite.Undeclare(pass, variables); ok {
			edits = append(edits, edit)
		}
	}
	return rewrite.Unsafe("Use screen", edits...)
}
