package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed preferusereventsetup.md
var preferUserEventSetupPage string

var preferUserEventSetup = &rule.Rule{
	ID:         "testing-library/prefer-user-event-setup",
	Summary:    "Action is called on userEvent itself",
	Page:       preferUserEventSetupPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Langs:      []model.Lang{model.JS},
	Check:      checkPreferUserEventSetup,
}

func checkPreferUserEventSetup(pass *rule.Pass) {
	for action := range calls(pass, tl.UserEvent) {
		if action.Via != tl.Session && !hasSyncUserEvent(pass.File) {
			found := pass.Reportf(action.X.NameSpan(), "`%s` starts a session of its own, which forgets held keys and the pointer", action.Label())
			found.Help = "write `const user = userEvent.setup()` once, then `user." + action.Method + "(...)`"
		}
	}
}
