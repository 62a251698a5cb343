package flaky

import (
	"cmp"
	_ "embed"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed fixedwait.md
var fixedWaitPage string

var fixedWait = &rule.Rule{
	ID:         "flaky/fixed-wait",
	Summary:    "Test waits for a fixed time instead of a condition",
	Page:       fixedWaitPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Aliases:    []string{"playwright/no-wait-for-timeout", "cypress/no-unnecessary-waiting"},
	Check:      checkFixedWait,
}

func checkFixedWait(pass *rule.Pass) {
	var last *finding.Finding
	var lastCall *model.Value
	warned := map[*model.Value]bool{}
	for sleep := range executed(pass.File, model.Sleep) {
		if !isFixedWait(sleep) {
			continue
		}
		if sleep.At == lastCall { // one helper, several sleeps
			last.Wait += sleep.Amount
			continue
		}
		last, lastCall = reportWait(pass, sleep), sleep.At
		// A helper that sleeps among other steps is mended in one place, however often it is called.
		if sleep.Buried && warned[sleep.Site] || racesNothing(sleep) || sleep.Site != sleep.At && sleep.Site.In.Func().Role == model.Test {
			last.Level = finding.Note
		}
		warned[sleep.Site] = true
	}
}

func isFixedWait(sleep *model.Event) bool {
	switch {
	case sleep.Measured && sleep.Amount <= 0:
		return false // it yields to the scheduler; there is no race against a clock
	case sleep.Async && sleep.At.Is(model.Call) && !isWaitedFor(sleep.At):
		return false
	case sleep.Async && !sleep.Buried && deliversValue(sleep.At):
		return false // it stands in for a slow request
	case sleep.In.InPollingLoop() || sleep.Under(model.FakeClock) || isTimeLimit(sleep):
		return false
	}
	// In any other function it simulates latency, or defines a helper that is judged where it is called.
	return sleep.In.IsStep() || onlyKeepsAlive(sleep) || delaysCheck(sleep)
}

// isTimeLimit reports whether a sleep is in a function that is raced against the awaited work.
func isTimeLimit(sleep *model.Event) bool {
	started := sleep.In.Func().Value.CalledBy()
	return started != nil && started.Parent.Is(model.List) && sleep.In.File.API(started.Parent.PassedTo()).Has(model.Retries)
}

// delaysCheck reports whether a timer puts off the rest of a test that is written with callbacks.
func delaysCheck(sleep *model.Event) bool {
	return !sleep.Async && sleep.Site == sleep.At && sleep.At.Arg(0).Is(model.Func) && sleep.In.Enclosing(model.Test) != nil
}

func deliversValue(promise *model.Value) bool {
	awaited := promise.Parent
	return awaited.Is(model.Await) && (awaited.Parent.Is(model.Assign) || awaited.PassedTo() != nil)
}

// isWaitedFor reports whether a promise is awaited: itself, among others, or through a variable that has no other use.
func isWaitedFor(promise *model.Value) bool {
	switch holder := promise.Parent; {
	case holder.Is(model.List):
		return holder.PassedTo() != nil && holder.Parent.Awaited() && promise.File().API(holder.Parent).Has(model.Pure)
	case holder.Is(model.Assign) && holder.X.Var != nil:
		reads := holder.X.Var.Reads
		return len(reads) == 1 && reads[0].Parent.Is(model.Await) && reads[0].In.Owner() == promise.In.Owner()
	}
	return promise.Awaited()
}

// onlyKeepsAlive reports whether a sleep is all that a background task does, so that it must outlast the test's checks.
func onlyKeepsAlive(sleep *model.Event) bool {
	task := sleep.In
	return task.Role == model.Background && task.Parent.IsStep() && len(task.Calls) == 1 && len(task.Assigns) == 0 &&
		task.File.Source.LineOf(task.Span.Hi)-task.File.Source.LineOf(task.Span.Lo) <= 2 // a send on a channel is no call
}

// racesNothing reports whether a sleep costs time but is unlikely to decide the test.
func racesNothing(sleep *model.Event) bool {
	return sleep.Unsure || isBrief(sleep) || paces(sleep) || timesStress(sleep) || letsClockTick(sleep) || sleep.In.Owner().Role == model.Background ||
		isInChildProcess(sleep) || isSubjectOfFile(sleep) || sleep.In.File.Dialect.TestsRunner
}

// isInChildProcess reports whether a sleep is in a branch that ends its process.
func isInChildProcess(sleep *model.Event) bool {
	return sleep.In.Shape == model.Branch && slices.ContainsFunc(sleep.In.Owner().Events, func(event *model.Event) bool {
		return event.Has(model.Isolated) && event.In == sleep.In
	})
}

// isBrief reports whether a sleep does little more than yield. A timer's shortest delay is a millisecond.
func isBrief(sleep *model.Event) bool {
	return sleep.Measured && (sleep.Amount < time.Millisecond || sleep.Async && sleep.Amount == time.Millisecond ||
		sleep.Buried && sleep.Amount <= 5*time.Millisecond)
}

// letsClockTick reports whether a sleep only has to make one time stamp later than another.
func letsClockTick(sleep *model.Event) bool {
	file := sleep.In.File
	for _, assertion := range sleep.In.Owner().Asserts() {
		if demands := file.Demands(assertion); sleep.At.Before(assertion.Start) && len(demands) > 0 {
			order := file.API(demands[0].At)
			return order.Has(model.Compare) && (order.Relation == model.Less || order.Relation == model.Greater)
		}
	}
	return false
}

// paces reports whether a sleep only spaces out the rounds of a loop that checks nothing after it.
func paces(sleep *model.Event) bool {
	loop := sleep.In.InLoop()
	if loop == nil {
		return false
	}
	next := nextCheck(sleep)
	return len(next) == 0 || !next[0].In.Within(loop)
}

// timesStress reports whether a sleep is how long some background loops run before they are told to stop.
func timesStress(sleep *model.Event) bool {
	calls := sleep.In.Calls
	next := slices.Index(calls, sleep.At) + 1
	return next > 0 && next < len(calls) && calls[next].CalleeName() == "close" && slices.ContainsFunc(calls[:next], func(call *model.Value) bool {
		return call.In.Owner().Role == model.Background && call.In.InLoop() != nil
	})
}

// nextCheck returns the first check after a sleep, and the calls that wrap it.
func nextCheck(sleep *model.Event) []*model.Event {
	var next []*model.Event
	for event := range sleep.In.Owner().With(model.Checks | model.Retries) {
		if event.At.Span.Hi <= sleep.At.Span.Hi || len(next) > 0 && !event.At.Span.Contains(next[0].At.Span) {
			continue
		}
		if event.At.Focus().Lo >= sleep.At.Span.Hi {
			next = append(next, event)
		}
	}
	return next
}

func reportWait(pass *rule.Pass, sleep *model.Event) *finding.Finding {
	length := "a fixed time"
	if sleep.Measured {
		length = "a fixed " + cmp.Or(sleep.Amount.Round(time.Microsecond), sleep.Amount).String()
	}
	format := "`%s` waits %s, which a slow machine can outlast"
	if sleep.Buried {
		format = "`%s` waits %s among its other steps, which a slow machine can outlast"
	}
	label := sleep.At.Label()
	if sleep.At.New {
		label = "new " + label
	}
	found := pass.Reportf(sleep.At.Focus(), format, label, length)
	if sleep.Measured {
		found.Wait = sleep.Amount
	}
	found.Help = waitHelp(pass, sleep)
	relateSite(found, sleep, "the wait is here")
	return found
}

// waitHelp words the advice by what follows the sleep.
func waitHelp(pass *rule.Pass, sleep *model.Event) string {
	instead, fakeClock := advice(pass, sleep, model.Sleep), pass.File.Dialect.Advice[model.FakeClock]
	next := nextCheck(sleep)
	switch {
	case sleep.Buried:
		return "in the helper, wait for the condition with " + instead
	case slices.ContainsFunc(next, checksAbsence) && fakeClock != "":
		return "the next check is that nothing happened, which polling would pass at once: move time on with " + fakeClock +
			", or first wait for a later sign with " + instead
	}
	return "wait for the condition with " + instead
}

func checksAbsence(check *model.Event) bool {
	for _, assertion := range check.In.Asserts() {
		if assertion.Start == check.At {
			return assertion.Negated && assertion.Guard == nil && assertion.Relation == model.OtherRelation
		}
	}
	return false
}
