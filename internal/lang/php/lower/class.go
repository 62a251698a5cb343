package lower

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
)

// class lowers a class, trait, interface or enum, or the class of `new class`.
func (l *lowerer) class(n syntax.Node) *model.Value {
	body := n.Field("body")
	if !body.Exists() {
		body = n.Child("declaration_list")
	}
	var bases []*model.Value
	for member := range body.Children() {
		if member.Kind() == "use_declaration" {
			bases = append(bases, l.classNames(member)...)
		}
	}
	class := l.Open(model.ClassBody, n.Span())
	class.Name, class.NameSpan = n.Field("name").Text(), n.Field("name").Span()
	class.Bases = append(bases, l.classNames(n.Child("base_clause"))...)
	runner := l.newSuite(n, class)
	for member := range body.Children() {
		switch member.Kind() {
		case "method_declaration":
			runner.addMethod(l.method(class, member), member)
		case "property_declaration":
			l.properties(class, member)
		case "const_declaration":
			l.constants(member, func(name syntax.Node) *model.Var { return l.FieldOf(class, name.Text(), name.Span()) })
		case "ERROR":
			l.statements(member)
		}
	}
	runner.finish()
	return l.From(n, l.Close())
}

func (l *lowerer) classNames(list syntax.Node) (classes []*model.Value) {
	for name := range list.Children() {
		if name.Kind() == "name" || name.Kind() == "qualified_name" {
			classes = append(classes, l.Named(model.Import, l.names.class(name.Text()), name.Span()))
		}
	}
	return classes
}

// method returns nil for an abstract one: what it does cannot be seen.
func (l *lowerer) method(class *model.Block, n syntax.Node) *model.Block {
	if !n.Field("body").Exists() {
		return nil
	}
	function := l.function(n, class)
	name := function.Block.Name
	if strings.EqualFold(name, "__construct") {
		name = model.Constructor
	}
	l.FieldOf(class, name, function.Block.NameSpan).Bind(function)
	return function.Block
}

func (l *lowerer) properties(class *model.Block, n syntax.Node) {
	for element := range n.Children() {
		if name := element.First(); element.Kind() == "property_element" {
			field := l.FieldOf(class, name.Text(), name.Span())
			field.Type, field.PerTest = l.typeName(n.Field("type")), !n.Child("static_modifier").Exists()
			if value := l.expression(name.Next()); value != nil {
				field.Bind(value)
			}
		}
	}
}

func (l *lowerer) constants(n syntax.Node, declare func(name syntax.Node) *model.Var) {
	for element := range n.Children() {
		if name := element.First(); element.Kind() == "const_element" {
			declare(name).Bind(l.required(name.Next()))
		}
	}
}

func (l *lowerer) namedFunction(n syntax.Node) {
	name, function := n.Field("name"), l.function(n, nil)
	l.Hoist(strings.ToLower(name.Text()), name.Span()).Bind(function)
	l.File.Exports[FunctionKey(name.Text())] = function
}

// function lowers a function or closure, or a method of a class.
func (l *lowerer) function(n syntax.Node, class *model.Block) *model.Value {
	own := &variables{}
	for captured := range n.Child("anonymous_function_use_clause").Children() {
		own.add(l.variable(variableIn(captured)))
	}
	if n.Kind() == "arrow_function" {
		own.outer = l.variables
	}
	own.function = l.Open(model.Function, n.Span())
	own.function.Name, own.function.NameSpan = n.Field("name").Text(), n.Field("name").Span()
	outer, breakable := l.variables, l.breakable
	l.variables, l.breakable = own, nil
	for parameter := range n.Field("parameters").Children() {
		l.parameter(parameter, class)
	}
	if body := n.Field("body"); n.Kind() == "arrow_function" {
		l.Wrap(model.Return, l.expression(body), body.Span())
	} else {
		l.statements(body)
	}
	l.variables, l.breakable = outer, breakable
	return l.From(n, l.Close())
}

func variableIn(n syntax.Node) syntax.Node {
	if n.Kind() == "by_ref" {
		return n.First()
	}
	return n
}

func (l *lowerer) parameter(n syntax.Node, class *model.Block) {
	name := variableIn(n.Field("name"))
	param := l.AddParam(l.variables.add(l.NewVar(name.Text(), name.Span(), l.Block())))
	param.Type = l.typeName(n.Field("type"))
	if fallback := l.expression(n.Field("default_value")); fallback != nil {
		param.Bind(fallback)
	}
	if n.Kind() == "property_promotion_parameter" && class != nil {
		l.FieldOf(class, param.Name, param.Span).Bind(l.Ref(param, param.Span))
	}
}
