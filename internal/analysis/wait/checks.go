package wait

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// indexAssertions also links each assertion to the last one of its test that has the same subject.
func (s *survey) indexAssertions() {
	if s.assertions != nil {
		return
	}
	type subject struct {
		test *model.Block
		text string
	}
	last := map[subject]*model.Assertion{}
	s.assertions, s.asserting, s.previous = map[*model.Value][]*model.Assertion{}, map[*model.Value]bool{}, map[*model.Assertion]*model.Assertion{}
	for _, check := range s.file.Asserts {
		s.assertions[check.Start], s.asserting[check.Start.Statement()] = append(s.assertions[check.Start], check), true
		if demand, ok := s.demandOf(check); ok {
			key := subject{check.Start.In.Enclosing(model.Test), held(polled(demand.Left)).Source()}
			s.previous[check], last[key] = last[key], check
		}
	}
}

// demandOf returns an assertion's first demand, with the subject on the left even where the author swapped the two.
func (s *survey) demandOf(check *model.Assertion) (demand model.Demand, ok bool) {
	demands := s.file.Demands(check)
	if len(demands) == 0 || demands[0].Left == nil {
		return demand, false
	}
	if demand = demands[0]; demand.Relation == model.Equal && demand.Right != nil && s.isConstant(demand.Left) && !s.isConstant(demand.Right) {
		demand.Left, demand.Right = demand.Right, demand.Left
	}
	return demand, true
}

func (s *survey) isConstant(v *model.Value) bool {
	_, isNumber := s.file.Number(v)
	return v.IsLiteral() || isNumber && (!v.Is(model.Ref) || len(v.Var.Reads) <= 2)
}

// polled returns what a function that is a check's subject gives, or else the subject itself.
func polled(subject *model.Value) *model.Value {
	if subject.Is(model.Func) && len(subject.Block.Exits) == 1 && subject.Block.Exits[0].X != nil {
		return subject.Block.Exits[0].X
	}
	return subject
}

// held returns the call whose result a variable holds, or else the value itself.
func held(v *model.Value) *model.Value {
	v = v.Unawaited()
	if result := flow.LastWrite(v).Value.Unawaited(); v.Is(model.Ref) && result.Is(model.Call) && result.File() == v.File() && flow.Precedes(result, v) {
		return result
	}
	return v
}

// expectsNothingNew reports whether all the checks after a wait would hold if nothing happened during it.
func (s *survey) expectsNothingNew(w *Wait, next sequel) bool {
	quiet := next.denies
	for _, check := range w.Checks {
		demand, readable := s.demandOf(check)
		switch {
		case !readable && !check.Negated:
			return false
		case !readable:
			quiet = true
		case s.onlyForbidsError(check):
		case !s.isQuiet(w, next, demand):
			return false
		case !quiet && !w.ActsFirst && (demand.Relation == model.Called || demand.Relation == model.Less):
			return true // authors check first what they have waited for
		default:
			quiet = true
		}
	}
	return quiet && !w.Unread && !w.ActsFirst
}

// checksAgain reports whether a wait stands between two equal checks, whose operands need not be readable.
func (s *survey) checksAgain(w *Wait, next sequel) bool {
	if next.first == nil || next.first != next.checkAt || len(next.first.Args) == 0 {
		return false
	}
	told := s.storyOf(w.Sleep.In)
	for step, seen := next.previous, 0; told.kinds[step] >= asserts && seen < horizon; step, seen = told.Before(step), seen+1 {
		if step.CalleeName() == next.first.CalleeName() && checkText(step) == checkText(next.first) {
			return true
		}
	}
	return false
}

// waitsForMore reports whether a test has just seen its work to an end, and goes on to check that nothing else has happened.
func (s *survey) waitsForMore(w *Wait, next sequel) bool {
	if next.previous == nil || next.before == waits || len(next.calls) > 0 || w.Follower != Looks {
		return false
	}
	hasEnded := s.waitsByItself(next.previous) || slices.ContainsFunc(s.assertions[next.previous], func(check *model.Assertion) bool { return check.Call.Awaited() })
	return hasEnded && slices.ContainsFunc(w.Checks, func(check *model.Assertion) bool {
		demand, ok := s.demandOf(check)
		awaited := s.previous[check]
		return ok && demand.Negated && !s.onlyForbidsError(check) ||
			demand.Relation == model.Called && (demand.Right != nil || awaited != nil && awaited.Start == next.previous)
	})
}

// awaitsLateError recognises a wait that ends a test after an expected error, in case another is yet to come.
func (s *survey) awaitsLateError(w *Wait, next sequel) bool {
	return !w.Checked && w.Sleep.Key != model.DriverClock && slices.ContainsFunc(s.assertions[next.previous], func(check *model.Assertion) bool {
		return check.Relation == model.Throws
	})
}

// checkText returns a check as it is written: its whole statement, or its own link in a chain that also waits or acts.
func checkText(check *model.Value) string {
	if check.Receiver().Is(model.Call) {
		return check.File().Source.Text[check.X.NameSpan().Lo:check.Span.Hi]
	}
	return check.Statement().Source()
}

func (s *survey) isQuiet(w *Wait, next sequel, demand model.Demand) bool {
	if earlier := s.previous[demand.Assertion]; earlier != nil && flow.Precedes(earlier.Start, w.Sleep.At) {
		was, _ := s.demandOf(earlier)
		return was.Relation == demand.Relation && was.Negated == demand.Negated && model.Same(was.Right, demand.Right) &&
			(demand.Relation != model.OtherRelation || earlier.Matcher == demand.Assertion.Matcher)
	}
	equal := demand.Relation == model.Equal && !demand.Negated
	if equal && (isSavedFrom(demand.Right, demand.Left, w) || isSavedFrom(demand.Left, demand.Right, w)) {
		return true
	}
	bound, isNumber := s.file.Number(demand.Right)
	if start := startOfTally(demand.Left); start != nil && demand.Relation != model.Less {
		// A count that the test has checked its way up to, with no action since, can only be too high.
		return equal && (model.Same(start, demand.Right) || isNumber && next.before == asserts) ||
			demand.Relation == model.Truthy && demand.Negated && start.Num == 0 || isNumber && bound == 0
	}
	switch demand.Relation {
	case model.Less:
		return isNumber
	case model.OtherRelation, model.Contains, model.Called, model.Truthy:
		return demand.Negated || isNumber && bound == 0
	case model.Length:
		return !demand.Negated && (demand.Right == nil || isNumber && bound == 0)
	}
	return demand.WantsNull() || equal && (isNumber && bound == 0 || demand.Right.Is(model.List) && len(demand.Right.Args) == 0)
}

// onlyForbidsError recognises Go's check that a call gave no error, which belongs to that call.
func (s *survey) onlyForbidsError(check *model.Assertion) bool {
	demand, ok := s.demandOf(check)
	return ok && s.file.Lang == model.Go && demand.WantsNull()
}

// beforeErrorCheck returns a step, or the one before it if it only checks that there was no error.
func (s *survey) beforeErrorCheck(step *model.Value, in *model.Block) *model.Value {
	if checks := s.assertions[step]; len(checks) > 0 && s.onlyForbidsError(checks[0]) {
		return s.storyOf(in).Before(step)
	}
	return step
}

// isSavedFrom recognises `before := count()` ahead of a wait, and a comparison of `before` with count() after it.
func isSavedFrom(saved, subject *model.Value, w *Wait) bool {
	write := flow.LastWrite(saved)
	return write.At != nil && write.Value != nil && flow.Precedes(write.At, w.Sleep.At) && model.Same(write.Value.Unawaited(), held(subject))
}

// startOfTally returns the value that a test's variable starts with, if callbacks go on to change it, or else nil.
func startOfTally(subject *model.Value) *model.Value {
	if subject.Receiver() != nil && len(subject.Args) == 0 { // it is read through a method, as an atomic one is
		subject = subject.Receiver()
	}
	variable := subject.Var
	if !subject.Is(model.Ref) || variable.In.Enclosing(model.Test) == nil || variable.Param > 0 || len(variable.Writes) == 0 {
		return nil
	}
	home, first := variable.In.Owner(), variable.Writes[0]
	last := variable.Writes[len(variable.Writes)-1]
	switch inCallback := last.At != nil && last.At.In.Owner() != home; {
	case first == model.Write{} && (inCallback || slices.ContainsFunc(variable.Reads[:min(len(variable.Reads), horizon)], func(use *model.Value) bool { return use.In.Owner() != home })):
		return &model.Value{Kind: model.Number} // the zero value
	case inCallback && first.Value.IsLiteral():
		return first.Value
	}
	return nil
}

// hasTrap reports whether a test hands out a callback that fails it just by being called.
func (s *survey) hasTrap(test *model.Block) bool {
	springs := func(step *model.Value) bool {
		callback := step.In
		if callback.Shape != model.Function || callback.Role != model.NoRole || s.file.API(callback.Value.Parent).Has(model.Sleep) || !flow.Unavoidable(step) {
			return false
		}
		taker := callback.Value.PassedTo()
		if step.Is(model.Throw) {
			return taker.Arg(0).Is(model.String) // a listener, and no stub
		}
		isTimer := taker != nil && taker.Arg(0) == callback.Value && len(taker.Args) == 2
		return !isTimer && step.Is(model.Call) && (s.file.API(step).Has(model.Fail) || s.endsTest(step) && step.Arg(0).Is(model.Call) && step.Arg(0).New)
	}
	return slices.ContainsFunc(test.Calls, springs) || slices.ContainsFunc(test.Exits, springs)
}

// checksWindow reports whether a value must lie between two bounds after a wait, so that a longer one would fail too.
func (s *survey) checksWindow(w *Wait) bool {
	return slices.ContainsFunc(w.Checks, func(check *model.Assertion) bool {
		other := s.previous[check]
		return check.Relation == model.Less && other != nil && other.Relation == model.Greater && slices.Contains(w.Checks, other)
	})
}

// failsOnReceipt recognises a select right after a wait that fails if something has come, and else goes on.
func failsOnReceipt(next sequel, file *model.File) bool {
	if next.first == nil || next.first.In.Comm == nil || !file.API(next.first).Has(model.Fail) {
		return false
	}
	arms := next.first.In.Arms
	return len(arms) == 2 && arms[1].Else && flow.Completes(arms[1])
}

// comparesTimes reports whether the first check after a wait is about the order of two moments, or the span between them.
func (s *survey) comparesTimes(w *Wait) bool {
	return slices.ContainsFunc(w.Checks, func(check *model.Assertion) bool {
		demand, ok := s.demandOf(check)
		if !ok || demand.Right == nil {
			return false
		}
		ordered := demand.Relation == model.Less || demand.Relation == model.Greater
		if ordered && s.file.API(demand.At).Has(model.Compare) || (ordered || demand.Relation == model.Near) && (s.readsClock(demand.Left) || s.readsClock(demand.Right)) {
			return true
		}
		differ := ordered || demand.Relation == model.Equal && demand.Negated
		return differ && (isTick(w.Sleep) || w.ActsFirst && w.Sleep.Key != model.DriverClock) && !s.isConstant(demand.Left) && !s.isConstant(demand.Right)
	})
}

func (s *survey) readsClock(v *model.Value) bool {
	for part := range flow.Sources(v) {
		if s.file.API(part).Has(model.Clock | model.Elapsed) {
			return true
		}
	}
	return false
}
