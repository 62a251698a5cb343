package design

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/rule"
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
		demands := pass.File.Demands(assertion)
		if len(demands) != 1 {
			continue
		}
		reason, help := alwaysHolds(pass.File, demands[0])
		test := assertion.Start.In.Enclosing(model.Test)
		if reason == "" || test == nil || marksArrival(assertion, test) {
			continue
		}
		found := pass.Reportf(assertion.Focus(), "this assertion cannot fail: %s", reason)
		found.Help = help
		if len(rule.Shared(pass, checksOf)[test]) == 1 && !assertion.Subject.IsLiteral() {
			found.Level = finding.Error // and so neither can the test
		}
		if standsForNoCrash(assertion, test) || isAboutTheCheck(assertion, test) || assertion.Subject.IsLiteral() && rule.Shared(pass, isSample) {
			found.Level = finding.Note
		}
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
	if !assertion.Subject.Is(model.Bool) || test.Calls[0].Span.Hi >= assertion.Start.Span.Lo {
		return false
	}
	return test.File.Dialect.DemandsAssertions && test.Calls[len(test.Calls)-1] == assertion.Call || isExplained(assertion.Start)
}

// isAboutTheCheck recognises a test that is named after equality, where a value is compared with itself on purpose.
func isAboutTheCheck(assertion *model.Assertion, test *model.Block) bool {
	name := strings.ToLower(test.Name)
	return len(assertion.Expected) > 0 && len(test.Asserts()) > 1 &&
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

func alwaysHolds(file *model.File, demand model.Demand) (reason, help string) {
	const compareResult = "compare the result of the code under test with a value that the test knows"
	left, api := demand.Left, file.API(demand.Left)
	if demand.Left.Is(model.Ref) {
		api = file.API(demand.Left.Var.Only())
	}
	relation, negated := demand.Relation, demand.Negated
	if relation == model.Equal && demand.Right.Is(model.Null) && strings.EqualFold(demand.Right.Source(), "null") {
		relation, negated = model.Present, !negated
	}
	switch {
	case relation == model.Truthy && left.Is(model.Bool) && (left.Num == 1) != negated && demand.Assertion.Guard == nil:
		return "its subject is a constant", compareResult
	case relation == model.Present && negated && left.Is(model.Null) && demand.Assertion.Guard == nil:
		return "its subject is a constant", compareResult
	case isLengthAtLeastZero(file, demand):
		return "no length is below zero", "assert on the length that you expect"
	case negated, demand.At.Is(model.Call) && demand.At.Receiver() == left && file.API(demand.At).Has(model.Compare):
		// The second is an object's own method for equality, which is code under test.
	case demand.Assertion.Guard != nil && (relation != model.Equal || mayBeNaN(demand)):
	case isAlwaysSet(left) && (relation == model.Truthy || relation == model.Defined || relation == model.Present):
		return "its subject is a constant", compareResult
	case (relation == model.Equal || relation == model.SameSet) && model.Same(left, demand.Right) && isInert(left) && isSubjectItself(demand.Assertion):
		return "it compares a value with itself", compareResult
	case relation == model.Defined && api.Has(model.OrNull):
		return "its subject is null when nothing is found, and null is defined", "assert that it is not null, or that it is in the document"
	case api.Has(model.Solid) && (relation == model.Defined || relation == model.Present || relation == model.Truthy):
		return "its subject is an object even when nothing is found", "assert on how many elements there are, or that one is visible"
	}
	return "", ""
}

func isLengthAtLeastZero(file *model.File, demand model.Demand) bool {
	isLength := demand.Left.Is(model.Member) && demand.Left.Name == "length" ||
		file.API(demand.Left).Has(model.Pure) && file.API(demand.Left).Relation == model.Length
	if !isLength || demand.Relation != model.Greater || !demand.Right.Is(model.Number) || demand.Right.Num != 0 {
		return false
	}
	if demand.At.Is(model.Op) { // a < 0 must not hold, or a >= 0 must
		return demand.At.Name == "<" || demand.At.Name == ">="
	}
	matcher := strings.ToLower(demand.Assertion.Matcher)
	return !demand.Assertion.Negated && (strings.Contains(matcher, "equal") || strings.HasSuffix(matcher, "gte"))
}

// mayBeNaN keeps x != x, the test for not-a-number, apart from a slip of the pen.
func mayBeNaN(demand model.Demand) bool {
	test := demand.At.In.Enclosing(model.Test)
	if test == nil || demand.Left.IsLiteral() || demand.Left.Is(model.Ref) && demand.Left.Var.Only() == nil {
		return true
	}
	text := strings.ToLower(test.File.Source.Slice(test.Span))
	return strings.Contains(text, "nan") || strings.Contains(text, "not a number")
}

func isAlwaysSet(v *model.Value) bool {
	return v.Is(model.String) && v.Name != "" && v.Name != "0" || v.Is(model.Number) && v.Num != 0 || v.Is(model.List) && len(v.Args) > 0 && !v.Args[0].Is(model.Spread)
}

// isSubjectItself leaves out matchers that look at something of the subject, such as its calls or its text.
func isSubjectItself(assertion *model.Assertion) bool {
	return !strings.HasPrefix(assertion.Matcher, "toHave") && !strings.Contains(assertion.Matcher, "alled")
}

// isInert reports whether evaluating an expression twice must give one value. Two calls test determinism.
func isInert(v *model.Value) bool {
	for part := range v.Parts() {
		if part.Is(model.Call) || part.Is(model.Await) || part.Is(model.Assign) || part.Is(model.Opaque) ||
			part.Is(model.Index) && part.Base().Is(model.This) { // it may be an operator of a container
			return false
		}
	}
	return true
}
