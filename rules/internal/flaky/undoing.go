package flaky

import (
	"slices"
	"sort"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// stateIn is a piece of global state as one block meets it.
type stateIn struct {
	block *model.Block
	key   string
}

// stateChanges tells how a file's changes of state are undone, and keeps what its tests share.
type stateChanges struct {
	events     []*model.Event // that set or restore, in the order of evaluation
	checks     map[*model.Block]*flow.Marks
	actions    map[*model.Block]*flow.Marks
	hooks      map[stateIn]hookEffects
	lastVictim map[string]*model.Block
	// A function's changes with those of its callbacks, and without.
	all, own   map[*model.Block]keyedEvents
	nullChecks map[*model.Block]map[string][]*model.Value // by the text of their subjects
}

func newStateChanges(file *model.File) *stateChanges {
	return &stateChanges{
		events: slices.Collect(file.With(model.SetGlobal | model.Restore)),
		checks: map[*model.Block]*flow.Marks{}, actions: map[*model.Block]*flow.Marks{},
		hooks: map[stateIn]hookEffects{}, lastVictim: map[string]*model.Block{},
		all: map[*model.Block]keyedEvents{}, own: map[*model.Block]keyedEvents{}, nullChecks: map[*model.Block]map[string][]*model.Value{},
	}
}

func (c *stateChanges) inside(block *model.Block) []*model.Event {
	from := func(order uint32) int {
		return sort.Search(len(c.events), func(i int) bool { return c.events[i].At.Order >= order })
	}
	first := from(block.Order)
	return c.events[first:max(first, from(block.Order+uint32(len(block.Steps))))]
}

// keyedEvents holds changes under their entry, which concerns no other, or under "" if they may concern several.
type keyedEvents map[string][]*model.Event

// entryOf returns the first two parts of a key, or "" if it has fewer or they are computed.
func entryOf(key string) string {
	kind, rest, hasEntry := strings.Cut(key, ":")
	name, _, _ := strings.Cut(rest, ":")
	if !hasEntry || strings.Contains(kind+name, model.Unknown) {
		return ""
	}
	return key[:len(kind)+1+len(name)]
}

// mayConcern picks from a function's events those that may concern a key, and keeps its index of them.
func mayConcern(indexes map[*model.Block]keyedEvents, function *model.Block, events []*model.Event, key string) []*model.Event {
	entry := entryOf(key)
	if entry == "" {
		return events
	}
	index := indexes[function]
	if index == nil {
		index = keyedEvents{}
		for _, event := range events {
			under := entryOf(event.Key)
			if slices.ContainsFunc(event.Covers, func(cover string) bool { return entryOf(cover) != under }) {
				under = ""
			}
			if event.Has(model.SetGlobal | model.Restore) {
				index[under] = append(index[under], event)
			}
		}
		indexes[function] = index
	}
	return slices.Concat(index[entry], index[""])
}

// about returns the changes in a function and its callbacks that may concern a key.
func (c *stateChanges) about(function *model.Block, key string) []*model.Event {
	return mayConcern(c.all, function, c.inside(function), key)
}

// concerns reports whether an event puts back, or sets, the state that another set.
func concerns(event, set *model.Event) bool {
	return event.Has(model.Restore) && event.Cancels(set.Key) || event.Has(model.SetGlobal|model.Restore) &&
		(model.KeyCovers(event.Key, set.Key) || model.MatchesPattern(event.Key, set.Key) || model.MatchesPattern(set.Key, event.Key))
}

// undone tells on how many of a test's passing paths a change is put back.
func (c *stateChanges) undone(set *model.Event) flow.Certainty {
	if c.isUndoneByHook(set) || c.isUndoneByCallback(set) || c.isUndoneByResult(set) || c.isSeenCleared(set) {
		return flow.Must
	}
	undone := flow.Never
	// The test around a subtest may put it back, too.
	for at := set.At; at != nil && at.In.Owner().Shape == model.Function && at.In.Owner().Role != model.Suite; at = at.In.Owner().Value {
		var ways []*model.Event
		for _, event := range c.about(at.In.Owner(), set.Key) {
			switch {
			case event == set || event.In.Owner() != at.In.Owner() || !concerns(event, set):
			case flow.Precedes(event.At, set.At) && (event.At != event.Site || c.runsLast(set.At) || c.wrapsAnAct(event, set)), sharesGuard(event, set):
				return flow.Must // a helper has arranged for it, or set is itself the way back
			case c.putsBack(event, set):
				ways = append(ways, event)
			}
		}
		if undone = max(undone, flow.Undone(at, ways)); undone == flow.Must {
			break
		}
	}
	return undone
}

// putsBack tells the way back from a further change. Writing a variable, not a literal, is how a saved value goes back.
func (c *stateChanges) putsBack(event, set *model.Event) bool {
	return event.Has(model.Restore) || event.At != event.Site || writesVariable(event.At) || c.runsLast(event.At) || c.wrapsAnAct(set, event)
}

// sharesGuard reports whether a later change is made on the condition of the first, or if there was a value to save.
func sharesGuard(later, set *model.Event) bool {
	guard := later.In.Cond
	if guard == nil || later.In == set.In || !flow.Precedes(set.At, later.At) || !flow.Completes(later.In) {
		return false
	}
	saved := later.At.Arg(len(later.At.Args) - 1)
	for part := range guard.Parts() {
		if saved != nil && saved.Var != nil && part.Var == saved.Var {
			return true
		}
	}
	return model.Same(guard, set.In.Cond) && later.In.Else == set.In.Else
}

func (c *stateChanges) checksOf(block *model.Block) *flow.Marks {
	owner := block.Owner()
	if c.checks[owner] == nil {
		c.checks[owner] = flow.MarkEffects(owner, model.Checks)
	}
	return c.checks[owner]
}

// runsLast reports whether a step is clean-up: deferred, in a finally block, or after the last check.
func (c *stateChanges) runsLast(step *model.Value) bool {
	for block := range step.In.UpToOwner() {
		if block.Shape == model.Finally || block.Role == model.Deferred {
			return true
		}
	}
	checks := c.checksOf(step.In)
	return checks.Before(step) != nil && checks.After(step) == nil
}

// wrapsAnAct reports whether two changes have calls between them but no check, so that the second is the way back.
func (c *stateChanges) wrapsAnAct(first, second *model.Event) bool {
	if first.In != second.In {
		return false
	}
	owner := first.In.Owner()
	if c.actions[owner] == nil {
		c.actions[owner] = flow.Mark(owner, func(step *model.Value, _ []*model.Event) bool {
			return step.Is(model.Call) && owner.File.API(step).Effects == 0
		})
	}
	between := func(marks *flow.Marks) bool {
		step := marks.After(first.At)
		return step != nil && flow.Precedes(step, second.At) && !second.At.Span.Contains(step.Span)
	}
	return between(c.actions[owner]) && !between(c.checksOf(owner))
}

// isUndoneByCallback finds the way back in a function that the test hands out, as to a promise's then.
func (c *stateChanges) isUndoneByCallback(set *model.Event) bool {
	return slices.ContainsFunc(c.about(set.In.Owner(), set.Key), func(event *model.Event) bool {
		return event.In.Owner().Role == model.NoRole && (event.Has(model.Restore) || writesBackSaved(event.At)) && concerns(event, set)
	})
}

func writesVariable(step *model.Value) bool {
	return len(step.Args) > 0 && step.Args[len(step.Args)-1].Var != nil
}

// writesBackSaved recognises the last line of `old := x; ...; x = old`.
func writesBackSaved(step *model.Value) bool {
	saved := flow.LastWrite(step.Arg(0)).Value
	return step.Is(model.Assign) && saved != nil && saved.Source() == step.X.Source()
}

// isSeenCleared reports whether a test goes on to check that the variable which it set is empty again.
func (c *stateChanges) isSeenCleared(set *model.Event) bool {
	if !set.At.Is(model.Assign) || set.At.Arg(0).Is(model.Null) {
		return false
	}
	owner := set.In.Owner()
	if c.nullChecks[owner] == nil {
		c.nullChecks[owner] = nullChecksIn(owner)
	}
	return slices.ContainsFunc(c.nullChecks[owner][set.At.X.Source()], func(check *model.Value) bool { return flow.Precedes(set.At, check) })
}

func nullChecksIn(function *model.Block) map[string][]*model.Value {
	checks := map[string][]*model.Value{}
	for _, check := range function.Asserts() {
		for _, demand := range function.File.Demands(check) {
			if demand.Relation == model.Present && demand.Negated || demand.Relation == model.Equal && !demand.Negated && demand.Right.Is(model.Null) {
				checks[demand.Left.Source()] = append(checks[demand.Left.Source()], check.Start)
			}
		}
	}
	return checks
}

// isUndoneByResult reports whether a change hands back a function that the test defers, or a spy that it resets in a deferred step.
func (c *stateChanges) isUndoneByResult(set *model.Event) bool {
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
			return use.CalledBy() != nil && c.runsLast(use.Parent) || use.File().API(use.PassedTo()).Role == model.Deferred
		}) {
			return true
		}
	}
	return false
}

// hookEffects says which of a suite's hooks touch a piece of state.
type hookEffects struct {
	beforeAll, beforeEach bool
	resetting             []*model.Block // some of those that run between tests, or after them
	afterFile             bool           // a setup file tidies up for the next file
}

func (c *stateChanges) hooksOf(suite *model.Block, set *model.Event) hookEffects {
	effects, known := c.hooks[stateIn{suite, set.Key}]
	if known || len(suite.Hooks) == 0 {
		return effects
	}
	for _, hook := range suite.Hooks {
		touches := slices.ContainsFunc(hook.Events, func(event *model.Event) bool { return concerns(event, set) })
		effects.beforeAll = effects.beforeAll || touches && hook.Role == model.BeforeAll
		effects.beforeEach = effects.beforeEach || touches && hook.Role == model.BeforeEach
		switch {
		case touches && hook.Role == model.AfterAll && hook.Bodiless && suite.Shape == model.Module:
			effects.afterFile = true
		case (touches && hook.Role != model.BeforeAll || hook.Has(model.Isolated)) && len(effects.resetting) < 2:
			effects.resetting = append(effects.resetting, hook)
		}
	}
	c.hooks[stateIn{suite, set.Key}] = effects
	return effects
}

func (c *stateChanges) isUndoneByHook(set *model.Event) bool {
	owner := set.In.Owner()
	for suite := owner; suite != nil; suite = suite.Parent {
		hooks := c.hooksOf(suite, set)
		if slices.ContainsFunc(hooks.resetting, func(hook *model.Block) bool { return hook != owner }) || hooks.afterFile && !c.hasVictim(set) {
			return true
		}
	}
	return false
}
