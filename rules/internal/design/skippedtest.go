package design

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

//go:embed skippedtest.md
var skippedTestPage string

var skippedTest = &rule.Rule{
	ID:         "design/skipped-test",
	Summary:    "Test is always skipped",
	Page:       skippedTestPage,
	Level:      finding.Note,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Aliases: []string{
		"jest/no-disabled-tests",
		"vitest/no-disabled-tests",
		"playwright/no-skipped-test",
		"jest/no-commented-out-tests",
		"vitest/no-commented-out-tests",
		"playwright/no-commented-out-tests",
	},
	Check: checkSkippedTest,
}

func checkSkippedTest(pass *rule.Pass) {
	report := func(span source.Span) {
		found := pass.Reportf(span, "this test never runs, so it rots while it looks like coverage")
		found.Help = "fix it, delete it, or skip it only on the condition that breaks it"
	}
	for skip := range pass.File.With(model.Skip) {
		if owner := skip.In.Owner(); (skip.In.IsStep() || owner.Role == model.Suite || owner.Shape == model.Module) && flow.Certain(skip) {
			report(markSpan(skip))
		}
	}
	for _, block := range pass.File.Blocks {
		if block.Marks&model.Skip != 0 {
			report(block.NameSpan)
		}
	}
}
