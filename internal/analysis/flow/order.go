package flow

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Reachable reports whether a value can be evaluated: no jump cuts it off, and something uses each function around it.
func Reachable(v *model.Value) bool { return reachable(v, true) }

func reachable(v *model.Value, followsUses bool) bool {
	for ; v != nil; v = ownerOf(v.In).Value {
		owner := ownerOf(v.In)
		if len(owner.Exits) > 0 && owner.Shape == model.Function {
			if g := graphOf(owner); !g.nodes[g.nodeOf(v)].reached {
				return false
			}
		}
		if owner.Role != model.NoRole || owner.Shape != model.Function {
			break
		}
		if named := owner.Holder; named != nil {
			// Where a named function is written does not say when it runs.
			return named.In.Func().Shape != model.Function ||
				slices.ContainsFunc(named.Reads, func(use *model.Value) bool { return !followsUses || reachable(use, false) })
		}
	}
	return true
}

// Always reports whether every way through a function that passes evaluates one of its values.
func Always(v *model.Value) bool {
	g := graphOf(ownerOf(v.In))
	return g.dominates(g.nodeOf(v), g.exit)
}

// Unavoidable reports whether no return or branch leads past a value in its own function. It goes by syntax
// alone, so it holds for a value that fails the test, and it can be asked while a file is being linked.
func Unavoidable(v *model.Value) bool {
	function := v.In.Func()
	if v.In == function && len(function.Exits) == 0 {
		return true
	}
	g := plainGraph(function)
	return g.dominates(g.nodeOf(v), g.exit) || v.In == function && !g.nodes[g.exit].live
}

// Precedes reports whether b can be evaluated after a, without going round a loop. A callback counts from
// where it is written, and hooks and tests by the runner's life cycle.
func Precedes(a, b *model.Value) bool {
	a, b, owner := inOneOwner(a, b)
	switch {
	case owner == nil || a == b:
		return false
	case owner.Shape != model.Function || owner.Role == model.Suite:
		if first, second := phaseOf(a), phaseOf(b); first != second {
			return first < second
		}
		return evaluatedFirst(a, b)
	case a.In == b.In:
		return evaluatedFirst(a, b)
	}
	g := graphOf(owner)
	from, to := g.nodeOf(a), g.nodeOf(b)
	return from == to && evaluatedFirst(a, b) || g.precedes(from, to)
}

// Dominates reports whether a has been evaluated on every way to b on which the test has not failed.
func Dominates(a, b *model.Value) bool {
	first, second, owner := inOneOwner(a, b)
	if !Precedes(a, b) {
		return false
	}
	if first != a { // of the functions that hold a, only a hook is sure to have run
		hook := ownerOf(a.In)
		return hook.Value == first && (hook.Role == model.BeforeEach || hook.Role == model.BeforeAll) && Always(a)
	}
	if first.In == second.In {
		return true
	}
	g := graphOf(owner)
	return g.dominates(g.nodeOf(first), g.nodeOf(second))
}

func evaluatedFirst(a, b *model.Value) bool {
	return a.Order < b.Order || a.Order == b.Order && !a.IsStep() && (b.IsStep() || a.Span.Hi < b.Span.Hi)
}

// inOneOwner replaces each value by the function around it, until both lie in one graph.
func inOneOwner(a, b *model.Value) (first, second *model.Value, owner *model.Block) {
	for a != nil && b != nil && a.File() == b.File() {
		switch ofA, ofB := ownerOf(a.In), ownerOf(b.In); {
		case ofA == ofB:
			return a, b, ofA
		case ofB.Within(ofA):
			b = ofB.Value
		default:
			a = ofA.Value
		}
	}
	return nil, nil, nil
}

// phaseOf says when the runner gets to a value of a suite. The suite's own code has ended before any hook starts.
func phaseOf(v *model.Value) int {
	if !v.Is(model.Func) && !v.Is(model.Class) {
		return 0
	}
	switch v.Block.Role {
	case model.BeforeAll:
		return 1
	case model.BeforeEach:
		return 2
	case model.AfterEach:
		return 4
	case model.AfterAll:
		return 5
	case model.Provider:
		return 0
	}
	return 3
}

// precedes reports whether a path leads from one node to another. It does if the first is ahead in two depth-first
// orders, one that takes each fork's arms from the left and one from the right, and does not return before the
// second. Where a break or continue crosses other paths, it may say so wrongly.
func (g *graph) precedes(from, to id) bool {
	if from >= to {
		return false
	}
	g.order()
	return (to <= g.reach[from] || to >= g.returned) && g.orders[0][from] > g.orders[0][to] && g.orders[1][from] > g.orders[1][to]
}

func (g *graph) order() {
	if g.orders[0] != nil {
		return
	}
	g.reach = make([]id, len(g.nodes))
	for at := g.returned - 1; at >= entry; at-- {
		g.reach[at] = at
		for _, next := range g.nodes[at].succs {
			g.reach[at] = max(g.reach[at], g.reach[next])
		}
	}
	for side := range g.orders {
		finished, count := make([]id, len(g.nodes)), id(0)
		var visit func(at id)
		visit = func(at id) {
			succs := g.nodes[at].succs
			for i := range succs {
				if next := succs[[]int{i, len(succs) - 1 - i}[side]]; finished[next] == 0 {
					visit(next)
				}
			}
			count++
			finished[at] = count
		}
		for at := range g.nodes {
			if finished[at] == 0 {
				visit(id(at))
			}
		}
		g.orders[side] = finished
	}
}

// interval holds the numbers that a node and all that it dominates have in a walk of the dominator tree.
type interval struct{ first, size id }

func (g *graph) dominates(a, b id) bool {
	g.dominate()
	outer, inner := g.dominators[a], g.dominators[b]
	return outer.first <= inner.first && inner.first < outer.first+outer.size
}

// dominate needs one pass, since the nodes are in topological order.
func (g *graph) dominate() {
	if g.dominators != nil {
		return
	}
	parents := make([]id, len(g.nodes))
	for at := 1; at < len(g.nodes); at++ {
		parents[at] = g.commonDominator(&g.nodes[at], parents)
	}
	g.dominators = make([]interval, len(g.nodes))
	for at := len(g.nodes) - 1; at >= 0; at-- {
		if g.dominators[at].size++; at > 0 {
			g.dominators[parents[at]].size += g.dominators[at].size
		}
	}
	used := make([]id, len(g.nodes))
	for at := 1; at < len(g.nodes); at++ {
		parent := parents[at]
		g.dominators[at].first = g.dominators[parent].first + 1 + used[parent]
		used[parent] += g.dominators[at].size
	}
}

func (g *graph) commonDominator(n *node, parents []id) id {
	common := none
	slices.Sort(n.preds) // from the last, each search goes on where the one before it stopped
	for _, pred := range slices.Backward(n.preds) {
		if !g.counts(pred, n) {
			continue
		}
		if common == none {
			common = pred
		}
		for common != pred {
			if common > pred {
				common = parents[common]
			} else {
				pred = parents[pred]
			}
		}
	}
	return max(common, entry)
}

// counts leaves out the ways to a node on which the test has failed, unless there are no others.
func (g *graph) counts(pred id, n *node) bool {
	return g.nodes[pred].passes() || !n.live && g.nodes[pred].reached
}
