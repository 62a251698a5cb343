package jestdom

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed preferfocus.md
var preferFocusPage string

var preferFocus = &rule.Rule{
	ID:         "jest-dom/prefer-focus",
	Summary:    "Focus is asserted through document.activeElement",
	Page:       preferFocusPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferFocus,
}

func checkPreferFocus(pass *rule.Pass) {
	for chain := range chains(pass) {
		if !chain.Compares() {
			continue
		}
		element := chain.Arg(0)
		if isActiveElement(element) {
			element = chain.Subject
		} else if !isActiveElement(chain.Subject) {
			continue
		}
		if element.Is(model.Null) || isActiveElement(element) {
			continue
		}
		// A missing element passes not.toBe, but makes toHaveFocus throw.
		query := nodeOf(pass, element).Query
		exists := query.Kind == tl.Query && query.Variant != tl.Maybe && !query.All
		inPage := query.Via == tl.Screen || query.Via == tl.Rendered // a frame has an active element of its own
		// A query that now runs before the focus is read must not wait.
		same := chain.Matcher == "toBe" && inPage && (exists || !chain.Not) && !element.Is(model.Await)
		better{element: element, not: chain.Not, matcher: "toHaveFocus", fix: safeIf(same)}.
			report(pass, chain, chain.Focus(), "a failed comparison with `document.activeElement` prints two whole DOM trees")
	}
}

func isActiveElement(v *model.Value) bool {
	document := ownerOf(v, "activeElement")
	return document != nil && document.Name == "document" && document.Base().Is(model.Global)
}
