package jestdom

import (
	_ "embed"
	"slices"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed prefertohavevalue.md
var preferToHaveValuePage string

var preferToHaveValue = &rule.Rule{
	ID:         "jest-dom/prefer-to-have-value",
	Summary:    "Value is asserted without toHaveValue",
	Page:       preferToHaveValuePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferToHaveValue,
}

func checkPreferToHaveValue(pass *rule.Pass) {
	for chain := range chains(pass) {
		name, element, expected := named(chain), chain.Subject, chain.Arg(1)
		switch {
		case (name == "value" || name == "aria-valuenow") && expected != nil:
			if chain.Matcher == "toHaveProperty" && !mayBeNode(pass, element) {
				continue
			}
		case chain.Compares():
			name, element, expected = "value", ownerOf(chain.Subject, "value"), chain.Arg(0)
			if element == nil || !hasTextValue(nodeOf(pass, element).Query) {
				continue
			}
		default:
			continue
		}
		query := nodeOf(pass, element).Query
		if isCheckable(query) {
			continue
		}
		instead := better{element: element, not: chain.Not, matcher: "toHaveValue", args: rewrite.Argument(expected)}
		// toHaveValue gives a number for a number input, and null for an empty one.
		isText := expected.Is(model.String) && strings.ContainsFunc(expected.Name, unicode.IsLetter)
		takesText := hasTextValue(query) || isText && (roleOf(query) == "combobox" || query.By == "PlaceholderText")
		if text := pass.File.Origin(expected).Value; name == "value" && takesText && (text.Is(model.String) || text.Is(model.Template)) {
			instead.fix = unsafeFix
		}
		instead.report(pass, chain, chain.Focus(), "`"+name+"` is checked by hand, where `toHaveValue` reads the control's current value")
	}
}

// hasTextValue reports whether a query shows that its element is no checkbox or radio button, which toHaveValue refuses.
func hasTextValue(query tl.Call) bool {
	return roleOf(query) == "textbox" || roleOf(query) == "searchbox"
}

func isCheckable(query tl.Call) bool { return slices.Contains(checkableRoles, roleOf(query)) }
