package lang

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Setter returns the row of a call of a function in the code under test that writes to state which
// outlives a test, or nil. keyOf names the state behind a target of assignment or a callee, or gives "".
// A function that stores what it is given, or turns a switch on, sets the state; any other that takes nothing puts it back.
func Setter(call *model.Value, function *model.Block, keyOf func(target *model.Value) string) *model.API {
	var keys []string
	for _, write := range function.Steps {
		if write.In.Func() != function || !write.Is(model.Call) && (!write.Is(model.Assign) || write.Name != model.Set && write.Name != model.Unset) {
			continue
		}
		target := write.X
		for target.Is(model.Index) {
			target = target.X
		}
		key := keyOf(target)
		if key == "" {
			continue
		}
		keys = append(keys, key)
		if stored := storedValue(call, function, write); stored != nil && !IsEmpty(stored) && !handsBackUndo(function) {
			// What is stored on a condition may be refused, an entry may be the test's own, and what is no literal,
			// or is followed by another call, may be the old value.
			isPlain := write.In == function && target == write.X && function.IsParam(write.Arg(0)) && stored.IsLiteral() && !isRepeated(call)
			return &model.API{Effects: model.SetGlobal, Key: key, Arg: model.NoArg, MayBeHarmless: !isPlain}
		}
	}
	if keys == nil || slices.ContainsFunc(call.Args, func(argument *model.Value) bool { return !IsEmpty(argument) }) {
		return nil
	}
	return &model.API{Effects: model.Restore, Key: keys[0], Covers: keys, Arg: model.NoArg}
}

// storedValue returns the argument that a write stores, or the true of a function that does nothing else, or nil.
func storedValue(call *model.Value, function *model.Block, write *model.Value) *model.Value {
	for part := range write.Arg(0).Parts() {
		if function.IsParam(part) {
			return call.Arg(part.Var.Param - 1)
		}
	}
	if on := write.Arg(0); on.Is(model.Bool) && on.Num == 1 && len(function.Assigns) <= 1 {
		return on
	}
	return nil
}

func isRepeated(call *model.Value) bool {
	return slices.ContainsFunc(call.In.Func().Calls, func(other *model.Value) bool { return other != call && model.Same(other.X, call.X) })
}

func handsBackUndo(function *model.Block) bool {
	return slices.ContainsFunc(function.Returns, func(result *model.Value) bool { return result.Is(model.Func) })
}

// IsEmpty reports whether a value is written as null, or as a text or collection with nothing in it.
func IsEmpty(v *model.Value) bool {
	return v.Is(model.Null) || v.Is(model.String) && v.Name == "" || (v.Is(model.Record) || v.Is(model.List)) && len(v.Args) == 0
}
