package playwright

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed noforceoption.md
var noForceOptionPage string

var noForceOption = &rule.Rule{
	ID:         "playwright/no-force-option",
	Summary:    "Action is forced",
	Page:       noForceOptionPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoForceOption,
}

func checkNoForceOption(pass *rule.Pass) {
	for call := range methods(pass, "check", "clear", "click", "dblclick", "dragAndDrop", "dragTo", "fill", "hover",
		"selectOption", "selectText", "setChecked", "tap", "uncheck") {
		if force := option(pass.File, call, "force"); force.Is(model.Bool) && force.Num == 1 {
			found := pass.Reportf(call.Focus(), "`force` lets `%s` pass on an element that a user could not reach", call.CalleeName())
			found.Help = "remove the option, and wait for whatever covers or disables the element to go"
		}
	}
}
