package design

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/wording"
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

var onlyCheck = rule.Certain("the test has no other check", rule.Fatal)

func checkTautology(pass *rule.Pass) {
	checkSwallowed(pass)
	checkUnfinished(pass)
	for _, assertion := range pass.File.Asserts {
		test := assertion.Start.In.Enclosing(model.Test)
		if test == nil || assertion.Subject == nil || assertion.Unwraps {
			continue
		}
		// One that retries polls its subject, and checks what that gives.
		if !assertion.Subject.IsLiteral() && pass.File.API(assertion.Start).Has(model.Retries) {
			continue
		}
		reason, help := whyItHolds(pass.File, assertion)
		if reason == "" || marksArrival(assertion, test) {
			continue
		}
		found := pass.Reportf(assertion.Focus(), "this assertion cannot fail: %s", reason)
		found.Help = help
		rule.Weigh(found, len(rule.Shared(pass, checksOf)[test]) == 1 && !isConstant(assertion.Subject), onlyCheck)
		rule.Weigh(found, pass.File.Dialect.TestsRunner, rule.RunnersInput)
		rule.Weigh(found, isForTheCompiler(assertion, test), rule.Doubt("the test's check may be that it compiles"))
		rule.Weigh(found, standsForNoCrash(assertion, test), rule.Doubt("it says that getting this far is the point"))
		rule.Weigh(found, isPlaceholder(assertion, test), rule.Minor("it is a placeholder that says why"))
		rule.Weigh(found, onlyRunsHooks(assertion, test), rule.Doubt("the test may be there to run its set-up, under a runner that demands an assertion"))
		rule.Weigh(found, isComparedOnPurpose(assertion, test), rule.Doubt("the test's words say that the value is compared with itself on purpose"))
		rule.Weigh(found, assertion.Subject.IsLiteral() && rule.Shared(pass, isSample), rule.Doubt("the file's assertions are mostly on constants, as a sample's are"))
	}
}

// marksArrival recognises a constant assertion that is there to be counted, or to pair with a failure in another branch.
func marksArrival(assertion *model.Assertion, test *model.Block) bool {
	in := assertion.Start.In
	return assertion.Subject.IsLiteral() && (test.Has(model.Counts) || in.Conditional() || in.Shape == model.Try || in.Owner() != test)
}

// standsForNoCrash recognises a constant assertion after the test's steps, with which authors
// quiet a runner that demands one, or say in a comment that getting there is the point.
func standsForNoCrash(assertion *model.Assertion, test *model.Block) bool {
	isRemark := assertion.Subject.Is(model.String) && assertion.Relation == model.Truthy // as in ok('done')
	if !assertion.Subject.Is(model.Bool) && !assertion.Subject.Is(model.Null) && !isRemark || test.Calls[0] == assertion.Start || !flow.Precedes(test.Calls[0], assertion.Start) {
		return false
	}
	steps := assertion.Start.In.Func().Calls
	return isRemark || test.File.Dialect.DemandsAssertions && steps[len(steps)-1] == assertion.Call || isExplained(assertion.Start)
}

// isPlaceholder recognises a test that is nothing but `assert(true, "why")`.
func isPlaceholder(assertion *model.Assertion, test *model.Block) bool {
	return len(test.Calls) == 1 && assertion.Subject.Is(model.Bool) && assertion.Start.Arg(len(assertion.Start.Args)-1).Is(model.String)
}

func onlyRunsHooks(assertion *model.Assertion, test *model.Block) bool {
	return assertion.Subject.IsLiteral() && len(test.Calls) == 1 && test.File.Dialect.DemandsAssertions &&
		slices.ContainsFunc(test.Parent.Hooks, func(hook *model.Block) bool { return hook.Role == model.BeforeEach && !hook.Bodiless })
}

// isForTheCompiler recognises a constant in a test of types, whose check is that it compiles.
func isForTheCompiler(assertion *model.Assertion, test *model.Block) bool {
	return isConstant(heldConstant(assertion.Subject)) && (isAboutTypes(test) || slices.Contains(strings.Fields(wording.Words(test.Name)), "type"))
}

// isComparedOnPurpose recognises a value that is compared with itself in a test of equality, of a getter that
// must give one object, or of a number that may be none.
func isComparedOnPurpose(assertion *model.Assertion, test *model.Block) bool {
	says := func(pattern func() *regexp.Regexp, text string) bool {
		return pattern().MatchString(wording.Words(text))
	}
	switch {
	case assertion.Guard != nil:
		return says(namesNaN, test.File.Source.Slice(test.Span)) || len(test.Asserts()) > 1 && says(namesEquality, test.Name)
	case len(assertion.Expected) == 0:
		return false
	}
	return len(test.Asserts()) > 1 && says(namesEquality, test.Name) || assertion.Subject.Is(model.Member) && says(namesIdentity, test.Name)
}

var (
	namesNaN      = lazy.Regexp(`\b(na ?n|not a number)\b`)
	namesEquality = lazy.Regexp(`\b(equals?|equality|is same|itself|reflexive|reflexivity|compares?|comparisons?)\b`)
	namesIdentity = lazy.Regexp(`\b(same|stable|caches?|cached|memo|memoi[sz]e[sd]|singleton)\b`)
)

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
