package php

import (
	"fmt"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// awaited is a step of Dusk's that looks once, and the one that waits for the same.
type awaited struct {
	glance, wait string
	arguments    int // that the two share
}

// counterpart knows either of the two, and the actions that need an element.
func counterpart(name string) (awaited, bool) {
	if name == "click" || name == "mouseover" {
		name = "assertVisible"
	}
	for _, pair := range []awaited{
		{"assertSee", "waitForText", 1}, {"assertSeeIn", "waitForTextIn", 2}, {"assertDontSee", "waitUntilMissingText", 1}, {"assertSeeLink", "waitForLink", 1},
		{"assertVisible", "waitFor", 1}, {"assertMissing", "waitUntilMissing", 1}, {"assertEnabled", "waitUntilEnabled", 1}, {"assertDisabled", "waitUntilDisabled", 1},
		{"assertPathIs", "waitForLocation", 1},
	} {
		if name == pair.glance || name == pair.wait {
			return pair, true
		}
	}
	return awaited{}, false
}

// usualLimit is how long Dusk waits unless it is told.
const usualLimit = 5 * time.Second

// unsettled are the steps that something later could still fail.
var unsettled = lazy.Regexp(`Dont|Missing|Not|Count|Nothing|Script|Vue`)

// after returns the browser's step that follows a call: in its chain, or at the start of the next statement.
func (r rewriter) after(call *model.Value) *model.Value {
	if next := call.Parent.CalledBy(); next != nil || call.Parent != nil {
		return next
	}
	statement := statementOf(call.Node()).Next()
	for _, next := range call.In.Calls {
		if statement.Exists() && next.Span.Lo == statement.Span().Lo && next.Receiver().Is(model.Ref) {
			return next
		}
	}
	return nil
}

func argumentsOf(step *model.Value, count int) string {
	return step.File().Source.Text[step.Args[0].Span.Lo:step.Args[count-1].Span.Hi]
}

// steps returns those after a wait that need what it is for: some checks, or else one action.
func (r rewriter) steps(w rewrite.Wait) (steps []*model.Value) {
	for step := r.after(w.Sleep.At); step != nil; step = r.after(step) {
		pair, known := counterpart(step.CalleeName())
		isCheck := r.API(step).Has(model.Glances | model.Retries)
		if !known || len(step.Args) != pair.arguments || !isCheck && len(steps) > 0 {
			break
		}
		if steps = append(steps, step); !isCheck {
			break
		}
	}
	return steps
}

func (r rewriter) poll(w rewrite.Wait) (*rewrite.Change, string) {
	pause, steps := w.Sleep.At, r.steps(w)
	if len(steps) == 0 || pause.CalleeName() == "pauseIf" || pause.CalleeName() == "pauseUnless" {
		return nil, rewrite.NothingToPoll
	}
	if refusal := r.refusePolling(w, steps); refusal != "" {
		return nil, refusal
	}
	limit, removal := "", r.RemoveWait(statementOf(pause.Node()).Span())
	if w.Duration >= usualLimit {
		limit = fmt.Sprint(", ", int(2*w.Duration.Seconds()))
	}
	browser := pause.Receiver()
	if browser.Is(model.Ref) && pause.Parent == nil {
		browser = nil // the pause is a whole statement
	} else if browser != nil {
		removal = rewrite.Edit{Span: source.Span{Lo: browser.Span.Hi, Hi: pause.Span.Hi}}
	}
	change := &rewrite.Change{Title: "Wait for the condition with Dusk's `waitFor`", Edits: []rewrite.Edit{removal}}
	for _, step := range steps {
		if pair, _ := counterpart(step.CalleeName()); step.CalleeName() != pair.wait {
			wait := pair.wait + "(" + argumentsOf(step, pair.arguments) + limit + ")"
			change.Edits = append(change.Edits, rewrite.Insert(step.X.NameSpan().Lo, wait+r.link(step)))
		}
	}
	change.Watch = func(watching rewrite.Watching) ([]rewrite.Edit, rewrite.Judge) {
		code, judge := r.watch(watching.ID, browser != nil, steps)
		return change.Before(code), judge
	}
	return change, ""
}

// link returns what joins a step to the one before, with its line break if it has one.
func (r rewriter) link(step *model.Value) string {
	link := r.Source.Text[step.Receiver().Span.Hi:step.X.NameSpan().Lo]
	if strings.TrimSpace(link) != "->" {
		return "->"
	}
	return link
}

func (r rewriter) refusePolling(w rewrite.Wait, steps []*model.Value) string {
	if !w.Sleep.Measured {
		return "the wait's length is unknown, so there is no limit for polling"
	}
	shortened, last := r.Shortened(w), steps[len(steps)-1]
	for check := range w.Sleep.In.Owner().With(model.Glances) {
		name := check.At.CalleeName()
		isPolled := check.At.Order >= steps[0].Order && check.At.Order <= last.Order
		if shortened.Contains(check.At.X.NameSpan()) && (!isPolled && unsettled().MatchString(name) || rewrite.HoldsNumber(check.At.Arg(len(check.At.Args)-1)) && strings.Contains(name, "See")) {
			return fmt.Sprintf("`%s` on line %d checks a count or an absence, which something later could still break", name, r.Source.LineOf(check.At.X.NameSpan().Lo))
		}
	}
	if next := r.after(last); next != nil && r.API(next).Has(model.Glances) && r.API(last).Has(model.Glances|model.Retries) {
		return fmt.Sprintf("Dusk cannot wait for `%s`", next.CalleeName())
	}
	return r.RefusePolling(w, source.Span{Lo: steps[0].X.NameSpan().Lo, Hi: last.Span.Hi})
}

// watch tries each step's check where the pause was.
func (r rewriter) watch(id string, inChain bool, steps []*model.Value) (code string, _ rewrite.Judge) {
	browser := "$testvet"
	if !inChain {
		browser = steps[0].Receiver().Source()
	}
	var probes []string
	var lines []int
	for i, step := range steps {
		pair, _ := counterpart(step.CalleeName())
		probes = append(probes, fmt.Sprintf(`\Testvet\before('%s', fn () => %s->%s(%s))`, rewrite.ProbeID(id, i), browser, pair.glance, argumentsOf(step, pair.arguments)))
		lines = append(lines, r.Source.LineOf(step.X.NameSpan().Lo))
	}
	probe := rewrite.ProbeStart + "[" + strings.Join(probes, ", ") + "]" + rewrite.ProbeEnd
	if code = probe + ";\n"; inChain {
		code = "->tap(fn ($testvet) => " + probe + ")"
	}
	return code, rewrite.JudgePolling(id, lines)
}
