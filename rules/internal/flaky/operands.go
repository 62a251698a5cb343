package flaky

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// operand is one side of what an assertion demands.
type operand struct {
	demand *model.Demand
	left   bool
}

func (o operand) other() *model.Value {
	if o.left {
		return o.demand.Right
	}
	return o.demand.Left
}

// boundedAbove reports whether the test fails when this side grows.
func (o operand) boundedAbove() bool {
	return o.demand.Relation == model.Less && o.left || o.demand.Relation == model.Greater && !o.left
}

// operands tells the rules that follow a value when it has reached an assertion.
type operands map[*model.Value][]operand

func operandsOf(file *model.File) operands {
	all := operands{}
	for _, assertion := range file.Asserts {
		for _, demand := range file.Demands(assertion) {
			all[demand.Left] = append(all[demand.Left], operand{&demand, true})
			if demand.Right != nil {
				all[demand.Right] = append(all[demand.Right], operand{&demand, false})
			}
		}
	}
	return all
}

// feedsTests reports whether an event happens in a test, a hook, or the code that prepares their data.
func feedsTests(event *model.Event) bool {
	owner := event.In.Owner()
	return event.In.IsStep() || owner.Role == model.Provider || owner.Role == model.Suite || owner.Shape == model.Module
}

// becomesText reports whether a value is joined into a string by the expression around it.
func becomesText(file *model.File, from, into *model.Value) bool {
	if into.Is(model.Op) && into.Name == "+" {
		for _, side := range into.Args {
			if side != from && (side.Is(model.String) || side.Is(model.Template)) {
				return true
			}
		}
	}
	return into.Is(model.Template) || into.Is(model.Call) && file.API(into).Has(model.Format)
}

// isOnlyShown reports whether a call does nothing with a value but print it.
func isOnlyShown(file *model.File, call *model.Value) bool {
	return call.Is(model.Call) && file.API(call).Has(model.Log|model.Fail|model.Skip) || call.Is(model.Throw)
}

// ofResult returns the sides of assertions that a call's result is, whole or as one of its fields.
func (all operands) ofResult(file *model.File, call *model.Value) []operand {
	sides := slices.Clone(all[call])
	flow.Follow(file, call, true, func(_, into *model.Value, _ bool) (bool, bool) {
		holds := into.Is(model.Ref) || into.Is(model.Assign) || into.Is(model.Await) || into.Is(model.Member) && into.CalledBy() == nil
		if holds {
			sides = append(sides, all[into]...)
		}
		return true, holds
	})
	return sides
}
