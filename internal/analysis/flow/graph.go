// Package flow answers questions about the order in which a file's code runs: what can be reached, what
// precedes or dominates what, which write a use sees, and which effects may or must hold at a step.
//
// A function's graph is built when a question first needs it. It has a node for each step, with the
// callbacks that run in place inlined and the deferred ones at its end. The runner's life cycle joins the
// graphs: setup files, a suite's own code, before hooks, the test, after hooks.
//
// A loop is taken to run at least once, and is followed for one round, so every graph is acyclic.
package flow

import (
	"sync"

	"github.com/testvet/testvet/internal/analysis/model"
)

// id is a node's number. Every edge leads to a higher one.
type id = int32

const (
	entry id = 0
	none  id = -1
)

type node struct {
	step         *model.Value // nil where paths only part or join
	events       []*model.Event
	preds, succs []id
	reached      bool // some path leads here
	live         bool // some path leads here on which the test has neither failed nor been skipped
	ends         bool // no path that goes on from here passes
}

// passes reports whether a path that leaves the node can still pass.
func (n *node) passes() bool { return n.live && !n.ends }

// region is where a block lies in a graph.
type region struct {
	fork  id // where its statement chooses an arm; for a deferred function, where it is registered
	start id
	end   id // where it runs off its end
	after id // where the code around it goes on
}

type graph struct {
	function *model.Block
	nodes    []node
	at, past []id // for each step: its node, and where the code goes on; entry if it is another function's
	regions  map[*model.Block]*region
	returned id // the body has ended, and what was deferred is still to run
	exit     id

	orders     [2][]id // see precedes
	reach      []id    // the last node of the body that each node leads to
	dominators []interval
}

// analysis is what is kept of one function. Workers share that of a helper file.
type analysis struct {
	plainOnce sync.Once
	plain     *graph
	linked    *graph
	facts     map[fact]*holding
	skipOnce  sync.Once
	skipped   bool

	mutex    sync.Mutex
	entering map[*model.Var]model.Write
}

func analysisOf(function *model.Block) *analysis {
	if function.Flow.Load() == nil {
		function.Flow.CompareAndSwap(nil, &analysis{})
	}
	return function.Flow.Load().(*analysis)
}

// plainGraph goes by a function's syntax alone, so it serves while a file is being linked, and in helper files.
func plainGraph(function *model.Block) *graph {
	known := analysisOf(function)
	known.plainOnce.Do(func() {
		known.plain = build(function, false)
		known.plain.order()
		known.plain.dominate()
	})
	return known.plain
}

// graphOf returns the graph of a block that is its own owner.
func graphOf(owner *model.Block) *graph {
	if !owner.File.Linked {
		return plainGraph(owner)
	}
	known := analysisOf(owner)
	if known.linked == nil {
		known.linked = build(owner, true)
	}
	return known.linked
}

// ownerOf returns the function in whose graph a block's code lies.
func ownerOf(block *model.Block) *model.Block {
	if block.File.Linked {
		return block.Owner()
	}
	return block.Func()
}

// slot returns a step's index in at and past, or false for a value that is no step of the function.
func (g *graph) slot(v *model.Value) (int, bool) {
	index := int(v.Order) - int(g.function.Order)
	return index, index >= 0 && index < len(g.at) && g.function.Steps[index] == v
}

// nodeOf returns a step's node. Any other value lies just after the node that it returns.
func (g *graph) nodeOf(v *model.Value) id {
	index, isStep := g.slot(v)
	if isStep {
		return g.at[index]
	}
	around := g.regions[v.In]
	switch {
	case around == nil:
		return entry
	case v.Order <= v.In.Order || index > len(g.at):
		return around.start
	}
	previous := g.function.Steps[index-1].In
	if previous == v.In {
		return g.past[index-1]
	}
	for previous.Parent != nil && previous.Parent != v.In {
		previous = previous.Parent
	}
	if inner := g.regions[previous]; inner != nil {
		return inner.after
	}
	return around.start
}
