package golang

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/golang/apis"
	"github.com/testvet/testvet/internal/lang/golang/lower"
)

// unmarkNonSuites takes back the roles that syntax alone gave to the methods of types that are no suites.
func unmarkNonSuites(file *model.File, resolver func() model.Resolver) {
	for _, method := range file.Blocks {
		if method.Role != model.Test || len(method.Params) > 0 {
			continue
		}
		suite := method.Parent
		switch inherited := resolver().Origin(model.Select(suite.Bases[0], "T")); {
		case apis.IsSuite(inherited.Symbol):
		case strings.Contains(inherited.Symbol.Module, ".") || inherited.Value.Is(model.Opaque):
			method.Marks |= model.MayAssert // its base is out of sight, and so are the checks that it inherits
		default:
			method.Role, suite.Role = model.NoRole, model.NoRole
		}
	}
}

// markRuntimeChecks marks the tests that are written for the runtime to fail: with a panic, a
// deadlock, a timeout or the race detector.
func markRuntimeChecks(file *model.File, resolver func() model.Resolver) {
	for _, test := range file.Blocks {
		if test.Role == model.Test && !slices.ContainsFunc(test.Calls, failsOutright) && reliesOnRuntime(resolver(), test) {
			test.Marks |= model.MayAssert
		}
	}
}

// failsOutright spares most tests the search of their helpers.
func failsOutright(call *model.Value) bool {
	name := call.CalleeName()
	fails := strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Error") || name == "NoError" || name == "Equal"
	return fails && (apis.IsT(call.Receiver()) || apis.IsT(call.Arg(0)))
}

func reliesOnRuntime(r model.Resolver, test *model.Block) bool {
	const maxHelpers = 8
	functions := []*model.Block{test}
	for next := 0; next < len(functions); next++ {
		for _, call := range functions[next].Calls {
			body := r.Body(call)
			// A test that only hands its T on says no more than the function that it calls.
			delegates := body != nil && len(test.Calls) == 1 && slices.ContainsFunc(call.Args, apis.IsT)
			if delegates || r.API(call).Has(model.Checks) {
				return delegates
			}
			if body != nil && len(functions) < maxHelpers && !slices.Contains(functions, body) {
				functions = append(functions, body)
			}
		}
	}
	return slices.ContainsFunc(functions, waitsOrRaces)
}

// waitsOrRaces reports whether a function starts or joins goroutines, receives, spins, or has the compiler check a type.
func waitsOrRaces(function *model.Block) bool {
	return slices.ContainsFunc(function.Inner, func(inner *model.Block) bool {
		spins := inner.Shape == model.Loop && inner.Over == nil && (inner.Cond == nil || inner.Cond.Name == "!")
		return inner.Role == model.Background || inner.Comm != nil || spins
	}) || slices.ContainsFunc(function.Steps, func(step *model.Value) bool {
		name := step.CalleeName()
		receives := func(v *model.Value) bool { return v.Is(model.Op) && v.Name == lower.Receive }
		return name == "Wait" || name == "Go" || name == lower.Post || receives(step.Parent) || slices.ContainsFunc(step.Args, receives) ||
			step.Name == model.Define && step.X.Source() == "_"
	})
}
