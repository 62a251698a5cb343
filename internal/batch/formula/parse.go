// Package formula reads a rule's expressions with expr-lang's parser and evaluates them in exact
// arithmetic, which that library's own evaluator, with its binary floats, cannot do.
package formula

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// MaxLength is the limit for one expression, in bytes.
const MaxLength = 4000

// Name is something that an expression can read.
type Name struct {
	Text string
	Slot int // what Env is asked for
}

// Scope holds the names that an expression may use. Of two equal names the first counts.
type Scope struct {
	Names []Name
	Words []string // texts that may be written without quotes, such as an enum's values
	// Table finds master data with at least one row, or returns nil. Column is empty for a test of membership.
	Table func(name, column string) (*Table, error)
}

// UnknownNameError reports a name that is not in scope.
type UnknownNameError struct{ Name string }

func (e *UnknownNameError) Error() string { return fmt.Sprintf("unknown name %q", e.Name) }

// Expr is a parsed expression.
type Expr struct {
	op     string // an operator, a function, opSlot or opLiteral
	args   []*Expr
	slot   int
	value  Value
	table  *Table
	column int // of table; -1 asks whether there is a row
}

const (
	opSlot    = "slot"
	opLiteral = "literal"
	opChoice  = "?:"
	opLookup  = "[]."
	opSlice   = "[:]"
)

// arity gives the least and the greatest number of arguments of each function.
var arity = map[string][2]int{
	"round": {1, 2}, "round_even": {1, 2}, "floor": {1, 2}, "ceil": {1, 2}, "trunc": {1, 2}, "abs": {1, 1}, "min": {2, 99}, "max": {2, 99},
	"len": {1, 1}, "upper": {1, 1}, "lower": {1, 1}, "trim": {1, 1}, "string": {1, 1}, "left": {2, 2}, "right": {2, 2},
	"date": {1, 1}, "year": {1, 1}, "month": {1, 1}, "day": {1, 1},
	opChoice: {3, 3}, "??": {2, 2}, "contains": {2, 2}, "startsWith": {2, 2}, "endsWith": {2, 2},
}

var synonyms = map[string]string{
	"&&": "and", "||": "or", "!": "not", "^": "**", "int": "trunc", "ceiling": "ceil", "length": "len", "str": "string",
	"round_half_up": "round", "round_half_even": "round_even", "strip": "trim",
	"if": opChoice, "coalesce": "??", "ifnull": "??", "startswith": "startsWith", "endswith": "endsWith",
}

func canonical(op string) string {
	if usual, ok := synonyms[op]; ok {
		return usual
	}
	return op
}

// Parse reads an expression.
func Parse(text string, scope Scope) (*Expr, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("longer than %d bytes", MaxLength)
	}
	code := normalize(text, scope)
	if hasDoubtfulComma(code) {
		return nil, errors.New("a comma in brackets may stand between thousands or between values; leave it out, or put a space after it")
	}
	tree, err := parser.Parse(code)
	if err != nil {
		if located, ok := errors.AsType[*file.Error](err); ok {
			return nil, errors.New(located.Message) // its excerpt would show the rewritten text
		}
		return nil, err
	}
	c := converter{code: []rune(code), scope: scope}
	return c.convert(tree.Node), c.err
}

// converter keeps the first error, so that building the tree needs no checks on the way.
type converter struct {
	code  []rune
	scope Scope
	nodes int
	err   error
}

func (c *converter) fail(err error) *Expr {
	if c.err == nil {
		c.err = err
	}
	return literal(Value{})
}

func literal(value Value) *Expr { return &Expr{op: opLiteral, value: value} }

func (c *converter) apply(op string, nodes ...ast.Node) *Expr {
	result := &Expr{op: op}
	for _, node := range nodes {
		result.args = append(result.args, c.convert(node))
	}
	return result
}

func (c *converter) convert(node ast.Node) *Expr {
	// Lists and chained comparisons repeat an operand, so nesting them doubles the tree.
	if c.nodes++; c.nodes > 2*MaxLength {
		return c.fail(errors.New("too deeply nested"))
	}
	switch node := node.(type) {
	case *ast.NilNode:
		return literal(Value{Kind: Empty})
	case *ast.BoolNode:
		return literal(truth(node.Value))
	case *ast.StringNode:
		return literal(text(node.Value))
	case *ast.IntegerNode:
		return literal(integer(int64(node.Value)))
	case *ast.FloatNode:
		return c.decimal(node)
	case *ast.IdentifierNode:
		return c.name(node.Value)
	case *ast.UnaryNode:
		return c.unary(node)
	case *ast.BinaryNode:
		return c.binary(node)
	case *ast.ConditionalNode:
		return c.apply(opChoice, node.Cond, node.Exp1, node.Exp2)
	case *ast.BuiltinNode:
		return c.call(node.Name, node.Arguments)
	case *ast.MemberNode:
		if found := c.rowColumn(node); found != nil {
			return found
		}
		return c.member(node, nil)
	case *ast.SliceNode:
		return c.slice(node.Node, node.From, node.To)
	case *ast.CallNode:
		if method, ok := node.Callee.(*ast.MemberNode); ok {
			return c.member(method, node.Arguments)
		}
		if callee, ok := node.Callee.(*ast.IdentifierNode); ok {
			return c.call(callee.Value, node.Arguments)
		}
	}
	return c.fail(errors.New("unsupported syntax"))
}

// decimal reads the literal's own digits, which the parser has rounded to a float.
func (c *converter) decimal(node *ast.FloatNode) *Expr {
	at := node.Location()
	if at.From >= 0 && at.From < at.To && at.To <= len(c.code) {
		if value, ok := ParseNumber(string(c.code[at.From:at.To])); ok {
			return literal(value)
		}
	}
	number, _ := new(big.Rat).SetString(strconv.FormatFloat(node.Value, 'f', -1, 64))
	return literal(Value{Kind: Number, Num: number})
}

func (c *converter) name(name string) *Expr {
	if digits, ok := strings.CutPrefix(name, slotPrefix); ok {
		slot, err := strconv.Atoi(digits)
		if err == nil && slices.ContainsFunc(c.scope.Names, func(known Name) bool { return known.Slot == slot }) {
			return &Expr{op: opSlot, slot: slot}
		}
	}
	if slices.Contains(c.scope.Words, name) {
		return literal(text(name))
	}
	return c.fail(&UnknownNameError{name})
}

func (c *converter) unary(node *ast.UnaryNode) *Expr {
	if canonical(node.Operator) == "not" {
		return c.apply("not", node.Node)
	}
	signed := c.apply(node.Operator, &ast.IntegerNode{}, node.Node)
	if signed.args[1].op == opLiteral {
		return literal(signed.Eval(nil))
	}
	return signed
}

func (c *converter) binary(node *ast.BinaryNode) *Expr {
	op := canonical(node.Operator)
	// The parser binds `not` tightly, but `not a == b` means `not (a == b)` to a reader.
	if left, ok := node.Left.(*ast.UnaryNode); ok && canonical(left.Operator) == "not" && op != "and" && op != "or" {
		return c.apply("not", &ast.BinaryNode{Operator: op, Left: left.Node, Right: node.Right})
	}
	if quotient := c.floorDivision(node); quotient != nil {
		return quotient
	}
	switch op {
	case "in":
		return c.membership(node.Left, node.Right)
	case "and", "or", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "**", "??",
		"contains", "startsWith", "endsWith":
		return c.apply(op, node.Left, node.Right)
	}
	return c.fail(errors.New("unsupported operator"))
}

// membership spells `in` out as comparisons, so that each of its constants is tested like any other.
func (c *converter) membership(item, set ast.Node) *Expr {
	if found := c.lookUp(set, item, ""); found != nil {
		return found
	}
	switch set := set.(type) {
	case *ast.ArrayNode:
		result := literal(truth(false))
		for _, member := range set.Nodes {
			result = &Expr{op: "or", args: []*Expr{result, c.apply("==", item, member)}}
		}
		return result
	case *ast.BinaryNode:
		if set.Operator == ".." {
			return &Expr{op: "and", args: []*Expr{c.apply(">=", item, set.Left), c.apply("<=", item, set.Right)}}
		}
	}
	return c.apply("contains", set, item)
}

func (c *converter) call(name string, args []ast.Node) *Expr {
	op := canonical(strings.ToLower(strings.TrimPrefix(name, "_")))
	if len(args) == 1 && slices.Contains([]string{"float", "decimal", "days"}, op) { // all numbers are exact, and dates differ by days
		return c.apply("+", &ast.IntegerNode{}, args[0])
	}
	if op == "clamp" && len(args) == 3 {
		return &Expr{op: "min", args: []*Expr{c.apply("max", args[0], args[1]), c.convert(args[2])}}
	}
	if limits, known := arity[op]; !known || len(args) < limits[0] || len(args) > limits[1] {
		return c.fail(fmt.Errorf("unsupported function %s with %d arguments", name, len(args)))
	}
	return c.apply(op, args...)
}
