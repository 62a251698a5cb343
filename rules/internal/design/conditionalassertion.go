package design

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed conditionalassertion.md
var conditionalAssertionPage string

var conditionalAssertion = &rule.Rule{
	ID:         "design/conditional-assertion",
	Summary:    "Assertion runs only on some paths, and the test passes on the others",
	Page:       conditionalAssertionPage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Aliases: []string{
		"jest/no-conditional-expect",
		"vitest/no-conditional-expect",
		"playwright/no-conditional-expect",
	},
	Check: checkConditionalAssertion,
}

func checkConditionalAssertion(pass *rule.Pass) {
	assertions := map[*model.Value]*model.Assertion{}
	exits := rule.Shared(pass, newHelperExits)
	for _, test := range pass.File.Tests {
		if !hasChoice(test, exits) || test.Inherits(model.Counts) || flow.Skipped(test) {
			continue
		}
		for _, assertion := range slices.Backward(test.Asserts()) {
			assertions[assertion.Start] = assertion
		}
		paths := newCheckedPaths(test, rule.Shared(pass, checksOf)[test])
		warned := map[*model.Block]bool{}
		var last *model.Value
		for check := range test.With(model.Expect | model.Assert | model.Fail) {
			assertion, isFailure := assertions[check.At], !check.Has(model.Expect|model.Assert)
			if check.At == last || !check.At.In.Within(test) || !isFailure && assertion != nil && meansUnreachable(pass.File, assertion) {
				continue
			}
			var found *finding.Finding
			var arm *model.Block
			var calls []*model.Value
			if isFailure {
				if arm = paths.returnBefore(assertion); arm == nil {
					continue
				}
				found = reportConditional(pass, check.At, assertion, arm)
				found.Series = " failure after a return"
			} else if last, arm = check.At, paths.bypass(check.At); arm != nil {
				found = reportConditional(pass, check.At, assertion, arm)
			} else if arm, calls = exits.of(check); arm != nil && paths.isOpenInHelper(calls, arm) {
				found = reportConditionalHelper(pass, check, arm)
			} else {
				continue
			}
			weighConditional(found, paths, check, arm)
			rule.Weigh(found, assertion != nil && forbidsOnly(assertion), rule.Doubt("it only forbids something, as the other path does"))
			rule.Weigh(found, warned[arm], rule.Repeat)
			warned[arm] = true
		}
	}
}

func weighConditional(found *finding.Finding, paths *checkedPaths, check *model.Event, arm *model.Block) {
	var isAlone bool
	inLoop := check.In.InLoop() != nil
	if arm.Owner() == paths.test {
		isAlone, inLoop = paths.passesUnchecked(arm), arm.InLoop() != nil
	} else {
		isAlone = !slices.ContainsFunc(paths.test.Events, func(other *model.Event) bool { return other.Has(model.Checks) && other.At != check.At })
	}
	rule.Weigh(found, !isAlone, rule.Minor("the test makes other checks on every path"))
	rule.Weigh(found, arm.Shape == model.Branch && inLoop, rule.Doubt("the condition may pick the elements that the check is for"))
	rule.Weigh(found, check.In.File.Dialect.TestsRunner, rule.RunnersInput)
}

func hasChoice(test *model.Block, exits helperExits) bool {
	for check := range test.With(model.Expect | model.Assert) {
		if arm, _ := exits.of(check); arm != nil {
			return true
		}
	}
	if !test.Has(model.Expect | model.Assert) { // failures under conditions are passed over only by a return
		return test.Has(model.Fail) && slices.ContainsFunc(test.Exits, func(exit *model.Value) bool { return exit.Is(model.Return) && exit.In.Parent == test })
	}
	return slices.ContainsFunc(test.Inner, func(inner *model.Block) bool {
		return inner.Shape == model.Branch || inner.Shape == model.Catch || inner.Role == model.OnFailure
	})
}

func reportConditionalHelper(pass *rule.Pass, check *model.Event, arm *model.Block) *finding.Finding {
	when, help := "under a condition on the test's results", "in the helper, assert on the condition first, or fail in the other branch"
	if arm.Shape == model.Catch {
		when, help = "if the code fails", "in the helper, expect the failure with "+pass.File.Dialect.Advice(model.Counts)
	}
	found := pass.Reportf(check.At.Focus(), "`%s` asserts only %s, and the test passes all the same when it does not", check.At.Label(), when)
	found.Help, found.Series = help, " in a helper"
	rule.Relate(found, check.Site, "the assertion is here")
	return found
}

// reportConditional takes no assertion where the check is a helper's.
func reportConditional(pass *rule.Pass, check *model.Value, assertion *model.Assertion, arm *model.Block) *finding.Finding {
	span := check.Focus()
	if assertion != nil {
		span = assertion.Focus()
	}
	var found *finding.Finding
	switch {
	case arm.Shape != model.Branch:
		found = pass.Reportf(span, "this assertion runs only if the code fails, so the test also passes when it does not")
		found.Help = "expect the failure with " + pass.File.Dialect.Advice(model.Counts)
	case check.In.Within(arm):
		found = pass.Reportf(span, "this assertion is skipped when the condition is false, and the test passes all the same")
		found.Help = "assert on the condition first, or fail in the other branch"
	default:
		found = pass.Reportf(span, "this assertion is skipped when the test returns early, and the test passes all the same")
		found.Help = "assert on the condition instead of returning, or skip the test there"
		found.Series = " after a return"
		rule.Relate(found, arm.Exits[len(arm.Exits)-1], "it returns here")
	}
	return found
}

// forbidsOnly recognises "if there is an error, it is not this one", which the other path satisfies as well.
func forbidsOnly(assertion *model.Assertion) bool {
	return assertion.Negated && (assertion.Relation == model.Contains || assertion.Relation == model.Equal && assertion.Start.In.Shape == model.Catch)
}

// meansUnreachable recognises a failure under a condition, and expect(true).toBe(false) and its kin, which are a way to fail.
func meansUnreachable(file *model.File, assertion *model.Assertion) bool {
	demands := file.Demands(assertion)
	return assertion.Guard != nil || assertion.Subject.IsLiteral() || len(demands) == 1 && assertion.Start.In.Shape == model.Catch &&
		demands[0].Left.Is(model.Ref) && demandsNothing(demands[0])
}

func demandsNothing(demand model.Demand) bool {
	return demand.WantsNull() || demand.Negated && demand.Relation == model.Truthy
}
