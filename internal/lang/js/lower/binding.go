package lower

import (
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// declarer makes the variables of a pattern. It is nil where the pattern assigns to existing ones.
type declarer func(name string, span source.Span) *model.Var

// declaration lowers const, let, var or using.
func (l *lowerer) declaration(n syntax.Node) {
	declare := l.Declare
	if n.Kind() == "variable_declaration" {
		declare = l.Hoist
	}
	for declarator := range n.Children() {
		name, value := declarator.Field("name"), l.expression(declarator.Field("value"))
		if name.Kind() == "identifier" {
			declare(name.Text(), name.Span()).Type = l.typeName(declarator.Field("type"))
			if value.Is(model.Func) && value.Block.Name == "" {
				value.Block.Name = name.Text()
			}
		}
		if value != nil {
			l.From(declarator, l.assignPattern(name, model.Define, value, declare, declarator.Span()))
		}
	}
}

func (l *lowerer) assignPattern(target syntax.Node, operator string, value *model.Value, declare declarer, span source.Span) *model.Value {
	if kind := target.Kind(); kind != "object_pattern" && kind != "array_pattern" {
		if declare != nil && kind == "identifier" {
			declare(target.Text(), target.Span())
		}
		return l.Assign(l.required(target), operator, value, span)
	}
	whole := value
	if operator == model.Each {
		whole = nil
	}
	var targets []*model.Value
	l.pattern(target, whole, declare, func(ref, part *model.Value) {
		targets = append(targets, ref)
		l.Takes(ref, part)
	})
	return l.Assign(l.From(target, l.Compose(model.List, "", nil, targets, target.Span())), operator, value, span)
}

// pattern calls each for every target in a pattern, with the part of value that it takes.
func (l *lowerer) pattern(n syntax.Node, value *model.Value, declare declarer, each func(ref, part *model.Value)) {
	switch n.Kind() {
	case "":
	case "identifier", "shorthand_property_identifier_pattern":
		if declare != nil {
			declare(n.Text(), n.Span())
		}
		each(l.From(n, l.Name(n.Text(), n.Span())), value)
	case "object_pattern":
		for property := range n.Children() {
			l.propertyPattern(property, value, declare, each)
		}
	case "array_pattern":
		index := 0
		for token := range n.Tokens() {
			if token.Kind() == "," {
				index++
			} else if token.Is(syntax.Named) && !token.Is(syntax.Extra) {
				l.pattern(token, element(value, index), declare, each)
			}
		}
	case "assignment_pattern", "object_assignment_pattern":
		l.expression(n.Field("right"))
		l.pattern(n.Field("left"), value, declare, each)
	case "rest_pattern":
		l.pattern(n.First(), nil, declare, each)
	default:
		each(l.required(n), value)
	}
}

func (l *lowerer) propertyPattern(property syntax.Node, object *model.Value, declare declarer, each func(ref, part *model.Value)) {
	switch property.Kind() {
	case "pair_pattern":
		l.pattern(property.Field("value"), model.Select(object, keyName(property.Field("key"))), declare, each)
	case "object_assignment_pattern":
		l.pattern(property, model.Select(object, property.Field("left").Text()), declare, each)
	case "rest_pattern":
		l.pattern(property.First(), object, declare, each) // the rest has the same members
	default:
		l.pattern(property, model.Select(object, property.Text()), declare, each)
	}
}

func element(list *model.Value, index int) *model.Value {
	if list == nil {
		return nil
	}
	key := &model.Value{Kind: model.Number, Num: float64(index), Span: list.Span, In: list.In}
	return &model.Value{Kind: model.Index, X: list, Args: []*model.Value{key}, Span: list.Span, In: list.In}
}

func (l *lowerer) function(n syntax.Node) *model.Value {
	block := l.Open(model.Function, n.Span())
	block.Name, block.NameSpan = n.Field("name").Text(), n.Field("name").Span()
	if single := n.Field("parameter"); single.Exists() {
		l.AddParam(l.Declare(single.Text(), single.Span()))
	}
	for parameter := range n.Field("parameters").Children() {
		l.parameter(parameter)
	}
	if body := n.Field("body"); body.Kind() == "statement_block" {
		l.statements(body)
	} else if body.Exists() {
		l.Wrap(model.Return, l.expression(body), body.Span())
	}
	return l.From(n, l.Close())
}

func (l *lowerer) parameter(n syntax.Node) {
	target := n.Field("pattern")
	if target.Kind() == "this" {
		return
	}
	var param *model.Var
	if target.Kind() == "identifier" {
		param = l.AddParam(l.Declare(target.Text(), target.Span()))
	} else {
		param = l.AddParam(l.NewVar("", target.Span(), l.Block()))
		l.pattern(target, l.Ref(param, target.Span()), l.Declare, func(ref, part *model.Value) {
			if variable := l.Lookup(ref.Name); variable != nil && ref.Is(model.Global) {
				variable.Bind(part)
			}
		})
	}
	param.Type = l.typeName(n.Field("type"))
	if fallback := l.expression(n.Field("value")); fallback != nil {
		param.Bind(fallback)
	}
	isField := n.Child("accessibility_modifier").Exists() || n.Child("readonly").Exists()
	if class := l.Block().Class(); isField && class != nil {
		l.FieldOf(class, param.Name, param.Span).Bind(l.Ref(param, param.Span))
	}
}

// typeName lowers an annotation that names one type, with or without null, and drops any other.
func (l *lowerer) typeName(n syntax.Node) *model.Value {
	switch n.Kind() {
	case "type_annotation", "union_type":
		return l.typeName(n.First())
	case "type_identifier", "identifier":
		return l.Name(n.Text(), n.Span())
	case "nested_type_identifier":
		return model.Select(l.typeName(n.Field("module")), n.Field("name").Text())
	case "generic_type":
		return l.typeName(n.Field("name"))
	}
	return nil
}

func (l *lowerer) class(n syntax.Node) *model.Value {
	var bases []*model.Value
	if base := l.expression(n.Child("class_heritage").Child("extends_clause").Field("value")); base != nil {
		bases = append(bases, base)
	}
	class := l.Open(model.ClassBody, n.Span())
	class.Name, class.NameSpan, class.Bases = n.Field("name").Text(), n.Field("name").Span(), bases
	for member := range n.Field("body").Children() {
		name := member.Field("name")
		switch member.Kind() {
		case "method_definition":
			l.FieldOf(class, keyName(name), name.Span()).Bind(l.method(member))
		case "public_field_definition":
			field := l.FieldOf(class, keyName(name), name.Span())
			field.Type = l.typeName(member.Field("type"))
			if value := l.expression(member.Field("value")); value != nil {
				field.Bind(value)
			}
		case "class_static_block":
			l.statements(member)
		}
	}
	return l.From(n, l.Close())
}

// method returns a method's function, or for a getter what it returns.
func (l *lowerer) method(n syntax.Node) *model.Value {
	function := l.function(n)
	if returns := function.Block.Returns; n.Child("get").Exists() && len(returns) == 1 {
		return &model.Value{Kind: model.Choice, Args: returns, Span: function.Span, In: function.In}
	}
	return function
}

func (l *lowerer) enum(body syntax.Node) *model.Value {
	mark := len(l.stack)
	for member := range body.Children() {
		value := l.expression(member.Field("value"))
		l.push(l.Compose(model.Field, keyName(member.Field("name")), value, nil, member.Span()))
	}
	return l.collect(model.Record, "", nil, mark, body.Span())
}
