package wait

import (
	"cmp"
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// kind is the part that a step plays in a test.
type kind uint8

const (
	incidental kind = iota
	acts            // a call whose result is dropped
	reads           // a call whose result is kept
	waits
	asserts
	mayAssert // a check whose operands cannot be read
)

// story is a function as a reader tells it: it acts, waits and checks.
type story struct {
	*flow.Marks
	kinds map[*model.Value]kind
}

// horizon is how many steps on either side of a wait bear on it.
const horizon = 12

func (s *survey) storyOf(block *model.Block) *story {
	return s.stories.of(block.Owner(), func(owner *model.Block) *story {
		s.indexAssertions()
		told := &story{kinds: map[*model.Value]kind{}}
		told.Marks = flow.Mark(owner, func(step *model.Value, events []*model.Event) bool {
			part := s.kindOf(step, events, told.kinds)
			if part != incidental {
				told.kinds[step] = part
			}
			return part != incidental
		})
		return told
	})
}

func (s *survey) kindOf(step *model.Value, events []*model.Event, earlier map[*model.Value]kind) kind {
	has := func(effects model.Effect) bool {
		return slices.ContainsFunc(events, func(event *model.Event) bool { return event.Has(effects) })
	}
	switch {
	case step.In.Enclosing(model.Deferred) != nil:
		return incidental
	case has(model.Sleep):
		return waits
	case s.assertions[step] != nil:
		return asserts
	case s.asserting[step.Statement()]:
		return incidental
	case has(model.Checks) && (has(model.Checks&^model.MayAssert|model.Retries) || s.file.Body(step) == nil || !step.Statement().Is(model.Assign)):
		return mayAssert
	case !step.Is(model.Call) || s.file.API(step).Has(model.Log|model.Pure|model.Format|model.Compare|model.Clock|model.Locks):
		return incidental
	}
	for link := step.Receiver().Base(); link.Is(model.Call); link = link.Receiver().Base() {
		if earlier[link] == mayAssert && step.In.File.API(step).Effects == 0 {
			return incidental // a matcher
		}
	}
	user := step.Parent
	for user.Is(model.Await) || user.Is(model.Member) && user.CalledBy() == nil {
		user = user.Parent
	}
	switch {
	case user.Is(model.Return) && step.In.Func().Role == model.Repeated:
		return incidental // a part of what the call around it gives
	case user == nil || user.Is(model.Return):
		return acts
	case user.Is(model.Assign):
		return reads
	}
	return incidental
}

// sequel is what follows a wait.
type sequel struct {
	first      *model.Value // the next step that plays a part, or nil
	kind       kind
	calls      []*model.Value // what the test acts and reads with, up to the checks
	checkAt    *model.Value   // the first check of any kind, or nil
	previous   *model.Value   // the step before the wait, or nil
	before     kind
	waitsAgain bool // another wait comes after those calls, and before any check
	ends       bool // the function has no steps but those
	denies     bool // a check whose operands cannot be read says that something is not there
}

// follow fills in a wait's checks.
func (s *survey) follow(w *Wait) sequel {
	told, at := s.storyOf(w.Sleep.In), w.Sleep.At
	next := sequel{first: told.After(at), previous: told.Before(at)}
	next.before = told.kinds[next.previous]
	if callback := delayed(w.Sleep); callback != nil {
		told = s.storyOf(callback)
		next.first = told.First()
	}
	next.kind = told.kinds[next.first]
	step := next.first
	for seen := 0; step != nil && seen < horizon; step, seen = told.After(step), seen+1 {
		switch part := told.kinds[step]; {
		case len(w.Checks) > 0 && part == mayAssert && s.waitsByItself(step):
			return next // the checks from here on are that wait's
		case part == mayAssert && s.file.API(step).Negated:
			next.denies, next.checkAt = true, cmp.Or(next.checkAt, step)
		case part == asserts || part == mayAssert:
			w.Checks, w.Unread = append(w.Checks, s.assertions[step]...), w.Unread || part == mayAssert && !s.endsTest(step)
			next.checkAt = cmp.Or(next.checkAt, step)
		case next.checkAt != nil && part != reads:
			return next
		case part == waits:
			next.waitsAgain = len(next.calls) > 0
		case next.checkAt == nil:
			next.calls, w.ActsFirst = append(next.calls, step), w.ActsFirst || part == acts
		}
	}
	next.ends = step == nil
	return next
}

// endsTest reports whether a call is that of a test's `done`.
func (s *survey) endsTest(call *model.Value) bool {
	return call.X.Is(model.Ref) && call.X.Var.Param > 0 && call.X.Var.In.Role == model.Test
}
