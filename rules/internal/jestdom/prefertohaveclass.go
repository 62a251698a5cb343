package jestdom

import (
	_ "embed"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed prefertohaveclass.md
var preferToHaveClassPage string

var preferToHaveClass = &rule.Rule{
	ID:         "jest-dom/prefer-to-have-class",
	Summary:    "Class is asserted without toHaveClass",
	Page:       preferToHaveClassPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferToHaveClass,
}

func checkPreferToHaveClass(pass *rule.Pass) {
	for chain := range chains(pass) {
		instead := classListCheck(pass, chain)
		if instead.element == nil {
			instead = classNameCheck(pass, chain)
		}
		if instead.element != nil {
			instead.matcher = "toHaveClass"
			instead.report(pass, chain, chain.MatcherSpan(), "the element's classes are checked by hand, where `toHaveClass` matches whole names and shows them all")
		}
	}
}

func classListCheck(pass *rule.Pass, chain expectation.Chain) better {
	subject, expected := chain.Subject, chain.Arg(0)
	if wanted, boolean := chain.Truth(); boolean {
		element := ownerOf(calledOn(subject, "contains"), "classList")
		if !mayBeNode(pass, element) || pass.Compat && chain.Not {
			return better{}
		}
		return hasClass(element, subject.Arg(0), !wanted)
	}
	if subject.Is(model.Index) {
		subject = subject.X
	}
	element := ownerOf(subject, "classList")
	switch {
	case element == nil || expected == nil || !isQueried(pass, element):
	case chain.Matcher == "toContain" && subject == chain.Subject:
		return hasClass(element, expected, chain.Not)
	case chain.Matcher == "toContain", chain.Compares():
		return better{element: element}
	}
	return better{}
}

func hasClass(element, name *model.Value, not bool) better {
	oneName := name.Is(model.String) && name.Name != "" && !strings.ContainsFunc(name.Name, unicode.IsSpace)
	return better{element: element, not: not, args: rewrite.Argument(name), fix: safeIf(oneName)}
}

func classNameCheck(pass *rule.Pass, chain expectation.Chain) better {
	element, expected, exact := ownerOf(chain.Subject, "className"), chain.Arg(0), chain.Compares()
	if name := named(chain); name == "class" || name == "className" {
		element, expected, exact = chain.Subject, chain.Arg(1), true
		if pass.Compat && chain.Not && expected.Is(model.Call) {
			return better{}
		}
	}
	if element == nil || expected == nil || !exact && chain.Matcher != "toContain" || !isQueried(pass, element) {
		return better{}
	}
	if expected.CalleeName() == "stringContaining" && expected.Arg(0) != nil {
		expected, exact = expected.Arg(0), false
	}
	instead := better{element: element, not: chain.Not, args: rewrite.Argument(expected)}
	if exact {
		instead.args += ", { exact: true }"
	}
	// To lack a whole name is less than to lack a part of one.
	if !expected.Is(model.Call) && !isEmptyString(expected) && (exact || !chain.Not) {
		instead.fix = unsafeFix
	}
	return instead
}
