package playwright

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed nopagepause.md
var noPagePausePage string

var noPagePause = &rule.Rule{
	ID:         "playwright/no-page-pause",
	Summary:    "page.pause is left in a test",
	Page:       noPagePausePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoPagePause,
}

func checkNoPagePause(pass *rule.Pass) {
	for call := range methods(pass, "pause") {
		// Under a condition, such as a debugging variable, it is meant to stay.
		if onPage(pass.File, call) && (pass.Compat || !call.In.Conditional()) {
			pass.Reportf(call.Focus(), "`%s` stops a headed run until somebody resumes it", call.Label()).Help = "remove it"
		}
	}
}
