package golang

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// leavesBubble knows what would only be found out by a trial that hangs.
var leavesBubble = lazy.Regexp(`\b(httptest\.New\w*Server|exec\.Command|signal\.Notify|net\.(Listen|Dial))\w*\(`)

func (r *rewriter) virtualTime(sleeper *rewrite.Sleeper) {
	var settles []rewrite.Edit
	var waits []ast.Stmt
	for _, w := range sleeper.Waits {
		statements := r.tree.statementsFrom(w.Sleep.At.Span)
		if len(statements) == 0 {
			continue
		}
		waits = append(waits, statements[0])
		// What is due at the very end of a sleep would race with the test.
		if w.Sleep.In.Func() == sleeper.Test && len(r.tree.alone(w.Sleep.At)) > 1 && !w.Sleep.AmongSteps {
			settles = append(settles, rewrite.Insert(rewrite.WithRemark(r.Source, w.Sleep.At.Span).Hi, "\n\t"+r.indent(statements[0])+"synctest.Wait()"))
		}
	}
	const title = "Run the test on virtual time with `synctest.Test`"
	change, refusal := r.bubble(sleeper.Test, title, settles, waits)
	if r.Offer(change, refusal, rewrite.FindingsOf(sleeper.Waits)...); change == nil {
		return
	}
	if stops := r.stops(sleeper.Test); len(stops) > 0 {
		change, refusal = r.bubble(sleeper.Test, title+", and stop what it starts", append(settles, stops...), waits)
		r.Offer(change, refusal, rewrite.FindingsOf(sleeper.Waits)...)
	}
}

// freeze stops the clock, which in a bubble moves only while all goroutines wait.
func (r *rewriter) freeze(reading *model.Event) (*rewrite.Change, string) {
	test := reading.In.Enclosing(model.Test)
	if refusal := r.RefuseFreezing(test); refusal != "" {
		return nil, refusal
	}
	return r.bubble(test, "Stop the clock with `synctest.Test`", nil, nil)
}

// bubble wraps a test's body. The statements in waits are those at which to look for work outside it.
func (r *rewriter) bubble(test *model.Block, title string, inside []rewrite.Edit, waits []ast.Stmt) (*rewrite.Change, string) {
	body, t := r.tree.function(test)
	switch {
	case !r.allows("1.25"):
		return nil, "`synctest.Test` needs go 1.25 in go.mod"
	case t == "" || len(body.List) == 0:
		return nil, "`synctest.Test` needs the test's own `*testing.T`"
	case test.Has(model.Listen|model.Network) || leavesBubble().MatchString(r.tree.text(body)):
		return nil, "the test uses the network or another process, which virtual time does not wait for"
	}
	statements := body.List
	if at := slices.IndexFunc(statements, func(statement ast.Stmt) bool { return r.tree.text(statement) == t+".Parallel()" }); at >= 0 {
		statements = statements[at+1:]
	}
	if len(statements) == 0 || len(waits) > 0 && waits[0].Pos() < statements[0].Pos() {
		return nil, "the test waits before it calls `Parallel`"
	}
	first, last := r.firstLineOf(body, statements), r.Source.LineOf(offset(body.Rbrace))
	wrapped := source.Span{Lo: r.Source.Line(first).Lo, Hi: r.Source.Line(last).Lo}
	if first >= last || offset(statements[len(statements)-1].End()) > wrapped.Hi || offset(statements[0].Pos()) < wrapped.Lo {
		return nil, "the test's body does not have lines of its own"
	}
	for _, method := range []string{".Run(", ".Parallel(", ".Deadline("} {
		if strings.Contains(r.Source.Slice(wrapped), t+method) {
			return nil, fmt.Sprintf("the test calls `%s%s)`, which `synctest.Test` forbids", t, method)
		}
	}
	indent := r.indent(statements[0])
	edits := func(call string) []rewrite.Edit {
		opening := rewrite.Insert(wrapped.Lo, fmt.Sprintf("%s%s%s, func(%[3]s *testing.T) {\n", indent, call, t))
		return slices.Concat([]rewrite.Edit{opening}, r.indented(body, first, last), inside, []rewrite.Edit{rewrite.Insert(wrapped.Hi, indent+"})\n")})
	}
	return &rewrite.Change{
		Title: title, Scope: test, Virtual: true, Edits: edits("synctest.Test("), Needs: []rewrite.Need{{Module: "testing/synctest"}},
		Watch: func(w rewrite.Watching) ([]rewrite.Edit, rewrite.Judge) {
			watched := edits(fmt.Sprintf("testvetBubble(%q, %d, synctest.Test, ", w.ID, 10*time.Second+2*w.Took))
			shared := r.declared().sharedBy(body)
			for n, statement := range waits {
				watched = append(watched, rewrite.Insert(offset(statement.Pos()), fmt.Sprintf("testvetLook(%q); %s", w.ID, r.witness(test, statement, rewrite.ProbeID(w.ID, n), shared))))
			}
			return watched, r.judgeBubble(w.ID, waits, shared)
		},
	}, ""
}

// witness spells a trial of the checks after a wait, if one is needed and can be made before it.
func (r *rewriter) witness(test *model.Block, wait ast.Stmt, id, shared string) string {
	o := r.outcomeAfter(r.tree.statementsFrom(spanOf(wait)))
	if shared == "" || len(o.conditions) == 0 || r.Actor(test, o.span) != nil || slices.ContainsFunc(o.conditions, func(c condition) bool { return c.needs != "" }) {
		return ""
	}
	var trials string
	for _, one := range o.each() {
		trials += "testvetBefore" + r.probe(id, one) + "; "
	}
	return trials
}

func (r *rewriter) judgeBubble(id string, waits []ast.Stmt, shared string) rewrite.Judge {
	return func(notes rewrite.Notes) (proof, refusal string) {
		if what, found := rewrite.Find(notes[id], rewrite.Outside); found {
			return "", "virtual time does not suit the test: " + what
		}
		for n, wait := range waits {
			if shared != "" && !notes.Brings(rewrite.ProbeID(id, n)) {
				return "", fmt.Sprintf("the wait on line %d may be for something not to happen, and virtual time would not wait for %s", r.Source.LineOf(offset(wait.Pos())), shared)
			}
		}
		return "no goroutine, socket or process worked outside the bubble, so each wait still lets all work run", ""
	}
}

// firstLineOf returns the first line of some statements at the end of a body, with the comments before them.
func (r *rewriter) firstLineOf(body *ast.BlockStmt, statements []ast.Stmt) int {
	before := body.Lbrace
	if kept := len(body.List) - len(statements); kept > 0 {
		before = body.List[kept-1].End()
	}
	line := r.Source.LineOf(offset(before)) + 1
	for line < r.Source.LineCount() && strings.TrimSpace(r.Source.Slice(r.Source.Line(line))) == "" {
		line++
	}
	return line
}

// indented moves lines one step to the right, but for those inside raw strings.
func (r *rewriter) indented(body *ast.BlockStmt, first, end int) (edits []rewrite.Edit) {
	raw := map[int]bool{}
	for node := range ast.Preorder(body) {
		if literal, isLiteral := node.(*ast.BasicLit); isLiteral {
			lines := strings.Count(literal.Value, "\n")
			for n := range lines {
				raw[r.Source.LineOf(offset(literal.Pos()))+n+1] = true
			}
		}
	}
	for number := first; number < end; number++ {
		if line := r.Source.Line(number); line.Hi > line.Lo && !raw[number] {
			edits = append(edits, rewrite.Insert(line.Lo, "\t"))
		}
	}
	return edits
}
