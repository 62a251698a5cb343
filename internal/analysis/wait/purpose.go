package wait

import (
	"slices"
	"sort"
	"time"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

func (s *survey) explain(w *Wait) {
	sleep, next := w.Sleep, s.follow(w)
	w.Checked = len(w.Checks) > 0 || w.Unread || next.denies
	w.Follower, w.Next = s.followerOf(w, next), next.first
	test := sleep.In.Enclosing(model.Test)
	checksAtOnce := next.kind == asserts || next.kind == mayAssert && w.Unread
	switch {
	case flow.Skipped(sleep.In):
		w.Purpose = Skipped
	case sleep.Key == model.Spin && s.file.Lang != model.Go:
		w.Purpose = Elapse // it holds the only thread
	case s.file.Varies(sleep.OperandOf(sleep.Site)) && !s.readsClock(sleep.OperandOf(sleep.Site)):
		w.Purpose = Load // jitter
	case delayed(sleep) != nil && sleep.In.Func().Role == model.NoRole && sleep.In.Func().IsParam(sleep.OperandOf(sleep.Site)):
		w.Purpose = Elapse // a stub takes as long as the code under test asks it to
	case sleep.AmongSteps && s.file.Dialect.SingleThreaded && sleep.Key != model.DriverClock:
		w.Purpose = Elapse
	case sleep.AmongSteps && !sleep.Simulated:
		w.Purpose = s.purposeInHelper(sleep)
	case sleep.In.Owner().Role == model.Background, s.isInChildProcess(sleep), s.timesLoad(w, next):
		w.Purpose = Load
	case sleep.Simulated, s.comparesTimes(w), s.checksWindow(w), marksMoment(sleep), isColumn(sleep):
		w.Purpose = Elapse
	case s.expectsNothingNew(w, next), s.checksAgain(w, next), s.waitsForMore(w, next), failsOnReceipt(next, s.file), s.awaitsLateError(w, next),
		test != nil && !checksAtOnce && len(w.Checks) == 0 && s.trapped.of(test, s.hasTrap):
		w.Purpose = Absence
	case s.letsTimePass(w, next):
		w.Purpose = Elapse
	case paces(sleep, next):
		w.Purpose = Load
	case s.endsChecking(w, next):
		w.Purpose = Ending
	case s.spacesActions(w, next):
		w.Purpose = Spacing
	default:
		w.Doubt = s.doubtOf(w, next)
	}
}

// purposeInHelper goes by the steps around the sleep itself, which only a helper of this file shows.
func (s *survey) purposeInHelper(sleep *model.Event) Purpose {
	if s.inHelpers == nil {
		s.inHelpers = map[*model.Value]*model.Event{}
		for inner := range s.file.With(model.Sleep) {
			if !inner.AmongSteps && !inner.In.IsStep() {
				s.inHelpers[inner.At] = inner
			}
		}
	}
	for _, step := range append(slices.Clone(sleep.Via), sleep.Site) {
		if inner := s.inHelpers[step]; inner != nil && step != sleep.At {
			w := &Wait{Sleep: inner}
			s.explain(w)
			return w.Purpose
		}
	}
	return Condition
}

// isInChildProcess reports whether a sleep is in a branch that ends its process.
func (s *survey) isInChildProcess(sleep *model.Event) bool {
	return sleep.In.Shape == model.Branch && s.forks.of(sleep.In, (*model.Block).EndsProcess)
}

// marksMoment reports whether a sleep starts a function that nothing waits for, and so sets its place on a time line.
func marksMoment(sleep *model.Event) bool {
	function := sleep.In.Func()
	started := function.Value.CalledBy()
	return sleep.Async && started != nil && started.Parent == nil && function.Parent.Func().Role == model.Test
}

// paces reports whether a sleep only spaces out the rounds of a loop that checks nothing after it.
func paces(sleep *model.Event, next sequel) bool {
	loop := sleep.In.InLoop()
	if sleep.In.OnlyCompares() {
		loop = sleep.In.Parent.InLoop()
	}
	return loop != nil && (next.checkAt == nil || !next.checkAt.In.Within(loop))
}

// timesLoad reports whether a test starts work in the background, waits, and then stops or releases it, or checks a limit on its rounds.
func (s *survey) timesLoad(w *Wait, next sequel) bool {
	task := s.justStarted(w, next)
	return task != nil && (next.kind == acts && s.stops(next.first) || s.loops(task) && s.expectsNothingNew(w, next))
}

// justStarted returns the background task that a test has started as its last step before a wait, or nil.
func (s *survey) justStarted(w *Wait, next sequel) *model.Block {
	loads, at := s.loads.of(w.Sleep.In.Owner(), backgroundTasks), w.Sleep.At
	started := sort.Search(len(loads), func(i int) bool { return loads[i].Order > at.Order })
	if started == 0 || next.previous != nil && next.previous.Order > loads[started-1].Value.Order {
		return nil // what the test did since then is what it waits for
	}
	return loads[started-1]
}

func backgroundTasks(owner *model.Block) []*model.Block {
	return slices.DeleteFunc(slices.Clone(owner.Inner), func(task *model.Block) bool { return task.Role != model.Background })
}

// loops reports whether a task goes on until it is stopped.
func (s *survey) loops(task *model.Block) bool {
	holdsLoop := func(function *model.Block) bool {
		return function != nil && slices.ContainsFunc(function.Inner, func(inner *model.Block) bool {
			return inner.Shape == model.Loop && (inner.Polls() || inner.Over.Is(model.Ref))
		})
	}
	return holdsLoop(task) || len(task.Calls) > 0 && holdsLoop(s.file.Body(task.Calls[len(task.Calls)-1]))
}

// stops recognises a signal to others: a close, the call of a cancel function, or the raising of a flag.
func (s *survey) stops(call *model.Value) bool {
	return s.file.API(call).Has(model.Signals) || call.X.Is(model.Ref) && len(call.Args) == 0 && s.file.Body(call) == nil || call.Arg(len(call.Args)-1).Is(model.Bool)
}

// isTick reports whether a sleep is about as long as a time stamp is fine: some milliseconds, or a second.
func isTick(sleep *model.Event) bool {
	return sleep.Measured && (sleep.Amount <= 20*time.Millisecond || sleep.Amount >= time.Second && sleep.Amount <= 2*time.Second)
}

// letsTimePass recognises a wait between two calls of the code under test, of which the second sees that it is later.
func (s *survey) letsTimePass(w *Wait, next sequel) bool {
	sleep := w.Sleep
	if sleep.Key == model.DriverClock || delayed(sleep) != nil {
		return sleep.Key != model.DriverClock && len(next.calls) > 0 && s.outlastsInput(sleep)
	}
	fails := s.expectsFailure(w, next)
	findsItGone := fails
	if len(w.Checks) > 0 {
		demand, _ := s.demandOf(w.Checks[0])
		findsItGone = findsItGone || demand.Negated && demand.Relation == model.Truthy || demand.WantsNull()
	}
	switch asksAgain := len(next.calls) > 0 || findsItGone || s.isHelperCall(next.first); {
	case asksAgain && (s.outlastsInput(sleep) || s.outlastsSeconds(sleep, next.previous)), fails && s.reachesInput(sleep), len(next.calls) > 0 && s.isPartOfInput(sleep):
		return true
	case s.file.Dialect.SingleThreaded && (w.ActsFirst && next.previous != nil || findsItGone || s.outlastsInput(sleep)):
		return true // nothing runs meanwhile
	case next.previous == nil:
		return false
	}
	told, previous := s.storyOf(sleep.In), s.beforeErrorCheck(next.previous, sleep.In)
	calls := next.calls
	if len(calls) == 0 && s.isHelperCall(next.first) {
		calls = []*model.Value{next.first}
	}
	return slices.ContainsFunc(calls, func(call *model.Value) bool {
		again := sleep.Measured && sleep.Amount <= 2*time.Second && (told.kinds[previous] <= reads || s.isHelperCall(previous)) && call.CalleeName() != "" && call.CalleeName() == previous.CalleeName()
		return again || slices.ContainsFunc(slices.Collect(call.Parts()), func(part *model.Value) bool {
			return s.file.API(part).Has(model.Clock) && (part.Parent == call || part.Parent.Is(model.Field))
		})
	})
}

// isHelperCall reports whether a step is a call of the project's own that acts or reads, and checks how that went.
func (s *survey) isHelperCall(step *model.Value) bool {
	return step != nil && s.storyOf(step.In).kinds[step] == mayAssert && s.file.Body(step) != nil && !s.waitsByItself(step)
}
