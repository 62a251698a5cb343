package cypress

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed nopause.md
var noPausePage string

var noPause = &rule.Rule{
	ID:         "cypress/no-pause",
	Summary:    "cy.pause is left in a test",
	Page:       noPausePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoPause,
}

func checkNoPause(pass *rule.Pass) {
	for command := range commands(pass, "pause") {
		pass.Reportf(command.Focus(), "`pause` stops an interactive run until somebody resumes it").Help = "remove it"
	}
}
