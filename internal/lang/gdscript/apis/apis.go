// Package apis is what Godot, GUT and gdUnit4 do, as rows for the test model. A class's module is its name.
package apis

import (
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

const (
	self      = "(self)"   // called without an object: built into the language, or inherited
	anyObject = "(object)" // methods that one class alone has, or that can only keep a rule silent
)

// The runners, each with its base class as Canonical spells it.
const (
	GUT    = "gut"
	GdUnit = "gdunit4"
)

var table = sync.OnceValue(func() lang.Table {
	t := lang.Table{}
	for _, add := range []func(lang.Table){addGUT, addGdUnit, addTime, addRandom, addState, addIO, addLanguage} {
		add(t)
	}
	return t
})

// API is model.Dialect.API.
func API(symbol model.Symbol) *model.API {
	api := table()[symbol]
	if api == nil && strings.HasSuffix(symbol.Name, "=") {
		return assignmentRow(symbol.Module)
	}
	return api
}

// RunnerOf returns the runner whose base class has a name or path, or "".
func RunnerOf(class string) string {
	switch {
	case class == "GutTest", strings.HasSuffix(class, "/gut/test.gd"), class == GUT:
		return GUT
	case class == "GdUnitTestSuite", strings.HasSuffix(class, "/GdUnitTestSuite.gd"), class == GdUnit:
		return GdUnit
	}
	return ""
}

// Canonical is model.Dialect.Canonical.
func Canonical(symbol model.Symbol) model.Symbol {
	if runner := RunnerOf(symbol.Module); runner != "" {
		symbol.Module = runner
	}
	return symbol
}

// Guess is model.Dialect.Guess.
func Guess(r model.Resolver, call *model.Value) *model.API {
	name, receiver := call.CalleeName(), call.Receiver()
	onTest := receiver.Is(model.This) || isTest(r, receiver)
	if api := table().Row(self, name); api != nil && onTest {
		return api
	}
	if api := table().Row(anyObject, name); api != nil && receiver != nil {
		return api
	}
	if lang.HasPrefix(strings.TrimLeft(name, "_"), "assert expect verify check should ensure fail") || onTest && mayBeUnseenHelper(r, call) ||
		lendsChecks(call) {
		return &model.API{Effects: model.MayAssert}
	}
	return autoloadRow(call)
}

// lendsChecks reports whether a call gives other code the test to assert on, or a function that asserts:
// verify(self), assert_eq.bind(3), connect("opened", self, "_check").
func lendsChecks(call *model.Value) bool {
	at := slices.IndexFunc(call.Args, func(argument *model.Value) bool { return argument.Is(model.This) })
	if at < 0 {
		return call.Receiver() != nil && strings.HasPrefix(call.Receiver().Name, "assert")
	}
	class, name := call.In.Class(), call.Arg(at+1)
	if class == nil || !name.Is(model.String) || !class.Fields[name.Name].Only().Is(model.Func) {
		return true
	}
	return slices.ContainsFunc(class.Fields[name.Name].Only().Block.Calls, func(step *model.Value) bool {
		return lang.HasPrefix(step.CalleeName(), "assert fail pass_test")
	})
}

// isTest reports whether an object is a test that was handed to a helper, or GUT's `gut`.
func isTest(r model.Resolver, object *model.Value) bool {
	symbol := r.Origin(object).Symbol
	return RunnerOf(symbol.Module) != "" && (symbol.Name == "" || symbol.Name == "gut")
}

// mayBeUnseenHelper reports whether a method comes from a base class that could not be found.
func mayBeUnseenHelper(r model.Resolver, call *model.Value) bool {
	base := r.Origin(call.X).Symbol.Module
	return RunnerOf(base) == "" && !IsEngineClass(base)
}

// IsEngineClass knows the classes that scripts in test folders usually extend.
func IsEngineClass(name string) bool {
	return slices.Contains([]string{"Object", "RefCounted", "Reference", "Resource", "Node", "Node2D", "Node3D", "Spatial", "Control", "SceneTree"}, name)
}
