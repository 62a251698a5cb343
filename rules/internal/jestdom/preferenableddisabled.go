package jestdom

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed preferenableddisabled.md
var preferEnabledDisabledPage string

var preferEnabledDisabled = &rule.Rule{
	ID:         "jest-dom/prefer-enabled-disabled",
	Summary:    "Disabled state is asserted without toBeDisabled or toBeEnabled",
	Page:       preferEnabledDisabledPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPreferEnabledDisabled,
}

func checkPreferEnabledDisabled(pass *rule.Pass) {
	disabled := state{
		property: "disabled", on: "toBeDisabled", off: "toBeEnabled",
		roles: []string{"button", "textbox", "searchbox", "checkbox", "radio", "combobox", "spinbutton"},
	}
	disabled.check(pass)
	for chain := range chains(pass) {
		if chain.Not && (chain.Matcher == disabled.on || chain.Matcher == disabled.off) {
			opposite := disabled.assert(chain.Subject, chain.Matcher == disabled.off)
			opposite.fix = safeFix
			opposite.report(pass, chain, chain.Focus(), "`not."+chain.Matcher+"` is a roundabout way to write `"+opposite.matcher+"`")
		}
	}
}
