package design

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed conditionalassertion.md
var conditionalAssertionPage string

var conditionalAssertion = &rule.Rule{
	ID:         "design/conditional-assertion",
	Summary:    "Assertion runs only on some paths, and the test passes on the others",
	Page:       conditionalAssertionPage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Aliases: []string{
		"jest/no-conditional-expect",
		"vitest/no-conditional-expect",
		"playwright/no-conditional-expect",
	},
	Check: checkConditionalAssertion,
}

func checkConditionalAssertion(pass *rule.Pass) {
	warned := map[*model.Block]bool{}
	for _, assertion := range pass.File.Asserts {
		test := assertion.Start.In.Owner()
		if assertion.Guard != nil || test.Role != model.Test || !assertion.Start.In.Conditional() || test.Inherits(model.Counts|model.Skip) {
			continue
		}
		checks := rule.Shared(pass, checksOf)[test]
		arm := avoidableArm(assertion, checks)
		if arm == nil || meansUnreachable(pass.File, assertion) || holdsOnlyEnd(arm, test) {
			continue
		}
		var found *finding.Finding
		if arm.Shape == model.Branch {
			found = pass.Reportf(assertion.Focus(), "this assertion is skipped when the condition is false, and the test passes all the same")
			found.Help = "assert on the condition first, or fail in the other branch"
		} else {
			found = pass.Reportf(assertion.Focus(), "this assertion runs only if the code fails, so the test also passes when it does not")
			found.Help = "expect the failure with " + pass.File.Dialect.Advice[model.Counts]
		}
		othersRun := slices.ContainsFunc(checks, func(check *model.Event) bool {
			// A check after a handler tends to notice, in another way, that nothing was thrown.
			return alwaysRuns(check) && (arm.Shape == model.Branch || check.At.Span.Lo >= arm.Span.Hi)
		})
		if warned[arm] || othersRun || pass.File.Dialect.TestsRunner || arm.Shape == model.Branch && (arm.InLoop() != nil || isExplained(arm.Cond)) || forbidsOnly(assertion) {
			found.Level = finding.Note
		}
		warned[arm] = true
	}
}

// holdsOnlyEnd reports whether a test's `done` is called in one arm alone, so that it times out on the others.
func holdsOnlyEnd(arm, test *model.Block) bool {
	if len(test.Params) == 0 {
		return false
	}
	ends := slices.DeleteFunc(slices.Clone(test.LastParam().Reads), func(done *model.Value) bool { return done.CalledBy() == nil })
	return len(ends) > 0 && !slices.ContainsFunc(ends, func(done *model.Value) bool { return !done.In.Within(arm) && len(done.Parent.Args) == 0 })
}

// forbidsOnly recognises "if there is an error, it is not this one", which the other path satisfies as well.
func forbidsOnly(assertion *model.Assertion) bool {
	return assertion.Negated && (assertion.Relation == model.Contains || assertion.Relation == model.Equal && assertion.Start.In.Shape == model.Catch)
}

// alwaysRuns counts a failure under one condition as a check of that condition.
func alwaysRuns(check *model.Event) bool {
	if check.Has(model.Fail) && check.In.Shape == model.Branch {
		return !check.In.Parent.Conditional()
	}
	return !check.In.Conditional()
}

// avoidableArm returns the branch or handler around an assertion that the test can pass without.
func avoidableArm(assertion *model.Assertion, checks []*model.Event) *model.Block {
	if assertion.Start.In.InPollingLoop() {
		return nil
	}
	for block := range assertion.Start.In.UpToOwner() {
		switch {
		case block.Shape == model.Branch && !isCovered(block, checks) && dependsOnOutcome(block) && !isNarrowing(block, checks):
			return block
		case (block.Shape == model.Catch || block.Role == model.OnFailure) && !failsWithoutError(block, checks):
			return block
		}
	}
	return nil
}

// isCovered reports whether the paths that miss an arm are checked as well.
func isCovered(arm *model.Block, checks []*model.Event) bool {
	for _, other := range arm.Arms {
		if other != arm && (len(checksIn(other, checks)) > 0 || exits(other)) {
			return true
		}
	}
	return exits(arm) && slices.ContainsFunc(checks, func(check *model.Event) bool { return check.At.Span.Lo >= arm.Span.Hi })
}

func exits(block *model.Block) bool {
	return slices.ContainsFunc(block.Exits, func(exit *model.Value) bool { return exit.In == block })
}

// dependsOnOutcome reports whether a condition looks at what the test did, and not at its case or its platform.
func dependsOnOutcome(arm *model.Block) bool {
	outcome, condition := false, arm.Cond
	for part := range condition.Sources {
		if variable := part.Var; variable != nil && part.Is(model.Ref) {
			inTest := variable.In.Enclosing(model.Test) != nil
			if variable.Param > 0 && variable.In.Inherits(model.Parameterised) || isLoopVariable(variable) {
				return false
			}
			outcome = outcome || inTest && !variable.Only().IsLiteral() && slices.ContainsFunc(variable.Writes, isResult)
		}
		outcome = outcome || part.Is(model.Await) || isMadeForEachTest(part.Receiver()) || condition.File().API(part).Has(model.OrNull|model.Solid) ||
			isResultOfProduct(part, arm)
	}
	return outcome
}

// isResultOfProduct tells parse(text).ok from isWindows(): a part of the result is read, and the
// callee is the project's code under test or is what the arm goes on to use.
func isResultOfProduct(call *model.Value, arm *model.Block) bool {
	file := arm.File
	if !call.Is(model.Call) || !call.Parent.Is(model.Member) || !arm.Cond.Span.Contains(call.Span) || file.API(call).Effects&^model.MayAssert != 0 {
		return false
	}
	if body := file.Body(call); body != nil {
		return body.File.Product
	}
	callee := file.Origin(call.X)
	return callee.Value.Is(model.Opaque) || strings.HasPrefix(callee.Symbol.Module, ".") ||
		slices.ContainsFunc(arm.Calls, func(other *model.Value) bool { return model.Same(other, call) })
}

func isMadeForEachTest(object *model.Value) bool {
	write := object.LastWrite()
	return write.At != nil && write.At.In.Owner().Role == model.BeforeEach && isResult(write)
}

func isResult(write model.Write) bool {
	for part := range write.Value.Parts() {
		if part.Is(model.Call) {
			return true
		}
	}
	return write.Value == nil && write.At != nil
}

func isLoopVariable(variable *model.Var) bool {
	return variable.Param > 0 && variable.In.Role == model.Repeated || slices.ContainsFunc(variable.Writes, func(write model.Write) bool {
		return write.At != nil && (write.At.Name == model.Each || write.At.Name == model.Step)
	})
}

// isNarrowing reports whether a variable of the condition has been checked already, or is checked by the condition.
func isNarrowing(arm *model.Block, checks []*model.Event) bool {
	for part := range arm.Cond.Sources {
		for _, check := range checks {
			if check.At.Span.Lo >= arm.Span.Lo {
				continue
			}
			if check.At == part || part.Is(model.Call) && repeats(check.At, part) || part.Var != nil && part.Var.In.Enclosing(model.Test) != nil && part.Var.Param == 0 && mentions(check.At, part.Var) {
				return true
			}
		}
	}
	return false
}

func repeats(check, call *model.Value) bool {
	for part := range check.Parts() {
		if model.Same(part, call) {
			return true
		}
	}
	return false
}

func mentions(call *model.Value, variable *model.Var) bool {
	if guard := call.In; guard.Cond != nil && slices.ContainsFunc(variable.Reads, func(read *model.Value) bool { return guard.Cond.Span.Contains(read.Span) }) {
		return true
	}
	return slices.ContainsFunc(variable.Reads, func(read *model.Value) bool { return call.Span.Contains(read.Span) })
}

// failsWithoutError reports whether the test notices when nothing is thrown.
func failsWithoutError(handler *model.Block, checks []*model.Event) bool {
	if slices.ContainsFunc(handler.Exits, func(exit *model.Value) bool { return exit.Is(model.Throw) && exit.In == handler }) {
		return true // it only looks at an error on its way out
	}
	for _, check := range checks {
		if handler.Shape == model.Catch && check.At.Span.Hi <= handler.Arms[0].Span.Lo && expectsSameCall(check.At, handler.Arms[0]) {
			return true
		}
		inTry := handler.Shape == model.Catch && check.In.Within(handler.Arms[0])
		inChain := handler.Role == model.OnFailure && handler.Value.Parent.X.Span.Contains(check.At.Span)
		afterwards := check.At.Span.Lo >= handler.Span.Hi && (check.Has(model.Fail) || exits(handler) && handler.Shape == model.Catch || readsFlag(check.At, handler))
		if inTry || inChain || afterwards {
			return true
		}
	}
	return handler.Shape == model.Catch && slices.ContainsFunc(checks, func(check *model.Event) bool {
		return readsFlag(check.At, handler.Arms[0]) && check.At.Span.Lo >= handler.Span.Lo
	})
}

// expectsSameCall recognises expect(() => f(x)).toThrow() before a try that calls f(x) to look at the error.
func expectsSameCall(check *model.Value, attempt *model.Block) bool {
	subject := check.Arg(0)
	if subject.Is(model.Func) && len(subject.Block.Returns) == 1 {
		subject = subject.Block.Returns[0]
	}
	return slices.ContainsFunc(attempt.Calls, func(call *model.Value) bool { return model.Same(call, subject) })
}

func readsFlag(check *model.Value, block *model.Block) bool {
	return slices.ContainsFunc(block.Assigns, func(assign *model.Value) bool {
		return assign.Name != model.Define && assign.X.Var != nil && mentions(check, assign.X.Var)
	})
}

// meansUnreachable recognises expect(true).toBe(false) and its kin, which are a way to fail.
func meansUnreachable(file *model.File, assertion *model.Assertion) bool {
	demands := file.Demands(assertion)
	return assertion.Subject.IsLiteral() || len(demands) == 1 && assertion.Start.In.Shape == model.Catch &&
		demands[0].Negated && (demands[0].Relation == model.Defined || demands[0].Relation == model.Present || demands[0].Relation == model.Truthy) &&
		demands[0].Left.Is(model.Ref)
}
