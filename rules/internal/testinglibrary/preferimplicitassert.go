package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed preferimplicitassert.md
var preferImplicitAssertPage string

var preferImplicitAssert = &rule.Rule{
	ID:         "testing-library/prefer-implicit-assert",
	Summary:    "Presence is asserted of a query that throws",
	Page:       preferImplicitAssertPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Langs:      []model.Lang{model.JS},
	Check:      checkPreferImplicitAssert,
}

func checkPreferImplicitAssert(pass *rule.Pass) {
	for query := range calls(pass, tl.Query) {
		chain, asserted := assertedOn(pass, query)
		if present, _ := chain.Presence(); asserted && present && query.Variant != tl.Maybe && chain.Subject.Unawaited() == query.Value {
			found := pass.Reportf(query.X.NameSpan(), "`%s` throws when nothing matches, so asserting presence adds nothing", query.Method)
			found.Help = "let the query stand alone"
		}
	}
}
