package jestdom

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/rewrite"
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
			instead.element, instead.args = subject, rewrite.Argument(chain.Arg(1))
			if computesAsWritten("", chain.Arg(1)) {
				instead.fix = unsafeFix
			}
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

// computesAsWritten rules out colours, which compute to rgb(), and the empty value, which toHaveStyle ignores.
func computesAsWritten(property string, value *model.Value) bool {
	if !value.Is(model.String) || value.Name == "" {
		return false
	}
	text := strings.ToLower(property + " " + value.Name)
	return !slices.ContainsFunc([]string{"color", "background", "border", "outline", "shadow", "fill", "stroke"}, func(coloured string) bool {
		return strings.Contains(text, coloured)
	})
}
