package design

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/wording"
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

// callsSuppliedFunction recognises a call of a function that comes from a table of cases or from a factory's caller.
func callsSuppliedFunction(call *model.Value) bool {
	variable := call.X.Base().Var
	if variable == nil || call.X.Is(model.Member) && (!isLoopVariable(variable) || variable.In.Within(call.In.Owner())) {
		return false
	}
	return variable.Param > 0 && variable.In.Enclosing(model.Test) == nil || isLoopVariable(variable) ||
		variable.Only().Is(model.Member) && variable.Only().Base().Var != nil && variable.Only().Base().Var.Param > 0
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
