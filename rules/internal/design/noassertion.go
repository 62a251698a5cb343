package design

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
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
		if len(checks[test]) > 0 || hasSubtests || test.Bodiless || isExcused(test) || slices.ContainsFunc(rule.Shared(pass, suitesWithTraps), test.Within) {
			continue
		}
		found := pass.Reportf(test.NameSpan, "this test checks nothing, so it passes whatever the code does short of crashing")
		found.Help = "assert on the outcome with " + pass.File.Dialect.Advice[model.Assert] + ", or say in its name that it must not crash"
		// Each step of a browser test fails when its element is missing, and a subtest can be a step of its parent.
		if test.Has(model.Retries) || test.Parent.Enclosing(model.Test) != nil || pass.File.Dialect.TestsRunner || !lacksItsCheck(test) {
			found.Level = finding.Note
		}
	}
}

// lacksItsCheck tells a forgotten check from a test that only has to compile or get to its end, as most are.
func lacksItsCheck(test *model.Block) bool {
	name := words(test.Name)
	switch {
	case saysItWorks().MatchString(name), isPlaceholder(test), onlyPrints(test), isAboutTypes(test), failsInOtherWays(test):
		return false
	case test.File.Dialect.DemandsAssertions && !test.File.Dialect.AllowsUnchecked, disabledCheck().MatchString(test.File.Source.Slice(test.Span)):
		return true
	case promisesOutcome().MatchString(name) && (test.Decl != nil || strings.Contains(test.Name, "_")) && // TestIsZero names its subject
		!onlyAwaitsSuccess(test) && !isScenario(test):
		return true
	case slices.ContainsFunc(test.Exits, func(exit *model.Value) bool { return exit.In.Parent == test }):
		return false // a tool that runs on request
	}
	return len(test.Calls) == 0 && len(test.Assigns) == 0 || slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		return call.In.Func() == test && (test.File.API(call).Has(model.Compare) || printsVerdict(call, test))
	})
}

// failsInOtherWays recognises a stub that throws because it must not be called, and a loop that only a result ends.
func failsInOtherWays(test *model.Block) bool {
	isTrap := func(step *model.Value) bool { return denies().MatchString(words(test.Name + " " + step.Source())) }
	return slices.ContainsFunc(test.Exits, func(exit *model.Value) bool {
		return exit.Is(model.Throw) && isTrap(exit) || exit.Is(model.Return) && exit.In.Func() == test && exit.In.InLoop() != nil
	}) || slices.ContainsFunc(test.Calls, func(call *model.Value) bool { return call.CalleeName() == "throws" && isTrap(call) })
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

// isScenario recognises a declared test with loops, classes or callbacks that act. Getting to its end is most often its check.
func isScenario(test *model.Block) bool {
	return test.Decl != nil && slices.ContainsFunc(test.File.Blocks, func(inner *model.Block) bool {
		isStub := inner.Shape == model.Function && len(inner.Exits) > 0
		return inner != test && inner.Within(test) && inner.Shape <= model.Loop && !isStub
	})
}

// printsVerdict reports whether a call prints what a check should decide. A test that is named after
// its subject may only be there to show it.
func printsVerdict(call *model.Value, test *model.Block) bool {
	text := strings.ToLower(call.Source())
	return test.File.API(call).Has(model.Log) &&
		(test.Decl != nil || call.In.Shape == model.Branch || strings.Contains(text, "want") || strings.Contains(text, "expect"))
}

var disabledCheck = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(//|#).*\b(expect|assert\w*|require|t\.(Error|Fatal)f?)(\.\w+)?\(`)
})

// promisesOutcome matches names that state a behaviour: "should round up", "rounds up", "total is rounded".
var promisesOutcome = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(test |it )?\w+[^su]s \w|\b(should|must|will|is|are|has|have|returns?|equals?|gives|yields|throws)\b`)
})

func isAboutTypes(test *model.Block) bool {
	return namesTypes().MatchString(words(path.Base(test.File.Path()) + " " + test.FullName()))
}

var namesTypes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(types?|typings?|typescript|inference)\b`) })

var denies = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(no|not|never|only|unreachable|unexpected)\b|n't\b`)
})

// saysNoCrash matches the names of tests whose point is that the code compiles or gets to its end.
var saysNoCrash = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\bwithout|\bnot|n'?t|\bno|\bnever)( \w+){0,3} (crash|throw|panic|error|fail|blow|explod|break|exception|hang|block|leak|warn|rais|recurs|overflow|loop|freez|reject)` +
		`|\b(smoke|compiles?|type ?(checks?|errors?)|races?|deadlocks?|no[ -]?ops?)\b`)
})

// saysItWorks matches names that may mean the same, or may promise more than the test checks.
var saysItWorks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(types?|typings?|infers?|renders?|mounts?|handles?|even (if|when)|can|able|possible|passes|tolerates|allows?|supports?|accepts?|success(ful(ly)?)?|works?|valid|concurrent(ly)?|idempotent|do(es)? nothing|nil|issue ?\d+)\b`)
})

// words spells a name in lower case with spaces, whether it is a sentence, camelCase or snake_case.
func words(name string) string {
	var spelled strings.Builder
	previous := ' '
	for _, r := range strings.ReplaceAll(name, "_", " ") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spelled.WriteByte(' ')
		}
		spelled.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return spelled.String()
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

// isPlaceholder reports whether a test holds only a comment, which says why it is empty.
func isPlaceholder(test *model.Block) bool {
	return len(test.Calls) == 0 && slices.ContainsFunc(test.File.Comments, test.Span.Contains)
}

// onlyPrints recognises a report that is written as a test so that the runner shows it.
func onlyPrints(test *model.Block) bool {
	const many = 3
	return len(test.Calls) >= many && len(test.Assigns) == 0 && !slices.ContainsFunc(test.Calls, func(call *model.Value) bool {
		return call.Parent == nil && !test.File.API(call).Has(model.Log)
	}) && test.Calls[0].Arg(0).Is(model.String)
}

// suitesWithTraps returns the suites whose set-up hands out callbacks that check, such as a handler that must not be called.
func suitesWithTraps(file *model.File) []*model.Block {
	var suites []*model.Block
	for check := range file.With(model.Expect | model.Assert | model.Fail) {
		callback := check.In.Owner()
		if callback.Role != model.NoRole || callback.Shape != model.Function || check.Site.Is(model.Throw) || callback.Value.Parent == nil {
			continue
		}
		switch maker := callback.Parent.Owner(); {
		case maker.Role == model.BeforeEach && !callback.Value.Parent.Is(model.Assign):
			suites = append(suites, maker.Parent.Owner())
		case maker.Role == model.Suite && callback.Value.Parent.Is(model.Field):
			suites = append(suites, maker)
		}
	}
	return slices.Compact(suites)
}

func isExcused(test *model.Block) bool {
	if test.Inherits(model.Skip|model.Todo) || test.Has(model.Checks|model.DeclaresTests) || saysNoCrash().MatchString(words(test.Name)) {
		return true
	}
	if slices.ContainsFunc(test.Calls, callsSuppliedFunction) {
		return true
	}
	for hook := range test.HooksAround() {
		if hook.Role == model.AfterEach && (!hook.Bodiless || hook.Decl != nil) && hook.Has(model.Expect|model.Assert) {
			return true
		}
	}
	// A comment can say what the name does not, and the compiler checks a test that expects a type error.
	return slices.ContainsFunc(test.File.Comments, func(comment source.Span) bool {
		text := test.File.Source.Slice(comment)
		return test.Span.Contains(comment) && (strings.Contains(text, "@ts-expect-error") || saysNoCrash().MatchString(words(text)))
	})
}
