package flaky

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed leakedstate.md
var leakedStatePage string

var leakedState = &rule.Rule{
	ID:         "flaky/leaked-state",
	Summary:    "Test changes global state and never puts it back",
	Page:       leakedStatePage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Fixable:    true,
	Check:      checkLeakedState,
}

func checkLeakedState(pass *rule.Pass) {
	type leak struct {
		owner *model.Block
		key   string
	}
	seen, warned := map[leak]bool{}, map[string]bool{}
	var last *model.Value
	for set := range executed(pass.File, model.SetGlobal|model.Clears) {
		owner := set.In.Owner()
		if set.Has(model.Clears) && !takesAway(set) {
			continue
		}
		if seen[leak{owner, set.Key}] || set.At == last || !canLeak(set) || racesWithOthers(set) && pass.Runs(sharedState.ID) {
			continue
		}
		seen[leak{owner, set.Key}] = true
		if set.Has(model.FakeClock) && isFakedAlready(set) || isUndoneInPlace(set) || isUndoneByCallback(set) || isUndoneByResult(set) || isUndoneByHook(set) ||
			isSeenCleared(set) || !pass.File.Dialect.SharedProcess && !hasVictimInFile(set) {
			continue
		}
		last = set.At
		found := pass.Reportf(set.At.Focus(), "`%s` changes global state that is never put back, so later tests depend on this one", set.At.Label())
		found.Help, found.Fix = advice(pass, set, model.SetGlobal), rewrite.Setenv(pass, set)
		// Outside a test it is set-up that is meant to last, more often than not. One hook mends all of a file's repeats.
		if set.Site != set.At || owner.Role != model.Test || set.Unsure || warned[set.Key] || set.Has(model.Clears) && !isSetUp(set) || startsAfresh(set) {
			found.Level = finding.Note
		}
		warned[set.Key] = warned[set.Key] || found.Level != finding.Note
		relateSite(found, set, "it is changed here")
	}
}

// takesAway reports whether a test removes an entry for its own checks, and not to tidy up after itself or another.
func takesAway(removal *model.Event) bool {
	if removal.In.Owner().Role != model.Test || removal.Site != removal.At || runsLast(removal.At) || strings.Contains(removal.Key, model.Unknown) {
		return false
	}
	return !slices.ContainsFunc(removal.In.File.Events, func(event *model.Event) bool {
		return event.Has(model.SetGlobal) && model.MatchesPattern(event.Key, removal.Key) && event.In.Owner().Role == model.Test
	})
}

// isSetUp reports whether an entry that a test removes is known to have been there for the others.
func isSetUp(removal *model.Event) bool {
	for earlier := range removal.Earlier() {
		if earlier.Has(model.SetGlobal) && earlier.Key == removal.Key {
			return true
		}
	}
	_, entry, hasEntry := strings.Cut(removal.Key, ":")
	return !hasEntry || entry == "HOME" || entry == "PATH" || entry == "NODE_ENV"
}

// startsAfresh reports whether a test wipes the state before it changes it, as its neighbours then do too.
func startsAfresh(set *model.Event) bool {
	return slices.ContainsFunc(set.In.Owner().Events, func(event *model.Event) bool {
		return event.Has(model.Restore) && !event.Has(model.SetGlobal) && event.At.Before(set.At) && event.Cancels(set.Key) && len(event.At.Args) == 0
	})
}

func canLeak(set *model.Event) bool {
	switch owner := set.In.Owner(); {
	case runsLast(set.At) && (set.In.Enclosing(model.Deferred) != nil || writesVariable(set.At) || isFinalStep(set.At)),
		writesBackSaved(set.At), set.In.Inherits(model.Isolated | model.Skip):
		return false
	case owner.Role == model.BeforeEach, owner.Role == model.BeforeAll:
		// At the top it is for the whole file or package, on purpose. Alone in a class, its counterpart is out of sight.
		home := owner.Parent.Owner()
		return home.Shape != model.Module && (home.Role != model.NoRole || len(home.Hooks) > 1)
	default:
		return owner.Role == model.Test
	}
}

// runsLast reports whether a step is clean-up: deferred, in a finally block, or after the last check.
func runsLast(step *model.Value) bool {
	for block := range step.In.UpToOwner() {
		if block.Shape == model.Finally || block.Role == model.Deferred {
			return true
		}
	}
	checked := false
	for check := range step.In.Owner().With(model.Checks) {
		if step.Before(check.At) {
			return false
		}
		checked = true
	}
	return checked
}

// isFinalStep reports whether nothing is called after a step, so that it cannot serve its own test.
func isFinalStep(step *model.Value) bool {
	calls := step.In.Owner().Calls
	return step.In.InLoop() == nil && (len(calls) == 0 || !step.Before(calls[len(calls)-1]))
}

// overrides reports whether an event puts back, or sets anew, the state that another set.
func overrides(event, set *model.Event) bool {
	if event == set {
		return false
	}
	return event.Has(model.Restore) && event.Cancels(set.Key) || event.Has(model.SetGlobal|model.Restore) &&
		(model.KeyCovers(event.Key, set.Key) || model.MatchesPattern(event.Key, set.Key) || model.MatchesPattern(set.Key, event.Key))
}

func isUndoneInPlace(set *model.Event) bool {
	for block := set.In.Owner(); block.Shape == model.Function && block.Role != model.Suite; block = block.Parent.Owner() {
		undone := slices.ContainsFunc(block.Events, func(event *model.Event) bool {
			if !overrides(event, set) {
				return false
			}
			if event.At.Before(set.At) && wrapsAnAct(event, set) {
				return true
			}
			// Writing a variable, not a literal, is how a saved value goes back.
			later := !event.At.Before(set.At) || event.Role == model.Deferred
			return runsLast(event.At) || event.At != event.Site || later && (event.Has(model.Restore) || writesVariable(event.At) || wrapsAnAct(set, event)) ||
				!later && runsLast(set.At) // set itself is the way back
		})
		if undone {
			return true
		}
	}
	return false
}

// wrapsAnAct reports whether two changes have calls between them but no check, so that the second is the way back.
func wrapsAnAct(first, second *model.Event) bool {
	owner := first.In.Owner()
	between := func(step *model.Value) bool { return first.At.Before(step) && step.Span.Hi <= second.At.Span.Lo }
	return first.In == second.In && slices.ContainsFunc(owner.Calls, func(call *model.Value) bool { return between(call) && owner.File.API(call).Effects == 0 }) &&
		!slices.ContainsFunc(owner.Events, func(event *model.Event) bool { return event.Has(model.Checks) && between(event.At) })
}

// isUndoneByCallback finds a restore in a function that the test hands out, as in an error handler that removes itself.
func isUndoneByCallback(set *model.Event) bool {
	return slices.ContainsFunc(set.In.File.Events, func(event *model.Event) bool {
		return event.Has(model.Restore) && event.In.Owner().Role == model.NoRole && event.In.Within(set.In.Owner()) && overrides(event, set)
	})
}

// isFakedAlready reports whether the clock was fake before the test, so that faking it again changes nothing.
func isFakedAlready(fake *model.Event) bool {
	for earlier := range fake.Earlier() {
		if earlier.Has(model.FakeClock|model.RealClock) && earlier.In.Owner() != fake.In.Owner() {
			return earlier.Has(model.FakeClock) && (earlier.Key == fake.Key || earlier.At == nil)
		}
	}
	return false
}

func writesVariable(step *model.Value) bool {
	return len(step.Args) > 0 && step.Args[len(step.Args)-1].Var != nil
}

// writesBackSaved recognises the last line of `old := x; ...; x = old`.
func writesBackSaved(step *model.Value) bool {
	saved := step.Arg(0).LastWrite().Value
	return step.Is(model.Assign) && saved != nil && saved.Source() == step.X.Source()
}

// isSeenCleared reports whether a test goes on to check that the variable which it set is empty again.
func isSeenCleared(set *model.Event) bool {
	file := set.In.File
	return set.At.Is(model.Assign) && !set.At.Arg(0).Is(model.Null) && slices.ContainsFunc(file.Asserts, func(check *model.Assertion) bool {
		return set.At.Before(check.Start) && check.Start.In.Owner() == set.In.Owner() && slices.ContainsFunc(file.Demands(check), func(demand model.Demand) bool {
			wantsNull := demand.Relation == model.Present && demand.Negated || demand.Relation == model.Equal && !demand.Negated && demand.Right.Is(model.Null)
			return wantsNull && demand.Left.Source() == set.At.X.Source()
		})
	})
}

// isUndoneByResult reports whether a change hands back a function that the test defers, or a spy that it resets in a deferred step.
func isUndoneByResult(set *model.Event) bool {
	chain := set.At
	for chain.Parent.Is(model.Member) || chain.CalledBy() != nil {
		chain = chain.Parent
	}
	if !set.At.Is(model.Call) || !chain.Parent.Is(model.Assign) {
		return false
	}
	for result := range chain.Parent.Targets() {
		if result.Is(model.Ref) && slices.ContainsFunc(result.Var.Reads, func(use *model.Value) bool {
			if set.Site == set.At {
				return use.Parent.Is(model.Member) && use.Parent.CalledBy() != nil && use.In.Enclosing(model.Deferred) != nil
			}
			return use.CalledBy() != nil && runsLast(use.Parent) || use.File().API(use.PassedTo()).Role == model.Deferred
		}) {
			return true
		}
	}
	return false
}

func isUndoneByHook(set *model.Event) bool {
	owner := set.In.Owner()
	for hook := range owner.HooksAround() {
		if hook.Role == model.AfterAll && hook.Bodiless && hook.Parent.Shape == model.Module && hasVictimInFile(set) {
			continue // a setup file tidies up for the next file, and too late for this one's tests
		}
		resets := hook.Role == model.AfterEach || hook.Role == model.AfterAll || hook.Role == model.BeforeEach
		if hook.Has(model.Isolated) || resets && hook != owner && slices.ContainsFunc(hook.Events, func(event *model.Event) bool { return overrides(event, set) }) {
			return true
		}
	}
	return false
}

// hasVictimInFile reports whether a test can run after the change without making it again itself.
func hasVictimInFile(set *model.Event) bool {
	scope := set.In.Owner()
	if scope.Role.IsHook() {
		scope = scope.Parent
	}
	sets := func(block *model.Block) bool {
		return slices.ContainsFunc(block.Events, func(event *model.Event) bool { return overrides(event, set) })
	}
	return slices.ContainsFunc(set.In.File.Tests, func(test *model.Block) bool {
		if test.Span.Lo < scope.Span.Hi || test.Inherits(model.Skip|model.Todo) || sets(test) {
			return false
		}
		for hook := range test.HooksAround() {
			if hook.Role <= model.BeforeEach && sets(hook) {
				return false
			}
		}
		return true
	})
}
