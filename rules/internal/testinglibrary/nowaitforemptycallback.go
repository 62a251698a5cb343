package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed nowaitforemptycallback.md
var noWaitForEmptyCallbackPage string

var noWaitForEmptyCallback = &rule.Rule{
	ID:         "testing-library/no-wait-for-empty-callback",
	Summary:    "waitFor has an empty callback",
	Page:       noWaitForEmptyCallbackPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoWaitForEmptyCallback,
}

func checkNoWaitForEmptyCallback(pass *rule.Pass) {
	for wait := range calls(pass, tl.WaitFor) {
		if callback(wait) == nil {
			continue
		}
		if body := callback(wait).Value.Node().Field("body"); body.Kind() == "statement_block" && !body.First().Exists() {
			found := pass.Reportf(wait.Focus(), "this `waitFor` waits for nothing, so it only lets one turn of the event loop pass")
			found.Help = "assert in the callback what the test waits for"
		}
	}
}
