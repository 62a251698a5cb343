package wait

import (
	"slices"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
)

// inputs are the spans of time that a test or hook may have given the code under test.
type inputs struct {
	numbers   []float64       // sorted, and in units that are not known
	spans     []time.Duration // those written with their unit, as "2s" is
	lifetimes []float64       // those given under a name for one, which often counts seconds
	variables map[*model.Var]bool
}

// hasInput reports whether a sleep's test or one of its hooks has inputs that fit.
func (s *survey) hasInput(sleep *model.Event, fits func(*inputs) bool) bool {
	owner := sleep.In.Owner()
	givers := []*model.Block{owner}
	if test := owner.Enclosing(model.Test); test != nil && test != owner {
		givers = append(givers, test)
	}
	for hook := range owner.HooksAround() {
		if givers = append(givers, hook); len(givers) > horizon {
			break
		}
	}
	return slices.ContainsFunc(givers, func(giver *model.Block) bool { return fits(s.inputs.of(giver, s.inputsOf)) })
}

// within reports whether an input is at least low and less than high, if numbers count in a unit.
func (given *inputs) within(low, high, unit time.Duration) bool {
	first, _ := slices.BinarySearch(given.numbers, float64(low)/float64(unit))
	return first < len(given.numbers) && given.numbers[first] < float64(high)/float64(unit) ||
		slices.ContainsFunc(given.spans, func(span time.Duration) bool { return low <= span && span < high })
}

var namesLifetime = lazy.Regexp(`(?i)(ttl|duration|lifetime|maxage|expires(in)?)$`)

// shortestSpan is the least that a number is taken for a span at, since small ones are mostly something else.
func shortestSpan(sleep *model.Event) time.Duration { return 10 * min(sleep.Unit, time.Millisecond) }

// isColumn reports whether a sleep's length comes from a row of a table of cases, so that time is one of the inputs.
func isColumn(sleep *model.Event) bool {
	length := sleep.OperandOf(sleep.Site)
	if length == nil || sleep.Site != sleep.At {
		return false
	}
	return slices.ContainsFunc(slices.Collect(length.Parts()), func(part *model.Value) bool {
		return part.Is(model.Member) && part.X.Is(model.Ref) && slices.ContainsFunc(part.X.Var.Writes, func(write model.Write) bool {
			return write.At != nil && write.At.Name == model.Each
		})
	})
}

// outlastsInput reports whether a sleep is worked out from a span that the code under test was given, or is a little longer.
func (s *survey) outlastsInput(sleep *model.Event) bool {
	return s.hasInput(sleep, func(given *inputs) bool {
		for part := range sleep.At.Parts() {
			if part.Var != nil && part.CalledBy() == nil && given.variables[part.Var] {
				return true
			}
		}
		if !sleep.Measured || sleep.Amount < shortestSpan(sleep) {
			return false
		}
		// A wait of 2.1s is made for a span of 2, which is in seconds.
		seconds := sleep.Amount.Truncate(time.Second)
		isJustOver := seconds > 0 && sleep.Amount-seconds < time.Second/2 && (sleep.Amount > seconds || s.file.Dialect.SingleThreaded)
		isLifetime := func(seconds float64) bool {
			return sleep.Amount.Seconds()/3 <= seconds && seconds <= sleep.Amount.Seconds()
		}
		return given.within(sleep.Amount/3, sleep.Amount, sleep.Unit) || slices.ContainsFunc(given.lifetimes, isLifetime) || isJustOver && given.within(seconds, seconds+1, time.Second)
	})
}

// reachesInput reports whether a sleep is just as long as a span that the code under test was given.
func (s *survey) reachesInput(sleep *model.Event) bool {
	return sleep.Measured && s.hasInput(sleep, func(given *inputs) bool { return given.within(sleep.Amount, sleep.Amount+1, sleep.Unit) })
}

// outlastsSeconds reports whether a sleep of some seconds follows a call that was given fewer, as a bare number after its subject.
func (s *survey) outlastsSeconds(sleep *model.Event, previous *model.Value) bool {
	seconds := sleep.Amount.Seconds()
	return sleep.Measured && seconds >= 2 && previous != nil && len(previous.Args) > 1 && s.assertions[previous] == nil &&
		slices.ContainsFunc(previous.Args[1:], func(given *model.Value) bool {
			return given.Is(model.Number) && seconds/3 <= given.Num && given.Num < seconds
		})
}

// isPartOfInput reports whether a sleep ends inside a span that the code under test was given, and the test's next one ends after it.
func (s *survey) isPartOfInput(sleep *model.Event) bool {
	later := s.nextSleep(sleep)
	return sleep.Measured && sleep.Amount >= shortestSpan(sleep) && later != nil && later.Measured && s.hasInput(sleep, func(given *inputs) bool {
		return given.within(sleep.Amount+1, min(sleep.Amount+later.Amount, 3*sleep.Amount), sleep.Unit)
	})
}

func (s *survey) nextSleep(sleep *model.Event) *model.Event {
	return s.successors.of(sleep.In.Owner(), func(owner *model.Block) map[*model.Event]*model.Event {
		successors, last := map[*model.Event]*model.Event{}, (*model.Event)(nil)
		for next := range owner.With(model.Sleep) {
			successors[last], last = next, next
		}
		return successors
	})[sleep]
}

func (s *survey) inputsOf(giver *model.Block) *inputs {
	given := &inputs{variables: map[*model.Var]bool{}}
	told := s.storyOf(giver)
	for _, step := range giver.Steps {
		part := told.kinds[step]
		isOption := part == incidental && step.PassedTo() != nil && s.file.API(step).Effects == 0 && !s.asserting[step.Statement()]
		if part == acts || part == reads || isOption || s.isHelperCall(step) || step.Is(model.Assign) && (step.X.Is(model.Member) || step.Arg(0).Is(model.Record)) {
			for _, argument := range step.Args {
				s.addInput(given, argument)
			}
		}
	}
	slices.Sort(given.numbers)
	return given
}

func (s *survey) addInput(given *inputs, v *model.Value) {
	if number, known := s.file.Number(v); known {
		given.numbers = append(given.numbers, number)
		given.variables[v.Var] = true
		return
	}
	if v.Is(model.Ref) && !v.Var.Only().Is(model.Record) {
		v = v.Var.Only()
	}
	switch {
	case v.Is(model.Record):
		for _, field := range v.Args {
			s.addInput(given, field.X)
			if field.X.Is(model.Number) && len(given.lifetimes) < horizon && namesLifetime().MatchString(field.Name) {
				given.lifetimes = append(given.lifetimes, field.X.Num)
			}
		}
	case v.Is(model.String):
		if span, err := time.ParseDuration(v.Name); err == nil && len(given.spans) < horizon {
			given.spans = append(given.spans, span)
		}
	case v.Is(model.Op) && v.Name == "+" && s.file.API(v.Arg(0)).Has(model.Clock): // a deadline
		if number, known := s.file.Number(v.Arg(1)); known {
			given.numbers = append(given.numbers, number)
		}
	}
}
