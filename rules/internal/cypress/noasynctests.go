package cypress

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed noasynctests.md
var noAsyncTestsPage string

var noAsyncTests = &rule.Rule{
	ID:         "cypress/no-async-tests",
	Summary:    "Test that runs commands is async",
	Page:       noAsyncTestsPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoAsyncTests,
}

func checkNoAsyncTests(pass *rule.Pass) { reportAsync(pass, "test", model.Test) }
