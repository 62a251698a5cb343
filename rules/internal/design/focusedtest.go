package design

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed focusedtest.md
var focusedTestPage string

var focusedTest = &rule.Rule{
	ID:         "design/focused-test",
	Summary:    "A focused test keeps all others from running",
	Page:       focusedTestPage,
	Level:      finding.Error,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS, model.PHP, model.Go},
	Aliases: []string{
		"jest/no-focused-tests",
		"vitest/no-focused-tests",
		"playwright/no-focused-test",
	},
	Check: checkFocusedTest,
}

func checkFocusedTest(pass *rule.Pass) {
	for focus := range pass.File.With(model.Focus) {
		found := pass.Reportf(markSpan(focus), "`%s` keeps the other tests from running, and the suite still looks green", focus.At.Label())
		found.Help = "remove the focus, and pick tests on the command line instead"
		wrapper := focus.At.In.Func().Value
		rule.Weigh(found, wrapper != nil && wrapper.Parent.Is(model.Assign) && wrapper.Parent.X.Is(model.Member) && wrapper.Parent.X.Name == focus.At.CalleeName(),
			rule.Doubt("it defines the project's own way to focus a test"))
	}
}
