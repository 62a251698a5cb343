package flaky

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
)

const startFromDate = "start from a fixed date and time"

// calendarFault finds the uses of a reading that go wrong on certain days or at certain hours.
func (t *clockTrace) calendarFault() clockFault {
	if t.spill.at != nil && len(t.handed)+len(t.compared) > 0 {
		return clockFault{
			problem: "is moved by months with today's day, so from the 29th on it can land in the month after the one meant",
			help:    cmp.Or(t.spill.rolled.Instead, "move from the first day of the month, or "+startFromDate),
			at:      t.spill.at,
		}
	}
	for _, use := range slices.Concat(t.handed, t.compared) {
		if use.overflows && use.text {
			return clockFault{
				problem: "gives a part of the time that a number is added to, which runs out of range at the turn of an hour, a day or a month",
				help:    "add to the whole time, and then take the part", at: use.at,
			}
		}
	}
	for _, moved := range t.compared {
		if moved.demand != nil && moved.demand.Relation == model.Equal && slices.ContainsFunc(t.compared, func(other clockArrival) bool {
			return other.demand == moved.demand && other.left != moved.left && !other.shifted && moved.staysWithin(min(moved.grain, other.grain))
		}) {
			return crosses(moved, rule.Evidence{})
		}
	}
	return clockFault{}
}

// staysWithin reports whether an offset is meant to stay inside one hour or day, and is long enough to leave it often.
func (i instant) staysWithin(grain time.Duration) bool {
	return grain >= time.Hour && grain <= day && i.shift.Abs() >= time.Minute && i.shift.Abs() < grain
}

func crosses(moved clockArrival, evidence rule.Evidence) clockFault {
	return clockFault{
		problem: "is moved by " + moved.shift.Abs().String() + " and taken to stay in the same hour or day, which it does not near the turn of one",
		help:    startFromDate, evidence: evidence, at: moved.at,
	}
}

// handedFault finds the times that the code under test is given, and whose result is then held to one answer.
// What that code makes of them is out of sight. peers are the traces of the test's first readings.
func (t *clockTrace) handedFault(peers []*clockTrace) clockFault {
	if !slices.Contains(peers, t) {
		return clockFault{}
	}
	for _, handed := range t.handed {
		isInPeriod := func(peer *clockTrace) bool { return peer.givesPeriodOf(handed) }
		if handed.grain == 0 && handed.staysWithin(day) && (slices.ContainsFunc(peers, isInPeriod) || t.speaksOfToday()) {
			return crosses(handed, unseenUse)
		}
		if !handed.at.Is(model.Call) || handed.stamp || handed.text {
			continue
		}
		for _, side := range t.operands.ofResult(t.file, handed.at) {
			if fault := t.resultFault(handed, side, peers); fault.problem != "" {
				return fault
			}
		}
	}
	return clockFault{}
}

// givesPeriodOf reports whether the reading is used as this hour or day, which another time is near enough to be meant for.
func (t *clockTrace) givesPeriodOf(moved clockArrival) bool {
	isPeriod := func(use clockArrival) bool { return !use.shifted && moved.staysWithin(use.grain) }
	return slices.ContainsFunc(t.handed, isPeriod) || slices.ContainsFunc(t.compared, isPeriod)
}

// speaksOfToday reports whether one of the test's assertions asks for, or expects, something by that word.
func (t *clockTrace) speaksOfToday() bool {
	for _, assertion := range t.reading.In.Owner().Asserts() {
		for _, side := range append([]*model.Value{assertion.Subject}, assertion.Expected...) {
			for part := range flow.Sources(side) {
				if (part.Is(model.String) || part.CalledBy() != nil) && strings.Contains(strings.ToLower(part.Name), "today") {
					return true
				}
			}
		}
	}
	return false
}

func (t *clockTrace) resultFault(handed clockArrival, side operand, peers []*clockTrace) clockFault {
	expected := side.other()
	if relation := side.demand.Relation; relation != model.Equal && relation != model.Truthy && relation != model.Contains {
		return clockFault{}
	}
	switch {
	case side.demand.Negated || side.demand.Relation == model.Truthy:
	case handed.rolled != nil && (expected.Is(model.String) || expected.Is(model.Number)):
		return clockFault{
			problem: "is moved by months with today's day, so from the 29th on the move can be a few days off",
			help:    cmp.Or(handed.rolled.Instead, startFromDate), evidence: unseenUse, at: handed.at,
		}
	case handed.grain < day && side.demand.Relation == model.Equal && t.hasTwin(handed, side, peers):
		return clockFault{
			problem: "is one of two readings that the test takes for the same moment, though the clock can tick between them",
			help:    "read the clock once, and use that for both", evidence: unseenUse, at: side.demand.At,
		}
	}
	return clockFault{}
}

// hasTwin reports whether a later reading goes into the same call, for an exact number, or into a like call on the other side.
func (t *clockTrace) hasTwin(handed clockArrival, side operand, peers []*clockTrace) bool {
	for _, peer := range peers[slices.Index(peers, t)+1:] {
		for _, twin := range peer.handed {
			if twin.at == handed.at && side.other().Is(model.Number) {
				return true
			}
			if twin.at != handed.at && twin.shift == handed.shift && model.Same(twin.at.X, handed.at.X) &&
				slices.Contains(t.operands.ofResult(t.file, twin.at), operand{side.demand, !side.left}) {
				return true
			}
		}
	}
	return false
}

// windowFault finds two bounds, both from this reading, that leave a value a second either way or less.
func (t *clockTrace) windowFault() clockFault {
	for _, upper := range t.compared {
		for _, lower := range t.compared {
			if upper.demand == nil || lower.demand == nil || upper.elapsed || upper.calendar || upper.truncated {
				continue
			}
			isWindow := lower.boundedAbove() && (operand{upper.demand, !upper.left}).boundedAbove() && model.Same(lower.other(), upper.other())
			if width := upper.shift - lower.shift; isWindow && width > 0 && width <= 2*tightMargin {
				fault := clockFault{problem: "sets bounds only " + width.String() + " apart, which a slow machine can miss", at: upper.at}
				if width >= tightMargin {
					fault.evidence = wideMargin
				}
				return fault
			}
		}
	}
	return clockFault{}
}
