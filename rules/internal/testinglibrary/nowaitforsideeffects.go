package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed nowaitforsideeffects.md
var noWaitForSideEffectsPage string

var noWaitForSideEffects = &rule.Rule{
	ID:         "testing-library/no-wait-for-side-effects",
	Summary:    "waitFor repeats an action",
	Page:       noWaitForSideEffectsPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkNoWaitForSideEffects,
}

func checkNoWaitForSideEffects(pass *rule.Pass) {
	for wait := range calls(pass, tl.WaitFor) {
		body := callback(wait)
		if body == nil {
			continue
		}
		for step := range steps(body) {
			if kind := decode(pass, step).Kind; kind != tl.FireEvent && kind != tl.UserEvent && !uses(pass).Renders(step) {
				continue
			}
			found := pass.Reportf(step.Focus(), "`%s` runs again on every retry of `waitFor`, so more often on a slow machine", step.Label())
			found.Help = "act before the wait; use `findBy*` if the element must appear first"
			statement, anchor := rewrite.Alone(step), rewrite.Alone(wait.Value)
			leads := statement.Next().Exists() && statement == body.Value.Node().Field("body").First()
			if leads && anchor.Exists() && wait.Parent.Is(model.Await) {
				found.Fix = rewrite.Unsafe("Move the action before the wait", rewrite.MoveBefore(pass, statement.Span(), anchor)...)
			}
		}
	}
}
