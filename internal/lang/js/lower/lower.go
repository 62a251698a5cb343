// Package lower turns JavaScript and TypeScript into the test model, from a file's own bytes alone.
package lower

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// Whole is the export name of what a CommonJS module assigns to module.exports.
const Whole = ""

type lowerer struct {
	*model.Builder
	stack []*model.Value // operands being collected, so that no list is allocated twice
}

// File lowers a parsed file.
func File(src *source.File, tree *syntax.Tree) *model.File {
	l := &lowerer{Builder: model.NewBuilder(src, model.JS, tree)}
	l.statements(tree.Root())
	return l.Finish()
}

func (l *lowerer) statements(parent syntax.Node) {
	for child := range parent.Children() {
		l.statement(child)
	}
}

func (l *lowerer) statement(n syntax.Node) {
	switch n.Kind() {
	case "", "interface_declaration", "ambient_declaration", "function_signature",
		"empty_statement", "hash_bang_line", "statement_identifier":
	case "type_alias_declaration": // type _ = Expect<Equal<A, B>> is an assertion for the compiler
		if generic := n.Field("value").Field("name").Text(); strings.HasPrefix(generic, "Expect") || strings.HasPrefix(generic, "Assert") {
			l.Block().Func().Marks |= model.MayAssert
		}
	case "expression_statement":
		l.effect(n.First())
	case "lexical_declaration", "variable_declaration":
		l.declaration(n)
	case "statement_block":
		l.PushScope()
		l.statements(n)
		l.PopScope()
	case "function_declaration", "generator_function_declaration":
		l.declareName(n).Bind(l.function(n))
	case "class_declaration", "abstract_class_declaration":
		l.declareName(n).Bind(l.class(n))
	case "enum_declaration":
		l.declareName(n).Bind(l.enum(n.Field("body")))
	case "return_statement":
		l.From(n, l.Wrap(model.Return, l.expression(n.First()), n.Span()))
	case "throw_statement":
		l.From(n, l.Wrap(model.Throw, l.expression(n.First()), n.Span()))
	case "break_statement":
		l.breakOut(n)
	case "continue_statement":
		l.Wrap(model.Continue, nil, n.Span())
	case "if_statement":
		l.ifStatement(n)
	case "switch_statement":
		l.switchStatement(n)
	case "try_statement":
		l.tryStatement(n)
	case "for_statement", "while_statement", "do_statement":
		l.loop(n)
	case "for_in_statement":
		l.forEach(n)
	case "import_statement":
		l.importStatement(n)
	case "export_statement":
		l.exportStatement(n)
	case "labeled_statement", "else_clause", "with_statement", "module", "internal_module", "ERROR":
		l.statements(n)
	default:
		l.expression(n)
	}
}

// effect lowers an expression whose value is dropped, where `a && b()` is an if in disguise.
func (l *lowerer) effect(n syntax.Node) {
	operator := n.Field("operator").Kind()
	switch {
	case n.Kind() == "internal_module":
		l.statement(n.Field("body"))
	case n.Kind() == "binary_expression" && (operator == "&&" || operator == "||"):
		condition := l.expression(n.Field("left"))
		arm := l.Open(model.Branch, n.Field("right").Span())
		l.effect(n.Field("right"))
		l.Close()
		arm.Else = operator == "||"
		l.Decide(arm, condition)
		model.JoinArms(arm)
	default:
		l.expression(n)
	}
}

func (l *lowerer) declareName(n syntax.Node) *model.Var {
	name := n.Field("name")
	return l.Declare(name.Text(), name.Span())
}

func (l *lowerer) breakOut(n syntax.Node) {
	for at := n.Parent(); !n.First().Exists() && at.Exists(); at = at.Parent() {
		if at.Kind() == "switch_body" {
			return // it ends a case, not a loop
		}
		if kind := at.Kind(); kind == "for_statement" || kind == "for_in_statement" || kind == "while_statement" || kind == "do_statement" {
			break
		}
	}
	l.Wrap(model.Break, nil, n.Span()).Name = n.First().Text()
}

func (l *lowerer) arm(shape model.Shape, body syntax.Node) *model.Block {
	block := l.Open(shape, body.Span())
	l.statement(body)
	l.Close()
	return block
}

func (l *lowerer) ifStatement(n syntax.Node) {
	condition := l.expression(n.Field("condition"))
	arms := []*model.Block{l.arm(model.Branch, n.Field("consequence"))}
	if alternative := n.Field("alternative"); alternative.Exists() {
		arms = append(arms, l.arm(model.Branch, alternative))
		arms[1].Else = true
	}
	for _, arm := range arms {
		l.Decide(arm, condition)
	}
	model.JoinArms(arms...)
}

func (l *lowerer) switchStatement(n syntax.Node) {
	subject := l.expression(n.Field("value"))
	l.PushScope()
	var arms []*model.Block
	for clause := range n.Field("body").Children() {
		arm := l.Open(model.Branch, clause.Span())
		l.statements(clause)
		l.Close()
		arm.Else, arm.FallsThrough = clause.Kind() == "switch_default", !clause.EndsWith("break_statement")
		l.Decide(arm, subject)
		arms = append(arms, arm)
	}
	l.PopScope()
	model.JoinArms(arms...)
}

func (l *lowerer) tryStatement(n syntax.Node) {
	arms := []*model.Block{l.arm(model.Try, n.Field("body"))}
	if handler := n.Field("handler"); handler.Exists() {
		arms = append(arms, l.Open(model.Catch, handler.Span()))
		arms[1].Else = true
		l.PushScope()
		l.pattern(handler.Field("parameter"), nil, l.Declare, func(*model.Value, *model.Value) {})
		l.statement(handler.Field("body"))
		l.PopScope()
		l.Close()
	}
	if finalizer := n.Field("finalizer"); finalizer.Exists() {
		arms = append(arms, l.arm(model.Finally, finalizer.Field("body")))
	}
	model.JoinArms(arms...)
}

func (l *lowerer) loop(n syntax.Node) {
	l.PushScope()
	l.statement(n.Field("initializer"))
	loop := l.Open(model.Loop, n.Span())
	condition := n.Field("condition")
	if condition.Kind() == "expression_statement" || condition.Kind() == "empty_statement" {
		condition = condition.First()
	}
	if n.Kind() == "do_statement" {
		l.statement(n.Field("body"))
		l.Decide(loop, l.expression(condition))
	} else {
		l.Decide(loop, l.expression(condition))
		l.expression(n.Field("increment"))
		l.statement(n.Field("body"))
	}
	l.Close()
	l.PopScope()
}

func (l *lowerer) forEach(n syntax.Node) {
	l.PushScope()
	var declare declarer
	if n.Field("kind").Exists() {
		declare = l.Declare
	}
	over := l.expression(n.Field("right"))
	header := source.Span{Lo: n.Span().Lo, Hi: n.Field("right").Span().Hi}
	l.assignPattern(n.Field("left"), model.Each, over, declare, header)
	l.arm(model.Loop, n.Field("body")).Over = over
	l.PopScope()
}
