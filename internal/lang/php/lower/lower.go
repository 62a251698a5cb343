// Package lower turns PHP into the test model, from a file's own bytes alone.
//
// A class name becomes an Import of its full name, and File.Exports holds classes by that name and
// functions by FunctionKey. Variables and properties keep their $, so they never clash with
// functions and methods. $this, self and static are all This.
package lower

import (
	"path"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

type lowerer struct {
	*model.Builder
	names     names
	variables *variables
	// shared holds what closures outside a class assign to $this, as Pest's hooks do for its tests.
	shared map[string]*model.Var
	// breakable says of each statement that a break can leave whether it is a loop.
	breakable []bool
}

// File lowers a parsed file.
func File(src *source.File, tree *syntax.Tree) *model.File {
	l := &lowerer{Builder: model.NewBuilder(src, model.PHP, tree), shared: map[string]*model.Var{}}
	name, isScript := strings.CutSuffix(path.Base(src.Path), "Cept.php")
	if isScript { // Codeception runs the whole file as one test
		test := l.Open(model.Function, tree.Root().Span())
		test.Role, test.Name, test.NameSpan = model.Test, name+"Cept", tree.Root().First().Span()
	}
	l.variables = &variables{function: l.Block()}
	l.statements(tree.Root())
	if isScript {
		l.Close()
	}
	return l.Finish()
}

func (l *lowerer) statements(parent syntax.Node) {
	var loopEnd syntax.Node
	for child := range parent.Children() {
		if child.Kind() == "named_label_statement" && !loopEnd.Exists() {
			if loopEnd = lastJumpTo(child); loopEnd.Exists() {
				loop := l.Open(model.Loop, source.Span{Lo: child.Span().Lo, Hi: loopEnd.Span().Hi})
				loop.Cond = l.New(model.Opaque, loopEnd.Span()) // whatever decides the jump
			}
		}
		l.statement(child)
		if child == loopEnd {
			l.Close()
			loopEnd = syntax.Node{}
		}
	}
}

// lastJumpTo returns the last statement after a label that goes back to it, and so makes a loop.
func lastJumpTo(label syntax.Node) (last syntax.Node) {
	jump := "goto " + label.First().Text() + ";"
	for next := label.Next(); next.Exists(); next = next.Next() {
		if strings.Contains(next.Text(), jump) {
			last = next
		}
	}
	return last
}

func (l *lowerer) statement(n syntax.Node) {
	switch n.Kind() {
	case "", "php_tag", "text", "declare_statement", "empty_statement", "named_label_statement", "goto_statement":
	case "expression_statement":
		l.effect(n.First())
	case "compound_statement", "colon_block", "ERROR":
		l.statements(n)
	case "namespace_definition":
		l.names = names{namespace: n.Field("name").Text()}
		l.statement(n.Field("body"))
	case "namespace_use_declaration":
		l.names.use(n)
	case "class_declaration", "trait_declaration", "interface_declaration", "enum_declaration":
		l.File.Exports[l.names.qualify(n.Field("name").Text())] = l.class(n)
	case "function_definition":
		l.namedFunction(n)
	case "const_declaration":
		l.constants(n, func(name syntax.Node) *model.Var { return l.Hoist(name.Text(), name.Span()) })
	case "return_statement":
		l.From(n, l.Wrap(model.Return, l.expression(n.First()), n.Span()))
	case "break_statement":
		if n.First().Exists() || len(l.breakable) == 0 || l.breakable[len(l.breakable)-1] {
			l.Wrap(model.Break, nil, n.Span()).Name = n.First().Text()
		}
	case "continue_statement":
		l.Wrap(model.Continue, nil, n.Span())
	case "unset_statement":
		for target := range n.Children() {
			l.From(n, l.Assign(l.required(target), model.Unset, nil, source.Span{Lo: n.Span().Lo, Hi: target.Span().Hi}))
		}
	case "echo_statement":
		l.Call(l.Named(model.Global, "echo", n.Child("echo").Span()), l.expressions(n), n.Span())
	case "exit_statement":
		l.Call(l.Named(model.Global, "exit", n.Span()), l.expressions(n), n.Span())
	case "if_statement":
		l.ifChain(n, n)
	case "switch_statement":
		l.switchStatement(n)
	case "try_statement":
		l.tryStatement(n)
	case "for_statement", "while_statement", "do_statement":
		l.loop(n)
	case "foreach_statement":
		l.forEach(n)
	default:
		l.expression(n)
	}
}

// effect lowers an expression whose value is dropped, where `$a && b()` is an if in disguise.
func (l *lowerer) effect(n syntax.Node) {
	operator := operatorOf(n)
	if n.Kind() != "binary_expression" || operator != "&&" && operator != "||" {
		l.expression(n)
		return
	}
	condition := l.expression(n.Field("left"))
	arm := l.Open(model.Branch, n.Field("right").Span())
	l.effect(n.Field("right"))
	l.Close()
	arm.Else = operator == "||"
	l.Decide(arm, condition)
	model.JoinArms(arm)
}

func (l *lowerer) arm(shape model.Shape, body syntax.Node) *model.Block {
	block := l.Open(shape, body.Span())
	l.statement(body)
	l.Close()
	return block
}

// ifChain lowers an if, or one of its elseif clauses, with the clauses after it as its else.
func (l *lowerer) ifChain(statement, clause syntax.Node) {
	condition := l.expression(clause.Field("condition"))
	arms := []*model.Block{l.arm(model.Branch, clause.Field("body"))}
	next := clause.Next()
	if clause == statement {
		next = statement.Field("alternative")
	}
	if next.Exists() {
		otherwise := l.Open(model.Branch, source.Span{Lo: next.Span().Lo, Hi: statement.Span().Hi})
		if next.Kind() == "else_if_clause" {
			l.ifChain(statement, next)
		} else {
			l.statement(next.Field("body"))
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

func (l *lowerer) switchStatement(n syntax.Node) {
	subject := l.expression(n.Field("condition"))
	l.breakable = append(l.breakable, false)
	var arms []*model.Block
	for clause := range n.Field("body").Children() {
		arm := l.Open(model.Branch, clause.Span())
		l.statements(clause)
		l.Close()
		arm.Else, arm.FallsThrough = clause.Kind() == "default_statement", !clause.EndsWith("break_statement")
		l.Decide(arm, subject)
		arms = append(arms, arm)
	}
	l.breakable = l.breakable[:len(l.breakable)-1]
	model.JoinArms(arms...)
}

func (l *lowerer) tryStatement(n syntax.Node) {
	var arms []*model.Block
	for part := range n.Children() {
		switch part.Kind() {
		case "catch_clause":
			arms = append(arms, l.Open(model.Catch, part.Span()))
			l.Block().Else = l.catchesFailures(part)
			// An empty handler must hold no assignment, or it would seem to keep what it caught.
			if name := part.Field("name"); name.Exists() && part.Field("body").First().Exists() {
				l.Assign(l.required(name), model.Set, l.New(model.Opaque, name.Span()), name.Span())
			}
			l.statement(part.Field("body"))
			l.Close()
		case "finally_clause":
			arms = append(arms, l.arm(model.Finally, part.Field("body")))
		default:
			arms = append(arms, l.arm(model.Try, part))
		}
	}
	model.JoinArms(arms...)
}

// catchesFailures reports whether a catch takes a failed assertion too, which PHPUnit throws as a RuntimeException.
func (l *lowerer) catchesFailures(clause syntax.Node) bool {
	for caught := range clause.Field("type").Children() {
		if class := l.names.class(caught.Text()); class == "Throwable" || class == "Exception" || class == "RuntimeException" {
			return true
		}
	}
	return false
}

func (l *lowerer) loop(n syntax.Node) {
	l.expression(n.Field("initialize"))
	loop := l.Open(model.Loop, n.Span())
	l.breakable = append(l.breakable, true)
	for part := range n.Children() {
		switch part.FieldName() {
		case "initialize":
		case "condition":
			l.Decide(loop, l.expression(part))
		default:
			l.statement(part)
		}
	}
	l.breakable = l.breakable[:len(l.breakable)-1]
	l.Close()
}

func (l *lowerer) forEach(n syntax.Node) {
	over, target := l.required(n.First()), n.First().Next()
	l.assign(target, model.Each, over, source.Span{Lo: n.Span().Lo, Hi: max(target.Span().Hi, n.Span().Lo)})
	l.breakable = append(l.breakable, true)
	l.arm(model.Loop, n.Field("body")).Over = over
	l.breakable = l.breakable[:len(l.breakable)-1]
}
