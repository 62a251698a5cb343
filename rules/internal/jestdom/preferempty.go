package jestdom

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed preferempty.md
var preferEmptyPage string

var preferEmpty = &rule.Rule{
	ID:         "jest-dom/prefer-empty",
	Summary:    "Emptiness is asserted without toBeEmptyDOMElement",
	Page:       preferEmptyPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferEmpty,
}

func checkPreferEmpty(pass *rule.Pass) {
	for chain := range chains(pass) {
		read, wantsNull, wantsEmpty, not := chain.Subject, chain.WantsNull(), chain.Compares() && isEmptyString(chain.Arg(0)), chain.Not
		if holds, boolean := chain.Truth(); boolean && read.Is(model.Op) && (read.Name == "==" || read.Name == "!=") {
			wantsNull, wantsEmpty, not = read.Arg(1).Is(model.Null), isEmptyString(read.Arg(1)), holds == (read.Name == "!=")
			read = read.Arg(0)
		}
		var element *model.Value
		if wantsNull {
			element = ownerOf(read, "firstChild")
		} else if wantsEmpty {
			element = ownerOf(read, "innerHTML")
		}
		if mayBeNode(pass, element) {
			better{element: element, not: not, matcher: "toBeEmptyDOMElement", fix: unsafeFix}.
				report(pass, chain, read.Focus(), "`"+read.Name+"` is a roundabout way to ask whether the element is empty")
		}
	}
}
