package playwright

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed nowaitforselector.md
var noWaitForSelectorPage string

var noWaitForSelector = &rule.Rule{
	ID:         "playwright/no-wait-for-selector",
	Summary:    "Test uses waitForSelector",
	Page:       noWaitForSelectorPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoWaitForSelector,
}

func checkNoWaitForSelector(pass *rule.Pass) {
	for call := range methods(pass, "waitForSelector") {
		found := pass.Reportf(call.Focus(), "`waitForSelector` repeats the wait that actions and web-first assertions make by themselves")
		found.Help = "remove it, or write `await expect(locator).toBeVisible()`"
	}
}
