package playwright

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed noelementhandle.md
var noElementHandlePage string

var noElementHandle = &rule.Rule{
	ID:         "playwright/no-element-handle",
	Summary:    "Element handle is used in place of a locator",
	Page:       noElementHandlePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoElementHandle,
}

func checkNoElementHandle(pass *rule.Pass) {
	for call := range methods(pass, "$", "$$") {
		found := pass.Reportf(call.Focus(), "`%s` looks once, and its handle goes stale when the page renders again", call.Label())
		found.Help = "use a locator, such as `page.getByRole(...)`"
	}
}
