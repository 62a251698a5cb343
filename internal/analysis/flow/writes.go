package flow

import (
	"slices"
	"sort"

	"github.com/testvet/testvet/internal/analysis/model"
)

// LastWrite returns the write that reaches a use of a variable: the last that can run before it, outside
// other tests and functions, or else the first that gives more than null.
func LastWrite(use *model.Value) model.Write {
	if use == nil || use.Var == nil || len(use.Var.Writes) == 0 {
		return model.Write{}
	}
	writes := use.Var.Writes
	if len(writes) == 1 {
		return writes[0]
	}
	if write := reaching(use.Var, use, use.Order); write.At != nil {
		return write
	}
	for _, write := range writes {
		if write.Value != nil && !write.Value.Is(model.Null) {
			return write
		}
	}
	return model.Write{}
}

// reaching goes back from a step through the function around a point, and then through those around that.
func reaching(variable *model.Var, point *model.Value, step uint32) model.Write {
	function, writes := point.In.Func(), variable.Writes
	for _, write := range slices.Backward(writes[:writesBefore(writes, step)]) {
		if write.At == nil || write.At.Order < function.Order {
			break
		}
		at, hidden := standIn(write.At, function)
		switch {
		case hidden != nil && hidden.Parent == point.In:
			return entering(variable, hidden) // what reaches a sibling reaches this point
		case hidden == nil && !write.Value.Is(model.Null) && (point.In.Within(at.In) || plainlyPrecedes(at, point)):
			return write
		}
	}
	return entering(variable, function)
}

// writesBefore counts the writes that are evaluated before a step.
func writesBefore(writes []model.Write, step uint32) int {
	return sort.Search(len(writes), func(i int) bool { return writes[i].At != nil && writes[i].At.Order >= step })
}

// standIn returns the value of a function that stands for a write inside it. Where the write does not
// run as a part of that function, it returns the outermost function that hides it instead.
func standIn(write *model.Value, function *model.Block) (at *model.Value, hidden *model.Block) {
	for at = write; at.In.Func() != function && at.In.Func().Value != nil; {
		inner := at.In.Func()
		if !inner.Role.InPlace() && inner.Role != model.BeforeEach && inner.Role != model.BeforeAll {
			hidden = inner
		}
		at = inner.Value
	}
	return at, hidden
}

func plainlyPrecedes(a, b *model.Value) bool {
	g := plainGraph(b.In.Func())
	return g.precedes(g.nodeOf(a), g.nodeOf(b))
}

// entering returns the write that reaches the start of a function. It is kept where there are many, so
// that each test does not search through all the tests before it.
func entering(variable *model.Var, function *model.Block) model.Write {
	const few = 8
	switch {
	case function.Value == nil || variable.In.Within(function):
		return model.Write{}
	case len(variable.Writes) <= few:
		return reaching(variable, function.Value, function.Order)
	}
	known := analysisOf(function)
	known.mutex.Lock()
	defer known.mutex.Unlock()
	write, found := known.entering[variable]
	if !found {
		if known.entering == nil {
			known.entering = map[*model.Var]model.Write{}
		}
		write = reaching(variable, function.Value, function.Order)
		known.entering[variable] = write
	}
	return write
}
