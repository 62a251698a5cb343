package flaky

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// instant is what has become of a clock reading on its way.
type instant struct {
	shift     time.Duration
	shifted   bool
	elapsed   bool // it is now a difference between two times
	age       bool // the other time is not the test's own reading, but one that the code under test gave
	backwards bool // the difference shrinks as the test gets slower
	calendar  bool
	truncated bool
	grain     time.Duration // the coarsest step that it has been cut to: with a day, it changes only at midnight
	rolled    *model.API    // the move by months that may have spilled into the next
	overflows bool          // it is an hour or a day of the month with a number added, which nothing carries over
	unit      time.Duration // of the number that it has become, if that is not the reading's
	stamp     bool          // it is in a field that says when something happened, so it sets no limit
	text      bool          // it is part of a longer string, such as a unique name
}

func (i instant) tight() bool { return i.shifted && i.shift != 0 && i.shift.Abs() <= tightMargin }

type clockArrival struct {
	instant
	operand
	at       *model.Value
	deadline bool
}

// clockTrace is everywhere that one reading of the clock goes.
type clockTrace struct {
	file     *model.File
	operands operands
	reading  *model.Event
	compared []clockArrival // in an assertion
	handed   []clockArrival // to the code under test
	spill    clockArrival   // where the month matters that a move by months ended in
	freeze   clockArrival   // to a fake clock, as its time
}

func followReading(file *model.File, all operands, reading *model.Event) *clockTrace {
	t := &clockTrace{file: file, operands: all, reading: reading}
	start := instant{elapsed: reading.Has(model.Elapsed), calendar: reading.Has(model.Calendar), truncated: reading.Has(model.Truncate)}
	if start.backwards = start.elapsed && reading.Negated; start.calendar {
		start.grain = reading.Unit
	}
	if reading.Has(model.Rolls) {
		start.rolled = &reading.API
	}
	if reading.Has(model.FakeClock) { // one call reads the clock and jumps from there
		t.freeze = clockArrival{instant: start.moved(reading.Amount, reading.Measured), at: reading.At}
		return t
	}
	t.arrive(reading.At, start)
	flow.Follow(file, reading.At, start, func(from, into *model.Value, state instant) (instant, bool) {
		if len(all[from]) > 0 && !into.Is(model.Assign) {
			return state, false
		}
		state, further := t.step(from, into, state)
		if further {
			t.arrive(into, state)
		}
		return state, further
	})
	return t
}

func (t *clockTrace) arrive(at *model.Value, state instant) {
	for _, side := range t.operands[at] {
		state.grain = max(state.grain, t.file.API(side.demand.At).Unit)
		if (!state.text || state.calendar) && !at.In.InPollingLoop() {
			t.compared = append(t.compared, clockArrival{instant: state, operand: side, at: side.demand.At})
		}
	}
}

func (t *clockTrace) step(from, into *model.Value, state instant) (instant, bool) {
	switch {
	case isOnlyShown(t.file, into), readsZone(into):
		return state, false
	case into.Is(model.Call):
		return t.call(from, into, state)
	case becomesText(t.file, from, into):
		state.text = true
	case into.Is(model.Member):
		state = t.cut(state, datePart(into.Name), into)
	case into.Is(model.Field):
		state.stamp = state.stamp || hasAnyPrefix(strings.ToLower(into.Name), "created", "updated", "modified", "modtime", "timestamp") || into.Name == "ts" || into.Name == "id"
	case into.Is(model.Op):
		return t.arithmetic(from, into, state)
	case into.Is(model.Element), into.Is(model.Return) && !into.In.Func().Role.InPlace(),
		into.Is(model.Assign) && !into.X.Is(model.Ref) && !into.X.Is(model.List) && into.X.Var == nil:
		t.handed = append(t.handed, clockArrival{instant: state, at: into})
		return state, false
	case into.Is(model.Record) && into.X != nil && !t.isExpected(into):
		// An object's methods can read it, but of its many times only an expiry is raced against.
		t.handed = append(t.handed, clockArrival{instant: state, at: into, deadline: !strings.Contains(strings.ToLower(from.Name), "expir")})
	}
	return state, true
}

// readsZone recognises a part of a date that does not move with the clock.
func readsZone(part *model.Value) bool {
	return part.Is(model.Member) && part.CalledBy().Arg(0) == nil &&
		hasAnyPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimPrefix(part.Name, "$")), "get"), "tz", "timezone", "zone", "offset", "utcoffset", "locale", "location")
}

// isExpected reports whether a value is in an assertion, or in a variable that is only compared and shown.
func (t *clockTrace) isExpected(v *model.Value) bool {
	for ; v != nil; v = v.Parent {
		if len(t.operands[v]) > 0 {
			return true
		}
		if v.Is(model.Assign) && v.X.Is(model.Ref) {
			return !slices.ContainsFunc(v.X.Var.Reads, func(read *model.Value) bool {
				return len(t.operands[read]) == 0 && !isOnlyShown(t.file, read.Parent)
			})
		}
	}
	return false
}

func (t *clockTrace) arithmetic(from, op *model.Value, state instant) (instant, bool) {
	other := op.Arg(0)
	if other == from {
		other = op.Arg(1)
	}
	switch op.Name {
	case "+", "-":
		if amount, known := t.durationIn(state, other); known || op.Name == "+" {
			if op.Name == "-" {
				amount = -amount
			}
			part := t.file.API(cmp.Or(flow.LastWrite(from).Value, from))
			state.overflows = state.overflows || known && part.Has(model.Calendar) && part.Unit >= time.Minute && part.Unit <= day
			return state.moved(amount, known), true
		}
		state.elapsed = true
		if t.readingIn(other) != nil {
			return state, from == op.Arg(0) // the later reading stands for the measurement
		}
		state.age = true
		stamp := other.Base()
		for stamp.Is(model.Call) && stamp.Receiver() != nil {
			stamp = stamp.Receiver().Base()
		}
		made := flow.LastWrite(stamp).At
		state.backwards = from != op.Arg(0) || made != nil && flow.Precedes(t.reading.At, made)
		return state, true
	case "/", "*":
		state.truncated = state.truncated || op.Name == "/"
		if factor, known := t.file.Number(other); known && factor > 0 {
			if op.Name == "*" {
				factor = 1 / factor
			}
			state.unit = time.Duration(float64(t.unitOf(state)) * factor)
		} else if !state.elapsed {
			state = state.moved(0, false) // in units that are unknown, no margin is known to be tight
		}
	case "%":
		state.overflows = false
	default:
		return state, state.calendar && op.Name != "typeof"
	}
	return state, true
}

func (i instant) moved(amount time.Duration, known bool) instant {
	const far = 1000 * time.Hour
	if !known {
		amount = far
	}
	i.shifted, i.shift = true, min(max(i.shift+amount, -far), far)
	return i
}

func (t *clockTrace) call(from, call *model.Value, state instant) (instant, bool) {
	api, isMethod := t.file.API(call), from == call.X
	switch {
	case api.Has(model.FakeClock):
		if t.freeze.at == nil || flow.Precedes(call, t.freeze.at) { // after the first, the clock no longer runs
			t.freeze = clockArrival{instant: state, at: call}
		}
		return state, false
	case api.Has(model.Elapsed):
		state.elapsed = true // the later reading stands for the measurement
		if isMethod {
			other := t.readingIn(call.Arg(0))
			state.age = other == nil
			return state, other == nil || flow.Precedes(other, t.reading.At)
		}
		other := t.readingIn(call.Receiver())
		return state, other != nil && flow.Precedes(other, t.reading.At)
	case api.Has(model.Shift):
		return t.shifted(call, state), isMethod || call.Parent != nil && !api.Has(model.Rolls)
	case api.Has(model.Rolls): // it puts a date together, from another month and this day
		return instant{rolled: api}.moved(0, false), from == api.OperandOf(call)
	case api.Has(model.Calendar) && len(call.Args) == 0 && api.Unit != 0 && api.Unit < day && t.grainAt(call, state) >= day:
		return state, false // the time of day is the test's own
	case api.Has(model.Calendar):
		state = t.cut(state, api.Unit, call)
		state.calendar, state.unit = true, api.Unit
	case api.Has(model.Truncate):
		state = t.cut(state, api.Unit, call)
		state.truncated = state.truncated || api.Unit == 0 || api.Unit >= time.Second
		if isMethod && len(call.Args) == 0 && t.reading.Unit == time.Nanosecond {
			state.unit = api.Unit // as in now.Unix() + 2
		}
	case api.Has(model.Format):
		state.text = state.text || len(call.Args) > 1
	case api.Has(model.MayAssert) && !api.MayBeHarmless && state.calendar && !isMethod && !from.Is(model.Record) && !from.Is(model.Ref):
		t.compared = append(t.compared, clockArrival{instant: state, at: call})
		return state, false
	case api.Has(model.Checks&^model.MayAssert | model.Sleep):
		return state, false
	case api.Has(model.Appends) && api.OperandOf(call).Is(model.Member) && api.OperandOf(call).Var == nil:
		t.handed = append(t.handed, clockArrival{instant: state, at: call}) // the list is another object's
		return state, false
	case api.Has(model.Pure | model.Compare | model.Appends), isMethod:
		state.backwards = state.backwards && !strings.EqualFold(call.CalleeName(), "abs")
	default:
		deadline := strings.Contains(strings.ToLower(call.CalleeName()), "deadline")
		t.handed = append(t.handed, clockArrival{instant: state, at: call, deadline: deadline})
		return state, false
	}
	return state, true
}

func (t *clockTrace) shifted(call *model.Value, state instant) instant {
	api := t.file.API(call)
	amount, known := 1.0, true // addSecond() takes no amount
	if operand := api.OperandOf(call); operand != nil {
		amount, known = t.file.Number(operand)
	}
	if wholeYears := known && math.Mod(amount, 12) == 0; api.Has(model.Rolls) && !wholeYears && t.grainAt(call, state) < model.Month {
		state.rolled = api
	}
	return state.moved(time.Duration(amount*float64(api.Unit)), known)
}

// cut drops what is finer than a unit, and notes where that leaves a month which may be the wrong one.
func (t *clockTrace) cut(state instant, unit time.Duration, at *model.Value) instant {
	if unit == model.Month && state.rolled != nil && t.spill.at == nil {
		t.spill = clockArrival{instant: state, at: at}
	}
	state.grain = max(state.grain, unit)
	return state
}

func datePart(property string) time.Duration {
	switch strings.TrimPrefix(property, "$") {
	case "year":
		return model.Year
	case "month":
		return model.Month
	case "day":
		return day
	}
	return 0
}

// grainAt returns the grain of a method's receiver, counting the statements that have set its finer parts.
func (t *clockTrace) grainAt(call *model.Value, state instant) time.Duration {
	if date := call.Receiver(); date.Is(model.Ref) {
		for _, read := range date.Var.Reads {
			if set := read.Parent.CalledBy(); set != nil && set.Parent == nil && t.file.API(set).Has(model.Truncate) && flow.Dominates(set, call) {
				state.grain = max(state.grain, t.file.API(set).Unit)
			}
		}
	}
	return state.grain
}

// readingIn returns the reading of the clock that a value is made from, or nil.
func (t *clockTrace) readingIn(v *model.Value) *model.Value {
	for part := range flow.Sources(v) {
		if t.file.API(part).Has(model.Clock) {
			return part
		}
	}
	return nil
}

func (t *clockTrace) reachesBothSides(demand *model.Demand) bool {
	left, right := false, false
	for _, arrival := range t.compared {
		if arrival.demand == demand {
			left, right = left || arrival.left, right || !arrival.left
		}
	}
	return left && right
}

// durationIn evaluates a number in the units that the reading has by then.
func (t *clockTrace) durationIn(state instant, v *model.Value) (time.Duration, bool) {
	number, known := t.file.Number(v)
	return time.Duration(number * float64(t.unitOf(state))), known
}

func (t *clockTrace) unitOf(state instant) time.Duration {
	return cmp.Or(state.unit, t.reading.Unit, time.Second)
}
