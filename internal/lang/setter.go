package lang

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Setter returns the row of a call of a function in the code under test that writes to state which
// outlives a test, or nil. keyOf names the state that a target of assignment is, or gives "".
// A function that stores what it is given sets the state, and one that takes nothing puts it back.
func Setter(call *model.Value, function *model.Block, keyOf func(target *model.Value) string) *model.API {
	var keys []string
	for _, assign := range function.Assigns {
		key := keyOf(assign.X)
		if key == "" || assign.Name != model.Set && assign.Name != model.Unset || assign.In.Func() != function {
			continue
		}
		keys = append(keys, key)
		if given := storedArgument(call, function, assign); given != nil && !IsEmpty(given) && !handsBackUndo(function) {
			// What is stored on a condition may be refused, and what is no literal may be the old value.
			isPlain := assign.In == function && function.IsParam(assign.Arg(0)) && given.IsLiteral()
			return &model.API{Effects: model.SetGlobal, Key: key, Arg: model.NoArg, MayBeHarmless: !isPlain}
		}
	}
	if keys == nil || slices.ContainsFunc(call.Args, func(argument *model.Value) bool { return !IsEmpty(argument) }) {
		return nil
	}
	return &model.API{Effects: model.Restore, Key: keys[0], Covers: keys, Arg: model.NoArg}
}

func storedArgument(call *model.Value, function *model.Block, assign *model.Value) *model.Value {
	for part := range assign.Arg(0).Parts() {
		if function.IsParam(part) {
			return call.Arg(part.Var.Param - 1)
		}
	}
	return nil
}

func handsBackUndo(function *model.Block) bool {
	return slices.ContainsFunc(function.Returns, func(result *model.Value) bool { return result.Is(model.Func) })
}

// IsEmpty reports whether a value is written as null, or as a text or collection with nothing in it.
func IsEmpty(v *model.Value) bool {
	return v.Is(model.Null) || v.Is(model.String) && v.Name == "" || (v.Is(model.Record) || v.Is(model.List)) && len(v.Args) == 0
}
