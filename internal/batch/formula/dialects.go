package formula

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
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

// member reads `due.year` and `(a - b).days`, and with arguments `code.startswith("A")`, as calls.
func (c *converter) member(node *ast.MemberNode, args []ast.Node) *Expr {
	name := ""
	if property, ok := node.Property.(*ast.StringNode); ok {
		name = property.Value
	}
	return c.call(name, slices.Concat([]ast.Node{node.Node}, args))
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
