package flaky

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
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

// holderOf names what holds the changed state, such as `$_POST` or `process.env`.
func holderOf(set *model.Event) string {
	label := set.At.Label()
	if end := strings.LastIndexAny(label, ".["); end > 0 {
		return label[:end]
	}
	return label
}

func checkLeakedState(pass *rule.Pass) {
	seen, warned := map[stateIn]bool{}, map[string]bool{}
	var last *model.Value
	var lastWarned stateIn
	for set := range executed(pass.File, model.SetGlobal|model.Clears) {
		changes, owner := rule.Shared(pass, newStateChanges), set.In.Owner()
		if set.Has(model.Clears) && !changes.takesAway(set) {
			continue
		}
		if seen[stateIn{owner, set.Key}] || set.At == last || !changes.canLeak(set) || racesWithOthers(set) && pass.Runs(sharedState.ID) {
			continue
		}
		seen[stateIn{owner, set.Key}] = true
		undone := changes.undone(set)
		if undone == flow.Must || set.Has(model.FakeClock) && isFakedAlready(set) || !pass.File.Dialect.SharedProcess && !changes.hasVictim(set) {
			continue
		}
		last = set.At
		format := "`%s` changes global state that is never put back, so later tests depend on this one"
		if undone == flow.May {
			format = "`%s` changes global state that is put back only on some paths, so later tests depend on this one"
		}
		found := pass.Reportf(set.At.Focus(), format, set.At.Label())
		found.Help, found.Fix = advice(pass, set, model.SetGlobal), rewrite.Setenv(pass, set)
		rule.Weigh(found, set.Site != set.At || owner.Role != model.Test, rule.Doubt("a hook's or helper's change is mostly meant to last"))
		rule.Weigh(found, set.MayBeHarmless, rule.Doubt("the code under test or the framework often puts this back"))
		rule.Weigh(found, set.Has(model.Clears) && !isSetUp(set), rule.Doubt("the entry may not have been there before"))
		rule.Weigh(found, startsAfresh(set), rule.Doubt("the test wipes this state first, as its neighbours may"))
		rule.Weigh(found, warned[set.Key], rule.Repeat)
		holder := stateIn{owner, holderOf(set)}
		rule.Weigh(found, holder == lastWarned, rule.Minor("the test's first such change gives warning"))
		if found.Evidence.Reason == "" {
			warned[set.Key], lastWarned = true, holder
		}
		relateSite(found, set, "it is changed here")
	}
}

// takesAway reports whether a test removes an entry for its own checks, and not to tidy up after itself or another.
func (c *stateChanges) takesAway(removal *model.Event) bool {
	if removal.In.Owner().Role != model.Test || removal.Site != removal.At || c.runsLast(removal.At) || strings.Contains(removal.Key, model.Unknown) {
		return false
	}
	return !slices.ContainsFunc(c.about(removal.In.File.Root, removal.Key), func(event *model.Event) bool {
		return event.Has(model.SetGlobal) && model.MatchesPattern(event.Key, removal.Key) && event.In.Owner().Role == model.Test
	})
}

// isSetUp reports whether an entry that a test removes is known to have been there for the others.
func isSetUp(removal *model.Event) bool {
	for earlier := range flow.Earlier(removal, model.SetGlobal) {
		if earlier.Key == removal.Key {
			return true
		}
	}
	_, entry, hasEntry := strings.Cut(removal.Key, ":")
	return !hasEntry || entry == "HOME" || entry == "PATH" || entry == "NODE_ENV"
}

// startsAfresh reports whether a test wipes the state before it changes it.
func startsAfresh(set *model.Event) bool {
	owner := set.In.Owner()
	return owner.Has(model.Restore) && slices.ContainsFunc(owner.Events, func(event *model.Event) bool {
		return event.Has(model.Restore) && !event.Has(model.SetGlobal) && len(event.At.Args) == 0 && event.Cancels(set.Key) && flow.Precedes(event.At, set.At)
	})
}

func (c *stateChanges) canLeak(set *model.Event) bool {
	switch owner := set.In.Owner(); {
	case owner.Role != model.Test && owner.Role != model.BeforeEach && owner.Role != model.BeforeAll,
		writesBackSaved(set.At), set.In.Inherits(model.Isolated), flow.Skipped(set.In), !flow.Reachable(set.At),
		c.runsLast(set.At) && (set.In.Enclosing(model.Deferred) != nil || writesVariable(set.At) || isFinalStep(set.At)):
		return false
	case owner.Role.IsHook():
		// At the top it is for the whole file or package, on purpose. Alone in a class, its counterpart is out of sight.
		home := owner.Parent.Owner()
		return home.Shape != model.Module && (home.Role != model.NoRole || len(home.Hooks) > 1)
	}
	return true
}

// isFinalStep reports whether nothing is called after a step, so that it cannot serve its own test.
func isFinalStep(step *model.Value) bool {
	calls := step.In.Owner().Calls
	return step.In.InLoop() == nil && (len(calls) == 0 || calls[len(calls)-1].Order <= step.Order)
}

// isFakedAlready reports whether the clock was fake before the test, so that faking it again changes nothing.
func isFakedAlready(fake *model.Event) bool {
	for earlier := range flow.Earlier(fake, model.FakeClock|model.RealClock) {
		if earlier.In.Owner() != fake.In.Owner() {
			return earlier.Has(model.FakeClock) && (earlier.Key == fake.Key || earlier.At == nil)
		}
	}
	return false
}

// hasVictim reports whether a test of the file can run after a change without making it again itself.
func (c *stateChanges) hasVictim(set *model.Event) bool {
	scope := set.In.Owner()
	if scope.Role.IsHook() {
		scope = scope.Parent
	}
	victim, known := c.lastVictim[set.Key]
	if !known {
		for _, test := range slices.Backward(set.In.File.Tests) {
			if !flow.Skipped(test) && !c.isSetFor(test, set) {
				victim = test
				break
			}
		}
		c.lastVictim[set.Key] = victim
	}
	return victim != nil && victim.Span.Lo >= scope.Span.Hi
}

// isSetFor reports whether a test starts with its own value. What a hook does once for the whole file gives it none.
func (c *stateChanges) isSetFor(test *model.Block, set *model.Event) bool {
	if slices.ContainsFunc(mayConcern(c.own, test, test.Events, set.Key), func(event *model.Event) bool { return concerns(event, set) }) {
		return true
	}
	for suite := test.Parent; suite != nil; suite = suite.Parent {
		if hooks := c.hooksOf(suite, set); hooks.beforeEach || hooks.beforeAll && suite.Parent != nil {
			return true
		}
	}
	return false
}
