package wait

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
)

func (s *survey) followerOf(w *Wait, next sequel) Follower {
	switch {
	case next.first == nil || w.Sleep.AmongSteps:
		return Looks
	case next.kind != waits && s.waitsByItself(next.first) && !handsOnToChecks(next.first):
		return Retries
	case w.ActsFirst, s.onlySucceeds(w):
		return Uses
	}
	return Looks
}

// waitsByItself reports whether a step tries again, or is in a select that blocks.
func (s *survey) waitsByItself(step *model.Value) bool {
	if arm := step.In; arm.Comm != nil {
		return !slices.ContainsFunc(arm.Arms, func(other *model.Block) bool { return other.Else })
	}
	return s.file.API(step).Has(model.Retries) || step.In.Func().Role == model.Retried || namesWaiting().MatchString(step.CalleeName())
}

// namesWaiting matches the helpers that poll in a way that cannot be followed.
var namesWaiting = lazy.Regexp(`^([wW]ait(For|Until)|[eE]ventually)([A-Z]|$)`)

// endsChecking reports whether a test has made all its checks before a wait.
func (s *survey) endsChecking(w *Wait, next sequel) bool {
	test := w.Sleep.In.Owner()
	if test.Role != model.Test || next.checkAt != nil || !next.ends || w.Sleep.In.InLoop() != nil || delayed(w.Sleep) != nil ||
		w.Sleep.Key == model.DriverClock && len(next.calls) > 0 || slices.ContainsFunc(next.calls, s.waitsByItself) {
		return false
	}
	checks := test.Asserts()
	if len(checks) == 0 {
		return next.first == nil && next.previous != nil && w.Sleep.Key != model.DriverClock
	}
	return checks[len(checks)-1].Start.In.Owner() == test && flow.Precedes(checks[len(checks)-1].Start, w.Sleep.At)
}

// spacesActions reports whether a test goes on to act after a wait, with no sign of what that action needs.
func (s *survey) spacesActions(w *Wait, next sequel) bool {
	owner := w.Sleep.In.Owner()
	if len(next.calls) == 0 || next.previous == nil || w.Follower == Retries || handsOnToChecks(next.calls[0]) {
		return false
	}
	if w.Sleep.Key == model.DriverClock {
		// The page has been waited for already, so only an animation is left; or a gesture is being timed.
		device := next.first.Receiver()
		return next.kind == acts && !owner.Role.IsHook() && (next.before >= asserts || device.Is(model.Member) && model.Same(device, next.previous.Receiver()))
	}
	if checks := s.assertions[next.previous]; next.kind == acts && len(checks) > 0 && !s.onlyForbidsError(checks[0]) {
		return true // what was started has been seen to run
	}
	return (owner.Has(model.Checks) || owner.Role.IsHook()) && !s.looksAtOutcome(w, next) && !s.awaitsStart(w, next)
}

// looksAtOutcome reports whether checks follow that could be polled: at once, or before a step that only stops the work.
func (s *survey) looksAtOutcome(w *Wait, next sequel) bool {
	if !w.Checked || next.waitsAgain || s.onlySucceeds(w) {
		return false
	}
	if first := next.calls[0]; next.kind == acts || len(w.Checks) > 0 && s.onlyForbidsError(w.Checks[0]) && !keepsResult(first) {
		return len(first.Args) == 0 && len(next.calls) <= 2
	}
	return true
}

func (s *survey) onlySucceeds(w *Wait) bool {
	return len(w.Checks) > 0 && !w.Unread && !slices.ContainsFunc(w.Checks, func(check *model.Assertion) bool { return !s.onlyForbidsError(check) })
}

// keepsResult reports whether a Go call gives a value that is kept beside its error.
func keepsResult(call *model.Value) bool {
	return call.Parent.Is(model.Assign) && call.Parent.X.Is(model.List) && call.Parent.X.Arg(0).Var != nil && len(call.Parent.X.Args[0].Var.Reads) > 0
}

// awaitsStart reports whether the test has just started something that its next step can find not ready.
func (s *survey) awaitsStart(w *Wait, next sequel) bool {
	owner := w.Sleep.In.Owner()
	previous := s.beforeErrorCheck(next.previous, owner)
	starts := !previous.Awaited() && namesStart().MatchString(previous.CalleeName())
	return starts || owner.Has(model.Listen|model.Network) || next.kind == reads && s.justStarted(w, next) != nil
}

var namesStart = lazy.Regexp(`^(?i:start|run|serve|listen|open|boot|spawn|launch|fork)([A-Z_]|$)`)

// handsOnToChecks reports whether a call's result goes to a callback that checks it once, so that the call reads.
func handsOnToChecks(call *model.Value) bool {
	for part := range call.Statement().Parts() {
		if part.Is(model.Func) && part.Block.Role != model.Retried && len(part.Block.Params) > 0 && len(part.Block.Asserts()) > 0 {
			return true
		}
	}
	return false
}
