package lower

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

func (l *lowerer) expressions(parent syntax.Node) (values []*model.Value) {
	for child := range parent.Children() {
		values = append(values, l.expression(child))
	}
	return values
}

// required lowers an expression that must be there, but that a syntax error may have taken.
func (l *lowerer) required(n syntax.Node) *model.Value {
	if v := l.expression(n); v != nil {
		return v
	}
	return l.New(model.Opaque, n.Span())
}

// expression returns nil for no node.
func (l *lowerer) expression(n syntax.Node) *model.Value {
	return l.From(n, l.operand(n.Kind(), n))
}

func (l *lowerer) operand(kind string, n syntax.Node) *model.Value {
	span := n.Span()
	switch kind {
	case "":
		return nil
	case "variable_name":
		return l.variableUse(n)
	case "argument":
		if name := n.Field("name"); name.Exists() {
			return l.required(name.Next())
		}
		return l.required(lastChild(n))
	case "member_call_expression", "nullsafe_member_call_expression":
		return l.call(l.member(l.required(n.First()), "", n), n)
	case "scoped_call_expression":
		return l.call(l.member(l.className(n.First()), "", n), n)
	case "function_call_expression":
		return l.call(l.functionName(n.First()), n)
	case "member_access_expression", "nullsafe_member_access_expression":
		return l.property(n)
	case "scoped_property_access_expression":
		return l.Member(l.className(n.First()), n.Field("name").Text(), span)
	case "class_constant_access_expression":
		return l.classConstant(n)
	case "object_creation_expression":
		return l.creation(n)
	case "name", "qualified_name":
		return l.Name(ShortName(n.Text()), span)
	case "string", "encapsed_string", "heredoc", "nowdoc":
		return l.text(n)
	case "integer", "float":
		return l.Numeric(model.Number, numberValue(n.Text()), span)
	case "boolean":
		if strings.EqualFold(n.Text(), "true") {
			return l.Numeric(model.Bool, 1, span)
		}
		return l.Numeric(model.Bool, 0, span)
	case "null":
		return l.New(model.Null, span)
	case "array_creation_expression":
		return l.array(n)
	case "anonymous_function_creation_expression", "arrow_function":
		return l.function(n, nil)
	case "parenthesized_expression", "error_suppression_expression", "by_ref", "property_initializer":
		return l.expression(n.First())
	case "variadic_unpacking":
		return l.Wrap(model.Spread, l.required(n.First()), span)
	}
	return l.operation(kind, n)
}

func (l *lowerer) operation(kind string, n syntax.Node) *model.Value {
	span := n.Span()
	switch kind {
	case "subscript_expression":
		return l.Compose(model.Index, "", l.required(n.First()), []*model.Value{l.expression(n.First().Next())}, span)
	case "binary_expression":
		return l.binary(n)
	case "unary_op_expression":
		return l.Compose(model.Op, operatorOf(n), nil, []*model.Value{l.required(n.First())}, span)
	case "cast_expression": // a call, because it can change the value
		cast := l.Named(model.Global, "("+strings.ToLower(n.Field("type").Text())+")", n.Field("type").Span())
		return l.Call(cast, []*model.Value{l.required(n.Field("value"))}, span)
	case "clone_expression":
		return l.Call(l.Named(model.Global, "clone", n.Child("clone").Span()), l.expressions(n), span)
	case "include_expression", "include_once_expression", "require_expression", "require_once_expression":
		return l.Call(l.Named(model.Global, "include", span), l.expressions(n), span)
	case "update_expression":
		return l.Assign(l.required(n.First()), model.Step, nil, span)
	case "assignment_expression", "reference_assignment_expression":
		return l.assign(n.Field("left"), model.Set, l.required(n.Field("right")), span)
	case "augmented_assignment_expression":
		return l.Assign(l.required(n.Field("left")), operatorOf(n), l.required(n.Field("right")), span)
	case "conditional_expression":
		return l.ternary(n)
	case "match_expression":
		return l.match(n)
	case "throw_expression":
		return l.Wrap(model.Throw, l.required(n.First()), span)
	case "compound_statement", "expression_statement", "method_declaration": // inside an error node
		l.statements(n)
		return nil
	}
	return l.Compose(model.Opaque, "", nil, l.expressions(n), span)
}

func lastChild(n syntax.Node) (last syntax.Node) {
	for last = range n.Children() {
		continue
	}
	return last
}

// operatorOf returns the model's spelling of an operator.
func operatorOf(n syntax.Node) string {
	switch operator := strings.ToLower(n.Field("operator").Text()); operator {
	case "===", "!==":
		return operator[:2]
	case "<>":
		return "!="
	case "and":
		return "&&"
	case "or":
		return "||"
	default:
		return operator
	}
}

func (l *lowerer) binary(n syntax.Node) *model.Value {
	operator, left := operatorOf(n), l.required(n.Field("left"))
	switch right := n.Field("right"); operator {
	case ".":
		return l.Compose(model.Template, "", nil, []*model.Value{left, l.required(right)}, n.Span())
	case "|>":
		return l.Call(l.required(right), []*model.Value{left}, n.Span())
	case "instanceof":
		return l.Compose(model.Op, operator, nil, []*model.Value{left, l.className(right)}, n.Span())
	default:
		return l.Compose(model.Op, operator, nil, []*model.Value{left, l.required(right)}, n.Span())
	}
}

// member lowers the name of a method or property of an object.
func (l *lowerer) member(object *model.Value, prefix string, n syntax.Node) *model.Value {
	name := n.Field("name")
	span := source.Span{Lo: n.Span().Lo, Hi: max(name.Span().Hi, n.Span().Lo)}
	if name.Kind() != "name" {
		return l.Compose(model.Opaque, "", nil, []*model.Value{object, l.expression(name)}, span)
	}
	return l.Member(object, prefix+name.Text(), span)
}

func (l *lowerer) property(n syntax.Node) *model.Value {
	if name := n.Field("name"); n.First().Text() == "$this" && name.Kind() == "name" && l.Block().Class() == nil {
		if n.FieldName() == "left" && n.Parent().Kind() == "assignment_expression" && l.shared[name.Text()] == nil {
			l.shared[name.Text()] = l.NewVar(n.Text(), n.Span(), l.File.Root)
			l.shared[name.Text()].PerTest = true
		}
		if variable := l.shared[name.Text()]; variable != nil {
			return l.Ref(variable, n.Span())
		}
	}
	object := l.required(n.First())
	if object.Name == "$faker" || object.CalleeName() == "fake" && object.Receiver() == nil { // Faker's properties call its methods
		return l.Call(l.member(object, "", n), nil, n.Span())
	}
	property := l.member(object, "$", n)
	if class := l.Block().Class(); class != nil && property.X.Is(model.This) && n.FieldName() == "left" {
		l.FieldOf(class, property.Name, property.Span).PerTest = true // it may be declared in a base class
	}
	return property
}

func (l *lowerer) classConstant(n syntax.Node) *model.Value {
	class, name := l.className(n.First()), n.First().Next().Text()
	if name == "class" && class.Is(model.Import) {
		return l.Named(model.String, class.Name, n.Span())
	}
	return l.Member(class, name, n.Span())
}

func (l *lowerer) functionName(n syntax.Node) *model.Value {
	if n.Kind() != "name" && n.Kind() != "qualified_name" {
		return l.required(n)
	}
	name := l.names.function(n.Text())
	if n.Kind() == "qualified_name" {
		return l.From(n, l.Named(model.Global, name, n.Span()))
	}
	return l.From(n, l.Name(name, n.Span()))
}

// array makes a Record if any element has a key, and else a List.
func (l *lowerer) array(n syntax.Node) *model.Value {
	var elements []*model.Value
	for element := range n.Children() {
		first := l.required(element.First())
		if value := element.First().Next(); value.Exists() {
			first = l.field(first, l.required(value), element.Span())
		}
		elements = append(elements, first)
	}
	if isOwnCallable(elements) {
		l.handsOutMethod()
	}
	if !slices.ContainsFunc(elements, func(v *model.Value) bool { return v.Is(model.Field) }) {
		return l.Compose(model.List, "", nil, elements, n.Span())
	}
	for i, element := range elements {
		if !element.Is(model.Field) && !element.Is(model.Spread) {
			elements[i] = l.Compose(model.Field, model.Unknown, element, nil, element.Span)
		}
	}
	return l.Compose(model.Record, "", nil, elements, n.Span())
}

func (l *lowerer) field(key, value *model.Value, span source.Span) *model.Value {
	if key.Is(model.String) {
		return l.Compose(model.Field, key.Name, value, nil, span)
	}
	return l.Compose(model.Field, model.Unknown, value, []*model.Value{key}, span)
}

func (l *lowerer) assign(target syntax.Node, operator string, value *model.Value, span source.Span) *model.Value {
	if list := target.First(); target.Kind() == "subscript_expression" && !list.Next().Exists() && operator == model.Set {
		return l.Call(l.Named(model.Global, "array_push", target.Span()), []*model.Value{l.required(list), value}, span) // $list[] = value
	}
	if !isPattern(target) {
		return l.Assign(l.required(target), operator, value, span)
	}
	return l.Assign(l.Compose(model.List, "", nil, l.patternTargets(nil, target), target.Span()), operator, value, span)
}

// isPattern accepts an array too, which is how the grammar reads some of foreach's lists.
func isPattern(n syntax.Node) bool {
	return slices.Contains([]string{"list_literal", "array_creation_expression", "array_element_initializer", "pair"}, n.Kind())
}

func (l *lowerer) patternTargets(targets []*model.Value, pattern syntax.Node) []*model.Value {
	for part := range pattern.Children() {
		if isPattern(part) {
			targets = l.patternTargets(targets, part)
		} else if target := l.required(part); !target.IsLiteral() {
			targets = append(targets, target)
		}
	}
	return targets
}

// choice lowers values of which a condition picks one.
func (l *lowerer) choice(n syntax.Node, condition *model.Value, options []syntax.Node, lastIsElse bool) *model.Value {
	var arms []*model.Block
	var values []*model.Value
	for i, option := range options {
		arm := l.Open(model.Branch, option.Span())
		values = append(values, l.required(option))
		l.Close()
		arm.Cond, arm.Else = condition, lastIsElse && i == len(options)-1
		arms = append(arms, arm)
	}
	model.JoinArms(arms...)
	return l.Compose(model.Choice, "", condition, values, n.Span())
}

func (l *lowerer) ternary(n syntax.Node) *model.Value {
	condition, body, alternative := l.required(n.Field("condition")), n.Field("body"), n.Field("alternative")
	if !body.Exists() {
		return l.Compose(model.Op, "??", nil, []*model.Value{condition, l.required(alternative)}, n.Span())
	}
	return l.choice(n, condition, []syntax.Node{body, alternative}, true)
}

// match always has an else, since it throws when no arm fits.
func (l *lowerer) match(n syntax.Node) *model.Value {
	subject := []*model.Value{l.required(n.Field("condition"))}
	var results []syntax.Node
	for arm := range n.Field("body").Children() {
		subject = append(subject, l.expressions(arm.Field("conditional_expressions"))...)
		if result := arm.Field("return_expression"); result.Exists() {
			results = append(results, result)
		}
	}
	return l.choice(n, l.Compose(model.Opaque, "", nil, subject, n.Field("condition").Span()), results, true)
}
