package lower

import (
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

func (l *lowerer) push(v *model.Value) {
	if v != nil {
		l.stack = append(l.stack, v)
	}
}

// pushAll lowers the children of a node and returns where they start on the stack.
func (l *lowerer) pushAll(parent syntax.Node) int {
	mark := len(l.stack)
	for child := range parent.Children() {
		l.push(l.expression(child))
	}
	return mark
}

func (l *lowerer) collect(kind model.Kind, name string, x *model.Value, mark int, span source.Span) *model.Value {
	v := l.Compose(kind, name, x, l.stack[mark:], span)
	l.stack = l.stack[:mark]
	return v
}

// required lowers an expression that must be there, but that a syntax error may have taken.
func (l *lowerer) required(n syntax.Node) *model.Value {
	if v := l.expression(n); v != nil {
		return v
	}
	return l.New(model.Opaque, n.Span())
}

// expression returns nil for no node and for a type.
func (l *lowerer) expression(n syntax.Node) *model.Value {
	return l.From(n, l.expressionOf(n.Kind(), n))
}

func (l *lowerer) expressionOf(kind string, n syntax.Node) *model.Value {
	span := n.Span()
	switch kind {
	case "", "type_arguments", "type_annotation", "type_parameters":
		return nil
	case "identifier", "shorthand_property_identifier":
		return l.Name(n.Text(), span)
	case "member_expression":
		return l.member(n)
	case "call_expression":
		return l.call(n)
	case "string":
		return l.Named(model.String, stringValue(n), span)
	case "number":
		return l.Numeric(model.Number, numberValue(n.Text()), span)
	case "true":
		return l.Numeric(model.Bool, 1, span)
	case "false":
		return l.Numeric(model.Bool, 0, span)
	case "null", "undefined":
		return l.New(model.Null, span)
	case "regex":
		return l.New(model.Opaque, span)
	case "this":
		return l.New(model.This, span)
	case "super":
		if class := l.Block().Class(); class != nil && len(class.Bases) > 0 {
			return &model.Value{Kind: model.Choice, Args: class.Bases, Span: span, In: l.Block()}
		}
		return l.New(model.Opaque, span)
	case "arrow_function", "function_expression", "function", "generator_function":
		return l.function(n)
	case "class":
		return l.class(n)
	case "object":
		return l.object(n)
	case "array":
		return l.collect(model.List, "", nil, l.pushAll(n), span)
	case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression",
		"instantiation_expression", "jsx_expression", "template_substitution":
		return l.expression(n.First())
	case "type_assertion":
		return l.expression(n.First().Next())
	case "await_expression":
		return l.Wrap(model.Await, l.required(n.First()), span)
	case "spread_element":
		return l.Wrap(model.Spread, l.required(n.First()), span)
	case "template_string":
		return l.template(n)
	case "jsx_element", "jsx_self_closing_element":
		return l.element(n)
	}
	return l.operation(kind, n)
}

// member reads value.should.equal(1), of should.js and Chai, as should(value).equal(1).
func (l *lowerer) member(n syntax.Node) *model.Value {
	object, name := l.required(n.First()), n.Field("property")
	if name.Text() == "should" && n.Parent().Kind() == "member_expression" {
		switch n.Parent().Field("property").Text() {
		case "be", "not", "have", "a", "an", "deep", "eventually", "finally", "eql", "equal", "equals", "exactly", "deepEqual", "exist", "match", "throw",
			"contain", "containEql", "containDeep", "include", "startWith", "endWith", "instanceof", "instanceOf":
			return l.Call(l.Named(model.Global, "should", name.Span()), []*model.Value{object}, n.Span())
		}
	}
	return l.Member(object, name.Text(), n.Span())
}

func (l *lowerer) operation(kind string, n syntax.Node) *model.Value {
	span := n.Span()
	switch kind {
	case "new_expression":
		call := l.callOf(l.required(n.Field("constructor")), l.pushAll(n.Field("arguments")), span)
		call.New = true
		return call
	case "subscript_expression":
		object, index := l.required(n.Field("object")), l.required(n.Field("index"))
		return l.Compose(model.Index, "", object, []*model.Value{index}, span)
	case "binary_expression":
		operator := n.Field("operator").Kind()
		if operator == "===" || operator == "!==" {
			operator = operator[:2]
		}
		return l.Compose(model.Op, operator, nil, []*model.Value{l.required(n.Field("left")), l.required(n.Field("right"))}, span)
	case "unary_expression":
		operator, operand := n.Field("operator").Kind(), l.required(n.Field("argument"))
		if operator == "delete" {
			return l.Assign(operand, model.Unset, nil, span)
		}
		return l.Compose(model.Op, operator, nil, []*model.Value{operand}, span)
	case "update_expression":
		return l.Assign(l.required(n.Field("argument")), model.Step, nil, span)
	case "assignment_expression":
		assign := l.assignPattern(n.Field("left"), model.Set, l.required(n.Field("right")), nil, span)
		l.commonJSExport(assign)
		return assign
	case "augmented_assignment_expression":
		return l.Assign(l.required(n.Field("left")), n.Field("operator").Kind(), l.required(n.Field("right")), span)
	case "ternary_expression":
		return l.ternary(n)
	case "statement_block", "expression_statement", "lexical_declaration": // inside an error node
		l.statement(n)
		return nil
	}
	return l.collect(model.Opaque, "", nil, l.pushAll(n), span)
}

func (l *lowerer) call(n syntax.Node) *model.Value {
	function, arguments := n.Field("function"), n.Field("arguments")
	if specifier := arguments.First(); specifier.Kind() == "string" && loadsModule(function.Text()) {
		return l.Named(model.Import, stringValue(specifier), n.Span())
	}
	callee := l.required(function)
	if arguments.Kind() == "template_string" {
		mark := len(l.stack)
		l.push(l.expression(arguments))
		return l.callOf(callee, mark, n.Span())
	}
	return l.callOf(callee, l.pushAll(arguments), n.Span())
}

func loadsModule(callee string) bool { return callee == "require" || callee == "import" }

func (l *lowerer) callOf(callee *model.Value, mark int, span source.Span) *model.Value {
	call := l.Call(callee, l.stack[mark:], span)
	l.stack = l.stack[:mark]
	return call
}

func (l *lowerer) ternary(n syntax.Node) *model.Value {
	condition := l.required(n.Field("condition"))
	mark := len(l.stack)
	var arms []*model.Block
	for _, side := range []syntax.Node{n.Field("consequence"), n.Field("alternative")} {
		arm := l.Open(model.Branch, side.Span())
		l.push(l.required(side))
		l.Close()
		arm.Cond, arm.Else = condition, len(arms) == 1
		arms = append(arms, arm)
	}
	model.JoinArms(arms...)
	return l.collect(model.Choice, "", condition, mark, n.Span())
}

func (l *lowerer) object(n syntax.Node) *model.Value {
	mark := len(l.stack)
	for property := range n.Children() {
		var name string
		var value, computed *model.Value
		switch property.Kind() {
		case "pair":
			key := property.First()
			if name = keyName(key); key.Kind() == "computed_property_name" {
				computed = l.expression(key.First())
			}
			value = l.required(property.Field("value"))
		case "shorthand_property_identifier":
			name, value = property.Text(), l.expression(property)
		case "method_definition":
			name, value = keyName(property.Field("name")), l.method(property)
		default:
			l.push(l.expression(property))
			continue
		}
		l.push(l.From(property, l.Compose(model.Field, name, value, []*model.Value{computed}, property.Span())))
	}
	return l.collect(model.Record, "", nil, mark, n.Span())
}

func (l *lowerer) template(n syntax.Node) *model.Value {
	span, mark := n.Span(), len(l.stack)
	from := span.Lo + 1
	literal := func(to uint32) *model.Value {
		part := source.Span{Lo: min(from, to), Hi: to}
		return l.Named(model.String, unescape(l.File.Source.Slice(part)), part)
	}
	for child := range n.Children() {
		if child.Kind() == "template_substitution" {
			l.push(literal(child.Span().Lo))
			l.push(l.required(child))
			from = child.Span().Hi
		}
	}
	last := literal(max(span.Lo, span.Hi-1))
	if len(l.stack) == mark {
		last.Span = span
		return last
	}
	l.push(last)
	return l.collect(model.Template, "", nil, mark, span)
}

func (l *lowerer) element(n syntax.Node) *model.Value {
	tag, mark := n, len(l.stack)
	if n.Kind() == "jsx_element" {
		tag = n.First()
	}
	name := tag.Field("name")
	var component *model.Value
	if text := name.Text(); name.Kind() == "member_expression" || text != "" && (text[0] < 'a' || text[0] > 'z') {
		component = l.expression(name)
	}
	for attribute := range tag.Children() {
		switch attribute.Kind() {
		case "jsx_attribute":
			key := attribute.First()
			l.push(l.From(attribute, l.Compose(model.Field, key.Text(), l.expression(key.Next()), nil, attribute.Span())))
		case "jsx_expression":
			l.push(l.expression(attribute))
		}
	}
	for child := tag.Next(); tag != n && child.Exists(); child = child.Next() {
		switch child.Kind() {
		case "jsx_element", "jsx_self_closing_element", "jsx_expression":
			l.push(l.expression(child))
		}
	}
	return l.collect(model.Element, name.Text(), component, mark, n.Span())
}
