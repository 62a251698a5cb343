package jestdom

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed preferpressed.md
var preferPressedPage string

var preferPressed = &rule.Rule{
	ID:         "jest-dom/prefer-pressed",
	Summary:    "Pressed state is asserted without toBePressed",
	Page:       preferPressedPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      state{aria: "aria-pressed", on: "toBePressed", mixed: "toBePartiallyPressed", roles: []string{"button"}, since: "6.7"}.check,
}
