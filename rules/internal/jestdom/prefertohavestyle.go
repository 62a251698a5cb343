package jestdom

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
)

//go:embed prefertohavestyle.md
var preferToHaveStylePage string

var preferToHaveStyle = &rule.Rule{
	ID:         "jest-dom/prefer-to-have-style",
	Summary:    "Style is asserted without toHaveStyle",
	Page:       preferToHaveStylePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferToHaveStyle,
}

func checkPreferToHaveStyle(pass *rule.Pass) {
	const message = "the inline `style` is checked, so the test misses the same style from a sheet"
	for chain := range chains(pass) {
		subject, expected := chain.Subject, chain.Arg(0)
		instead := better{not: chain.Not, matcher: "toHaveStyle"}
		switch {
		case named(chain) == "style" && chain.Matcher == "toHaveAttribute" && chain.Arg(1) != nil && (!pass.Compat || !chain.Not):
			instead.element = subject
			instead.report(pass, chain, expected.Span, message)
		case chain.Matcher == "toContain" || chain.Matcher == "toHaveProperty":
			if instead.element = ownerOf(subject, "style"); mayBeNode(pass, instead.element) {
				instead.report(pass, chain, subject.NameSpan(), message)
			}
		case chain.Compares() && (subject.Is(model.Member) || subject.Is(model.Index)):
			instead.element = ownerOf(subject.X, "style")
			if !mayBeNode(pass, instead.element) || pass.Compat && (expected.Is(model.Call) || expected.Is(model.Member)) {
				continue
			}
			if subject.Is(model.Member) && computesAsWritten(subject.Name, expected) {
				instead.args, instead.fix = "{ "+subject.Name+": "+expected.Source()+" }", unsafeFix
			}
			instead.report(pass, chain, subject.X.NameSpan(), message)
		}
	}
}

var plainLength = lazy.Regexp(`^-?[0-9.]*[1-9][0-9.]*(px|%)$`)

// computesAsWritten accepts a value that only a style can give. A keyword or zero may be the element's default,
// a colour computes to rgb(), and toHaveStyle ignores what it cannot parse.
func computesAsWritten(property string, value *model.Value) bool {
	return value.Is(model.String) && (plainLength().MatchString(value.Name) || property == "display" && value.Name == "none")
}
