// Package lower turns GDScript into the test model, from a file's own bytes alone.
//
// The script is a class, which File.Exports holds as Script and under its class_name. A name that
// the file does not declare is an Import if it starts with a capital, as classes and singletons do,
// and else a member of This: inherited, or built in. A loaded script is an Import of its path.
package lower

import (
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// Script is the key in File.Exports of the file's own class.
const Script = ""

type lowerer struct{ *model.Builder }

// File lowers a parsed file.
func File(src *source.File, tree *syntax.Tree) *model.File {
	l := lowerer{model.NewBuilder(src, model.GDScript, tree)}
	l.script(tree.Root())
	return l.Finish()
}

func (l lowerer) statements(parent syntax.Node) {
	for child := range parent.Children() {
		l.statement(child)
	}
}

func (l lowerer) statement(n syntax.Node) {
	switch n.Kind() {
	case "annotation", "pass_statement":
	case "expression_statement":
		l.expression(n.First())
	case "variable_statement", "const_statement":
		value, name := l.expression(n.Field("value")), n.Field("name")
		variable := l.Declare(name.Text(), name.Span())
		variable.Type = l.typeName(n.Field("type"))
		if value != nil {
			l.From(n, l.Assign(l.Ref(variable, name.Span()), model.Define, value, n.Span()))
		}
	case "assignment":
		l.From(n, l.Assign(l.required(n.Field("left")), n.Field("operator").Kind(), l.required(n.Field("right")), n.Span()))
	case "return_statement":
		l.From(n, l.Wrap(model.Return, l.expression(n.First()), n.Span()))
	case "break_statement":
		l.Wrap(model.Break, nil, n.Span())
	case "continue_statement":
		l.Wrap(model.Continue, nil, n.Span())
	case "if_statement":
		l.ifChain(n, n)
	case "match_statement":
		l.match(n)
	case "while_statement":
		loop := l.Open(model.Loop, n.Span())
		l.Decide(loop, l.expression(n.Field("condition")))
		l.scoped(n.Field("body"))
		l.Close()
	case "for_statement":
		l.forEach(n)
	case "body", "ERROR":
		l.statements(n)
	default:
		l.expression(n)
	}
}

func (l lowerer) scoped(body syntax.Node) {
	l.PushScope()
	l.statements(body)
	l.PopScope()
}

func (l lowerer) arm(shape model.Shape, body syntax.Node) *model.Block {
	block := l.Open(shape, body.Span())
	l.scoped(body)
	l.Close()
	return block
}

// ifChain lowers an if, or one of its elif clauses, with the clauses after it as its else.
func (l lowerer) ifChain(statement, clause syntax.Node) {
	condition := l.expression(clause.Field("condition"))
	arms := []*model.Block{l.arm(model.Branch, clause.Field("body"))}
	next := clause.Next()
	if clause == statement {
		next = statement.Field("body").Next()
	}
	if next.Exists() {
		otherwise := l.Open(model.Branch, source.Span{Lo: next.Span().Lo, Hi: statement.Span().Hi})
		if next.Kind() == "elif_clause" {
			l.ifChain(statement, next)
		} else {
			l.scoped(next.Field("body"))
		}
		l.Close()
		otherwise.Else = true
		arms = append(arms, otherwise)
	}
	for _, arm := range arms {
		l.Decide(arm, condition)
	}
	model.JoinArms(arms...)
}

func (l lowerer) match(n syntax.Node) {
	subject := l.expression(n.Field("value"))
	var arms []*model.Block
	for branch := range n.Children() {
		if branch.Kind() != "match_branch" {
			continue
		}
		arm := l.Open(model.Branch, branch.Span())
		l.scoped(branch)
		l.Close()
		pattern := branch.Field("pattern")
		arm.Else = (pattern.Text() == "_" || pattern.Kind() == "pattern_binding") && !branch.Field("guard").Exists()
		l.Decide(arm, subject)
		arms = append(arms, arm)
	}
	model.JoinArms(arms...)
}

func (l lowerer) forEach(n syntax.Node) {
	over, name := l.required(n.Field("value")), n.Field("name")
	l.PushScope()
	variable := l.Declare(name.Text(), name.Span())
	variable.Type = l.typeName(n.Field("type"))
	l.Assign(l.Ref(variable, name.Span()), model.Each, over, source.Span{Lo: n.Span().Lo, Hi: max(over.Span.Hi, n.Span().Lo)})
	l.arm(model.Loop, n.Field("body")).Over = over
	l.PopScope()
}
