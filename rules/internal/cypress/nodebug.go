package cypress

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed nodebug.md
var noDebugPage string

var noDebug = &rule.Rule{
	ID:         "cypress/no-debug",
	Summary:    "cy.debug is left in a test",
	Page:       noDebugPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoDebug,
}

func checkNoDebug(pass *rule.Pass) {
	for command := range commands(pass, "debug") {
		pass.Reportf(command.Focus(), "`debug` stops the run for anyone with the developer tools open").Help = "remove it"
	}
}
