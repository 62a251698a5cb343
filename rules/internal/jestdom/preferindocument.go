package jestdom

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
)

//go:embed preferindocument.md
var preferInDocumentPage string

var preferInDocument = &rule.Rule{
	ID:         "jest-dom/prefer-in-document",
	Summary:    "Presence is asserted without toBeInTheDocument",
	Page:       preferInDocumentPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferInDocument,
}

func checkPreferInDocument(pass *rule.Pass) {
	for chain := range chains(pass) {
		present, ok := generalPresence(chain)
		if !ok {
			continue
		}
		held := chain.Subject
		if held.Is(model.Ref) {
			held = flow.LastWrite(held).Value
		}
		query := rule.Shared(pass, tl.Decode).OfAny(held.Unawaited())
		if query.Kind != tl.Query || query.All && chain.Matcher == "toHaveLength" || !pass.Compat && cannotFail(pass, chain, query) {
			continue
		}
		if query.All {
			better{element: chain.Subject, matcher: "toHaveLength"}.
				report(pass, chain, chain.MatcherSpan(), "`"+query.Method+"` gives a list, so `"+chain.Matcher+"` does not tell whether anything matched")
			continue
		}
		// What screen has just found is in the document; an element kept in a variable may have left it.
		fresh := chain.Subject == query.Value && query.Via == tl.Screen && query.Variant != tl.Find
		fix := safeIf(fresh && (chain.Matcher != "toBeDefined" || query.Variant == tl.Get))
		// A select has a length of its own, and an element that was found earlier may have left since.
		if chain.Matcher == "toHaveLength" || !present && (chain.Matcher == "toBeDefined" || query.Next() != chain.Start) {
			fix = noFix
		}
		better{element: chain.Subject, not: !present, matcher: "toBeInTheDocument", fix: fix}.
			report(pass, chain, chain.MatcherSpan(), "`"+chain.Matcher+"` does not say that the test is about an element's presence")
	}
}

// generalPresence is Chain.Presence for the matchers that take any value.
func generalPresence(chain expectation.Chain) (present, ok bool) {
	switch length := chain.Arg(0); {
	case chain.WantsNull():
		return chain.Not, true
	case chain.Matcher == "toHaveLength":
		return length.Is(model.Number) && (length.Num == 1) != chain.Not, length.Is(model.Number) && length.Num <= 1
	case chain.Matcher == "toBeInTheDocument", chain.Matcher == "toBeOnTheScreen":
		return false, false
	}
	return chain.Presence()
}

// cannotFail reports whether another rule reports the assertion as one that always passes.
func cannotFail(pass *rule.Pass, chain expectation.Chain, query tl.Call) bool {
	return query.Variant == tl.Maybe && (query.All && pass.Runs("testing-library/prefer-presence-queries") ||
		chain.Matcher == "toBeDefined" && pass.Runs("design/tautology"))
}
