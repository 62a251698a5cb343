package testinglibrary

import (
	"cmp"
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed preferexplicitassert.md
var preferExplicitAssertPage string

var preferExplicitAssert = &rule.Rule{
	ID:         "testing-library/prefer-explicit-assert",
	Summary:    "Query stands alone as a check",
	Page:       preferExplicitAssertPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Langs:      []model.Lang{model.JS},
	Options:    func() any { return &explicitAssertOptions{IncludeFindQueries: true} },
	Check:      checkPreferExplicitAssert,
}

type explicitAssertOptions struct {
	Assertion          string `yaml:"assertion" json:"assertion" enum:"toBeInTheDocument,toBeTruthy,toBeDefined" doc:"The one matcher allowed for presence."`
	IncludeFindQueries bool   `yaml:"include-find-queries" json:"includeFindQueries" doc:"Check findBy queries too."`
}

func checkPreferExplicitAssert(pass *rule.Pass) {
	options := rule.Options[explicitAssertOptions](pass)
	for query := range calls(pass, tl.Query) {
		if query.Variant == tl.Maybe || query.Variant == tl.Find && !options.IncludeFindQueries {
			continue
		}
		if query.Parent == nil || query.Parent.Is(model.Await) && query.Parent.Parent == nil {
			found := pass.Reportf(query.X.NameSpan(), "`%s` stands alone, so it does not read as a check", query.Method)
			found.Help = "wrap it in `expect(...)." + cmp.Or(options.Assertion, "toBeInTheDocument") + "()`"
		} else if chain, asserted := assertedOn(pass, query); asserted && options.Assertion != "" {
			if present, _ := chain.Presence(); present && chain.Matcher != options.Assertion {
				found := pass.Reportf(chain.MatcherSpan(), "presence is asserted with `%s`, where the project has chosen `%s`", chain.Matcher, options.Assertion)
				found.Help = "use `" + options.Assertion + "()`"
			}
		}
	}
}
