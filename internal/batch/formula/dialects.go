package formula

import (
	"errors"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/testvet/testvet/internal/base/lazy"
)

// floorMark lets `a // b` through the parser, as `a % floorMark ** b`, which binds as a division does.
const floorMark = "$floor"

func (c *converter) floorDivision(node *ast.BinaryNode) *Expr {
	power, isPower := node.Right.(*ast.BinaryNode)
	if !isPower || node.Operator != "%" || power.Operator != "**" {
		return nil
	}
	if mark, isName := power.Left.(*ast.IdentifierNode); !isName || mark.Value != floorMark {
		return nil
	}
	return &Expr{op: "floor", args: []*Expr{c.apply("/", node.Left, power.Right)}}
}

// member reads `due.year` and `(a - b).days`, and with arguments `code.startswith("A")`, as calls. `code[-1]` is one character.
func (c *converter) member(node *ast.MemberNode, args []ast.Node) *Expr {
	if name, ok := node.Property.(*ast.StringNode); ok {
		return c.call(name.Value, slices.Concat([]ast.Node{node.Node}, args))
	}
	if args != nil {
		return c.fail(errors.New("unsupported syntax"))
	}
	return &Expr{op: "left", args: []*Expr{c.slice(node.Node, node.Property, nil), literal(integer(1))}}
}

// slice reads `code[2:5]`, in which either end may be left out.
func (c *converter) slice(whole, from, to ast.Node) *Expr {
	if from == nil {
		from = &ast.IntegerNode{}
	}
	if to == nil {
		to = &ast.IntegerNode{Value: maxTextSize}
	}
	return c.apply(opSlice, whole, from, to)
}

// predicate is what Japanese says of a name: that it is empty, that it is beyond a bound, or that it
// equals the quoted text which ends the code.
var predicate = lazy.Regexp(`^が ?(?:空[欄白]?(では?ない|以外)?|([\pL\pN_.\-]{1,40}?) ?(以上|以降|以下|以前|未満|超|より大きい|より小さい)|$)`)

// japaneseComparison rewrites the predicate at the start of code, if there is one.
func japaneseComparison(code string, scope Scope) (token string, size int) {
	match := predicate().FindStringSubmatch(code)
	switch {
	case match == nil:
		return "", 0
	case match[3] != "":
		operators := map[string]string{"以上": ">=", "以降": ">=", "以下": "<=", "以前": "<=", "未満": "<", "より小さい": "<", "超": ">", "より大きい": ">"}
		token = operators[match[3]] + normalize(match[2], scope)
	case match[1] != "":
		token = `!= ""`
	case strings.Contains(match[0], "空"):
		token = `== ""`
	default:
		token = "=="
	}
	return " " + token + " ", len(match[0])
}

// pythonChoices rewrites `a if c else b` as `(c) ? (a) : (b)`, in each argument and bracket.
func pythonChoices(code string) string {
	if !strings.Contains(code, " else ") {
		return code
	}
	var outer []string // what stands before each open bracket or comma
	var part strings.Builder
	done := ""
	for i, quoted := 0, false; i < len(code); i++ {
		switch c := code[i]; {
		case quoted && c == '\\' && i+1 < len(code):
			part.WriteString(code[i : i+2])
			i++
		case quoted && c == ' ':
			part.WriteString(`\x20`) // so that no word of a text is taken for a keyword
		case quoted || c == '"':
			quoted = quoted != (c == '"')
			part.WriteByte(c)
		case c == '(' || c == '[':
			outer, done = append(outer, done, part.String()+string(c)), ""
			part.Reset()
		case c == ',':
			done += choice(part.String()) + ","
			part.Reset()
		case (c == ')' || c == ']') && len(outer) > 0:
			inner, last := done+choice(part.String()), len(outer)-2
			part.Reset()
			part.WriteString(outer[last+1] + inner + string(c))
			outer, done = outer[:last], outer[last]
		default:
			part.WriteByte(c)
		}
	}
	return strings.Join(outer, "") + done + choice(part.String())
}

func choice(code string) string {
	value, rest, _ := strings.Cut(code, " if ")
	condition, otherwise, found := strings.Cut(rest, " else ")
	if !found {
		return code
	}
	return "(" + condition + ") ? (" + value + ") : (" + choice(otherwise) + ")"
}

// Ungroup removes the commas between thousands. In brackets they may separate arguments, and stay.
func Ungroup(text string) string {
	var out strings.Builder
	depth, quoted := 0, false
	for i, r := range text {
		switch rest := text[i+1:]; {
		case r == '"' || r == '\'':
			quoted = !quoted
		case strings.ContainsRune("([「“", Narrow(r)):
			depth++
		case strings.ContainsRune(")]」”", Narrow(r)):
			depth--
		case r == ',' && depth == 0 && !quoted && i > 0 && isDigits(text[i-1:i]) && len(rest)-len(strings.TrimLeft(rest, "0123456789")) == 3:
			continue
		}
		out.WriteRune(r)
	}
	return out.String()
}

var groupedNumber = lazy.Regexp(`\d,(\d)\d\d\b`)

// hasDoubtfulComma reports whether code has a number such as that in `min(fee, 1,500)`, which the
// parser would take for two.
func hasDoubtfulComma(code string) bool {
	return slices.ContainsFunc(groupedNumber().FindAllStringSubmatch(code, -1), func(match []string) bool {
		return match[1] == "0" || strings.Contains(code, ", ")
	})
}

// isInfix reports whether the parser keeps a word for itself that people also call as a function.
func isInfix(word string) bool {
	return slices.Contains([]string{"if", "contains", "startsWith", "endsWith"}, word)
}

func endsOperand(code string) bool {
	code = strings.TrimRight(code, " ")
	return code != "" && strings.ContainsAny(code[len(code)-1:], `0123456789)]"`)
}

// isPercentage reports whether a % follows a number and has nothing to divide by. It is left for the parser to
// refuse as a divisor, where the product would bind wrongly, and in `price + 10%`, which has two readings.
func isPercentage(before, after string) bool {
	stem := strings.TrimRight(before, "0123456789.")
	operator := strings.TrimRight(stem, " ")
	after = strings.TrimLeft(after, " ")
	return stem != before && !strings.HasSuffix(stem, slotPrefix) && (after == "" || strings.ContainsAny(after[:1], ")*/,:")) &&
		!strings.HasSuffix(operator, "**") && (operator == "" || !strings.ContainsAny(operator[len(operator)-1:], "/%^+-"))
}
