package flaky

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed wallclock.md
var wallClockPage string

var wallClock = &rule.Rule{
	ID:         "flaky/wall-clock",
	Summary:    "The real clock decides the test",
	Page:       wallClockPage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Check:      checkWallClock,
}

const (
	tightMargin = time.Second
	day         = 24 * time.Hour
	// A budget this long for the age of a time stamp is a wide tolerance.
	generousBudget = 5 * time.Second
	// maxPeers bounds the readings of one test that are compared with each other.
	maxPeers = 32
)

var (
	unseenUse  = rule.Doubt("what the code under test makes of the time is out of sight")
	wideMargin = rule.Minor("only a very slow machine misses the margin")
)

func checkWallClock(pass *rule.Pass) {
	var traces []*clockTrace
	byOwner := map[*model.Block][]*clockTrace{}
	for reading := range executed(pass.File, model.Clock) {
		owner := reading.In.Owner()
		if reading.In.InPollingLoop() || flow.Under(reading, model.FakeClock) == flow.Must || isFallback(reading) || !feedsTests(reading) && len(owner.Asserts()) == 0 {
			continue
		}
		trace := followReading(pass.File, rule.Shared(pass, operandsOf), reading)
		traces = append(traces, trace)
		if len(byOwner[owner]) < maxPeers {
			byOwner[owner] = append(byOwner[owner], trace)
		}
	}
	timed := map[*model.Block]bool{}
	for _, trace := range traces {
		reading := trace.reading
		fault := trace.fault(byOwner[reading.In.Owner()])
		if fault.problem == "" || !feedsTests(reading) && (fault.evidence != rule.Evidence{} || !rule.Shared(pass, newHelperCalls).runOnRealClock(reading)) {
			continue
		}
		found := pass.Reportf(reading.At.Focus(), "`%s` %s", reading.At.Label(), fault.problem)
		found.Help = cmp.Or(fault.help, reading.Instead)
		rule.Weigh(found, true, fault.evidence)
		if owner := reading.In.Owner(); fault.isBudget {
			rule.Weigh(found, timed[owner], rule.Repeat)
			timed[owner] = timed[owner] || found.Level > finding.Note
		}
		if fakeClock := pass.File.Dialect.Advice(model.FakeClock); found.Help == "" && fakeClock != "" {
			found.Help = "pass the time in, or freeze it before the first step with " + fakeClock
		} else if found.Help == "" {
			found.Help = "pass the time in, or check that it lies between a reading before and one after"
		}
		if fault.at != nil && !fault.at.Span.Contains(reading.At.Span) {
			rule.Relate(found, fault.at, "the reading matters here")
		}
		relateSite(found, reading, "the clock is read here")
	}
}

// isFallback reports whether a helper reads the clock on one of several ways to its result, as a clock that can be stopped does.
func isFallback(reading *model.Event) bool {
	helper := reading.Site.In.Func()
	return reading.Site != reading.At && (reading.Sometimes || slices.ContainsFunc(helper.Exits, func(exit *model.Value) bool {
		return exit.Is(model.Return) && exit.In.Func() == helper && !flow.Dominates(reading.Site, exit)
	}))
}

// helperCalls holds the calls of each of a file's functions, and what is known of them for each clock.
type helperCalls struct {
	calls       map[*model.Block][]*model.Value
	onRealClock map[stateIn]bool
}

func newHelperCalls(file *model.File) *helperCalls {
	h := &helperCalls{map[*model.Block][]*model.Value{}, map[stateIn]bool{}}
	for _, call := range file.Calls() {
		if body := file.Body(call); body != nil {
			h.calls[body] = append(h.calls[body], call)
		}
	}
	return h
}

// runOnRealClock reports whether tests call the helper that holds a reading, and none on a fake clock or until it passes.
func (h *helperCalls) runOnRealClock(reading *model.Event) bool {
	clock := stateIn{reading.In.Owner(), reading.Key}
	isReal, known := h.onRealClock[clock]
	if calls := h.calls[clock.block]; !known {
		isReal = len(calls) > 0 && !slices.ContainsFunc(calls, func(call *model.Value) bool {
			atCall := model.Event{API: reading.API, At: call, In: call.In}
			return !call.In.IsStep() || call.In.InPollingLoop() || flow.Under(&atCall, model.FakeClock) == flow.Must
		})
		h.onRealClock[clock] = isReal
	}
	return isReal
}

type clockFault struct {
	problem, help string
	evidence      rule.Evidence // against it, if any
	at            *model.Value
	isBudget      bool
}

func (t *clockTrace) fault(peers []*clockTrace) clockFault {
	if t.freeze.at != nil {
		return t.lateFreeze()
	}
	if fault := t.calendarFault(); fault.problem != "" {
		return fault
	}
	for _, arrival := range t.compared {
		if fault := t.comparisonFault(arrival); fault.problem != "" {
			return fault
		}
	}
	if len(t.handed) == 0 {
		if fault := t.windowFault(); fault.problem != "" {
			return fault
		}
	} else if fault := t.handedFault(peers); fault.problem != "" {
		return fault
	}
	for _, handed := range t.handed {
		if handed.tight() && handed.shift > 0 && !t.onlyOrders(handed) && !handed.deadline && !handed.stamp {
			fault := clockFault{problem: "gives the code under test a margin of " + handed.shift.String() + " on the real clock", evidence: unseenUse, at: handed.at}
			if handed.truncated {
				fault.problem, fault.evidence = fault.problem+", cut to whole seconds, so it can be gone at once", rule.Evidence{}
			}
			return fault
		}
	}
	if t.reading.In.Owner().Role == model.Provider {
		return clockFault{problem: "is read when the data is collected, which can be long before the test runs", evidence: unseenUse}
	}
	return clockFault{}
}

// onlyOrders reports whether a tiny step puts one time stamp after another from the same reading.
func (t *clockTrace) onlyOrders(later clockArrival) bool {
	return later.shift <= 5*time.Millisecond && slices.ContainsFunc(t.handed, func(other clockArrival) bool { return !other.shifted })
}

// lateFreeze finds a test that acts on the real clock and only then jumps from "now".
func (t *clockTrace) lateFreeze() clockFault {
	if !t.actsBetween(nil, t.reading.At) || !t.freeze.shifted || t.reading.In.Owner().Role != model.Test {
		return clockFault{}
	}
	fault := clockFault{
		problem: "is read after the test has acted on the real clock, so the jump is longer by however long that took",
		help:    "freeze the clock in the test's first statement or in its set-up",
		at:      t.freeze.at,
	}
	if t.reading.Has(model.FakeClock) && (t.freeze.tight() || !t.jumpEndsAtLimit()) {
		return clockFault{} // the framework's usual way to let time pass
	}
	if !t.jumpEndsAtLimit() {
		fault.evidence = rule.Doubt("well past a limit or well short of it, a longer jump changes nothing")
	}
	return fault
}

// actsBetween reports whether the test runs the code under test before a step, and after another if that is not nil.
func (t *clockTrace) actsBetween(first, step *model.Value) bool {
	return slices.ContainsFunc(t.reading.In.Owner().Calls, func(call *model.Value) bool {
		return !call.New && t.file.API(call).Effects == 0 && !step.Span.Contains(call.Span) && flow.Precedes(call, step) &&
			(first == nil || !call.Span.Contains(first.Span) && flow.Precedes(first, call))
	})
}

// jumpEndsAtLimit reports whether a jump stops at or just short of a number that the test has used before.
func (t *clockTrace) jumpEndsAtLimit() bool {
	for _, call := range t.reading.In.Owner().Calls {
		if t.file.API(call).Has(model.Checks) {
			continue
		}
		for _, argument := range call.Args {
			number, known := t.file.Number(argument)
			for _, unit := range []time.Duration{time.Millisecond, time.Second, time.Minute, time.Hour} {
				if left := time.Duration(number*float64(unit)) - t.freeze.shift; known && left >= 0 && left <= tightMargin && flow.Precedes(call, t.reading.At) {
					return true
				}
			}
		}
	}
	return false
}

func (t *clockTrace) comparisonFault(arrival clockArrival) clockFault {
	fault := clockFault{at: arrival.at}
	if arrival.demand == nil {
		if len(t.handed) == 0 {
			fault.problem = "gives a date that the test looks for, which can change while the test runs"
		}
		return fault
	}
	demand := arrival.demand
	containsExactly := demand.Relation == model.Contains && (arrival.calendar || !arrival.left && demand.Right.Is(model.Record))
	switch exact := (demand.Relation == model.Equal || containsExactly) && !demand.Negated; {
	case arrival.elapsed && exact && arrival.other().Is(model.Number):
		fault.problem, fault.evidence = "gives a span of time that must be exact, though the clock runs on during the test", rule.Doubt("the span may be rounded")
	case arrival.elapsed:
		if arrival.boundedAbove() && !arrival.backwards && !t.brackets(arrival) || demand.Relation == model.Near {
			return t.budgetFault(arrival)
		}
	case demand.Relation == model.Near && t.isReadAgain(arrival):
		// The later reading stands for the measurement.
	case len(t.handed) > 0, t.reachesBothSides(demand):
		// The code under test was given this very reading.
	case exact && !arrival.other().IsLiteral():
		fault.problem = "becomes an expected value, and the clock can tick before the code under test reads it"
		if arrival.grain >= day {
			fault.problem, fault.evidence = "gives the date that is expected, so the test fails when it runs across midnight", rule.Minor("it fails only at midnight")
		} else if arrival.grain >= time.Minute {
			fault.evidence = rule.Minor("it fails only when the minute turns in the instant between two readings")
		}
	case arrival.calendar && arrival.other().Is(model.Number), arrival.calendar && exact:
		fault.problem = "gives a part of today's date or time, so the test passes only at some times"
	case arrival.boundedAbove() && arrival.other().Is(model.Number) && !arrival.shifted:
		fault.problem = "is held under a fixed bound, which a slow machine or a later day can exceed"
	case demand.Relation == model.Near && t.margin(arrival) == tightMargin:
		fault.problem = "is given a margin of one second, which the loss of a fraction or a slow machine can use up"
		if !t.isInWholeSeconds(arrival.other()) || t.unitOf(arrival.instant) == time.Second {
			fault.evidence = wideMargin
		}
	case demand.Relation == model.Near && t.margin(arrival) < tightMargin,
		(demand.Relation == model.Less || demand.Relation == model.Greater || demand.Relation == model.Truthy) && arrival.tight() && !arrival.truncated && arrival.shift < 0 &&
			!t.actsBetween(t.reading.At, demand.At): // a bound that is set before the act cannot be missed
		fault.problem = "sets a bound within a second of now, which a slow machine can miss"
	}
	return fault
}

func (t *clockTrace) budgetFault(arrival clockArrival) clockFault {
	fault := clockFault{at: arrival.at, problem: "measures elapsed time against a budget, which a slow machine can exceed", isBudget: true}
	fault.help = "assert on what happened instead of how long it took, or move the measurement to a benchmark"
	if fakeClock := t.file.Dialect.Advice(model.FakeClock); fakeClock != "" {
		fault.help += "; to check a timer, move time on with " + fakeClock
	}
	switch budget, known := t.durationIn(arrival.instant, arrival.other()); {
	case known && (budget >= time.Hour || arrival.age && budget >= generousBudget):
		return clockFault{} // it is a lifetime, or a wide tolerance for a time stamp
	case !known && arrival.age:
		return clockFault{} // what is taken from now may be a span, and the bound a time
	case known && budget >= tightMargin && !arrival.age:
		fault.evidence = wideMargin
	}
	return fault
}

func (t *clockTrace) isReadAgain(arrival clockArrival) bool {
	other := t.readingIn(arrival.other())
	return other != nil && flow.Precedes(t.reading.At, other)
}

// brackets reports whether a measurement is held under one that the code under test makes later.
func (t *clockTrace) brackets(arrival clockArrival) bool {
	bound := flow.LastWrite(arrival.other())
	return bound.At != nil && flow.Precedes(t.reading.At, bound.At) && bound.Value.Is(model.Call) && len(bound.Value.Args) == 0 && t.file.API(bound.Value).Effects == 0
}

func (t *clockTrace) isInWholeSeconds(v *model.Value) bool {
	for part := range flow.Sources(v) {
		if api := t.file.API(part); api.Has(model.Truncate) && api.Unit == time.Second {
			return true
		}
	}
	return false
}

// margin returns how far off a time may be, which is without bound if that is not known.
func (t *clockTrace) margin(arrival clockArrival) time.Duration {
	tolerance := arrival.demand.Tolerance
	margin, known := t.durationIn(arrival.instant, tolerance)
	if digits, _ := t.file.Number(tolerance); digits < 0 { // below zero it counts decimal places: -2 allows 50
		margin = time.Duration(float64(margin) / digits * math.Pow(10, min(-digits, 9)) / 2)
	}
	if tolerance != nil && !known {
		return math.MaxInt64
	}
	return margin
}
