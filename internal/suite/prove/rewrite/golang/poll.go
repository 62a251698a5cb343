package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// outcome is what the statements after a wait read, and what they demand of it.
type outcome struct {
	reads      []*ast.AssignStmt
	conditions []condition
	span       source.Span
	lock       string   // the statement that the reads and checks follow, if it takes a lock
	testify    string   // how the first check is called, as `require.%s(t, `; "" if it is an if
	only       ast.Stmt // the one check, if it says no more than its condition
}

// condition is true when a check passes.
type condition struct {
	holds, fails string
	nodes        []ast.Expr
	line         int
	incidental   bool // it says only that there was no error
	needs        string
}

func (r *rewriter) poll(w rewrite.Wait) (*rewrite.Change, string) {
	statements := r.tree.alone(w.Sleep.At)
	if len(statements) < 2 {
		return nil, rewrite.NothingToPoll
	}
	o := r.outcomeAfter(statements)
	if len(o.conditions) == 0 {
		return nil, rewrite.NothingToPoll
	}
	if !slices.ContainsFunc(o.conditions, func(c condition) bool { return !c.incidental }) {
		o.conditions[len(o.conditions)-1].incidental = false // it waits for the error to go
	}
	if refusal := r.RefusePolling(w, o.span); refusal != "" {
		return nil, refusal
	}
	if o.lock == "" && !r.isSynchronised(o) {
		return nil, "the check reads a variable or field without a lock, so polling would race with the writer"
	}
	change := &rewrite.Change{Title: "Poll for the condition", Needs: []rewrite.Need{{Module: "time"}}}
	for _, c := range o.conditions {
		if c.needs != "" {
			change.Needs = append(change.Needs, rewrite.Need{Module: c.needs})
		}
	}
	limit := fmt.Sprintf("%d*time.Second", max(2, (2*w.Duration+time.Second-1)/time.Second))
	if !w.Sleep.Measured {
		if w.Sleep.Site != w.Sleep.At || w.Sleep.At.Arg(0) == nil {
			return nil, "the wait's length is unknown, so there is no limit for polling"
		}
		limit = w.Sleep.At.Arg(0).Source() + "+" + limit
	}
	wait := statements[0]
	if o.testify != "" {
		change.Title, change.Edits = "Poll for the condition with `Eventually`", r.eventually(wait, o, limit)
	} else {
		change.Edits = []rewrite.Edit{{Span: spanOf(wait), Text: r.loop(r.indent(wait), o, limit)}}
	}
	change.Watch = func(watching rewrite.Watching) ([]rewrite.Edit, rewrite.Judge) {
		code, judge := r.watchPoll(watching.ID, wait, o)
		return change.Before(code), judge
	}
	return change, ""
}

// watchPoll keeps the wait, and tries each condition before and after it.
func (r *rewriter) watchPoll(id string, wait ast.Stmt, o outcome) (code string, _ rewrite.Judge) {
	var before, after string
	var lines []int
	for _, one := range o.each() {
		probe := r.probe(rewrite.ProbeID(id, len(lines)), one)
		before, after, lines = before+"testvetBefore"+probe+"; ", after+"; testvetAfter"+probe, append(lines, one.conditions[len(one.conditions)-1].line)
	}
	return before + r.tree.text(wait) + after + "\n", rewrite.JudgePolling(id, lines)
}

// each divides an outcome into one for each condition, with the checks of errors before it, which may guard it.
func (o outcome) each() (parts []outcome) {
	var guards []condition
	for _, c := range o.conditions {
		if c.incidental {
			guards = append(guards, c)
			continue
		}
		part := o
		part.conditions = append(slices.Clone(guards), c)
		parts = append(parts, part)
	}
	return parts
}

// probe spells the arguments with which the harness tries an outcome.
func (r *rewriter) probe(id string, o outcome) string {
	reads, holds, _ := r.spell(o)
	return fmt.Sprintf("(%q, func() bool { %s })", id, strings.Join(append(reads, "return "+holds), "; "))
}

func (r *rewriter) eventually(wait ast.Stmt, o outcome, limit string) []rewrite.Edit {
	reads, holds, _ := r.spell(o)
	indent := "\n" + r.indent(wait)
	call := fmt.Sprintf(o.testify, "Eventually") + "func() bool {" + indent + "\t" + strings.Join(append(reads, "return "+holds), indent+"\t") +
		indent + "}, " + limit + ", 10*time.Millisecond"
	if o.only == nil {
		return []rewrite.Edit{{Span: spanOf(wait), Text: call + ")"}}
	}
	check := o.only.(*ast.ExprStmt).X.(*ast.CallExpr)
	return []rewrite.Edit{
		r.RemoveWait(spanOf(wait)),
		{Span: source.Span{Lo: offset(check.Pos()), Hi: offset(o.conditions[0].nodes[0].End())}, Text: call},
	}
}

// loop leaves the checks as they are, to report what is wrong when the time is up.
func (r *rewriter) loop(indent string, o outcome, limit string) string {
	reads, holds, fails := r.spell(o)
	deadline, indent := rewrite.FreeName(r.File.File, "deadline"), "\n"+indent
	start := fmt.Sprintf("for %s := time.Now().Add(%s); ", deadline, strings.NewReplacer("*time.Second", " * time.Second").Replace(limit))
	const pause = "time.Sleep(10 * time.Millisecond)"
	if len(reads) == 0 && fails != "" {
		return start + fails + " && time.Now().Before(" + deadline + "); {" + indent + "\t" + pause + indent + "}"
	}
	if o.lock != "" { // a loop cannot defer
		done := rewrite.FreeName(r.File.File, "done")
		reads, holds = append(slices.Delete(slices.Clone(reads), 1, 2), done+" := "+holds, strings.TrimPrefix(reads[1], "defer ")), done
	}
	lines := append(reads, "if "+holds+" {", "\tbreak", "}")
	return start + "time.Now().Before(" + deadline + "); " + pause + " {" + indent + "\t" + strings.Join(lines, indent+"\t") + indent + "}"
}

// spell returns the reads that the conditions need, and their conjunction. fails is its opposite, if that is short.
func (r *rewriter) spell(o outcome) (reads []string, holds, fails string) {
	used, parts := map[string]int{}, []string{}
	note := func(root ast.Node) {
		for node := range ast.Preorder(root) {
			if name, isName := node.(*ast.Ident); isName {
				used[name.Name]++
			}
		}
	}
	for _, c := range o.conditions {
		for _, node := range c.nodes {
			note(node)
		}
		if parts = append(parts, c.holds); len(o.conditions) > 1 && strings.Contains(c.holds, "||") {
			parts[len(parts)-1] = "(" + c.holds + ")"
		}
	}
	if holds = strings.Join(parts, " && "); len(parts) == 1 && !strings.Contains(o.conditions[0].fails, "||") {
		fails = o.conditions[0].fails
	}
	for _, read := range slices.Backward(o.reads) {
		names := make([]string, len(read.Lhs))
		for i, target := range read.Lhs {
			if names[i] = r.tree.text(target); used[names[i]] == 0 {
				names[i] = "_"
			}
		}
		if !slices.ContainsFunc(names, func(name string) bool { return name != "_" }) {
			continue
		}
		note(read.Rhs[0])
		_, isCall := read.Rhs[0].(*ast.CallExpr)
		if prefix := names[0] + " "; isCall && o.lock == "" && len(o.reads) == 1 && len(names) == 1 && used[names[0]] == 1 && strings.HasPrefix(holds, prefix) && strings.HasPrefix(fails, prefix) {
			return nil, r.tree.text(read.Rhs[0]) + holds[len(names[0]):], r.tree.text(read.Rhs[0]) + fails[len(names[0]):]
		}
		reads = slices.Insert(reads, 0, strings.Join(names, ", ")+" := "+r.tree.text(read.Rhs[0]))
	}
	if o.lock != "" {
		reads = slices.Insert(reads, 0, o.lock, "defer "+strings.TrimSuffix(o.lock, "Lock()")+"Unlock()")
	}
	return reads, holds, fails
}

// outcomeAfter takes a wait and the statements after it.
func (r *rewriter) outcomeAfter(statements []ast.Stmt) outcome {
	if len(statements) > 1 && strings.HasSuffix(r.tree.text(statements[1]), "Lock()") {
		o := r.outcomeOf(statements[2:])
		o.lock, o.only = r.tree.text(statements[1]), nil
		return o
	}
	return r.outcomeOf(statements[min(1, len(statements)):])
}

// outcomeOf reads statements as long as they only read and check.
func (r *rewriter) outcomeOf(statements []ast.Stmt) (o outcome) {
	var pending []*ast.AssignStmt
	for _, statement := range statements {
		if read := asRead(statement); read != nil && !receives(read) {
			if len(o.conditions) > 0 && !o.conditions[len(o.conditions)-1].incidental && len(o.reads) > 0 {
				break // the names may be given new values
			}
			pending = append(pending, read)
			continue
		}
		if text := r.tree.text(statement); len(o.conditions) == 0 && (strings.HasSuffix(text, "Unlock()") && !strings.Contains(text, "\n")) {
			continue
		}
		c, form := r.conditionOf(statement)
		if c.holds == "" {
			break
		}
		if guard, isIf := statement.(*ast.IfStmt); isIf && guard.Init != nil {
			pending = append(pending, asRead(guard.Init))
		}
		if o.only = nil; len(o.conditions) == 0 {
			o.testify, o.span.Lo = form, offset(statements[0].Pos())
			if len(pending) == 0 && strings.HasPrefix(r.tree.text(statement), fmt.Sprintf(form, "True")) {
				o.only = statement
			}
		}
		o.reads, o.conditions, o.span.Hi, pending = append(o.reads, pending...), append(o.conditions, c), offset(statement.End()), nil
	}
	return o
}

func asRead(statement ast.Stmt) *ast.AssignStmt {
	read, assigns := statement.(*ast.AssignStmt)
	if !assigns || len(read.Rhs) != 1 || read.Tok != token.DEFINE && read.Tok != token.ASSIGN ||
		slices.ContainsFunc(read.Lhs, func(target ast.Expr) bool { _, isName := target.(*ast.Ident); return !isName }) {
		return nil
	}
	return read
}

// conditionOf returns the zero condition for what is no check that it can read.
func (r *rewriter) conditionOf(statement ast.Stmt) (c condition, testify string) {
	at := slices.IndexFunc(r.Asserts, func(check *model.Assertion) bool { return spanOf(statement).Contains(check.Start.Span) })
	if at < 0 || receives(statement) {
		return c, ""
	}
	check := r.Asserts[at]
	switch statement := statement.(type) {
	case *ast.IfStmt:
		if check.Subject != nil && check.Guard != nil && spanOf(statement.Cond).Contains(check.Subject.Span) && statement.Else == nil && (statement.Init == nil || asRead(statement.Init) != nil) {
			c = condition{holds: r.negated(statement.Cond), fails: r.tree.text(statement.Cond), nodes: []ast.Expr{statement.Cond}}
		}
	case *ast.ExprStmt:
		if call, isCall := statement.X.(*ast.CallExpr); isCall && spanOf(call) == check.Start.Span {
			c, testify = r.testifyCondition(call, check)
		}
	}
	c.line, c.incidental = r.Source.LineOf(offset(statement.Pos())), r.ChecksError(check)
	return c, testify
}

// receives reports whether a statement takes from a channel, which polling would empty.
func receives(statement ast.Node) bool {
	for node := range ast.Preorder(statement) {
		if operation, isUnary := node.(*ast.UnaryExpr); isUnary && operation.Op == token.ARROW {
			return true
		}
	}
	return false
}

func (r *rewriter) testifyCondition(call *ast.CallExpr, check *model.Assertion) (condition, string) {
	callee, isMethod := call.Fun.(*ast.SelectorExpr)
	if !isMethod || len(call.Args) == 0 || !strings.Contains(r.Origin(check.Start.X).Symbol.Module, "testify") {
		return condition{}, ""
	}
	form, operands := r.tree.text(callee.X)+".%s(", call.Args
	if !strings.Contains(r.Origin(check.Start.X).Symbol.Name, ".") { // a function, which is given t
		form, operands = form+r.tree.text(operands[0])+", ", operands[1:]
	}
	name := strings.TrimSuffix(callee.Sel.Name, "f")
	unary := map[string]string{"Nil": " == nil", "NoError": " == nil", "NotNil": " != nil", "Error": " != nil", "Positive": " > 0"}
	binary := map[string]string{"Equal": "==", "NotEqual": "!=", "Greater": ">", "GreaterOrEqual": ">=", "Less": "<", "LessOrEqual": "<="}
	switch {
	case len(operands) == 0:
	case name == "True":
		return condition{holds: r.tree.text(operands[0]), nodes: operands[:1]}, form
	case name == "False":
		return condition{holds: r.negated(operands[0]), nodes: operands[:1]}, form
	case name == "NotEmpty":
		return condition{holds: "len(" + r.tree.text(operands[0]) + ") > 0", nodes: operands[:1]}, form
	case unary[name] != "":
		return condition{holds: r.tree.text(operands[0]) + unary[name], nodes: operands[:1]}, form
	case len(operands) == 1:
	case name == "Contains":
		return condition{holds: "strings.Contains(" + r.tree.text(operands[0]) + ", " + r.tree.text(operands[1]) + ")", nodes: operands[:2], needs: "strings"}, form
	case strings.HasSuffix(name, "Equal") && !strings.Contains(name, "Or") && binary[name] != "": // the expected value comes first
		return condition{holds: r.tree.text(operands[1]) + " " + binary[name] + " " + r.tree.text(operands[0]), nodes: operands[:2]}, form
	case binary[name] != "":
		return condition{holds: r.tree.text(operands[0]) + " " + binary[name] + " " + r.tree.text(operands[1]), nodes: operands[:2]}, form
	}
	return condition{}, ""
}

func (r *rewriter) negated(expression ast.Expr) string {
	switch e := ast.Unparen(expression).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return r.tree.text(ast.Unparen(e.X))
		}
	case *ast.BinaryExpr:
		opposites := map[token.Token]token.Token{token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR}
		if opposite, compares := opposites[e.Op]; compares {
			return r.tree.text(e.X) + " " + opposite.String() + " " + r.tree.text(e.Y)
		}
		if e.Op == token.LOR && !strings.Contains(r.tree.text(e), "&&") {
			return r.negated(e.X) + " && " + r.negated(e.Y)
		}
		return "!(" + r.tree.text(e) + ")"
	}
	return "!" + r.tree.text(expression)
}

// isSynchronised reports whether what is polled comes from calls, which can take a lock, and from no channel.
func (r *rewriter) isSynchronised(o outcome) bool {
	calls := func(root ast.Node) bool {
		for node := range ast.Preorder(root) {
			if call, isCall := node.(*ast.CallExpr); isCall && r.tree.text(call.Fun) != "len" {
				return true
			}
		}
		return false
	}
	if slices.ContainsFunc(o.reads, func(read *ast.AssignStmt) bool { return !calls(read) }) {
		return false
	}
	return len(o.reads) > 0 || !slices.ContainsFunc(o.conditions, func(c condition) bool {
		return !slices.ContainsFunc(c.nodes, func(node ast.Expr) bool { return calls(node) })
	})
}
