package testinglibrary

import (
	_ "embed"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed nomanualcleanup.md
var noManualCleanupPage string

var noManualCleanup = &rule.Rule{
	ID:         "testing-library/no-manual-cleanup",
	Summary:    "Test calls cleanup, which runs by itself",
	Page:       noManualCleanupPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoManualCleanup,
}

func checkNoManualCleanup(pass *rule.Pass) {
	check := func(v *model.Value, span source.Span) {
		if !v.Is(model.Member) || v.Name != "cleanup" {
			return
		}
		if symbol := pass.File.Origin(v).Symbol; tl.Framework(symbol.Module) != "" && strings.TrimPrefix(symbol.Name, "default.") == "cleanup" {
			found := pass.Reportf(span, "`cleanup` runs by itself after each test, if the runner has a global `afterEach`")
			found.Help = "remove it"
		}
	}
	for _, variable := range pass.File.Vars {
		check(variable.Only(), variable.Span)
	}
	for _, member := range pass.File.Members {
		if member.Name == "cleanup" {
			check(member, member.NameSpan())
		}
	}
}
