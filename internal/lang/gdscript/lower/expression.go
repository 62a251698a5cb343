package lower

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

func (l lowerer) expressions(parent syntax.Node) (values []*model.Value) {
	for child := range parent.Children() {
		values = append(values, l.expression(child))
	}
	return values
}

// required lowers an expression that must be there, but that a syntax error may have taken.
func (l lowerer) required(n syntax.Node) *model.Value {
	if v := l.expression(n); v != nil {
		return v
	}
	return l.New(model.Opaque, n.Span())
}

// expression returns nil for no node and for a type.
func (l lowerer) expression(n syntax.Node) *model.Value { return l.From(n, l.expressionOf(n)) }

func (l lowerer) expressionOf(n syntax.Node) *model.Value {
	switch span := n.Span(); n.Kind() {
	case "", "type":
		return nil
	case "identifier":
		return l.identifier(n)
	case "attribute":
		return l.attribute(n)
	case "call":
		return l.call(n)
	case "subscript":
		return l.Compose(model.Index, "", l.required(n.First()), []*model.Value{l.required(n.Field("index"))}, span)
	case "string":
		return l.Named(model.String, stringValue(n), span)
	case "number":
		return l.Numeric(model.Number, numberValue(n.Text()), span)
	case "true":
		return l.Numeric(model.Bool, 1, span)
	case "false":
		return l.Numeric(model.Bool, 0, span)
	case "null":
		return l.New(model.Null, span)
	case "array":
		return l.Compose(model.List, "", nil, l.expressions(n), span)
	case "dictionary":
		return l.Compose(model.Record, "", nil, l.expressions(n), span)
	case "pair":
		return l.pair(n)
	case "pattern_binding":
		l.Declare(n.First().Text(), n.First().Span())
		return l.New(model.Opaque, span)
	case "lambda", "function_definition":
		return l.function(n, false)
	case "parenthesized_expression", "cast":
		return l.expression(n.First())
	case "await_expression":
		if signal := n.First(); signal.Kind() == "attribute" && signal.Field("object").Exists() {
			return l.awaitSignal(l.required(signal.Field("object")), signal.Field("name").Text(), signal.Span(), span)
		}
		return l.Wrap(model.Await, l.required(n.First()), span)
	case "unary_expression":
		return l.Compose(model.Op, operatorOf(n), nil, []*model.Value{l.required(n.First())}, span)
	case "binary_expression":
		return l.binary(n)
	case "conditional_expression":
		return l.ternary(n)
	default:
		return l.Compose(model.Opaque, "", nil, l.expressions(n), span)
	}
}

func (l lowerer) identifier(n syntax.Node) *model.Value {
	name, span := n.Text(), n.Span()
	if variable := l.Lookup(name); variable != nil {
		return l.Ref(variable, span)
	}
	switch first, _ := utf8.DecodeRuneInString(name); {
	case name == "self":
		return l.New(model.This, span)
	case name == "super":
		return l.super(span)
	case unicode.IsUpper(first):
		return l.Named(model.Import, name, span)
	}
	return l.Member(l.New(model.This, source.Span{Lo: span.Lo, Hi: span.Lo}), name, span)
}

func (l lowerer) super(span source.Span) *model.Value {
	return &model.Value{Kind: model.Choice, Args: l.Block().Class().Bases, Span: span, In: l.Block()}
}

func (l lowerer) attribute(n syntax.Node) *model.Value {
	object := l.expression(n.Field("object"))
	if object == nil {
		object = l.super(source.Span{Lo: n.Span().Lo, Hi: n.Span().Lo})
	}
	return l.Member(object, n.Field("name").Text(), n.Span())
}

func (l lowerer) call(n syntax.Node) *model.Value {
	function, arguments, span := n.Field("function"), n.Field("arguments"), n.Span()
	first := arguments.First()
	switch name := function.Text(); {
	case (name == "preload" || name == "load") && first.Kind() == "string" && strings.HasSuffix(stringValue(first), ".gd"):
		return l.Named(model.Import, stringValue(first), span)
	case name == "yield" && first.Next().Kind() == "string" && stringValue(first.Next()) == "timeout":
		return l.awaitSignal(l.required(first), "timeout", first.Span(), span)
	case name == "yield":
		return l.Wrap(model.Await, l.required(first), span)
	case name == "super":
		inherited := l.Member(l.super(function.Span()), l.Block().Func().Name, function.Span())
		return l.Call(inherited, l.expressions(arguments), span)
	case function.Field("name").Text() == "new" && function.Field("object").Exists():
		creation := l.Call(l.required(function.Field("object")), l.expressions(arguments), span)
		creation.New = true
		return creation
	}
	return l.Call(l.required(function), l.expressions(arguments), span)
}

// Timeout is the global whose call stands for a wait for the timeout signal of a variable.
const Timeout = "(timeout)"

func (l lowerer) awaitSignal(object *model.Value, name string, signal, whole source.Span) *model.Value {
	if name == "timeout" && object.Is(model.Ref) {
		return l.Wrap(model.Await, l.Call(l.Named(model.Global, Timeout, signal), []*model.Value{object}, signal), whole)
	}
	return l.Wrap(model.Await, l.Member(object, name, signal), whole)
}

func (l lowerer) pair(n syntax.Node) *model.Value {
	switch key := n.Field("key"); {
	case key.Kind() == "string":
		return l.Compose(model.Field, stringValue(key), l.required(n.Field("value")), nil, n.Span())
	case n.Child("=").Exists():
		return l.Compose(model.Field, key.Text(), l.required(n.Field("value")), nil, n.Span())
	default:
		computed := l.required(key)
		return l.Compose(model.Field, model.Unknown, l.required(n.Field("value")), []*model.Value{computed}, n.Span())
	}
}

// operatorOf returns the model's spelling of an operator.
func operatorOf(n syntax.Node) string {
	switch operator := n.Field("operator").Kind(); {
	case operator == "and":
		return "&&"
	case operator == "or":
		return "||"
	case operator == "not" && n.Kind() == "unary_expression":
		return "!"
	case operator == "not":
		return "not in"
	default:
		return operator
	}
}

func (l lowerer) binary(n syntax.Node) *model.Value {
	operator, left, right := operatorOf(n), l.required(n.Field("left")), l.required(n.Field("right"))
	if operator == "%" && left.Is(model.String) { // only the text up to the first placeholder is known
		left.Name, _, _ = strings.Cut(left.Name, "%")
		rest := l.Compose(model.Opaque, "", nil, []*model.Value{right}, right.Span)
		return l.Compose(model.Template, "", nil, []*model.Value{left, rest}, n.Span())
	}
	return l.Compose(model.Op, operator, nil, []*model.Value{left, right}, n.Span())
}

func (l lowerer) ternary(n syntax.Node) *model.Value {
	condition := l.required(n.Field("condition"))
	var arms []*model.Block
	var values []*model.Value
	for _, side := range []syntax.Node{n.Field("consequence"), n.Field("alternative")} {
		arm := l.Open(model.Branch, side.Span())
		values = append(values, l.required(side))
		l.Close()
		arm.Cond, arm.Else = condition, len(arms) == 1
		arms = append(arms, arm)
	}
	model.JoinArms(arms...)
	return l.Compose(model.Choice, "", condition, values, n.Span())
}

func numberValue(text string) float64 {
	text = strings.ReplaceAll(text, "_", "")
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number
	}
	whole, _ := strconv.ParseInt(text, 0, 64) // out of range gives the nearest
	return float64(whole)
}

func stringValue(n syntax.Node) string {
	text := strings.TrimLeft(n.Text(), "r&^@")
	quotes := 1
	if len(text) >= 6 && text[0] == text[1] {
		quotes = 3
	}
	if len(text) < 2*quotes {
		return ""
	}
	text = strings.ReplaceAll(text[quotes:len(text)-quotes], "\r\n", "\n")
	if strings.HasPrefix(n.Text(), "r") || !strings.Contains(text, `\`) {
		return text
	}
	var value strings.Builder
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, 0)
		if err != nil { // an escaped quote, or an escape that Go lacks
			end := min(2, len(text))
			r, rest = rune(text[end-1]), text[end:]
		}
		value.WriteRune(r)
		text = rest
	}
	return value.String()
}
