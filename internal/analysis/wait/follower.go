package wait

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

func (s *survey) followerOf(w *Wait, next sequel) Follower {
	switch {
	case next.first == nil || w.Sleep.AmongSteps:
		return Looks
	case s.waitsByItself(next.first):
		return Retries
	case w.ActsFirst, len(w.Checks) > 0 && !w.Unread && !slices.ContainsFunc(w.Checks, func(check *model.Assertion) bool { return !s.onlyForbidsError(check) }):
		return Uses
	}
	return Looks
}

// waitsByItself reports whether a step tries again, or is in a select that blocks.
func (s *survey) waitsByItself(step *model.Value) bool {
	if arm := step.In; arm.Comm != nil {
		return !slices.ContainsFunc(arm.Arms, func(other *model.Block) bool { return other.Else })
	}
	return s.file.API(step).Has(model.Retries) || step.In.Func().Role == model.Retried
}

// endsChecking reports whether a test has made all its checks before a wait.
func (s *survey) endsChecking(w *Wait, next sequel) bool {
	test := w.Sleep.In.Owner()
	if test.Role != model.Test || next.checkAt != nil || !next.ends || w.Sleep.In.InLoop() != nil || delayed(w.Sleep) != nil ||
		w.Sleep.Key == model.DriverClock && len(next.calls) > 0 || slices.ContainsFunc(next.calls, s.waitsByItself) {
		return false
	}
	checks := test.Asserts()
	return len(checks) > 0 && checks[len(checks)-1].Start.In.Owner() == test && flow.Precedes(checks[len(checks)-1].Start, w.Sleep.At)
}

// spacesActions reports whether a test goes on to act after a wait, with no sign of what that action needs.
func (s *survey) spacesActions(w *Wait, next sequel) bool {
	test := w.Sleep.In.Owner()
	if next.kind != acts || next.previous == nil || w.Follower == Retries || test.Role.IsHook() || handsOnToChecks(next.first) {
		return false
	}
	if w.Sleep.Key == model.DriverClock {
		// The page has been waited for already, so only an animation is left; or a gesture is being timed.
		device := next.first.Receiver()
		return next.before >= asserts || device.Is(model.Member) && model.Same(device, next.previous.Receiver())
	}
	isPlain := func(call *model.Value) bool { return len(call.Args) == 0 }
	onlyStops := w.Checked && isPlain(next.first) && len(next.calls) <= 2 // the checks could be polled before that
	starts := next.before == acts && isPlain(next.previous) && !next.previous.Awaited() && next.previous.Receiver() != nil
	return test.Has(model.Checks) && !onlyStops && !starts && !test.Has(model.Listen|model.Network)
}

// handsOnToChecks reports whether a call's result goes to a callback that checks it, so that the call reads.
func handsOnToChecks(call *model.Value) bool {
	for part := range statementOf(call).Parts() {
		if part.Is(model.Func) && len(part.Block.Params) > 0 && len(part.Block.Asserts()) > 0 {
			return true
		}
	}
	return false
}
