package jestdom

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed preferrequired.md
var preferRequiredPage string

var preferRequired = &rule.Rule{
	ID:         "jest-dom/prefer-required",
	Summary:    "Required state is asserted without toBeRequired",
	Page:       preferRequiredPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check: state{
		property: "required", aria: "aria-required", on: "toBeRequired",
		roles: []string{"textbox", "searchbox", "checkbox", "radio", "combobox", "listbox", "radiogroup", "spinbutton"},
	}.check,
}
