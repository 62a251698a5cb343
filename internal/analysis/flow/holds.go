package flow

import (
	"iter"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Certainty says on how many of the paths to a step something holds.
type Certainty uint8

// The certainties.
const (
	Never Certainty = iota
	May
	Must
)

// fact is a state that some effects start and others end, where their Covers match its key.
type fact struct {
	starts, ends model.Effect
	key          string
}

// holding is where a fact holds in one function.
type holding struct {
	entering Certainty
	nodes    []Certainty // before each node; nil if no step of the function changes the fact
	leaving  Certainty

	// A suite's tests start when its hooks have run, and each hook after those before it.
	prepared   Certainty
	beforeHook map[*model.Block]Certainty
}

// Under tells whether an effect that cancels an event is in force when that happens: from earlier
// in the test, a hook or suite around it, a setup file or the runner's settings.
func Under(event *model.Event, effect model.Effect) Certainty {
	state := fact{starts: effect, key: event.Key}
	switch effect {
	case model.FakeClock:
		state.ends = model.RealClock
	case model.Seed:
		state.ends = model.Unseed
	}
	owner := event.In.Owner()
	known := state.in(owner)
	if known.nodes == nil && !owner.Bodiless {
		return known.entering
	}
	certainty, events := known.entering, owner.Events
	if !owner.Bodiless {
		g := graphOf(owner)
		at := g.nodeOf(event.At)
		certainty, events = known.nodes[at], g.nodes[at].events
	}
	return state.after(certainty, events[:max(slices.Index(events, event), 0)])
}

func (f fact) changedBy(event *model.Event) bool {
	return event.Has(f.starts|f.ends) && event.Cancels(f.key)
}

func (f fact) after(state Certainty, events []*model.Event) Certainty {
	for _, event := range events {
		switch {
		case !f.changedBy(event):
		case event.Has(f.starts):
			state = Must
		default:
			state = Never
		}
	}
	return state
}

func (f fact) in(owner *model.Block) *holding {
	known := analysisOf(owner)
	if known.facts[f] == nil {
		if known.facts == nil {
			known.facts = map[fact]*holding{}
		}
		known.facts[f] = f.through(owner, f.entering(owner))
	}
	return known.facts[f]
}

// entering follows the life cycle to the start of a function.
func (f fact) entering(function *model.Block) Certainty {
	if function.Parent == nil {
		return Never
	}
	around := function.Parent.Owner()
	outer := f.in(around)
	if state, isHook := outer.beforeHook[function]; isHook {
		return state
	}
	if around.Shape != model.Function || around.Role == model.Suite {
		return outer.prepared
	}
	state := outer.entering
	if outer.nodes != nil && function.Value != nil {
		g := graphOf(around)
		at := g.nodeOf(function.Value)
		state = f.after(outer.nodes[at], g.nodes[at].events)
		if call := function.Value.Parent; call.Is(model.Call) { // it takes effect before it runs its callback
			events := g.nodes[g.nodeOf(call)].events
			state = f.after(state, slices.DeleteFunc(slices.Clone(events), func(event *model.Event) bool { return event.Trailing }))
		}
	}
	return f.prepare(around, state, nil)
}

func (f fact) through(function *model.Block, state Certainty) *holding {
	made := &holding{entering: state}
	made.nodes, made.leaving = f.run(function, state)
	if made.prepared = made.leaving; len(function.Hooks) > 0 {
		made.beforeHook = map[*model.Block]Certainty{}
		made.prepared = f.prepare(function, made.leaving, made.beforeHook)
	}
	return made
}

// prepare runs a suite's before hooks, and notes the state that each of them meets.
func (f fact) prepare(suite *model.Block, state Certainty, met map[*model.Block]Certainty) Certainty {
	for _, role := range []model.Role{model.BeforeAll, model.BeforeEach} {
		for _, hook := range suite.Hooks {
			if hook.Role != role {
				continue
			}
			if met != nil {
				met[hook] = state
			}
			_, state = f.run(hook, state)
		}
	}
	return state
}

func (f fact) run(function *model.Block, state Certainty) (nodes []Certainty, leaving Certainty) {
	if function.Bodiless || !slices.ContainsFunc(function.Events, f.changedBy) {
		return nil, f.after(state, function.Events)
	}
	g := graphOf(function)
	nodes, out := make([]Certainty, len(g.nodes)), make([]Certainty, len(g.nodes))
	for at := range g.nodes {
		n, first := &g.nodes[at], true
		nodes[at] = state
		for _, pred := range n.preds {
			switch {
			case !g.counts(pred, n):
			case first:
				nodes[at], first = out[pred], false
			case nodes[at] != out[pred]:
				nodes[at] = May
			}
		}
		out[at] = f.after(nodes[at], n.events)
	}
	return nodes, out[g.exit]
}

// Undone tells on how many of the passing paths from a value to the end of its function one of some events happens.
// A deferred event counts from where it is registered, also before the value.
func Undone(v *model.Value, ways []*model.Event) Certainty {
	owner := v.In.Owner()
	if len(ways) == 0 {
		return Never
	}
	g, barriers := graphOf(owner), map[id]bool{}
	for _, event := range ways {
		at, lasting := g.nodeOf(event.At), event.Role == model.Deferred
		if deferred := event.In.Enclosing(model.Deferred); deferred != nil && deferred.Within(owner) && !v.In.Within(deferred) {
			at, lasting = g.regions[deferred].fork, true
		}
		if from := g.nodeOf(v); at == from || lasting && g.precedes(at, from) {
			return Must
		}
		barriers[at] = true
	}
	return g.blocked(g.nodeOf(v), barriers)
}

// blocked tells how many of the passing paths from a node to the exit meet a barrier.
func (g *graph) blocked(from id, barriers map[id]bool) Certainty {
	met, escapes, seen := false, false, map[id]bool{}
	for queue := []id{from}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		switch escapes = escapes || at == g.exit; {
		case barriers[at]:
			met = met || g.nodes[at].live && g.passesFrom(at)
		case !g.nodes[at].ends:
			for _, next := range g.nodes[at].succs {
				if !seen[next] {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
	}
	switch {
	case !escapes:
		return Must
	case met:
		return May
	}
	return Never
}

// passesFrom reports whether the test can still pass from a node.
func (g *graph) passesFrom(at id) bool {
	for !g.nodes[at].ends && len(g.nodes[at].succs) == 1 {
		at = g.nodes[at].succs[0]
	}
	return !g.nodes[at].ends
}

// Earlier yields the events with any of some effects that can run before another, the nearest first.
func Earlier(event *model.Event, effects model.Effect) iter.Seq[*model.Event] {
	return func(yield func(*model.Event) bool) {
		own := event.In.Owner()
		for block := own; block != nil; block = block.Parent {
			events := block.Events
			if !block.Has(effects) {
				events = nil
			}
			for _, other := range slices.Backward(events) {
				if other.Has(effects) && runsFirst(other, event) && !yield(other) {
					return
				}
			}
			for _, hook := range slices.Backward(block.Hooks) {
				if hook == own || hook.Role > model.BeforeEach {
					continue
				}
				for _, other := range slices.Backward(hook.Events) {
					if other.Has(effects) && !yield(other) {
						return
					}
				}
			}
		}
	}
}

func runsFirst(a, b *model.Event) bool {
	switch owner := a.In.Owner(); {
	case a.At == b.At: // both are in one helper, whose events are in order
		return slices.Index(owner.Events, a) < slices.Index(owner.Events, b)
	case !a.At.In.Within(owner): // it is said of the declaration
		return !a.Trailing
	}
	return Precedes(a.At, b.At)
}
