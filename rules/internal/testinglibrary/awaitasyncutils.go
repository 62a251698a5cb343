package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed awaitasyncutils.md
var awaitAsyncUtilsPage string

var awaitAsyncUtils = &rule.Rule{
	ID:         "testing-library/await-async-utils",
	Summary:    "waitFor is not awaited",
	Page:       awaitAsyncUtilsPage,
	Level:      finding.Error,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkAwaitAsyncUtils,
}

func checkAwaitAsyncUtils(pass *rule.Pass) {
	for _, wait := range floatingPromises(pass, func(call tl.Call) bool { return call.Kind == tl.WaitFor || call.Kind == tl.WaitForRemoval }) {
		wait.report(pass, "its condition cannot fail the test")
	}
}
