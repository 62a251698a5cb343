package lower

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// script lowers the file's class. Its inner classes stand beside it and not inside: GUT runs each
// as a suite of its own, without the script's hooks. They still see the script's names.
func (l lowerer) script(root syntax.Node) {
	fields := l.declareMembers(root)
	l.Open(model.ClassBody, source.Span{Hi: uint32(len(l.File.Source.Text))})
	class := l.members(root, root, fields, true)
	l.File.Exports[Script] = class
	for member := range root.Children() {
		switch name := member.Field("name"); member.Kind() {
		case "class_name_statement", "extends_statement":
			l.File.Exports[name.Text()] = class
		case "class_definition":
			fields[name.Text()].Bind(l.innerClass(member))
		}
	}
}

func (l lowerer) innerClass(n syntax.Node) *model.Value {
	class := l.Open(model.ClassBody, n.Span())
	class.Name, class.NameSpan = n.Field("name").Text(), n.Field("name").Span()
	return l.From(n, l.members(n, n.Field("body"), l.declareMembers(n.Field("body")), strings.HasPrefix(class.Name, "Test")))
}

// declareMembers runs ahead, because a member may be used above its declaration.
func (l lowerer) declareMembers(body syntax.Node) map[string]*model.Var {
	fields := map[string]*model.Var{}
	for member := range body.Children() {
		switch name := member.Field("name"); member.Kind() {
		case "function_definition", "variable_statement", "const_statement", "class_definition", "enum_definition", "signal_statement":
			fields[name.Text()] = l.Declare(name.Text(), name.Span())
		}
	}
	return fields
}

// members fills the open class and closes it.
func (l lowerer) members(definition, body syntax.Node, fields map[string]*model.Var, runsTests bool) *model.Value {
	class := l.Block()
	class.Fields, class.Bases = fields, []*model.Value{l.base(definition, body)}
	for _, field := range fields {
		field.In = class
	}
	for member := range body.Children() {
		switch field := fields[member.Field("name").Text()]; member.Kind() {
		case "function_definition":
			function := l.function(member, runsTests)
			field.Bind(function)
			if function.Block.Role == model.Test {
				class.Role = model.Suite
			}
		case "variable_statement", "const_statement":
			l.field(field, member)
		case "class_definition":
			if definition != body {
				field.Bind(l.innerClass(member))
			}
		case "ERROR":
			l.statements(member)
		}
	}
	l.skipScript(fields)
	if constructor := fields["_init"]; constructor != nil {
		fields[model.Constructor] = constructor
	}
	return l.Close()
}

func (l lowerer) base(definition, body syntax.Node) *model.Value {
	base := definition.Field("base")
	for member := body.First(); member.Exists() && !base.Exists(); member = member.Next() {
		if member.Kind() != "class_definition" {
			base = member.Field("base")
		}
	}
	if !base.Exists() {
		return l.Named(model.Import, "RefCounted", source.Span{})
	}
	return l.typeName(base)
}

func (l lowerer) field(field *model.Var, n syntax.Node) {
	field.Type = l.typeName(n.Field("type"))
	if value := l.expression(n.Field("value")); value != nil {
		field.Bind(value)
	}
	for accessor := range n.Child("accessors").Children() {
		field.Bind(l.New(model.Opaque, accessor.Span())) // so that nobody takes it for a constant
		l.function(accessor, false)
	}
}

// typeName lowers a path such as A.B or "res://a.gd".B, and drops the element types of a collection.
func (l lowerer) typeName(n syntax.Node) (path *model.Value) {
	for part := range n.Children() {
		switch {
		case part.Kind() == "string":
			path = l.Named(model.Import, stringValue(part), part.Span())
		case part.Kind() != "identifier":
		case path != nil:
			path = model.Select(path, part.Text())
		case l.Lookup(part.Text()) != nil:
			path = l.Name(part.Text(), part.Span())
		default:
			path = l.Named(model.Import, part.Text(), part.Span())
		}
	}
	return path
}

// function lowers a method, lambda or accessor.
func (l lowerer) function(n syntax.Node, runsTests bool) *model.Value {
	block := l.Open(model.Function, n.Span())
	block.Name, block.NameSpan = n.Field("name").Text(), n.Field("name").Span()
	if runsTests && n.Child("modifier").Text() != "static" {
		block.Role = roleOf(block.Name)
	}
	for parameter := range n.Field("parameters").Children() {
		name := parameter.Field("name")
		param := l.AddParam(l.Declare(name.Text(), name.Span()))
		param.Type = l.typeName(parameter.Field("type"))
		if fallback := l.expression(parameter.Field("value")); fallback != nil {
			param.Bind(fallback)
			l.testOption(parameter, fallback)
		}
	}
	l.statements(n.Field("body"))
	if block.Role == model.Test && len(block.Returns) > 0 && block.Returns[0].IsLiteral() {
		block.Marks |= model.MayAssert // a home-made runner takes the result for the verdict
	}
	return l.From(n, l.Close())
}
