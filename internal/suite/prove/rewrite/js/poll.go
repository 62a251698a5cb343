package js

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// check is a statement after a wait that needs what the wait is for.
type check struct {
	statement syntax.Node
	span      source.Span // from the declarations before it
	assertion *model.Assertion
	query     tl.Call // a getBy that is the whole statement, or all that toBeInTheDocument checks
	probe     string  // a function that throws unless it would pass now
	retries   bool
	acts      bool // it is an action in a browser, which waits for its element
}

// checksAfter returns the checks that follow a wait, with nothing but declarations between them.
func (r *rewriter) checksAfter(wait *model.Value) (checks []check) {
	var declarations string
	start := r.alone(wait).Next().Span().Lo
	for statement := r.alone(wait).Next(); statement.Exists(); statement = statement.Next() {
		c := r.checkOf(statement, declarations)
		switch {
		case c.acts && len(checks) > 0:
			return checks
		case c.probe != "":
			c.statement, c.span = statement, source.Span{Lo: start, Hi: statement.Span().Hi}
			if checks = append(checks, c); c.acts {
				return checks
			}
		case statement.Kind() != "lexical_declaration":
			return checks
		}
		if statement.Kind() == "lexical_declaration" {
			declarations += statement.Text() + "\n;"
		}
	}
	return checks
}

func (r *rewriter) callsIn(statement syntax.Node) []*model.Value {
	return slices.DeleteFunc(slices.Clone(r.Calls()), func(call *model.Value) bool { return !statement.Span().Contains(call.Span) })
}

func (r *rewriter) checkOf(statement syntax.Node, declarations string) (c check) {
	calls := r.callsIn(statement)
	if len(calls) == 0 {
		return c
	}
	probe := func(code string) string { return "async () => { " + declarations + code + "\n}" } // a statement may end in a comment
	outermost := calls[len(calls)-1]
	if at := slices.IndexFunc(r.Asserts, func(a *model.Assertion) bool {
		return a.Call == outermost && statement.Kind() == "expression_statement"
	}); at >= 0 {
		c.assertion = r.Asserts[at]
	}
	find := slices.IndexFunc(calls, func(call *model.Value) bool {
		return r.uses.Of(call).Variant == tl.Find && call.In == outermost.In && call.Receiver() != nil
	})
	switch {
	case r.uses.Of(outermost).Kind == tl.WaitFor && outermost.Arg(0).Is(model.Func), outermost.Label() == "vi.waitFor" && outermost.Arg(0).Is(model.Func):
		c.probe, c.retries = probe("await ("+outermost.Arg(0).Source()+")()"), true
	case find >= 0:
		query := calls[find]
		c.probe, c.retries = probe(query.Receiver().Source()+"."+r.uses.Of(query).As(tl.Get)+r.Source.Text[query.X.Span.Hi:query.Span.Hi]), true
	case r.drivesBrowser && c.assertion != nil && r.API(c.assertion.Start).Has(model.Retries):
		c.probe, c.retries = r.webFirstProbe(c.assertion, probe), true
	case r.drivesBrowser && r.API(outermost).Has(model.Acts):
		if target := targetOf(outermost); target != "" {
			c.probe, c.retries, c.acts = probe("if (!(await "+target+".first().isVisible())) throw new Error()"), true, true
		}
	case r.uses.Of(outermost).Variant == tl.Get && outermost.Parent == nil:
		c.probe, c.query = probe(statement.Text()), r.uses.Of(outermost)
	case c.assertion != nil && !r.API(c.assertion.Start).Has(model.Soft|model.Retries) && c.assertion.Relation != model.Snapshot && c.assertion.Relation != model.InlineSnapshot:
		if c.probe = probe(statement.Text()); c.assertion.Matcher == "toBeInTheDocument" && !c.assertion.Negated {
			c.query = r.uses.Of(c.assertion.Subject)
		}
	}
	return c
}

// webFirstProbe takes a check for false only if its opposite passes: that it fails in a short time may be the machine's fault.
func (r *rewriter) webFirstProbe(a *model.Assertion, probe func(string) string) string {
	if a.Start.X.Is(model.Member) || a.Subject == nil || !a.Call.Is(model.Call) || a.Matcher == "toPass" {
		return ""
	}
	opposite := map[bool]string{false: ".not.", true: "."}[a.HasModifier("not")]
	call := fmt.Sprintf("%s.configure({ timeout: 250 })(%s)%s%s", a.Start.X.Source(), a.Subject.Source(), opposite, r.Source.Text[a.Call.X.NameSpan().Lo:a.Call.Span.Hi])
	return probe("if (await " + call + ".then(() => true, () => false)) throw new Error()")
}

// targetOf returns the locator of an action on an element, or "".
func targetOf(action *model.Value) string {
	onPage := action.Receiver().Is(model.Ref) && strings.HasSuffix(strings.ToLower(action.Receiver().Name), "page")
	switch {
	case action.Receiver() == nil, !slices.Contains([]string{"click", "dblclick", "tap", "fill", "check", "uncheck", "hover", "selectOption"}, action.CalleeName()),
		strings.Contains(action.Source(), "force"), action.Receiver().Is(model.Member) && slices.Contains([]string{"mouse", "touchscreen"}, action.Receiver().Name):
		return ""
	case onPage && action.Arg(0) != nil:
		return action.Receiver().Source() + ".locator(" + action.Arg(0).Source() + ")"
	}
	return action.Receiver().Source()
}

func (r *rewriter) poll(w rewrite.Wait) (*rewrite.Change, string) {
	checks, statement := r.checksAfter(w.Sleep.At), r.alone(w.Sleep.At)
	if len(checks) == 0 {
		return nil, rewrite.NothingToPoll
	}
	repeated := checks[len(checks)-1].span
	if checks[0].acts {
		repeated.Hi = checks[0].statement.Span().Lo
	}
	if refusal := r.RefusePolling(w, repeated); refusal != "" {
		return nil, refusal
	}
	if !w.Sleep.Measured {
		return nil, "the wait's length is unknown, so there is no limit for polling"
	}
	change := &rewrite.Change{Title: "Remove the wait, since the next step waits by itself", Edits: []rewrite.Edit{r.RemoveWait(statement.Span())}}
	for _, c := range checks {
		if refusal := r.makeRetry(change, c, w.Duration); refusal != "" {
			return nil, refusal
		}
	}
	change.Watch = func(watching rewrite.Watching) ([]rewrite.Edit, rewrite.Judge) {
		var before, after string
		var lines []int
		for i, c := range checks {
			arguments := fmt.Sprintf("(%q, %s);", rewrite.ProbeID(watching.ID, i), c.probe)
			before, lines = before+"await "+watcher+".before"+arguments, append(lines, r.Source.LineOf(c.statement.Span().Lo))
			if !c.retries {
				after += "await " + watcher + ".after" + arguments
			}
		}
		text := ";" + rewrite.ProbeStart + before + rewrite.ProbeEnd + statement.Text() + "\n;" + rewrite.ProbeStart + after + rewrite.ProbeEnd
		return change.Before(text + "\n"), rewrite.JudgePolling(watching.ID, lines)
	}
	return change, ""
}

// makeRetry adds the edits with which a check waits, for twice as long as the wait did, or says why it cannot.
func (r *rewriter) makeRetry(change *rewrite.Change, c check, waited time.Duration) (refusal string) {
	usual, options := time.Second, ""
	if r.drivesBrowser {
		usual = 5 * time.Second
	}
	if 2*waited > usual {
		options = fmt.Sprintf(", { timeout: %d }", 2*waited.Milliseconds())
	}
	switch {
	case c.retries && waited >= usual && !c.acts && !strings.Contains(c.statement.Text(), "timeout"):
		return "the next step gives up sooner than the wait ends; give it a longer timeout"
	case r.readsEarlier(c):
		return "the check is of a value that an earlier statement reads once"
	case c.retries:
		return ""
	}
	a, text := c.assertion, c.statement.First().Span()
	around := func(title, before, after string, needs ...rewrite.Need) {
		if strings.Contains(c.statement.Text(), "await ") {
			before = strings.Replace(before, "() =>", "async () =>", 1)
		}
		change.Title, change.Needs = title, append(change.Needs, needs...)
		change.Edits = append(change.Edits, rewrite.Insert(text.Lo, before), rewrite.Insert(text.Hi, after))
	}
	waitFor, hasLibrary := r.fromLibrary("waitFor")
	query, webFirst := c.query, r.webFirstFix(c.statement)
	switch canPoll := a != nil && a.Start.X.Source() == "expect" && len(a.Start.Args) == 1 && text.Lo == a.Start.Span.Lo && a.Call.Is(model.Call); {
	case webFirst != nil && options == "":
		change.Title, change.Edits, change.Also = "Wait with a web-first assertion", append(change.Edits, rewrite.EditsOf(webFirst.Fix)...), append(change.Also, webFirst)
	case query.Variant == tl.Get && query.Receiver() != nil && options == "":
		change.Title = "Wait for the element with `" + query.As(tl.Find) + "`"
		change.Edits = append(change.Edits, rewrite.Insert(query.Span.Lo, "await "), rewrite.Edit{Span: query.X.NameSpan(), Text: query.As(tl.Find)})
	case hasLibrary:
		around("Wait for the condition with `waitFor`", "await waitFor(() => ", options+")", waitFor)
	case canPoll && (r.drivesBrowser || r.since(r.pollSince)):
		subject := a.Start.Node().Field("arguments").First()
		change.Title = "Wait for the condition with `expect.poll`"
		change.Edits = append(change.Edits, rewrite.Edit{Span: a.Start.Span, Text: "await expect.poll(" + returning(subject) + options + ")"})
	case r.since(r.waitForSince):
		around("Wait for the condition with `vi.waitFor`", "await vi.waitFor(() => ", options+")", r.mocker)
	default:
		return "the file uses nothing that polls, such as Testing Library's `waitFor`"
	}
	return ""
}

// returning spells a function that gives a value.
func returning(value syntax.Node) string {
	if value.Kind() == "await_expression" {
		value = value.First()
	}
	if strings.Contains(value.Text(), "await ") {
		return "async () => " + value.Text()
	}
	return "() => " + value.Text()
}

// readsEarlier reports whether declarations between the wait and a check would run before the polling. A locator reads nothing.
func (r *rewriter) readsEarlier(c check) bool {
	for earlier := range c.statement.Parent().Children() {
		if c.span.Contains(earlier.Span()) && earlier != c.statement && earlier.Kind() == "lexical_declaration" && (!r.drivesBrowser || strings.Contains(earlier.Text(), "await ")) {
			return true
		}
	}
	return false
}

func (r *rewriter) webFirstFix(statement syntax.Node) *finding.Finding {
	for _, found := range r.Findings {
		if found.Fix != nil && strings.HasSuffix(found.Rule, "prefer-web-first-assertions") && statement.Span().Contains(found.Location.Span) {
			return found
		}
	}
	return nil
}
