package jestdom

import (
	_ "embed"
	"regexp"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed prefertohavetextcontent.md
var preferToHaveTextContentPage string

var preferToHaveTextContent = &rule.Rule{
	ID:         "jest-dom/prefer-to-have-text-content",
	Summary:    "Text is asserted without toHaveTextContent",
	Page:       preferToHaveTextContentPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferToHaveTextContent,
}

func checkPreferToHaveTextContent(pass *rule.Pass) {
	for chain := range chains(pass) {
		element, expected := ownerOf(chain.Subject, "textContent"), chain.Arg(0)
		if expected == nil || !chain.Compares() && chain.Matcher != "toContain" && chain.Matcher != "toMatch" || !mayBeNode(pass, element) {
			continue
		}
		instead := better{element: element, not: chain.Not, matcher: "toHaveTextContent", args: rewrite.Argument(expected)}
		// The matcher collapses the element's white space, so text with any other cannot match.
		plain := expected.Is(model.String) && strings.Join(strings.Fields(expected.Name), " ") == expected.Name
		switch {
		case plain && chain.Compares():
			instead.args, instead.fix = "/^"+strings.ReplaceAll(regexp.QuoteMeta(expected.Name), "/", `\/`)+"$/", unsafeFix
		case plain && expected.Name != "", !chain.Compares() && !expected.Is(model.String):
			instead.fix = unsafeFix
		}
		instead.report(pass, chain, chain.Focus(), "`textContent` is checked by hand, so a change of white space alone fails the test")
	}
}
