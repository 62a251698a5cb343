package lower

import (
	"go/ast"
	"go/token"

	"github.com/testvet/testvet/internal/analysis/model"
)

func (l *lowerer) statements(list []ast.Stmt) {
	for _, statement := range list {
		l.statement(statement)
	}
}

func (l *lowerer) scoped(list []ast.Stmt) {
	l.PushScope()
	l.statements(list)
	l.PopScope()
}

func (l *lowerer) statement(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.ExprStmt:
		l.drain(l.expression(s.X))
	case *ast.AssignStmt:
		l.assign(s.Lhs, s.Tok.String(), s.Rhs, l.span(s))
	case *ast.IncDecStmt:
		l.Assign(l.target(s.X, model.Step), model.Step, nil, l.span(s))
	case *ast.DeclStmt:
		if decl, ok := s.Decl.(*ast.GenDecl); ok {
			l.genDecl(decl)
		}
	case *ast.SendStmt:
		l.send(s)
	case *ast.ReturnStmt:
		l.returnStatement(s)
	case *ast.BranchStmt:
		l.jump(s)
	case *ast.BlockStmt:
		l.scoped(s.List)
	case *ast.LabeledStmt:
		l.statement(s.Stmt)
	case *ast.DeferStmt:
		l.callLater(s.Call, model.Deferred)
	case *ast.GoStmt:
		l.callLater(s.Call, model.Background)
	case *ast.IfStmt:
		l.ifStatement(s)
	case *ast.ForStmt:
		l.forStatement(s)
	case *ast.RangeStmt:
		l.rangeStatement(s)
	case *ast.SwitchStmt:
		l.switchStatement(s)
	case *ast.TypeSwitchStmt:
		l.typeSwitch(s)
	case *ast.SelectStmt:
		l.selectStatement(s)
	}
}

// returnStatement makes the first result stand for the function's value; see assign.
func (l *lowerer) returnStatement(s *ast.ReturnStmt) {
	var first *model.Value
	for i, result := range s.Results {
		if value := l.stored(result); i == 0 {
			first = value
		}
	}
	l.Wrap(model.Return, first, l.span(s))
}

func (l *lowerer) jump(s *ast.BranchStmt) {
	switch {
	case s.Tok == token.CONTINUE && s.Label == nil:
		l.Wrap(model.Continue, nil, l.span(s))
	case s.Tok == token.FALLTHROUGH:
		l.Block().FallsThrough = true
	case s.Label != nil:
		l.Wrap(model.Break, nil, l.span(s)).Name = s.Label.Name
	case s.Tok == token.BREAK && !l.inCase:
		l.Wrap(model.Break, nil, l.span(s))
	}
}

// callLater lowers defer and go, which evaluate the callee and its arguments at once.
func (l *lowerer) callLater(call *ast.CallExpr, role model.Role) {
	callee := l.expression(call.Fun)
	from := l.collect(call.Args, l.expression)
	if callee.Is(model.Func) {
		callee.Block.Role = role
		l.Call(callee, l.take(from), l.span(call))
		return
	}
	l.Open(model.Function, l.span(call)).Role = role
	l.Call(callee, l.take(from), l.span(call))
	l.Close()
}

func (l *lowerer) ifStatement(s *ast.IfStmt) {
	l.PushScope()
	l.lastCall = nil
	l.statement(s.Init)
	condition := l.asComparison(l.expression(s.Cond), s.Init)
	arms := []*model.Block{l.arm(s.Body, s.Body.List)}
	if s.Else != nil {
		arms = append(arms, l.arm(s.Else, []ast.Stmt{s.Else}))
		arms[1].Else = true
	}
	for _, arm := range arms {
		l.Decide(arm, condition)
	}
	model.JoinArms(arms...)
	l.PopScope()
}

// asComparison reads `if diff := cmp.Diff(a, b); diff != ""` as "if a and b are not alike".
func (l *lowerer) asComparison(condition *model.Value, init ast.Stmt) *model.Value {
	if _, assigns := init.(*ast.AssignStmt); assigns && condition.Is(model.Op) && condition.Name == "!" {
		condition.Args[0] = l.asComparison(condition.Args[0], init)
		return condition
	} else if !assigns || condition.Name != "!=" || !condition.Arg(1).Is(model.String) || l.lastCall.CalleeName() != "Diff" {
		return condition
	}
	negation := l.Named(model.Op, "!", condition.Span)
	negation.Args = []*model.Value{l.lastCall}
	return negation
}

func (l *lowerer) arm(whole ast.Node, body []ast.Stmt) *model.Block {
	arm := l.Open(model.Branch, l.span(whole))
	l.scoped(body)
	l.Close()
	return arm
}

func (l *lowerer) caseArm(whole ast.Node, body []ast.Stmt, isDefault bool) *model.Block {
	wasInCase := l.inCase
	l.inCase = true
	arm := l.arm(whole, body)
	arm.Else, l.inCase = isDefault, wasInCase
	return arm
}

func (l *lowerer) switchStatement(s *ast.SwitchStmt) {
	l.PushScope()
	l.statement(s.Init)
	tag := l.expression(s.Tag)
	var arms []*model.Block
	for _, statement := range s.Body.List {
		clause, ok := statement.(*ast.CaseClause)
		if !ok {
			continue
		}
		condition := tag
		if cases := l.take(l.collect(clause.List, l.expression)); tag == nil && len(cases) == 1 {
			condition = cases[0]
		} else if len(cases) > 0 {
			condition = l.Compose(model.Opaque, "", tag, cases, l.between(clause.Pos(), clause.Colon))
		}
		arms = append(arms, l.caseArm(clause, clause.Body, clause.List == nil))
		if clause.List != nil {
			l.Decide(arms[len(arms)-1], condition)
		}
	}
	model.JoinArms(arms...)
	l.PopScope()
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt) {
	l.PushScope()
	l.statement(s.Init)
	l.statement(s.Assign)
	var arms []*model.Block
	for _, statement := range s.Body.List {
		if clause, ok := statement.(*ast.CaseClause); ok {
			arms = append(arms, l.caseArm(clause, clause.Body, clause.List == nil))
		}
	}
	model.JoinArms(arms...)
	l.PopScope()
}

func (l *lowerer) selectStatement(s *ast.SelectStmt) {
	var arms []*model.Block
	for _, statement := range s.Body.List {
		clause, ok := statement.(*ast.CommClause)
		if !ok {
			continue
		}
		l.PushScope()
		channel := l.communication(clause.Comm, len(s.Body.List) > 1)
		arms = append(arms, l.caseArm(clause, clause.Body, clause.Comm == nil))
		arms[len(arms)-1].Comm = channel
		l.PopScope()
	}
	model.JoinArms(arms...)
}

// communication lowers a case of select, and returns its channel.
func (l *lowerer) communication(comm ast.Stmt, races bool) *model.Value {
	var operation *model.Value
	switch s := comm.(type) {
	case *ast.ExprStmt:
		if operation = l.expression(s.X); !races {
			l.drain(operation)
		}
	case *ast.AssignStmt:
		operation = l.assign(s.Lhs, s.Tok.String(), s.Rhs, l.span(s))
	case *ast.SendStmt:
		return l.send(s).Arg(0)
	}
	if races && operation.Is(model.Op) {
		operation.Name = Race
	}
	return operation.Arg(0)
}

func (l *lowerer) drain(value *model.Value) {
	if value.Is(model.Op) && value.Name == Receive && !value.Arg(0).Is(model.Call) {
		l.Call(l.Named(model.Global, Drain, value.Span), []*model.Value{value}, value.Span)
	}
}

func (l *lowerer) send(s *ast.SendStmt) *model.Value {
	send := l.operation(Send, l.span(s), s.Chan, s.Value)
	l.Call(l.Named(model.Global, Post, send.Span), []*model.Value{send}, send.Span)
	return send
}

func (l *lowerer) forStatement(s *ast.ForStmt) {
	l.PushScope()
	l.statement(s.Init)
	loop := l.Open(model.Loop, l.span(s))
	l.Decide(loop, l.expression(s.Cond))
	l.statement(s.Post)
	l.loopBody(s.Body)
	l.Close()
	l.PopScope()
}

func (l *lowerer) rangeStatement(s *ast.RangeStmt) {
	l.PushScope()
	over := l.expression(s.X)
	if s.Key != nil {
		operator := s.Tok.String()
		target := l.target(s.Key, operator)
		if s.Value != nil {
			target = l.Compose(model.List, "", nil, []*model.Value{target, l.target(s.Value, operator)}, l.between(s.Key.Pos(), s.Value.End()))
		}
		l.Assign(target, model.Each, over, l.between(s.Key.Pos(), s.X.End()))
	}
	loop := l.Open(model.Loop, l.span(s.Body))
	if loop.Over = over; l.typedAsMap(s.X) {
		loop.Marks |= model.Unordered
	}
	l.loopBody(s.Body)
	l.Close()
	l.PopScope()
}

func (l *lowerer) loopBody(body *ast.BlockStmt) {
	wasInCase := l.inCase
	l.inCase = false
	l.scoped(body.List)
	l.inCase = wasInCase
}
