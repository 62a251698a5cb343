package jestdom

import (
	"cmp"
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed prefertohaveattribute.md
var preferToHaveAttributePage string

var preferToHaveAttribute = &rule.Rule{
	ID:         "jest-dom/prefer-to-have-attribute",
	Summary:    "Attribute is asserted without toHaveAttribute",
	Page:       preferToHaveAttributePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferToHaveAttribute,
}

func checkPreferToHaveAttribute(pass *rule.Pass) {
	for chain := range chains(pass) {
		element := cmp.Or(calledOn(chain.Subject, "getAttribute"), calledOn(chain.Subject, "hasAttribute"))
		if !mayBeNode(pass, element) || pass.Compat && chain.Not {
			continue
		}
		reader := chain.Subject.CalleeName()
		instead := better{element: element, not: chain.Not, matcher: "toHaveAttribute", args: rewrite.Argument(chain.Subject.Arg(0))}
		if chain.Matcher == "toBeDefined" || chain.Matcher == "toBeUndefined" || reader == "hasAttribute" && chain.WantsNull() {
			instead.report(pass, chain, chain.MatcherSpan(), "`"+chain.Matcher+"` says the same of `"+reader+"` whether or not the attribute is there")
		} else if translateAttribute(chain, reader, &instead) {
			instead.report(pass, chain, chain.Focus(), "a failed check of `"+reader+"` names neither the attribute nor the element")
		}
	}
}

func translateAttribute(chain expectation.Chain, reader string, instead *better) bool {
	expected := chain.Arg(0)
	switch wanted, boolean := chain.Truth(); {
	case reader == "hasAttribute":
		instead.not, instead.fix = !wanted, safeFix
		return boolean
	case chain.WantsNull():
		instead.not, instead.fix = !chain.Not, safeFix
	case chain.Compares():
		// toHaveAttribute takes undefined to mean any value, and null to be a value.
		instead.args += ", " + rewrite.Argument(expected)
		if text := expected.File().Origin(expected).Value; text.Is(model.String) || text.Is(model.Template) {
			instead.fix = safeIf(text == expected)
		}
	case expected != nil && (chain.Matcher == "toContain" || chain.Matcher == "toMatch"):
		isRegexp, asymmetric := expected.Node().Kind() == "regex", "stringContaining"
		if isRegexp || chain.Matcher == "toMatch" && !expected.Is(model.String) {
			asymmetric = "stringMatching"
		}
		instead.args += ", expect." + asymmetric + "(" + rewrite.Argument(expected) + ")"
		// Negated, it would pass for a missing attribute. An expect of another name has no expect beside it.
		if !chain.Not && chain.Start.X.Base().Name == "expect" {
			instead.fix = safeIf(isRegexp && chain.Matcher == "toMatch" || expected.Is(model.String))
		}
	default:
		return false
	}
	return true
}
