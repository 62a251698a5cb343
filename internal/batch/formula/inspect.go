package formula

import (
	"math/big"
	"slices"
)

func (e *Expr) walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, arg := range e.args {
		arg.walk(visit)
	}
}

// Slots lists what the expression reads. Like the other inspections, it accepts a nil receiver.
func (e *Expr) Slots() []int {
	var slots []int
	e.walk(func(part *Expr) {
		if part.op == opSlot && !slices.Contains(slots, part.slot) {
			slots = append(slots, part.slot)
		}
	})
	return slots
}

// Comparison is a place where an expression's result turns.
type Comparison struct{ *Expr }

// Comparisons lists the comparisons, with the one that each min and max implies.
func (e *Expr) Comparisons() []Comparison {
	var found []Comparison
	e.walk(func(part *Expr) {
		switch part.op {
		case "==", "!=", "<", "<=", ">", ">=", "contains", "startsWith", "endsWith":
			found = append(found, Comparison{part})
		case "min", "max":
			for _, other := range part.args[1:] {
				found = append(found, Comparison{&Expr{op: "<", args: []*Expr{part.args[0], other}}})
			}
		}
	})
	return found
}

// Order says whether the left side is below, at or above the right, if they are numbers or dates.
func (c Comparison) Order(env Env) (int, bool) {
	left, right := c.args[0].Eval(env), c.args[1].Eval(env)
	if left.Num == nil && right.Num == nil {
		return 0, false
	}
	return Compare(left, right)
}

// Sides returns the values that are compared.
func (c Comparison) Sides(env Env) []Value { return []Value{c.args[0].Eval(env), c.args[1].Eval(env)} }

// Constant returns the literal on either side, and whether the other side is a bare name that is
// tested for equality.
func (c Comparison) Constant() (constant Value, equality bool) {
	for i, side := range c.args {
		if side.op == opLiteral {
			return side.value, c.args[1-i].op == opSlot && (c.op == "==" || c.op == "!=")
		}
	}
	return Value{}, false
}

// Rounding is a call of a function that drops decimals.
type Rounding struct{ *Expr }

// Roundings lists the places where the expression drops decimals.
func (e *Expr) Roundings() []Rounding {
	var found []Rounding
	e.walk(func(part *Expr) {
		switch part.op {
		case "round", "round_even", "floor", "ceil", "trunc":
			found = append(found, Rounding{part})
		}
	})
	return found
}

// AtEdge reports whether the argument is where the result turns: exactly a half for round, and
// nothing to drop for the others. Binary floats and other rounding modes go wrong there.
func (r Rounding) AtEdge(env Env) bool {
	argument, decimals := r.args[0].Eval(env), integer(0)
	if len(r.args) > 1 {
		decimals = r.args[1].Eval(env)
	}
	if argument.Kind != Number || r.Eval(env).Kind != Number || decimals.Kind != Number {
		return false
	}
	scaled := new(big.Rat).Mul(argument.Num, Scale(int(decimals.Num.Num().Int64())))
	if r.op == "round" || r.op == "round_even" {
		scaled.Add(scaled, big.NewRat(1, 2))
	}
	return scaled.IsInt()
}
