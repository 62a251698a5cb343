package design

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

const compareResult = "compare the result of the code under test with a value that the test knows"

// whyItHolds says why an assertion cannot fail, and what to write instead. Both are "" if it can.
func whyItHolds(file *model.File, assertion *model.Assertion) (reason, help string) {
	switch demands := file.Demands(assertion); {
	case len(demands) == 1:
		return alwaysHolds(file, demands[0])
	case len(demands) == 2 && acceptsEither(assertion) && coverAllCases(demands[0], demands[1]):
		return "one side of its `or` always holds", "assert on the one outcome that you expect"
	}
	return "", ""
}

func acceptsEither(assertion *model.Assertion) bool {
	wantsTrue := assertion.Relation == model.Truthy || len(assertion.Expected) == 1 && assertion.Expected[0].Is(model.Bool) && assertion.Expected[0].Num == 1
	return wantsTrue && !assertion.Negated && assertion.Subject.Is(model.Op) && assertion.Subject.Name == "||"
}

// coverAllCases recognises `x || true` and `x == y || x != y`.
func coverAllCases(a, b model.Demand) bool {
	if b.Relation == model.Truthy && !b.Negated && b.Left.Is(model.Bool) && b.Left.Num == 1 {
		return true
	}
	// With a boolean on the right, `x == true || x == false` is a check of x's type.
	return a.Relation == b.Relation && a.Negated != b.Negated && model.Same(a.Left, b.Left) && model.Same(a.Right, b.Right) &&
		isInert(a.Left) && (a.Relation != model.Truthy || a.At.Parent.Name != "==")
}

// heldConstant returns the literal in a test's variable that nothing but one assertion touches, or else v.
func heldConstant(v *model.Value) *model.Value {
	if held := v.Var.Only(); v.Is(model.Ref) && held.IsLiteral() && len(v.Var.Reads) == 1 && held.In == v.In && !isTypeChecked(held) {
		return held
	}
	return v
}

// isTypeChecked recognises `const same: Equal<A, B> = true`, in which the compiler makes the check.
func isTypeChecked(literal *model.Value) bool {
	declared := literal.Node().Parent().Field("type")
	return literal.Is(model.Bool) && declared.Exists() && !strings.Contains(declared.Text(), "bool")
}

// isConstant reports whether a value is written with literals alone.
func isConstant(v *model.Value) bool {
	for part := range v.Parts() {
		if !part.IsLiteral() && !part.Is(model.Op) && !part.Is(model.List) && !part.Is(model.Record) && !part.Is(model.Field) {
			return false
		}
	}
	return v != nil
}

// holdsOfConstants evaluates a demand whose operands are all written out.
func holdsOfConstants(file *model.File, demand model.Demand) bool {
	left, right := heldConstant(demand.Left), demand.Right
	switch relation := demand.Relation; {
	case relation == model.Truthy && left.Is(model.Bool):
		return (left.Num == 1) != demand.Negated
	case relation == model.Present || relation == model.Defined:
		return demand.Negated && left.Is(model.Null) || !demand.Negated && (isObject(left) || left.IsLiteral() && !left.Is(model.Null))
	case relation == model.Truthy:
		return !demand.Negated && (isObject(left) || isAlwaysSet(left))
	case relation != model.Equal || !isConstant(left) || !isConstant(right) || demand.Assertion.Indirect:
		return false
	}
	if a, known := file.Number(left); known {
		b, known := file.Number(right)
		return known && (a == b) != demand.Negated
	}
	return left.Is(model.String) && right.Is(model.String) && (left.Name == right.Name) != demand.Negated
}

func isObject(v *model.Value) bool { return v.Is(model.List) || v.Is(model.Record) || v.Is(model.Func) }

// givesAnswer recognises operators whose result is never null or undefined.
func givesAnswer(v *model.Value) bool {
	return v.Is(model.Op) && slices.Contains([]string{"==", "!=", "<", "<=", ">", ">=", "!", "typeof", "instanceof"}, v.Name)
}

func alwaysHolds(file *model.File, demand model.Demand) (reason, help string) {
	left, api := demand.Left, file.API(demand.Left)
	if demand.Left.Is(model.Ref) {
		api = file.API(demand.Left.Var.Only())
	}
	relation, negated := demand.Relation, demand.Negated
	if relation == model.Equal && demand.Right.Is(model.Null) && strings.EqualFold(demand.Right.Source(), "null") {
		relation, negated = model.Present, !negated
	}
	switch {
	case left.Is(model.Number) && demand.Right.Is(model.Number) && strings.Contains(left.Source(), ".") != strings.Contains(demand.Right.Source(), "."):
		// 1 and 1.0 can differ in type.
	case left.Is(model.Func) && holdsOfConstants(file, demand):
		return "its subject is a function, which nothing calls", "call it, and assert on what it gives"
	case relation == model.Present && negated && left.Is(model.Null) && demand.Assertion.Guard == nil,
		demand.Assertion.Guard == nil && (demand.Right == nil || !model.Same(left, demand.Right) || negated) && holdsOfConstants(file, demand):
		return "its subject is a constant", compareResult + ", or delete the assertion"
	case isLengthAtLeastZero(file, demand):
		return "no length is below zero", "assert on the length that you expect"
	case negated, demand.At.Is(model.Call) && demand.At.Receiver() == left && file.API(demand.At).Has(model.Compare):
		// The second is an object's own method for equality, which is code under test.
	case demand.Assertion.Guard != nil && (relation != model.Equal || mayBeNaN(demand)):
	case isAlwaysSet(left) && relation == model.Present:
		return "its subject is a constant", compareResult + ", or delete the assertion"
	case givesAnswer(left) && (relation == model.Defined || relation == model.Present):
		return "its subject is defined whichever way the answer goes", "assert on the answer that you expect"
	case (relation == model.Equal || relation == model.SameSet) && model.Same(left, demand.Right) && isInert(left) && !demand.Assertion.Indirect:
		return "it compares a value with itself", compareResult
	case relation == model.Defined && api.Has(model.OrNull):
		return "its subject is null when nothing is found, and null is defined", "assert that it is not null, or that it is in the document"
	case api.Has(model.NeverNull) && (relation == model.Defined || relation == model.Present || relation == model.Truthy):
		return "its subject is an object even when nothing is found", "assert on how many elements there are, or on one of them"
	}
	return "", ""
}

func isLengthAtLeastZero(file *model.File, demand model.Demand) bool {
	isLength := demand.Left.Is(model.Member) && demand.Left.Name == "length" ||
		file.API(demand.Left).Has(model.Pure) && file.API(demand.Left).Relation == model.Length
	if !isLength || demand.Relation != model.Greater || !isConstant(demand.Right) {
		return false
	}
	if bound, known := file.Number(demand.Right); !known || bound != 0 {
		return known && bound < 0
	}
	if demand.At.Is(model.Op) { // a < 0 must not hold, or a >= 0 must
		return demand.At.Name == "<" || demand.At.Name == ">="
	}
	matcher := strings.ToLower(demand.Assertion.Matcher)
	return !demand.Assertion.Negated && (strings.Contains(matcher, "equal") || strings.HasSuffix(matcher, "gte"))
}

// mayBeNaN keeps x != x, the test for not-a-number, apart from a slip of the pen where x changes.
func mayBeNaN(demand model.Demand) bool {
	return demand.Left.IsLiteral() || demand.Left.Is(model.Ref) && demand.Left.Var.Only() == nil
}

func isAlwaysSet(v *model.Value) bool {
	return v.Is(model.String) && v.Name != "" && v.Name != "0" || v.Is(model.Number) && v.Num != 0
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
