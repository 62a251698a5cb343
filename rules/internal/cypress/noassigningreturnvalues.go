package cypress

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed noassigningreturnvalues.md
var noAssigningReturnValuesPage string

var noAssigningReturnValues = &rule.Rule{
	ID:         "cypress/no-assigning-return-values",
	Summary:    "Result of a command is stored",
	Page:       noAssigningReturnValuesPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoAssigningReturnValues,
}

func checkNoAssigningReturnValues(pass *rule.Pass) {
	for command := range commands(pass) {
		if assign := command.Parent; assign.Is(model.Assign) && assign.Name == model.Define && isQueued(command) {
			found := pass.Reportf(assign.X.Focus(), "`%s` returns a chain that runs later, not its element or value", firstCommand(command).Label())
			found.Help = "name the result with `.as(...)`, or use it in `.then(...)`"
		}
	}
}
