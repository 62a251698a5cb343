package jestdom

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed preferchecked.md
var preferCheckedPage string

var preferChecked = &rule.Rule{
	ID:         "jest-dom/prefer-checked",
	Summary:    "Checked state is asserted without toBeChecked",
	Page:       preferCheckedPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      state{property: "checked", aria: "aria-checked", on: "toBeChecked", mixed: "toBePartiallyChecked", roles: checkableRoles}.check,
}
