package design

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/rules/internal/wording"
)

//go:embed noassertion.md
var noAssertionPage string

var noAssertion = &rule.Rule{
	ID:         "design/no-assertion",
	Summary:    "Test checks nothing",
	Page:       noAssertionPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Aliases: []string{
		"jest/expect-expect",
		"vitest/expect-expect",
		"playwright/expect-expect",
	},
	Check: checkNoAssertion,
}

func checkNoAssertion(pass *rule.Pass) {
	if pass.File.Dialect.TypesOnly {
		return
	}
	checks := rule.Shared(pass, checksOf)
	for index, test := range pass.File.Tests {
		hasSubtests := index+1 < len(pass.File.Tests) && pass.File.Tests[index+1].Within(test)
		if hasSubtests || test.Bodiless || slices.ContainsFunc(checks[test], isReachable) || isCheckedOtherwise(test) || rule.Shared(pass, suitesThatCheck).hold(test) {
			continue
		}
		above, inside := pass.File.CommentsAbout(test.Extent())
		if slices.ContainsFunc(inside, func(comment string) bool { return strings.Contains(comment, "@ts-expect-error") }) {
			continue // a directive, with which the compiler checks it
		}
		found := pass.Reportf(test.NameSpan, "this test checks nothing, so it passes whatever the code does short of crashing")
		found.Help = "assert on the outcome with " + pass.File.Dialect.Advice(model.Assert)
		rule.Weigh(found, pass.File.Dialect.TestsRunner, rule.RunnersInput)
		if cut := checks[test]; len(cut) > 0 {
			rule.Relate(found, cut[0].At, "this check is never reached")
			found.Help = "let the test reach its checks, or skip it"
			continue
		}
		rule.Weigh(found, true, whatStepsSay(test, slices.Concat(above, inside)))
		rule.Weigh(found, true, whatNameSays(test))
		rule.Weigh(found, isAboutTypes(test), rule.Doubt("it is named after types, which the compiler checks"))
		rule.Weigh(found, saysNoCrash().MatchString(wording.Words(strings.Join(slices.Concat(inside, above), "\n"))), rule.Doubt("a comment suggests that it only must not crash"))
	}
}

func isReachable(check *model.Event) bool { return flow.Reachable(check.At) }

// whatStepsSay tells a forgotten check from a test whose steps can fail by themselves.
func whatStepsSay(test *model.Block, comments []string) rule.Evidence {
	dialect := test.File.Dialect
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
	case dialect.DemandsAssertions && !dialect.AllowsUnchecked, slices.ContainsFunc(comments, disabledCheck().MatchString), dropsVerdict(test):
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
	case isNamedAfterCall(test), test.Decl == nil && len(test.Calls) > 0 && !namesOutcome().MatchString(nameBeyondSubject(test)):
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

// isNamedAfterCall recognises a function such as TestIsShut, whose name is only that of its subject.
func isNamedAfterCall(test *model.Block) bool {
	subject := strings.ReplaceAll(strings.TrimPrefix(wording.Words(test.Name), "test"), " ", "")
	return test.Decl == nil && slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		name := strings.ReplaceAll(wording.Words(call.CalleeName()), " ", "")
		return name != "" && (strings.HasSuffix(subject, name) || strings.HasSuffix(name, subject))
	})
}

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

// callsSuppliedFunction recognises a call of a function that comes from a table of cases or from a factory's caller.
func callsSuppliedFunction(call *model.Value) bool {
	variable := call.X.Base().Var
	if variable == nil || call.X.Is(model.Member) && (!isLoopVariable(variable) || variable.In.Within(call.In.Owner())) {
		return false
	}
	return variable.Param > 0 && variable.In.Enclosing(model.Test) == nil || isLoopVariable(variable) ||
		variable.Only().Is(model.Member) && variable.Only().Base().Var != nil && variable.Only().Base().Var.Param > 0
}

// onlyPrints recognises a report that is written as a test so that the runner shows it.
func onlyPrints(test *model.Block) bool {
	const many = 3
	return len(test.Calls) >= many && len(test.Assigns) == 0 && !slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		return call.Parent == nil && !test.File.API(call).Has(model.Log)
	}) && test.Calls[0].Arg(0).Is(model.String)
}

// checkingSuites holds the suites that check for their tests: in an after hook, or in a callback that their
// set-up hands out, such as a handler that must not be called.
type checkingSuites map[*model.Block]bool

func (suites checkingSuites) hold(test *model.Block) bool {
	for block := test; block != nil; block = block.Parent {
		if suites[block] {
			return true
		}
	}
	return false
}

func suitesThatCheck(file *model.File) checkingSuites {
	suites := checkingSuites{}
	for _, suite := range file.Blocks {
		suites[suite] = slices.ContainsFunc(suite.Hooks, func(hook *model.Block) bool {
			return hook.Role == model.AfterEach && (!hook.Bodiless || hook.Decl != nil) && hook.Has(model.Expect|model.Assert)
		})
	}
	for check := range file.With(model.Expect | model.Assert | model.Fail) {
		callback := check.In.Owner()
		if callback.Role != model.NoRole || callback.Shape != model.Function || check.Site.Is(model.Throw) || callback.Value.Parent == nil {
			continue
		}
		switch maker := callback.Parent.Owner(); {
		case maker.Role == model.BeforeEach && !callback.Value.Parent.Is(model.Assign):
			suites[maker.Parent.Owner()] = true
		case maker.Role == model.Suite && callback.Value.Parent.Is(model.Field):
			suites[maker] = true
		}
	}
	return suites
}

func isCheckedOtherwise(test *model.Block) bool {
	return test.Inherits(model.Skip|model.Todo) || test.Marks&model.Checks != 0 || test.Has(model.DeclaresTests) || slices.ContainsFunc(test.Calls, callsSuppliedFunction)
}
