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
	for _, test := range pass.File.Tests {
		if !hasChoice(test) || test.Inherits(model.Counts) || flow.Skipped(test) {
			continue
		}
		for _, assertion := range slices.Backward(test.Asserts()) {
			assertions[assertion.Start] = assertion
		}
		paths := newCheckedPaths(test, rule.Shared(pass, checksOf)[test])
		warned := map[*model.Block]bool{}
		var last *model.Value
		for check := range test.With(model.Expect | model.Assert) {
			assertion := assertions[check.At]
			if check.At == last || !check.At.In.Within(test) || assertion != nil && meansUnreachable(pass.File, assertion) {
				continue
			}
			last = check.At
			if arm := paths.bypass(check.At); arm != nil {
				found := reportConditional(pass, check.At, assertion, arm)
				rule.Weigh(found, !paths.passesUnchecked(arm), rule.Minor("the test makes other checks on every path"))
				rule.Weigh(found, arm.Shape == model.Branch && arm.InLoop() != nil, rule.Doubt("the condition may pick the elements that the check is for"))
				rule.Weigh(found, assertion != nil && forbidsOnly(assertion), rule.Doubt("it only forbids something, as the other path does"))
				rule.Weigh(found, pass.File.Dialect.TestsRunner, rule.RunnersInput)
				rule.Weigh(found, warned[arm], rule.Repeat)
				warned[arm] = true
			}
		}
	}
}

func hasChoice(test *model.Block) bool {
	return slices.ContainsFunc(test.Inner, func(inner *model.Block) bool {
		return inner.Shape == model.Branch || inner.Shape == model.Catch || inner.Role == model.OnFailure
	}) && test.Has(model.Expect|model.Assert)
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
		demands[0].Negated && (demands[0].Relation == model.Defined || demands[0].Relation == model.Present || demands[0].Relation == model.Truthy) &&
		demands[0].Left.Is(model.Ref)
}
