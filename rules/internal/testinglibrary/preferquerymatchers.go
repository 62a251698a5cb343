package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed preferquerymatchers.md
var preferQueryMatchersPage string

var preferQueryMatchers = &rule.Rule{
	ID:         "testing-library/prefer-query-matchers",
	Summary:    "Matcher is used with the wrong kind of query",
	Page:       preferQueryMatchersPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Langs:      []model.Lang{model.JS},
	Options: func() any {
		return &queryMatcherOptions{ValidEntries: []queryMatcher{{Matcher: "toBeVisible", Query: "get"}}}
	},
	Check: checkPreferQueryMatchers,
}

type queryMatcherOptions struct {
	ValidEntries []queryMatcher `yaml:"valid-entries" json:"validEntries" doc:"For each matcher, the query that it needs."`
}

type queryMatcher struct {
	Matcher string `yaml:"matcher" json:"matcher" required:"" doc:"A matcher's name, such as toBeVisible."`
	Query   string `yaml:"query" json:"query" required:"" enum:"get,query" doc:"The kind of query that it needs."`
}

func checkPreferQueryMatchers(pass *rule.Pass) {
	entries := rule.Options[queryMatcherOptions](pass).ValidEntries
	for query := range calls(pass, tl.Query) {
		chain, asserted := assertedOn(pass, query)
		for _, entry := range entries {
			if wanted := tl.Variant(entry.Query); asserted && entry.Matcher == chain.Matcher && query.Variant != tl.Find && query.Variant != wanted {
				found := pass.Reportf(query.X.NameSpan(), "`%s` goes with `%sBy*` queries, not with `%s`", chain.Matcher, wanted, query.Method)
				found.Help = "use `" + query.As(wanted) + "`"
			}
		}
	}
}
