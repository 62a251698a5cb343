package flaky

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed checkafteraction.md
var checkAfterActionPage string

var checkAfterAction = &rule.Rule{
	ID:         "flaky/check-after-action",
	Summary:    "A check that does not retry comes right after an action in the browser",
	Page:       checkAfterActionPage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.PHP},
	Check:      checkCheckAfterAction,
}

func checkCheckAfterAction(pass *rule.Pass) {
	if !slices.ContainsFunc(pass.File.Events, func(event *model.Event) bool { return event.Has(model.Glances) }) {
		return
	}
	for _, call := range pass.File.Calls() {
		action := edgeOf(pass.File, call, true)
		if !pass.File.API(action).Has(model.Acts) || isWaitedOut(pass.File, action) {
			continue
		}
		next := nextStep(call)
		check := pass.File.API(edgeOf(pass.File, next, false))
		if !check.Has(model.Glances) {
			continue
		}
		found := pass.Reportf(next.Focus(), "`%s` looks once, right after `%s`, so it fails if the page is slower than the test", next.CalleeName(), call.CalleeName())
		found.Help = "first wait for the change with " + check.Instead
		rule.Weigh(found, check.Key != model.Address, rule.Doubt("a script may change the page before the action returns"))
		rule.Relate(found, action, "the action is here")
	}
}

// isWaitedOut reports whether a wait wraps an action: around its callback, or as a link without a condition just before it.
func isWaitedOut(file *model.File, action *model.Value) bool {
	return file.API(action.In.Func().Value.PassedTo()).Has(model.Retries) || action.In.InPollingLoop() ||
		file.API(action.Receiver()).Has(model.Retries) && len(action.Receiver().Args) == 0
}

// nextStep returns the call that runs next, but for those that only make its arguments, or nil.
func nextStep(call *model.Value) *model.Value {
	for next := range flow.CallsAfter(call) {
		if isStep(next) {
			return next
		}
	}
	return nil
}

func isStep(call *model.Value) bool {
	for call.Parent.Is(model.Member) || call.CalledBy() != nil {
		call = call.Parent
	}
	return call.Parent == nil || call.Parent.Is(model.Return) || call.Parent.Is(model.Assign)
}

// edgeOf returns the first or last step of the helper that a call runs, or the call itself.
func edgeOf(file *model.File, call *model.Value, last bool) *model.Value {
	const maxDepth = 4
	for range maxDepth {
		helper, edge := file.Body(call), (*model.Value)(nil)
		if helper == nil {
			break
		}
		for _, step := range helper.Calls {
			if step.In == helper && isStep(step) && (last || edge == nil) {
				edge = step
			}
		}
		call = edge
	}
	return call
}
