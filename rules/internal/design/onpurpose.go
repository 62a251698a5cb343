package design

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/wording"
)

// whatStepsSay tells a forgotten check from a test whose steps can fail by themselves.
func whatStepsSay(test *model.Block, comments []string) rule.Evidence {
	dialect, promises := test.File.Dialect, namesOutcome().MatchString(nameBeyondSubject(test))
	switch {
	case test.Has(model.Retries):
		return rule.Doubt("each step fails when what it waits for does not come")
	case test.Parent.Enclosing(model.Test) != nil:
		return rule.Doubt("a subtest can be a step of its parent")
	case len(test.Steps) == 0 && len(comments) > 0:
		return rule.Minor("it is a placeholder that says why it is empty")
	case onlyPrints(test):
		return rule.Minor("it is a report, written as a test so that the runner shows it")
	case slices.ContainsFunc(test.Calls, isOfUnknownLibrary):
		return rule.Doubt("it calls a function of a library that testvet does not know, which may be a check")
	case failsInOtherWays(test):
		return rule.Doubt("a stub that throws, or a loop that only a result ends, can fail it")
	case dialect.DemandsAssertions && !dialect.AllowsUnchecked && promises, slices.ContainsFunc(comments, disabledCheck().MatchString), dropsVerdict(test):
		return rule.Evidence{}
	case dialect.AllowsUnchecked:
		return rule.Doubt("the project tells its runner to allow such tests")
	case slices.ContainsFunc(test.Assigns, declaresType):
		return rule.Doubt("it gives a value a declared type, which the compiler checks")
	case onlyAwaitsSuccess(test):
		return rule.Doubt("it awaits work that fails by rejecting")
	case onlyPreparesOthers(test):
		return rule.Doubt("it only changes what later tests look at, as a step of a sequence does")
	case isScenario(test):
		return rule.Doubt("it plays a scenario, and getting to its end may be the check")
	case isNamedAfterCall(test), !promises && (test.Decl == nil && len(test.Calls) > 0 || !dropsResult(test)):
		return rule.Doubt("its name promises no outcome")
	}
	return rule.Evidence{}
}

var disabledCheck = lazy.Regexp(`^(//|#).*\b(expect|assert\w*|require|t\.(Error|Fatal)f?)(\.\w+)?\(`)

// isOfUnknownLibrary recognises a step that hands a value to a function which is not the project's, and has no known meaning.
func isOfUnknownLibrary(call *model.Value) bool {
	file, function := call.File(), call.X
	if file.Dialect.IsOwnModule == nil || !function.Is(model.Ref) || len(call.Args) == 0 || file.API(call).Effects != 0 || call.Parent != nil && !call.Parent.Is(model.Return) {
		return false
	}
	module := function.Var.Only().Base()
	return module.Is(model.Import) && !file.Dialect.IsOwnModule(file, module.Name)
}

// declaresType recognises `var r io.Reader = &File{}`.
func declaresType(assign *model.Value) bool {
	return assign.Name == model.Define && assign.X.Is(model.Ref) && assign.Arg(0) != nil && assign.X.Var.Type != nil && assign.X.Var.Type.Span.Hi <= assign.Arg(0).Span.Lo &&
		!assign.Arg(0).Is(model.Call) && !assign.Arg(0).IsLiteral()
}

// dropsVerdict reports whether a test compares something and only prints the answer, or lets it go.
func dropsVerdict(test *model.Block) bool {
	return slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		api := test.File.API(call)
		return call.In.Func() == test && (api.Has(model.Compare) && call.Parent == nil || api.Has(model.Log) && call.In.Shape == model.Branch && flow.Completes(call.In))
	})
}

// isNamedAfterCall recognises a test such as TestIsShut, or "validates a list" around validate(), whose name only says what it calls.
func isNamedAfterCall(test *model.Block) bool {
	if verb, _, _ := strings.Cut(wording.Words(test.Name), " "); len(test.Calls) == 1 && strings.HasPrefix(wording.Words(test.Calls[0].CalleeName())+" ", strings.TrimSuffix(verb, "s")+" ") {
		return test.Calls[0].X.Is(model.Ref) && !dropsResult(test)
	}
	subject := strings.ReplaceAll(strings.TrimPrefix(wording.Words(test.Name), "test"), " ", "")
	return test.Decl == nil && slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		name := strings.ReplaceAll(wording.Words(call.CalleeName()), " ", "")
		return name != "" && (strings.HasSuffix(subject, name) || strings.HasSuffix(name, subject))
	})
}

// dropsResult reports whether a test ends in a call of a plain function that may give a value, and lets that go.
func dropsResult(test *model.Block) bool {
	if len(test.Calls) == 0 {
		return test.Decl == nil
	}
	last := test.Calls[len(test.Calls)-1]
	body := test.File.Body(last)
	givesValue := body == nil || slices.ContainsFunc(body.Exits, func(exit *model.Value) bool { return exit.Is(model.Return) && exit.X != nil })
	return last.X.Is(model.Ref) && !last.New && givesValue && !slices.ContainsFunc(last.Args, isFunction)
}

func isFunction(v *model.Value) bool { return v.Is(model.Func) || v.Var.Only().Is(model.Func) }

// nameBeyondSubject returns the words of a test's name without those of the function that it calls last.
func nameBeyondSubject(test *model.Block) string {
	name := wording.Words(test.Name)
	for _, call := range slices.Backward(test.Calls) {
		if call.Parent == nil {
			return strings.Replace(name, wording.Words(call.CalleeName()), "", 1)
		}
	}
	return name
}

// failsInOtherWays recognises a listener that throws because it must not be called, and a loop that only a result ends.
func failsInOtherWays(test *model.Block) bool {
	return slices.ContainsFunc(test.Exits, func(exit *model.Value) bool {
		return exit.Is(model.Throw) && exit.In.Func() != test || exit.Is(model.Return) && exit.In.Func() == test && exit.In.InLoop() != nil
	}) || slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		return slices.ContainsFunc(call.Args, func(arg *model.Value) bool {
			return arg.Is(model.Call) && arg.New && strings.HasSuffix(arg.CalleeName(), "Error") // a stub is told to throw it
		})
	})
}

// onlyAwaitsSuccess recognises a test that awaits or returns work, which fails by rejecting, and forgets to look at no value.
func onlyAwaitsSuccess(test *model.Block) bool {
	waits := slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		// Not Awaited, which also takes the body of `() => step()`: that seldom means to return a promise.
		return call.Parent.Is(model.Await) || call.Parent.Is(model.Return) && call.In == test && strings.HasPrefix(call.Parent.Source(), "return")
	})
	for _, assign := range test.Assigns {
		if assign.Name != model.Define || !assign.X.Is(model.Ref) {
			continue
		}
		if len(assign.X.Var.Reads) == 0 {
			return false
		}
		waits = waits || slices.ContainsFunc(assign.X.Var.Reads, func(read *model.Value) bool { return read.Parent.Is(model.Await) })
	}
	return waits
}

// onlyPreparesOthers reports whether each step of a test is a call on an object that its suite makes once, and a later test uses.
func onlyPreparesOthers(test *model.Block) bool {
	isHandedOn := func(object *model.Value) bool {
		made := flow.LastWrite(object).At
		if made == nil || made.In.Owner().Role == model.BeforeEach || made.In.Within(test) || !made.Arg(0).Unawaited().Is(model.Call) {
			return false
		}
		return flow.Precedes(object, object.Var.Reads[len(object.Var.Reads)-1]) && !object.Var.Reads[len(object.Var.Reads)-1].In.Within(test)
	}
	return len(test.Calls) > 0 && len(test.Assigns) == 0 && !slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		return call.Parent == nil && !isHandedOn(call.Receiver())
	}) && isHandedOn(test.Calls[len(test.Calls)-1].Receiver())
}

// isScenario recognises a test with many steps, or with loops, early exits, classes or callbacks that act.
func isScenario(test *model.Block) bool {
	const many = 4
	steps := 0
	for _, call := range test.Calls {
		if (call.Parent == nil || call.Parent.Is(model.Assign)) && test.File.API(call).Effects == 0 {
			steps++
		}
	}
	return steps >= many || slices.ContainsFunc(test.Inner, func(inner *model.Block) bool {
		isStub := inner.Shape == model.Function && len(inner.Exits) > 0
		return inner.Shape <= model.Loop && !isStub || inner.Shape == model.Branch && len(inner.Exits) > 0
	})
}

// onlyPrints recognises a report that is written as a test so that the runner shows it.
func onlyPrints(test *model.Block) bool {
	const many = 3
	return len(test.Calls) >= many && len(test.Assigns) == 0 && !slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		return call.Parent == nil && !test.File.API(call).Has(model.Log)
	}) && test.Calls[0].Arg(0).Is(model.String)
}
