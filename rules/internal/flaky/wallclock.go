package flaky

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"time"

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
	// A budget this long guards against a hang, and does not measure speed.
	generousBudget = 5 * time.Second
)

func checkWallClock(pass *rule.Pass) {
	for reading := range executed(pass.File, model.Clock) {
		if reading.In.InPollingLoop() || reading.Under(model.FakeClock) {
			continue
		}
		inHelper := !feedsTests(reading)
		if inHelper && len(reading.In.Owner().Asserts()) == 0 {
			continue
		}
		trace := followReading(pass.File, rule.Shared(pass, operandsOf), reading)
		fault := trace.fault()
		if fault.problem == "" || inHelper && (fault.level != finding.Warning || !runsOnRealClock(reading)) {
			continue
		}
		found := pass.Reportf(reading.At.Focus(), "`%s` %s", reading.At.Label(), fault.problem)
		found.Level, found.Help = fault.level, cmp.Or(fault.help, reading.Instead)
		if fakeClock := pass.File.Dialect.Advice[model.FakeClock]; found.Help == "" && fakeClock != "" {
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

// runsOnRealClock reports whether tests call the helper that holds a reading, and none on a fake clock or until it passes.
func runsOnRealClock(reading *model.Event) bool {
	helper, called := reading.In.Owner(), false
	for _, call := range helper.File.Calls() {
		if helper.File.Body(call) != helper {
			continue
		}
		atCall := model.Event{API: reading.API, At: call, In: call.In}
		if !call.In.IsStep() || call.In.InPollingLoop() || atCall.Under(model.FakeClock) {
			return false
		}
		called = true
	}
	return called
}

type clockFault struct {
	problem, help string
	level         finding.Level
	at            *model.Value
}

func (t *clockTrace) fault() clockFault {
	if t.freeze.at != nil {
		return t.lateFreeze()
	}
	for _, arrival := range t.compared {
		if fault := t.comparisonFault(arrival); fault.problem != "" {
			return fault
		}
	}
	for _, handed := range t.handed {
		if handed.tight() && handed.shift > 0 && !t.onlyOrders(handed) && !handed.deadline && !handed.stamp {
			fault := clockFault{problem: "gives the code under test a margin of " + handed.shift.String() + " on the real clock", level: finding.Note, at: handed.at}
			if handed.truncated {
				fault.problem, fault.level = fault.problem+", cut to whole seconds, so it can be gone at once", finding.Warning
			}
			return fault
		}
	}
	if t.reading.In.Owner().Role == model.Provider {
		return clockFault{problem: "is read when the data is collected, which can be long before the test runs", level: finding.Note}
	}
	return clockFault{}
}

// onlyOrders reports whether a tiny step puts one time stamp after another from the same reading.
func (t *clockTrace) onlyOrders(later clockArrival) bool {
	return later.shift <= 5*time.Millisecond && slices.ContainsFunc(t.handed, func(other clockArrival) bool { return !other.shifted })
}

// lateFreeze finds a test that acts on the real clock and only then jumps from "now".
func (t *clockTrace) lateFreeze() clockFault {
	if !t.actsBetween(0, t.reading.At) || !t.freeze.shifted || t.reading.In.Owner().Role != model.Test {
		return clockFault{}
	}
	fault := clockFault{
		problem: "is read after the test has acted on the real clock, so the jump is longer by however long that took",
		help:    "freeze the clock in the test's first statement or in its set-up",
		level:   finding.Warning,
		at:      t.freeze.at,
	}
	if t.reading.Has(model.FakeClock) && (t.freeze.tight() || !t.jumpEndsAtLimit()) {
		return clockFault{} // the framework's usual way to let time pass
	}
	if !t.jumpEndsAtLimit() {
		fault.level = finding.Note // well past a limit or well short of it, a longer jump changes nothing
	}
	return fault
}

// actsBetween reports whether the test runs the code under test after an offset and before a step.
func (t *clockTrace) actsBetween(from uint32, step *model.Value) bool {
	return slices.ContainsFunc(t.reading.In.Owner().Calls, func(call *model.Value) bool {
		return call.Span.Lo >= from && call.Before(step) && !step.Span.Contains(call.Span) && !call.New && t.file.API(call).Effects == 0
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
				if left := time.Duration(number*float64(unit)) - t.freeze.shift; known && call.Before(t.reading.At) && left >= 0 && left <= tightMargin {
					return true
				}
			}
		}
	}
	return false
}

func (t *clockTrace) comparisonFault(arrival clockArrival) clockFault {
	fault := clockFault{level: finding.Warning, at: arrival.at}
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
		fault.problem, fault.level = "gives a span of time that must be exact, though the clock runs on during the test", finding.Note
	case arrival.elapsed:
		if (!arrival.boundedAbove() || arrival.backwards || t.brackets(arrival)) && demand.Relation != model.Near {
			break
		}
		fault.problem = "measures elapsed time against a budget, which a slow machine can exceed"
		fault.help = "assert on what happened instead of how long it took, or move the measurement to a benchmark"
		switch budget, known := t.durationIn(arrival.instant, arrival.other()); {
		case known && (budget >= time.Hour || arrival.age && budget >= generousBudget):
			return clockFault{} // it is a lifetime, or a wide tolerance for a time stamp
		case !known && arrival.age:
			return clockFault{} // what is taken from now may be a span, and the bound a time
		case known && budget >= generousBudget:
			fault.level = finding.Note
		}
	case demand.Relation == model.Near && t.isReadAgain(arrival):
		// The later reading stands for the measurement.
	case len(t.handed) > 0, t.reachesBothSides(demand):
		// The code under test was given this very reading.
	case exact && !arrival.other().IsLiteral():
		fault.problem = "becomes an expected value, and the clock can tick before the code under test reads it"
		if arrival.daily {
			fault.problem, fault.level = "gives the date that is expected, so the test fails when it runs across midnight", finding.Note
		}
	case arrival.calendar && arrival.other().Is(model.Number), arrival.calendar && exact:
		fault.problem = "gives a part of today's date or time, so the test passes only at some times"
	case arrival.boundedAbove() && arrival.other().Is(model.Number) && !arrival.shifted:
		fault.problem = "is held under a fixed bound, which a slow machine or a later day can exceed"
	case demand.Relation == model.Near && t.isTight(arrival),
		(demand.Relation == model.Less || demand.Relation == model.Greater || demand.Relation == model.Truthy) && arrival.tight() && !arrival.truncated && arrival.shift < 0 &&
			!t.actsBetween(t.reading.At.Span.Hi, demand.At): // a bound that is set before the act cannot be missed
		fault.problem = "sets a bound within a second of now, which a slow machine can miss"
	}
	return fault
}

func (t *clockTrace) isReadAgain(arrival clockArrival) bool {
	other := t.readingIn(arrival.other())
	return other != nil && t.reading.At.Before(other)
}

// brackets reports whether a measurement is held under one that the code under test makes later.
func (t *clockTrace) brackets(arrival clockArrival) bool {
	bound := arrival.other().LastWrite()
	return bound.At != nil && t.reading.At.Before(bound.At) && bound.Value.Is(model.Call) && len(bound.Value.Args) == 0 && t.file.API(bound.Value).Effects == 0
}

func (t *clockTrace) isTight(arrival clockArrival) bool {
	tolerance := arrival.demand.Tolerance
	margin, known := t.durationIn(arrival.instant, tolerance)
	if digits, _ := t.file.Number(tolerance); digits < 0 { // below zero it counts decimal places: -2 allows 50
		margin = time.Duration(float64(margin) / digits * math.Pow(10, min(-digits, 9)) / 2)
	}
	return tolerance == nil || known && margin < tightMargin
}
