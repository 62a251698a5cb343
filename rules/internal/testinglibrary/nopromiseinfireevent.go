package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed nopromiseinfireevent.md
var noPromiseInFireEventPage string

var noPromiseInFireEvent = &rule.Rule{
	ID:         "testing-library/no-promise-in-fire-event",
	Summary:    "fireEvent is given a promise",
	Page:       noPromiseInFireEventPage,
	Level:      finding.Error,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkNoPromiseInFireEvent,
}

func checkNoPromiseInFireEvent(pass *rule.Pass) {
	for event := range calls(pass, tl.FireEvent) {
		target := event.Arg(0)
		held := target
		if target.Is(model.Ref) {
			held = target.Var.Only()
		}
		if decode(pass, held).Variant == tl.Find || held.Is(model.Call) && held.New && held.CalleeName() == "Promise" {
			found := pass.Reportf(target.Focus(), "`%s` needs an element, and throws when it gets a promise", event.Label())
			found.Help = "await the promise first"
			found.Fix = rewrite.AddAwait(pass, target)
		}
	}
}
