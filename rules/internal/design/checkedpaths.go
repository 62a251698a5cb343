package design

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// checkedPaths finds the choices by which a test gets past its assertions.
type checkedPaths struct {
	test   *model.Block
	checks *flow.Marks
	holds  map[*model.Block]bool // the blocks with a check or a skip inside
	// The first and last check that mentions a variable, and the first that holds a call, by its text.
	first, last map[*model.Var]*model.Value
	calls       map[string]*model.Value
	guards      map[*model.Block]*model.Block // the first early return among a block's own statements
	avoidable   map[*model.Block]bool
}

func newCheckedPaths(test *model.Block, checks []*model.Event) *checkedPaths {
	p := &checkedPaths{
		test: test, holds: map[*model.Block]bool{}, first: map[*model.Var]*model.Value{}, last: map[*model.Var]*model.Value{},
		calls: map[string]*model.Value{}, guards: map[*model.Block]*model.Block{}, avoidable: map[*model.Block]bool{},
	}
	for _, check := range slices.Concat(checks, slices.Collect(test.With(model.Skip))) {
		for block := check.In; block != nil && !p.holds[block]; block = block.Parent {
			p.holds[block] = true
		}
		p.note(check.At, check.At)
		if check.Has(model.Fail) && check.In.Cond != nil { // a failure under a condition checks that condition
			p.note(check.In.Cond, check.In.Cond)
		}
	}
	p.checks = flow.Mark(test, func(step *model.Value, events []*model.Event) bool {
		return slices.ContainsFunc(events, func(event *model.Event) bool { return event.Has(model.Checks) && !p.isPlainEnd(step) }) ||
			slices.ContainsFunc(step.Args, func(arg *model.Value) bool {
				return arg.Is(model.Func) && arg.Block.Role == model.NoRole && p.holds[arg.Block]
			})
	})
	for _, exit := range test.Exits {
		if arm := exit.In; exit.Is(model.Return) && arm.Func() == test && arm.Shape == model.Branch && p.guards[arm.Parent] == nil && p.returnsUnchecked(arm) {
			p.guards[arm.Parent] = arm
		}
	}
	return p
}

// isPlainEnd reports whether a call only tells the runner that the test is over.
func (p *checkedPaths) isPlainEnd(call *model.Value) bool {
	return call.Is(model.Call) && len(call.Args) == 0 && p.test.IsParam(call.X)
}

func (p *checkedPaths) note(check, at *model.Value) {
	for part := range check.Parts() {
		if part.Var != nil {
			if p.last[part.Var] = at; p.first[part.Var] == nil {
				p.first[part.Var] = at
			}
		}
		if part.Is(model.Call) && p.calls[part.Source()] == nil {
			p.calls[part.Source()] = at
		}
	}
}

// bypass returns the arm around a check, or the early return before it, by which the test can pass without it, or nil.
func (p *checkedPaths) bypass(check *model.Value) *model.Block {
	if check.In.Owner() != p.test || !flow.Reachable(check) {
		return nil
	}
	for block := check.In; ; block = block.Parent {
		if guard := p.guards[block]; guard != nil && !check.In.Within(guard) && flow.Precedes(guard.Cond, check) {
			return guard
		}
		if block == p.test {
			return nil
		}
		avoidable, known := p.avoidable[block]
		if !known {
			avoidable = p.canAvoid(block)
			p.avoidable[block] = avoidable
		}
		if avoidable {
			return block
		}
	}
}

// returnBefore returns the early return by which a test gets past a failure under a condition, or nil.
// Two conditions on one value are one check, as in: if err == nil { return }; if !errors.Is(err, gone) { fail }.
func (p *checkedPaths) returnBefore(failure *model.Assertion) *model.Block {
	guard := p.guards[p.test]
	if failure == nil || failure.Guard == nil || guard == nil || failure.Guard == guard || failure.Guard.Parent != p.test ||
		!flow.Precedes(guard.Cond, failure.Subject) || !p.passesUnchecked(guard) {
		return nil
	}
	for part := range failure.Subject.Parts() {
		isField := part.Parent.Is(model.Member) && part.Parent.CalledBy() == nil
		if part.Is(model.Ref) && !isField && slices.ContainsFunc(slices.Collect(guard.Cond.Parts()), func(other *model.Value) bool { return other.Var == part.Var }) {
			return nil
		}
	}
	return guard
}

// passesUnchecked reports whether the way past an arm can be without any check. Those before a try say nothing of its outcome.
func (p *checkedPaths) passesUnchecked(arm *model.Block) bool {
	if arm.Shape == model.Branch {
		return p.checks.AvoidedAround(arm)
	}
	return p.checks.AvoidedFrom(arm)
}

func (p *checkedPaths) canAvoid(arm *model.Block) bool {
	switch {
	case arm.Shape != model.Branch && arm.Shape != model.Catch && arm.Role != model.OnFailure, arm.InPollingLoop(), p.holdsOnlyEnd(arm):
		return false
	case arm.Shape != model.Branch:
		return !p.noticesSuccess(arm)
	case slices.ContainsFunc(arm.Arms, func(other *model.Block) bool { return other != arm && (p.holds[other] || other.EndsProcess()) }):
		return false
	}
	// What follows an arm that returns is its other arm.
	return (flow.Completes(arm) || p.checks.AvoidedFrom(arm)) && p.isOpen(arm)
}

func (p *checkedPaths) returnsUnchecked(arm *model.Block) bool {
	return arm.Cond != nil && !p.holds[arm] && !arm.InPollingLoop() && p.checks.AvoidedFrom(arm) && p.isOpen(arm)
}

// isOpen reports whether a condition looks at what the test did, and at nothing that a check has settled by then.
func (p *checkedPaths) isOpen(arm *model.Block) bool {
	return !p.isSettled(arm.Cond, arm.Cond) && dependsOnOutcome(arm.Cond, arm)
}

// isSettled reports whether a check has looked at a part of a value before a point.
func (p *checkedPaths) isSettled(value, point *model.Value) bool {
	for part := range flow.Sources(value) {
		check := p.first[part.Var]
		if part.Is(model.Call) {
			check = p.calls[part.Source()]
		} else if check != nil && (part.Var.In.Enclosing(model.Test) == nil || part.Var.Param > 0) {
			continue
		}
		if check == part || check != nil && check != point && flow.Precedes(check, point) {
			return true
		}
	}
	return false
}

// holdsOnlyEnd reports whether a test's `done` is called in one arm alone, so that it times out on the others.
func (p *checkedPaths) holdsOnlyEnd(arm *model.Block) bool {
	if len(p.test.Params) == 0 || !slices.ContainsFunc(arm.Calls, func(call *model.Value) bool { return call.X.Var == p.test.LastParam() }) {
		return false
	}
	return !slices.ContainsFunc(p.test.LastParam().Reads, func(done *model.Value) bool {
		return p.isPlainEnd(done.CalledBy()) && !done.In.Within(arm) && done.In.Shape != model.Branch
	})
}

// noticesSuccess reports whether the test fails when nothing is thrown at a handler.
func (p *checkedPaths) noticesSuccess(handler *model.Block) bool {
	rethrows := slices.ContainsFunc(handler.Exits, func(exit *model.Value) bool { return exit.Is(model.Throw) && exit.In == handler })
	if next := p.checks.AfterArms(handler); rethrows || p.setsCheckedFlag(handler, handler) || handler.File.API(next).Has(model.Fail) || next.Is(model.Throw) {
		return true
	}
	if handler.Role == model.OnFailure {
		return p.chainChecks(handler.Value.Parent)
	}
	attempt := handler.Arms[0]
	return p.holds[attempt] || !flow.Completes(handler) && !p.checks.AvoidedFrom(handler) || p.setsCheckedFlag(attempt, handler) || p.expectsSameCall(attempt)
}

// chainChecks reports whether an earlier link of a chain of promises has a callback that checks.
func (p *checkedPaths) chainChecks(call *model.Value) bool {
	for part := range call.X.Parts() {
		isNamedHandler := part.Is(model.Ref) && part.PassedTo() != nil && call.File().API(part.Parent).Role == model.Inline // it may be there to fail
		if part.Is(model.Func) && p.holds[part.Block] || call.File().API(part).Has(model.Checks) || isNamedHandler {
			return true
		}
	}
	return false
}

// expectsSameCall recognises expect(() => f(x)).toThrow() before a try that calls f(x) to look at the error.
func (p *checkedPaths) expectsSameCall(attempt *model.Block) bool {
	return slices.ContainsFunc(attempt.Calls, func(call *model.Value) bool {
		subject := p.checks.Before(call).Arg(0)
		if subject.Is(model.Func) && len(subject.Block.Returns) == 1 {
			subject = subject.Block.Returns[0]
		}
		return model.Same(call, subject)
	})
}

// setsCheckedFlag reports whether a block sets a variable that a check reads in a handler or after it.
func (p *checkedPaths) setsCheckedFlag(block, handler *model.Block) bool {
	return slices.ContainsFunc(block.Assigns, func(assign *model.Value) bool {
		check := p.last[assign.X.Var]
		return assign.Name != model.Define && check != nil && check.Order >= handler.Order && (block != handler || !check.In.Within(handler))
	})
}

// dependsOnOutcome reports whether a condition looks at what the test did, and not at its case or its platform.
func dependsOnOutcome(condition *model.Value, arm *model.Block) bool {
	outcome := false
	for part := range flow.Sources(condition) {
		if variable := part.Var; variable != nil && part.Is(model.Ref) {
			inTest := variable.In.Enclosing(model.Test) != nil
			if variable.Param > 0 && variable.In.Inherits(model.Parameterised) || isLoopVariable(variable) {
				return false
			}
			outcome = outcome || inTest && !variable.Only().IsLiteral() && slices.ContainsFunc(variable.Writes, isResult)
		}
		isAwaited := part.Is(model.Await) && part.In.Owner().Role != model.BeforeAll // what is asked once is about the environment
		outcome = outcome || isAwaited || isMadeForEachTest(part.Receiver()) || condition.File().API(part).Has(model.OrNull|model.NeverNull) ||
			isResultOfProduct(part, arm)
	}
	return outcome
}

// isResultOfProduct tells parse(text).ok from isWindows(): a part of the result is read, and the
// callee is the project's code under test or is what the arm goes on to use.
func isResultOfProduct(call *model.Value, arm *model.Block) bool {
	file := call.File()
	if file != arm.File || !call.Is(model.Call) || !call.Parent.Is(model.Member) || !arm.Cond.Span.Contains(call.Span) || file.API(call).Effects&^model.MayAssert != 0 {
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
	write := flow.LastWrite(object)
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
