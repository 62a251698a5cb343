package wait

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// doubtOf returns why a wait that seems to be for a condition may not be, or "".
func (s *survey) doubtOf(w *Wait, next sequel) string {
	switch {
	case w.Sleep.Key == model.DriverClock || w.Sleep.AmongSteps:
		return ""
	case s.expectsFailure(w, next):
		return "what fails after it may have expired meanwhile"
	case w.Follower == Retries || slices.ContainsFunc(w.Checks, func(check *model.Assertion) bool { return s.showsChange(w, check) }):
		return ""
	case s.isNearInput(w.Sleep) && s.justStarted(w, next) == nil:
		return "the test gives the code a span of time, and its checks may be of how things stand at a moment"
	case s.followsCheck(next) && w.Follower == Looks:
		return "the test has started nothing since its last check, so the next may have held all along"
	}
	return ""
}

// showsChange reports whether a check is of something new. A flag or a count alone reads the same when it is to stay as it is.
func (s *survey) showsChange(w *Wait, check *model.Assertion) bool {
	demand, ok := s.demandOf(check)
	if !ok || s.onlyForbidsError(check) {
		return false
	}
	if earlier := s.previous[check]; earlier != nil && flow.Precedes(earlier.Start, w.Sleep.At) || startOfTally(demand.Left) != nil {
		return !s.isQuiet(w, sequel{}, demand)
	}
	if demand.Right == nil {
		return demand.Relation == model.Called && !demand.Negated
	}
	_, isNumber := s.file.Number(demand.Right)
	return !demand.Negated && !isNumber && (demand.Right.Is(model.String) || !demand.Right.IsLiteral())
}

// isNearInput reports whether the code under test was given a span of the same order as a sleep.
func (s *survey) isNearInput(sleep *model.Event) bool {
	const order = 4
	return sleep.Measured && s.hasInput(sleep, func(given *inputs) bool {
		return given.within(max(sleep.Amount/order, shortestSpan(sleep)), sleep.Amount*order, sleep.Unit)
	})
}

// followsCheck reports whether the step before a wait checks a result, or waits for one.
func (s *survey) followsCheck(next sequel) bool {
	if checks := s.assertions[next.previous]; len(checks) > 0 {
		demand, _ := s.demandOf(checks[0])
		return !s.onlyForbidsError(checks[0]) && !isGoError(s.file, demand.Left) && !demand.Left.Unawaited().Is(model.Call)
	}
	return next.before == mayAssert && next.previous.Awaited() && handsOnToChecks(next.previous)
}

// expectsFailure reports whether the test asks again after a wait, and demands an error.
func (s *survey) expectsFailure(w *Wait, next sequel) bool {
	for _, check := range w.Checks {
		if demand, ok := s.demandOf(check); ok && !s.onlyForbidsError(check) {
			return isGoError(s.file, demand.Left) && len(next.calls) > 0 || demand.Relation == model.Throws && !demand.Negated || check.HasModifier("rejects")
		}
	}
	return false
}

func isGoError(file *model.File, v *model.Value) bool {
	return file.Lang == model.Go && v.Is(model.Ref) && v.Name == "err"
}
