package js

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// pause is the place at which a sleep can give way to advancing the timers: in a test, or in a helper that does more.
type pause struct {
	at      *model.Value
	length  string // in milliseconds
	replace func(advance string) []rewrite.Edit
}

// sleepsOf returns all the sleeps of a wait, of which a helper may have several.
func (r *rewriter) sleepsOf(w rewrite.Wait) []*model.Event {
	return slices.DeleteFunc(slices.Collect(w.Sleep.In.Owner().With(model.Sleep)), func(sleep *model.Event) bool { return sleep.At != w.Sleep.At })
}

// pathOf returns the calls that lead to a sleep, up to the first that does nothing else.
func pathOf(sleep *model.Event) []*model.Value {
	calls := append(slices.Clone(sleep.Via), sleep.Site)
	if !sleep.AmongSteps && !sleep.Sometimes {
		return calls[:1]
	}
	for len(calls) > 1 && !bodyOf(calls[len(calls)-1].In.Func()).First().Next().Exists() && !calls[len(calls)-1].In.Conditional() && isWholeStatement(calls[len(calls)-1]) {
		calls = calls[:len(calls)-1]
	}
	return calls
}

func isWholeStatement(call *model.Value) bool {
	return call.Parent == nil || (call.Parent.Is(model.Await) || call.Parent.Is(model.Return)) && call.Parent.Parent == nil
}

// sharingHelpers groups the tests that pause in the same helper, since they can only change together.
func (r *rewriter) sharingHelpers(sleepers []*rewrite.Sleeper) (groups [][]*rewrite.Sleeper) {
	places := map[*rewrite.Sleeper][]*model.Value{}
	for _, sleeper := range sleepers {
		for _, w := range sleeper.Waits {
			for _, sleep := range r.sleepsOf(w) {
				places[sleeper] = append(places[sleeper], pathOf(sleep)[1:]...)
			}
		}
		var joined []*rewrite.Sleeper
		groups = slices.DeleteFunc(groups, func(group []*rewrite.Sleeper) bool {
			shares := slices.ContainsFunc(group, func(other *rewrite.Sleeper) bool {
				return slices.ContainsFunc(places[other], func(place *model.Value) bool { return slices.Contains(places[sleeper], place) })
			})
			if shares {
				joined = append(joined, group...)
			}
			return shares
		})
		groups = append(groups, append(joined, sleeper))
	}
	return groups
}

func (r *rewriter) pausesOf(waits []rewrite.Wait) (pauses []pause, refusal string) {
	var passed []*model.Value
	for _, w := range waits {
		if role := w.Sleep.In.Owner().Role; role != model.Test && role != model.BeforeEach && w.Sleep.Async {
			return nil, "the wait is not among the test's own steps"
		}
		if !w.Sleep.Async && slices.ContainsFunc(waits, func(later rewrite.Wait) bool { return outlasts(later, w) }) {
			continue
		}
		for _, sleep := range r.sleepsOf(w) {
			p, calls, refusal := r.pauseOf(sleep, len(r.sleepsOf(w)) > 1)
			if refusal != "" {
				return nil, refusal
			}
			if passed = append(passed, calls...); !slices.ContainsFunc(pauses, func(other pause) bool { return other.at == p.at }) {
				pauses = append(pauses, p)
			}
		}
	}
	if !areAllCalls(passed) {
		return nil, "the helper does more than wait, and other code uses it on real time"
	}
	return pauses, ""
}

// pauseOf also returns the calls of the helpers on the way to the pause.
func (r *rewriter) pauseOf(sleep *model.Event, isOneOfSeveral bool) (p pause, passed []*model.Value, refusal string) {
	calls := pathOf(sleep)
	at := calls[len(calls)-1]
	p = pause{at, r.lengthOf(sleep, at), func(advance string) []rewrite.Edit { return []rewrite.Edit{{Span: at.Span, Text: advance}} }}
	if !sleep.Async {
		p.replace = r.awaiting(sleep)
	}
	switch {
	case at.File() != r.File.File || len(calls) == 1 && (isOneOfSeveral || sleep.AmongSteps || sleep.Sometimes):
		refusal = "the helper does more than wait, and other files may use it"
	case p.replace == nil:
		refusal = "the timer's callback is not the end of the test"
	case p.length == "":
		refusal = "the wait's length is unknown"
	}
	return p, calls[:len(calls)-1], refusal
}

// outlasts reports whether a test awaits a wait after it has set a timer, which then fires as that one's time passes.
func outlasts(later, timer rewrite.Wait) bool {
	return later.Sleep.Async && later.Sleep.In.Owner() == timer.Sleep.In.Owner() && later.Sleep.At.Order > timer.Sleep.At.Order
}

// areAllCalls reports whether the functions that some calls run have no other use.
func areAllCalls(calls []*model.Value) bool {
	return !slices.ContainsFunc(calls, func(call *model.Value) bool {
		return !call.X.Is(model.Ref) || slices.ContainsFunc(call.X.Var.Reads, func(use *model.Value) bool { return !slices.Contains(calls, use.CalledBy()) })
	})
}

// lengthOf returns a sleep's milliseconds, as they are written at one of the calls that lead to it if they are, or "".
func (r *rewriter) lengthOf(sleep *model.Event, at *model.Value) string {
	written := sleep.OperandOf(sleep.Site)
	for _, call := range slices.Backward(sleep.Via) {
		if helper := r.Body(call); written != nil && helper != nil && helper.IsParam(written) && !holds(at, written) {
			written = call.Arg(written.Var.Param - 1)
		}
	}
	switch {
	case written != nil && holds(at, written):
		return written.Source()
	case sleep.Measured && (at == sleep.At || written != nil && written.IsLiteral()):
		return strconv.FormatFloat(float64(sleep.Amount)/float64(time.Millisecond), 'f', -1, 64)
	}
	return ""
}

func holds(outer, inner *model.Value) bool {
	return outer.File() == inner.File() && outer.Span.Contains(inner.Span)
}

// awaiting turns a test that ends in `setTimeout(() => { …; done() })` into one that awaits. It returns nil for other tests.
func (r *rewriter) awaiting(timer *model.Event) func(advance string) []rewrite.Edit {
	test, callback, statement := timer.In, timer.At.Arg(0), statementOf(timer.At.Node())
	if test.Role != model.Test || timer.Site != timer.At || timer.At.Parent != nil || statement.Next().Exists() || !callback.Is(model.Func) || len(test.Params) != 1 ||
		len(test.Params[0].Reads) != 1 || test.Value.Node().Kind() != "arrow_function" || strings.Contains(callback.Source(), "`") || !bodyOf(callback.Block).Exists() {
		return nil
	}
	body, done := bodyOf(callback.Block), test.Params[0].Reads[0].CalledBy()
	if done == nil || done.In != callback.Block || done.Parent != nil || len(done.Args) > 0 || statementOf(done.Node()).Next().Exists() {
		return nil
	}
	checks := strings.TrimRight(r.Source.Text[body.Span().Lo+1:done.Span.Lo], " \t\r\n")
	checks = strings.ReplaceAll(checks, "\n"+r.indent(body.First()), "\n"+r.indent(statement))
	head := source.Span{Lo: test.Value.Span.Lo, Hi: bodyOf(test).Span().Lo}
	return func(advance string) []rewrite.Edit {
		return []rewrite.Edit{{Span: head, Text: "async () => "}, {Span: statement.Span(), Text: "await " + advance + r.end + checks}}
	}
}
