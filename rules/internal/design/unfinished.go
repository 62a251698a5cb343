package design

import (
	"cmp"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
)

// checkUnfinished reports what is written as a check and never makes one.
func checkUnfinished(pass *rule.Pass) {
	file := pass.File
	for start := range file.With(model.Idle) {
		test := start.In.Enclosing(model.Test)
		if test != nil && (len(rule.Shared(pass, checksOf)[test]) > 0 || !pass.Runs(noAssertion.ID)) {
			found := pass.Reportf(start.At.Focus(), "this assertion cannot fail: `%s` is given no matcher", start.At.CalleeName())
			found.Help = cmp.Or(start.Instead, "end it with a matcher")
		}
	}
	for _, assertion := range file.Asserts {
		if name := assertion.Call; name.Is(model.Member) && name.Parent == nil && isUncalled(pass, assertion) {
			pass.Reportf(name.NameSpan(), "this assertion cannot fail: `%s` is never called", name.Name).Help = "call it, with what you expect"
		}
	}
	for wait := range file.With(model.Retries) {
		if callback := wait.At.Arg(0); wait.Site == wait.At && wait.Relation == model.Throws && callback.Is(model.Func) && !mayThrow(callback.Block) {
			reportEmptyWait(pass, wait.At, callback.Block)
		}
	}
}

// isUncalled leaves the matchers of Jest's kind to the runner's own rule, if that is on.
func isUncalled(pass *rule.Pass, assertion *model.Assertion) bool {
	hasOwnRule := slices.ContainsFunc([]string{"jest", "vitest", "playwright"}, func(family string) bool { return pass.Runs(family + "/valid-expect") })
	return pass.File.Dialect.Matcher(assertion.Call.Name).Method && (!hasOwnRule || len(assertion.Call.Name) < 3 || assertion.Call.Name[:2] != "to")
}

func mayThrow(callback *model.Block) bool {
	return slices.ContainsFunc(callback.Exits, func(exit *model.Value) bool { return exit.Is(model.Throw) }) ||
		slices.ContainsFunc(callback.Returns, func(result *model.Value) bool { return result.Unawaited().Is(model.Ref) }) || // it may be a promise
		slices.ContainsFunc(callback.Calls, func(call *model.Value) bool {
			api := callback.File.API(call)
			return !api.Has(model.OrNull|model.NeverNull|model.Pure) && (api.Effects != 0 || callback.File.Body(call) != nil || !isOnlyCompared(call))
		})
}

// isOnlyCompared reports whether a call is there for its answer, which is compared, and not because it may throw.
func isOnlyCompared(call *model.Value) bool {
	for call.Parent.Is(model.Member) && call.Parent.CalledBy() == nil {
		call = call.Parent
	}
	return givesAnswer(call.Parent)
}

func reportEmptyWait(pass *rule.Pass, wait *model.Value, callback *model.Block) {
	if len(callback.Calls) == 1 && pass.Runs("testing-library/prefer-find-by") {
		// A lone query that has a form which waits is that rule's.
		if query := callback.Calls[0]; pass.File.API(query).Instead != "" && (query.Parent == nil || query.Parent.Is(model.Return)) {
			return
		}
	}
	found := pass.Reportf(wait.Focus(), "this wait cannot fail: `%s` tries again only while its callback throws, and this one does not", wait.CalleeName())
	found.Help = "assert on the condition inside the callback"
	isBlank := len(callback.Returns)+len(callback.Calls) == 0 || len(callback.Returns) == 1 && callback.Returns[0].IsLiteral()
	rule.Weigh(found, isBlank, rule.Doubt("it may be there to let one turn pass"))
}
