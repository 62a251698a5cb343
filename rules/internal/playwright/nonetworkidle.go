package playwright

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed nonetworkidle.md
var noNetworkidlePage string

var noNetworkidle = &rule.Rule{
	ID:         "playwright/no-networkidle",
	Summary:    "Test waits for the network to go idle",
	Page:       noNetworkidlePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoNetworkidle,
}

func checkNoNetworkidle(pass *rule.Pass) {
	for call := range methods(pass, "waitForLoadState", "goto", "goBack", "goForward", "reload", "setContent", "waitForNavigation", "waitForURL") {
		state := call.Arg(0)
		if call.CalleeName() != "waitForLoadState" {
			state = option(pass.File, call, "waitUntil")
		}
		if state == nil || pass.File.Text(state) != "networkidle" {
			continue
		}
		span := call.Focus()
		if state.File() == pass.File && call.Span.Contains(state.Span) {
			span = state.Span
		}
		found := pass.Reportf(span, "`networkidle` waits for a pause in the requests, which does not mean that the page is ready")
		found.Help = "assert on what the page should show, as in `await expect(locator).toBeVisible()`"
	}
}
