package model

import (
	"iter"
	"slices"
	"strings"
	"time"
)

// Event is an effect as a test meets it: directly, or through the helpers that it calls.
type Event struct {
	API
	At   *Value   // the call, assignment or throw in the code of In; nil for a runner's setting
	In   *Block   // for what is said of a declaration, as in it.only, the declared block
	Site *Value   // where the effect happens; At, unless that calls a helper
	Via  []*Value // the calls that lead from At, which is the first, to Site

	Sometimes bool          // a helper has the effect only on some paths
	Buried    bool          // a helper does other work as well
	Trailing  bool          // a helper has the effect after it has run its callback
	Amount    time.Duration // the operand in Units
	Measured  bool          // Amount is known
	Text      string        // the operand as text, for addresses, paths and modules
}

// Cancels reports whether e's Covers match a key.
func (e *Event) Cancels(key string) bool {
	return slices.ContainsFunc(e.Covers, func(cover string) bool { return cover == "*" || KeyCovers(cover, key) })
}

// KeyCovers reports whether key is cover or an entry of it.
func KeyCovers(cover, key string) bool {
	rest, ok := strings.CutPrefix(key, cover)
	return ok && (rest == "" || rest[0] == ':')
}

// Under reports whether an effect that cancels e is in force when e happens: earlier in the test,
// in a hook or suite around it, in a setup file or in the runner's settings.
func (e *Event) Under(effect Effect) bool {
	wanted := effect
	switch effect {
	case FakeClock:
		wanted |= RealClock
	case Seed:
		wanted |= Unseed
	}
	for earlier := range e.Earlier() {
		if earlier.Has(wanted) && earlier.Cancels(e.Key) {
			return earlier.Has(effect)
		}
	}
	return false
}

// Earlier yields the events that run before e, the latest first.
func (e *Event) Earlier() iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		all := func(block *Block, skipLater bool) bool {
			for _, other := range slices.Backward(block.Events) {
				if skipLater && !other.precedes(e) || other == e {
					continue
				}
				if !yield(other) {
					return false
				}
			}
			return true
		}
		own := e.In.Owner()
		for block := own; block != nil; block = block.Parent {
			for _, role := range []Role{BeforeEach, BeforeAll} {
				for _, hook := range slices.Backward(block.Hooks) {
					if hook.Role == role && hook != own && !all(hook, false) {
						return
					}
				}
			}
			// A suite's or file's own code has run to its end before any test starts.
			whole := block != own && (block.Role == Suite || block.Shape == Module)
			if !all(block, !whole) {
				return
			}
		}
	}
}

func (e *Event) precedes(other *Event) bool {
	switch {
	case e.At == nil:
		return true
	case e.At == e.In.Decl && e.Site != e.At && other.At != e.At: // the project's own way to declare a test
		return !e.Trailing
	case e.In.Enclosing(Deferred) != nil && !other.In.Within(e.In):
		return false
	case e.At == other.At: // both are in one helper, whose events are in order
		events := e.In.Owner().Events
		return slices.Index(events, e) < slices.Index(events, other)
	}
	// A call that wraps a callback, as synctest.Test does, takes effect before the callback runs.
	wraps := e.At.Span.Contains(other.At.Span) && other.In.Func() != e.In.Func()
	return e.At.Before(other.At) || wraps && !e.Trailing
}

// HooksAround yields the hooks that run for the tests in b, innermost first.
func (b *Block) HooksAround() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for at := b; at != nil; at = at.Parent {
			for _, hook := range at.Hooks {
				if !yield(hook) {
					return
				}
			}
		}
	}
}

func filter(events []*Event, effects Effect) iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		for _, event := range events {
			if event.Effects&effects != 0 && !yield(event) {
				return
			}
		}
	}
}
