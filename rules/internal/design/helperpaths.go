package design

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// helperExits holds, for each check or call on the way to one, the arm by which its helper can return without any check, or nil.
type helperExits map[*model.Value]*model.Block

func newHelperExits(*model.File) helperExits { return helperExits{} }

// of returns the arm by which a check's helper can get past it with no check at all, and the calls that lead to that helper.
func (exits helperExits) of(check *model.Event) (*model.Block, []*model.Value) {
	file := check.In.File
	for depth, call := range check.Via {
		helper, inner := file.Body(call), check.Site
		if depth+1 < len(check.Via) {
			inner = check.Via[depth+1]
		}
		if helper == nil || inner.In.Func() != helper {
			break
		}
		arm, known := exits[inner]
		if !known && len(helper.Inner) > 0 {
			arm = uncheckedExit(file, helper, inner)
			exits[inner] = arm
		}
		if arm != nil {
			return arm, check.Via[:depth+1]
		}
		if inner == check.Site || inner.In != helper || slices.ContainsFunc(helper.Steps, func(step *model.Value) bool { return step != inner && mayCheck(file, step) }) {
			break
		}
	}
	return nil, nil
}

// mayCheck takes any helper that is called as a step to check, since its file may not be linked.
func mayCheck(file *model.File, step *model.Value) bool {
	return step.Is(model.Throw) || file.API(step).Has(model.Checks|model.Skip) ||
		(step.Parent == nil || step.Awaited()) && file.Body(step) != nil && !file.Body(step).File.Product
}

func uncheckedExit(file *model.File, helper *model.Block, check *model.Value) *model.Block {
	if check.In.InLoop() != nil || flow.Unavoidable(check) {
		return nil
	}
	checks := flow.Mark(helper, func(step *model.Value, _ []*model.Event) bool { return mayCheck(file, step) })
	for _, arm := range helper.Inner {
		decides := check.In.Within(arm) || arm.Cond != nil && !flow.Completes(arm) && flow.Precedes(arm.Cond, check)
		switch {
		case !decides || arm.Parent != helper:
		case arm.Shape == model.Branch && arm.Cond != nil && checks.AvoidedAround(arm) && !comparesOperands(arm.Cond, check):
			return arm
		case arm.Shape == model.Catch && len(helper.Exits) == 0 && checks.First() == check && checks.AfterArms(arm) == nil:
			return arm
		}
	}
	return nil
}

// comparesOperands recognises a condition that makes the check itself, which is then only there to word the failure.
func comparesOperands(condition, check *model.Value) bool {
	operands := slices.Collect(check.Statement().Parts())
	return condition.Is(model.Op) && len(condition.Args) == 2 && !slices.ContainsFunc(condition.Args, func(side *model.Value) bool {
		return !slices.ContainsFunc(operands, func(operand *model.Value) bool { return model.Same(side, operand) })
	})
}

// isOpenInHelper reports whether the test's own results decide a helper's arm: through its arguments, or as the helper is a closure.
func (p *checkedPaths) isOpenInHelper(calls []*model.Value, arm *model.Block) bool {
	if arm.Shape == model.Catch {
		return true
	}
	if arm.Within(p.test) && p.isOpen(arm) {
		return true
	}
	open := false
	for part := range flow.Sources(arm.Cond) {
		if !arm.Func().IsParam(part) {
			continue
		}
		argument, call := part, (*model.Value)(nil)
		for _, outer := range slices.Backward(calls) {
			if p.test.File.Body(outer).IsParam(argument) {
				argument, call = outer.ArgFor(argument.Var).Unawaited(), outer
			}
		}
		if argument == nil || !argument.In.Within(p.test) || argument.Is(model.Record) || p.isSettled(argument, call) {
			return false
		}
		isResult := argument.Is(model.Call) && part.Parent.Is(model.Member) && call.File().API(argument).Effects == 0
		open = open || isResult || dependsOnOutcome(argument, arm)
	}
	return open
}
