package testinglibrary

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed nounnecessaryact.md
var noUnnecessaryActPage string

var noUnnecessaryAct = &rule.Rule{
	ID:         "testing-library/no-unnecessary-act",
	Summary:    "act wraps calls that need none",
	Page:       noUnnecessaryActPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Options:    func() any { return &actOptions{} },
	Check:      checkNoUnnecessaryAct,
}

type actOptions struct {
	IsStrict *bool `yaml:"is-strict" json:"isStrict" doc:"Also report an act that mixes Testing Library calls with others; on by default in the compat preset."`
}

func checkNoUnnecessaryAct(pass *rule.Pass) {
	if !uses(pass).Used {
		return
	}
	strict := pass.Compat
	if chosen := rule.Options[actOptions](pass).IsStrict; chosen != nil {
		strict = *chosen
	}
	for _, act := range pass.File.Calls() {
		if !act.Arg(0).Is(model.Func) || !isAct(pass, act) {
			continue
		}
		body := act.Arg(0).Block
		inside := readAct(pass, body)
		var found *finding.Finding
		switch {
		case isEmpty(body):
			found = pass.Reportf(act.X.NameSpan(), "an empty `act` flushes whatever is pending, and does not say what the test waits for")
			found.Help = "wait for the result with `findBy*` or `waitFor`"
		case inside.wrapped == nil, inside.mixed && !strict:
			continue
		default:
			found = pass.Reportf(act.X.NameSpan(), "`act` is not needed around `%s`: Testing Library takes care of that itself", inside.wrapped.Label())
			found.Help = "remove `act`; if React then warns, wait for the update with `findBy*` or `waitFor`"
		}
		flushes := act.Awaited() || rewrite.IsAsync(body)
		rule.Weigh(found, flushes && !inside.waits && !pass.Compat, rule.Doubt("an asynchronous `act` also flushes pending updates"))
		rule.Weigh(found, !flushes && !pass.Compat, sameOutcome)
	}
}

func isAct(pass *rule.Pass, call *model.Value) bool {
	if call.CalleeName() != "act" {
		return uses(pass).Of(call).Kind == tl.Act
	}
	module := pass.File.Origin(call.X).Symbol.Module
	return tl.IsPackage(module) || module == "react" || module == "react-dom/test-utils"
}

func isEmpty(function *model.Block) bool {
	body := function.Value.Node().Field("body")
	return body.Kind() == "statement_block" && !body.First().Exists()
}

type actContent struct {
	wrapped *model.Value // the first step that is Testing Library's
	mixed   bool         // something else happens too, which may need act
	waits   bool         // the last step is asynchronous and waited for, so it flushes promises itself
}

func readAct(pass *rule.Pass, body *model.Block) (content actContent) {
	own := 0
	for step := range steps(body) {
		call := decode(pass, step)
		if call.Kind == tl.None || call.Kind == tl.Act || call.Kind == tl.Other && (pass.Compat || call.Method != "rerender") {
			continue
		}
		own++
		content.wrapped = cmp.Or(content.wrapped, step)
		content.waits = step.Awaited() && mayBeAsync(call) && call.Kind != tl.FireEvent && (call.Kind != tl.UserEvent || !hasSyncUserEvent(pass.File))
	}
	statements := 1
	if conciseBody(body) == nil {
		statements = len(slices.Collect(body.Value.Node().Field("body").Children()))
	}
	content.mixed = own < statements
	return content
}
