package design

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed tautology.md
var tautologyPage string

var tautology = &rule.Rule{
	ID:         "design/tautology",
	Summary:    "Assertion cannot fail",
	Page:       tautologyPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Aliases:    []string{"playwright/no-unnecessary-assertions"},
	Check:      checkTautology,
}

func checkTautology(pass *rule.Pass) {
	for _, assertion := range pass.File.Asserts {
		if assertion.Subject == nil || assertion.HasModifier("resolves") || assertion.HasModifier("rejects") {
			continue
		}
		var reason, help string
		// One that retries polls its subject, and checks what that gives.
		if assertion.Subject.IsLiteral() || !pass.File.API(assertion.Start).Has(model.Retries) {
			reason, help = whyItHolds(pass.File, assertion)
		}
		test := assertion.Start.In.Enclosing(model.Test)
		swallowed := reason == "" && isSwallowed(assertion)
		if swallowed {
			reason, help = "the `catch` around it drops its failure", "move it out of the `try`, or throw the error again"
		}
		if reason == "" || test == nil || marksArrival(assertion, test) || readsGetterTwice(assertion, test) {
			continue
		}
		found := pass.Reportf(assertion.Focus(), "this assertion cannot fail: %s", reason)
		found.Help = help
		if len(rule.Shared(pass, checksOf)[test]) == 1 && !isConstant(assertion.Subject) {
			found.Level = finding.Error // and so neither can the test
		}
		// Beside other checks, a swallowed one is mostly a wait for something that need not come.
		if swallowed && slices.ContainsFunc(rule.Shared(pass, checksOf)[test], func(check *model.Event) bool { return !check.In.Within(assertion.Start.In) }) {
			found.Level = finding.Note
		}
		if pass.File.Dialect.TestsRunner || isForTheCompiler(assertion, test) || standsForNoCrash(assertion, test) ||
			isAboutTheCheck(assertion, test) || assertion.Subject.IsLiteral() && rule.Shared(pass, isSample) {
			found.Level = finding.Note
		}
	}
}

// isSwallowed reports whether a test goes on as if nothing had happened when an assertion fails.
func isSwallowed(assertion *model.Assertion) bool {
	attempt, file := assertion.Start.In, assertion.Start.File()
	if attempt.Shape != model.Try || len(attempt.Arms) < 2 || !attempt.IsStep() || attempt.InLoop() != nil || attempt.InPollingLoop() ||
		attempt.Inherits(model.Counts) || assertion.Guard != nil || assertion.Subject.IsLiteral() {
		return false
	}
	handler := attempt.Arms[1]
	laterCheck := func(check *model.Event) bool { return check.Has(model.Fail) && check.In == attempt }
	return handler.Shape == model.Catch && handler.Else && len(handler.Exits)+len(handler.Assigns) == 0 &&
		!slices.ContainsFunc(attempt.Owner().Events, laterCheck) && len(attempt.Exits) == 0 &&
		!slices.ContainsFunc(handler.Calls, func(call *model.Value) bool { return !file.API(call).Has(model.Log) })
}

// marksArrival recognises a constant assertion that is there to be counted, or to pair with a failure in another branch.
func marksArrival(assertion *model.Assertion, test *model.Block) bool {
	in := assertion.Start.In
	return assertion.Subject.IsLiteral() && (test.Has(model.Counts) || in.Conditional() || in.Shape == model.Try || in.Owner() != test)
}

// readsGetterTwice recognises a test that a property gives the same object each time.
func readsGetterTwice(assertion *model.Assertion, test *model.Block) bool {
	name := strings.ToLower(test.Name)
	return assertion.Subject.Is(model.Member) && len(assertion.Expected) == 1 && model.Same(assertion.Subject, assertion.Expected[0]) &&
		slices.ContainsFunc([]string{"same", "stable", "cache", "memo", "singleton"}, func(word string) bool { return strings.Contains(name, word) })
}

// standsForNoCrash recognises a constant assertion after the test's steps, with which authors
// quiet a runner that demands one, or say in a comment that getting there is the point.
func standsForNoCrash(assertion *model.Assertion, test *model.Block) bool {
	if !assertion.Subject.Is(model.Bool) && !assertion.Subject.Is(model.Null) || test.Calls[0].Span.Hi >= assertion.Start.Span.Lo {
		return false
	}
	steps := assertion.Start.In.Func().Calls
	return test.File.Dialect.DemandsAssertions && steps[len(steps)-1] == assertion.Call || isExplained(assertion.Start)
}

// isForTheCompiler recognises a constant in a test of types, whose check is that it compiles.
func isForTheCompiler(assertion *model.Assertion, test *model.Block) bool {
	return isConstant(heldConstant(assertion.Subject)) && isAboutTypes(test)
}

// isAboutTheCheck recognises a test that is named after equality, where a value is compared with itself on purpose.
func isAboutTheCheck(assertion *model.Assertion, test *model.Block) bool {
	name := strings.ToLower(test.Name)
	return (len(assertion.Expected) > 0 || assertion.Guard != nil) && len(test.Asserts()) > 1 &&
		slices.ContainsFunc([]string{"equal", "is_same", "itself", "reflexiv", "compar"}, func(word string) bool { return strings.Contains(name, word) })
}

// isSample reports whether a file's assertions are mostly on constants, as where the runner or the
// assertion library is itself the code under test.
func isSample(file *model.File) bool {
	constants := 0
	for _, assertion := range file.Asserts {
		if subject := assertion.Subject; subject.IsLiteral() && !slices.ContainsFunc(assertion.Expected, func(v *model.Value) bool { return !v.IsLiteral() }) {
			constants++
		}
	}
	const many = 3
	return constants > 1 && constants*2 > len(file.Asserts) || constants >= many && file.Dialect.DemandsAssertions
}
