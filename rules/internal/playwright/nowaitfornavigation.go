package playwright

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed nowaitfornavigation.md
var noWaitForNavigationPage string

var noWaitForNavigation = &rule.Rule{
	ID:         "playwright/no-wait-for-navigation",
	Summary:    "Test uses the racy waitForNavigation",
	Page:       noWaitForNavigationPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoWaitForNavigation,
}

func checkNoWaitForNavigation(pass *rule.Pass) {
	for call := range methods(pass, "waitForNavigation") {
		found := pass.Reportf(call.Focus(), "`waitForNavigation` misses a navigation that has already happened, and accepts any other")
		found.Help = "use `page.waitForURL(...)` or `await expect(page).toHaveURL(...)`"
	}
}
