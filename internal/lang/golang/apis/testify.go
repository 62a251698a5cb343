package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

const (
	testify = "github.com/stretchr/testify" // its assert and suite packages, whose names do not clash
	require = testify + "/require"
)

// halting returns the row of require's twin of an assertion.
func halting(row *model.API) *model.API {
	if row == nil || !row.Has(model.Checks) {
		return row
	}
	twin := *row
	twin.Effects |= model.Halts
	return &twin
}

// IsSuite reports whether a symbol is the T of a testify suite.
func IsSuite(method model.Symbol) bool {
	return method == model.Symbol{Module: testify, Name: "Suite.T"}
}

func canonicalTestify(symbol model.Symbol) model.Symbol {
	switch symbol.Name {
	case "Suite.Require()":
		return model.Symbol{Module: require, Name: "Assertions"}
	case "New()", "Suite.Assert()", "Suite.Assertions":
		symbol.Name = "Assertions"
	}
	return symbol
}

// testifyRow knows each assertion as a function, whose first argument is t, and as a method.
func testifyRow(name string) *model.API {
	receiver, method, isMethod := strings.Cut(name, ".")
	first := 0
	switch {
	case name == "Suite.Run":
		return new(runs(model.Test))
	case name == "Run":
		return new(effect(model.DeclaresTests | model.MayAssert))
	case name == "New", name == "Suite.T", name == "Suite.Require", name == "Suite.Assert", name == "Suite.SetT":
		return new(effect(model.Pure))
	case name == "ObjectsAreEqual", name == "ObjectsAreEqualValues":
		return &model.API{Effects: model.Compare, Relation: model.Equal, Arg: 1, Expected: []int{0}}
	case !isMethod:
		method, first = name, 1
	case receiver == "Assertions" && (method == "T" || method == "Run" || method == "Require" || method == "Assert"):
		return nil // a suite can embed both, and these are the Suite's
	case receiver != "Suite" && receiver != "Assertions":
		return mayAssert
	case strings.Contains(method, ".") || method == "" || method[0] < 'A' || method[0] > 'Z':
		return nil // a field of the project's suite
	}
	if !strings.HasSuffix(method, "Of") {
		method = strings.TrimSuffix(method, "f")
	}
	return assertionRow(method, first)
}

func assertionRow(name string, first int) *model.API {
	base, negated := strings.CutPrefix(name, "Not")
	row := &model.API{Effects: model.Assert, Arg: first, Negated: negated}
	switch base {
	case "Equal", "EqualValues", "Exactly", "Same", "EqualExportedValues", "JSONEq", "YAMLEq":
		row.Relation, row.Arg, row.Expected = model.Equal, first+1, []int{first}
	case "ErrorIs":
		row.Relation, row.Expected = model.Equal, []int{first + 1}
	case "InDelta", "WithinDuration":
		row.Relation, row.Arg, row.Expected = model.Near, first+1, []int{first, first + 2}
	case "Less", "LessOrEqual":
		row.Relation, row.Expected = model.Less, []int{first + 1}
	case "Greater", "GreaterOrEqual":
		row.Relation, row.Expected = model.Greater, []int{first + 1}
	case "True", "False":
		row.Relation, row.Negated = model.Truthy, base == "False"
	case "Nil", "NoError":
		row.Relation, row.Negated = model.Present, !negated
	case "Error":
		row.Relation = model.Present
	case "Contains":
		row.Relation, row.Expected = model.Contains, []int{first + 1}
	case "Regexp":
		row.Relation, row.Arg, row.Expected = model.Contains, first+1, []int{first}
	case "ElementsMatch", "Subset":
		row.Relation, row.Expected = model.SameSet, []int{first + 1}
	case "Len":
		row.Relation, row.Expected = model.Length, []int{first + 1}
	case "Empty":
		row.Relation = model.Length
	case "Panics":
		row.Relation, row.Role = model.Throws, model.Inline
	case "Eventually", "EventuallyWithT", "Never":
		row.Effects, row.Role = model.Assert|model.Retries, model.Retried
	case "WithinRange":
		row.Relation, row.Expected = model.Between, []int{first + 1, first + 2}
	case "Fail":
		return new(effect(model.Fail))
	case "FailNow":
		return new(effect(model.Fail | model.Halts))
	}
	return row
}
