package formula

import (
	"math/big"
	"strings"
	"unicode/utf8"
)

// Env gives the value of a name's slot.
type Env func(slot int) Value

// Results beyond these sizes are unknown, so that no rule can exhaust memory.
const (
	maxBits     = 1 << 14
	maxTextSize = 1 << 20
	maxDecimals = 30
	maxDays     = 2_932_896 // 9999-12-31
)

func text(content string) Value {
	switch {
	case content == "":
		return Value{Kind: Empty}
	case len(content) > maxTextSize:
		return Value{}
	}
	return Value{Kind: Text, Text: content}
}

func number(n *big.Rat) Value {
	if n.Num().BitLen() > maxBits || !n.IsInt() && n.Denom().BitLen() > maxBits {
		return Value{}
	}
	return Value{Kind: Number, Num: n}
}

// Eval computes the expression. What the specification leaves open, such as arithmetic on an
// empty field or a division by zero, is Unknown.
func (e *Expr) Eval(env Env) Value {
	switch e.op {
	case opLiteral:
		return e.value
	case opSlot:
		return env(e.slot)
	}
	first := e.args[0].Eval(env)
	switch e.op {
	case "and", "or":
		return e.logic(first.as(Bool), env)
	case opChoice:
		if first.Kind != Bool {
			return Value{}
		} else if first.Bool {
			return e.args[1].Eval(env)
		}
		return e.args[2].Eval(env)
	case "??":
		if first.Kind == Empty {
			return e.args[1].Eval(env)
		}
		return first
	case "min", "max":
		return e.extreme(first, env)
	case opLookup:
		return e.read(first)
	case opSlice:
		return e.slice(first, env)
	}
	if len(e.args) == 1 {
		return unary(e.op, first)
	}
	return binary(e.op, first, e.args[1].Eval(env))
}

func (e *Expr) logic(first Value, env Env) Value {
	decisive := e.op == "or"
	if first.Kind == Bool && first.Bool == decisive {
		return first
	}
	second := e.args[1].Eval(env).as(Bool)
	if second.Kind == Bool && (second.Bool == decisive || first.Kind == Bool) {
		return second
	}
	return Value{}
}

func (e *Expr) extreme(best Value, env Env) Value {
	for _, arg := range e.args[1:] {
		other := arg.Eval(env)
		order, ok := Compare(other, best)
		if !ok {
			return Value{}
		}
		if (order < 0) == (e.op == "min") {
			best = other
		}
	}
	return best
}

// slice counts characters from zero, or from the end if negative.
func (e *Expr) slice(whole Value, env Env) Value {
	runes := []rune(whole.String())
	var ends [2]int
	for i, arg := range e.args[1:] {
		end, ok := position(arg.Eval(env))
		if whole.Kind == Unknown || !ok {
			return Value{}
		}
		if end < 0 {
			end += len(runes)
		}
		ends[i] = min(max(end, 0), len(runes))
	}
	return text(string(runes[min(ends[0], ends[1]):ends[1]]))
}

// side takes characters from the left or the right. Languages disagree on a negative count.
func side(which string, whole, count Value) Value {
	runes := []rune(whole.String())
	n, ok := position(count)
	if n = min(n, len(runes)); !ok || n < 0 {
		return Value{}
	}
	if which == "left" {
		return text(string(runes[:n]))
	}
	return text(string(runes[len(runes)-n:]))
}

func position(v Value) (int, bool) {
	if v.Kind != Number || !v.Num.IsInt() || v.Num.Num().BitLen() > 30 {
		return 0, false
	}
	return int(v.Num.Num().Int64()), true
}

func unary(op string, v Value) Value {
	if v.Kind == Unknown {
		return v
	}
	switch op {
	case "not":
		if v = v.as(Bool); v.Kind == Bool {
			return truth(!v.Bool)
		}
	case "len":
		return integer(int64(utf8.RuneCountInString(v.String())))
	case "upper":
		return text(strings.ToUpper(v.String()))
	case "lower":
		return text(strings.ToLower(v.String()))
	case "trim":
		return text(strings.TrimSpace(v.String()))
	case "string":
		return text(v.String())
	case "date", "year", "month", "day":
		return datePart(op, v.as(Date))
	case "abs":
		if v = v.as(Number); v.Kind == Number {
			return number(new(big.Rat).Abs(v.Num))
		}
	default:
		return binary(op, v, integer(0))
	}
	return Value{}
}

func datePart(part string, v Value) Value {
	if v.Kind != Date {
		return Value{}
	}
	switch year, month, day := v.time().Date(); part {
	case "year":
		return integer(int64(year))
	case "month":
		return integer(int64(month))
	case "day":
		return integer(int64(day))
	}
	return v
}

func binary(op string, a, b Value) Value {
	if a.Kind == Unknown || b.Kind == Unknown {
		return Value{}
	}
	switch op {
	case "==":
		return equal(a, b)
	case "!=":
		return unary("not", equal(a, b))
	case "<", "<=", ">", ">=":
		order, ok := Compare(a, b)
		if !ok {
			return Value{}
		}
		return truth(order < 0 && op[0] == '<' || order > 0 && op[0] == '>' || order == 0 && len(op) == 2)
	case "left", "right":
		return side(op, a, b)
	case "contains":
		return truth(strings.Contains(a.String(), b.String()))
	case "startsWith":
		return truth(strings.HasPrefix(a.String(), b.String()))
	case "endsWith":
		return truth(strings.HasSuffix(a.String(), b.String()))
	}
	if op == "+" && (a.Kind == Text || a.Kind == Empty) && (b.Kind == Text || b.Kind == Empty) {
		return text(a.Text + b.Text)
	}
	if a, b = a.as(Number).as(Date), b.as(Number).as(Date); a.Kind == Number && b.Kind == Number {
		return arithmetic(op, a.Num, b.Num)
	}
	return dateArithmetic(op, a, b)
}

func dateArithmetic(op string, a, b Value) Value {
	switch {
	case op == "-" && a.Kind == Date && b.Kind == Date:
		return arithmetic(op, a.Num, b.Num)
	case (op == "+" || op == "-") && a.Kind == Date && b.Kind == Number && b.Num.IsInt():
		if days := arithmetic(op, a.Num, b.Num); days.Kind == Number && days.Num.Num().CmpAbs(big.NewInt(maxDays)) <= 0 {
			return Value{Kind: Date, Num: days.Num}
		}
	}
	return Value{}
}

func arithmetic(op string, a, b *big.Rat) Value {
	result := new(big.Rat)
	switch {
	case op == "+":
		return number(result.Add(a, b))
	case op == "-":
		return number(result.Sub(a, b))
	case op == "*":
		return number(result.Mul(a, b))
	case op == "/" && b.Sign() != 0:
		return number(result.Quo(a, b))
	case op == "%" && b.Sign() > 0 && a.Sign() >= 0: // languages disagree on negative operands
		result.SetInt(Floor(result.Quo(a, b)))
		return number(result.Sub(a, result.Mul(result, b)))
	case op == "/" || op == "%" || !b.IsInt() || op == "**" && b.Sign() < 0 || b.Num().CmpAbs(big.NewInt(maxDecimals)) > 0:
		return Value{}
	case op == "**" && max(a.Num().BitLen(), a.Denom().BitLen())*int(b.Num().Int64()) > 2*maxBits:
		return Value{}
	case op == "**":
		return number(result.SetFrac(new(big.Int).Exp(a.Num(), b.Num(), nil), new(big.Int).Exp(a.Denom(), b.Num(), nil)))
	}
	return number(Round(op, a, int(b.Num().Int64())))
}

// Round keeps some decimals in the way named: "floor", "ceil", "trunc", "round", which takes a
// half away from zero, or "round_even", which takes it to the even neighbour.
func Round(way string, n *big.Rat, decimals int) *big.Rat {
	scale := Scale(decimals)
	scaled := new(big.Rat).Mul(n, scale)
	if way == "round" || way == "round_even" {
		scaled.Add(scaled, big.NewRat(int64(n.Sign()), 2))
	}
	if way == "round_even" && scaled.IsInt() && scaled.Num().Bit(0) == 1 {
		scaled.Sub(scaled, big.NewRat(int64(n.Sign()), 1))
	}
	if way == "ceil" || way != "floor" && n.Sign() < 0 {
		scaled.SetInt(Ceil(scaled))
	} else {
		scaled.SetInt(Floor(scaled))
	}
	return scaled.Quo(scaled, scale)
}

// Fold takes one more value into a "sum", "count", "min" or "max", which starts as Empty.
func Fold(function string, result, next Value) Value {
	if function == "count" {
		next = integer(1)
	}
	switch order, ordered := Compare(next, result); {
	case function == "sum" || function == "count":
		if result.Kind == Empty {
			result = integer(0)
		}
		return binary("+", result, next)
	case result.Kind == Empty || ordered && (order < 0) == (function == "min"):
		return next
	case ordered:
		return result
	}
	return Value{}
}
