package cypress

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed noforce.md
var noForcePage string

var noForce = &rule.Rule{
	ID:         "cypress/no-force",
	Summary:    "Action is forced",
	Page:       noForcePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoForce,
}

func checkNoForce(pass *rule.Pass) {
	for command := range commands(pass, "check", "clear", "click", "dblclick", "focus", "rightclick", "select", "selectFile", "trigger", "type", "uncheck") {
		if len(command.Args) == 0 {
			continue
		}
		if force := pass.File.Field(command.Args[len(command.Args)-1], "force"); force.Is(model.Bool) && force.Num == 1 {
			found := pass.Reportf(command.Focus(), "`force` lets `%s` pass on an element that a user could not reach", command.CalleeName())
			found.Help = "remove the option, and wait for whatever covers or disables the element to go"
		}
	}
}
