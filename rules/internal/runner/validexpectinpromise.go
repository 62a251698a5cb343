package runner

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/promise"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

var (
	//go:embed validexpectinpromise.jest.md
	jestValidExpectInPromisePage string
	//go:embed validexpectinpromise.vitest.md
	vitestValidExpectInPromisePage string
	//go:embed validexpectinpromise.playwright.md
	playwrightValidExpectInPromisePage string
)

var validExpectInPromise = rule.Rule{
	ID:         "valid-expect-in-promise",
	Summary:    "Assertion is in a promise that nothing waits for",
	Level:      finding.Error,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkExpectInPromise,
}

func checkExpectInPromise(pass *rule.Pass) {
	for _, call := range pass.File.Calls() {
		if !promise.IsHandler(call.CalleeName()) || !promise.Floats(call) || call.Awaited() || !chainAsserts(call) {
			continue
		}
		test := call.In.Func()
		if test.Role != model.Test || rewrite.TakesDone(test) || !pass.Compat && maySettleLater(test, call) {
			continue
		}
		found := pass.Reportf(call.X.NameSpan(), "nothing waits for this promise, so the test ends before the assertions in its callback run")
		found.Help, found.Fix = "await or return the promise", rewrite.AddAwait(pass, call)
	}
}

func chainAsserts(call *model.Value) bool {
	for ; promise.IsHandler(call.CalleeName()); call = call.Receiver() {
		if slices.ContainsFunc(call.Args, func(arg *model.Value) bool { return arg.Is(model.Func) && len(arg.Block.Asserts()) > 0 }) {
			return true
		}
	}
	return false
}

// maySettleLater reports whether the test goes on to wait for something, as when it advances the timers that the promise needs.
func maySettleLater(test *model.Block, call *model.Value) bool {
	for node := range test.Value.Node().Descendants() {
		if kind := node.Kind(); node.Span().Lo >= call.Span.Hi && (kind == "await_expression" || kind == "return_statement") {
			return true
		}
	}
	return false
}
