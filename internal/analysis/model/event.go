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

	Sometimes  bool          // a helper has the effect only on some paths
	AmongSteps bool          // a helper does other work as well
	Trailing   bool          // a helper has the effect after it has run its callback
	Amount     time.Duration // the operand in Units
	Measured   bool          // Amount is known
	Text       string        // the operand as text, for addresses, paths and modules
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
