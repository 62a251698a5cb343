package flow

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Marks are some of a function's steps, with the ways to, from and around them. Each question takes constant time.
type Marks struct {
	*graph
	marked         []bool
	bars           []bool // the marks, and each choice that has a mark fail the test in one arm, and so is a check itself
	next, previous []id   // the nearest marked node that can run after and before each node
	unmarkedTo     []bool // a passing path from the entry gets here without a mark
	unmarkedFrom   []bool // and one gets from here to the exit
}

// Mark picks steps of the function that a block's code belongs to. A step is a call, an assignment or a jump.
func Mark(block *model.Block, picks func(step *model.Value, events []*model.Event) bool) *Marks {
	g := graphOf(ownerOf(block))
	count := len(g.nodes)
	flags, links := make([]bool, 4*count), make([]id, 2*count)
	m := &Marks{
		graph: g, marked: flags[:count], unmarkedTo: flags[count : 2*count], unmarkedFrom: flags[2*count : 3*count], bars: flags[3*count:],
		next: links[:count], previous: links[count:],
	}
	for at := range g.nodes {
		n := &g.nodes[at]
		m.marked[at] = n.step != nil && n.reached && picks(n.step, n.events)
		if m.bars[at] = m.marked[at]; m.marked[at] && n.ends && n.step.In.Shape == model.Branch {
			m.bars[g.regions[n.step.In].fork] = true
		}
	}
	m.lookBack()
	m.lookAhead()
	return m
}

func (m *Marks) lookBack() {
	for at := range m.nodes {
		n := &m.nodes[at]
		m.previous[at], m.unmarkedTo[at] = none, at == int(entry)
		for _, pred := range n.preds {
			m.previous[at] = max(m.previous[at], m.orSelf(pred, m.previous))
			m.unmarkedTo[at] = m.unmarkedTo[at] || m.unmarkedTo[pred] && !m.bars[pred] && !m.nodes[pred].ends
		}
	}
}

func (m *Marks) lookAhead() {
	for at, n := range slices.Backward(m.nodes) {
		m.next[at], m.unmarkedFrom[at] = none, at == int(m.exit)
		for _, succ := range n.succs {
			if found := m.orSelf(succ, m.next); found != none && (m.next[at] == none || found < m.next[at]) {
				m.next[at] = found
			}
			m.unmarkedFrom[at] = m.unmarkedFrom[at] || !n.ends && m.unmarkedFrom[succ] && !m.bars[succ]
		}
	}
}

// MarkEffects picks the steps that have any of the effects.
func MarkEffects(block *model.Block, effects model.Effect) *Marks {
	return Mark(block, func(_ *model.Value, events []*model.Event) bool {
		return slices.ContainsFunc(events, func(event *model.Event) bool { return event.Has(effects) })
	})
}

func (m *Marks) orSelf(at id, nearest []id) id {
	if m.marked[at] {
		return at
	}
	return nearest[at]
}

func (m *Marks) stepAt(at id) *model.Value {
	if at == none {
		return nil
	}
	return m.nodes[at].step
}

// First returns the first mark that can run, or nil.
func (m *Marks) First() *model.Value { return m.stepAt(m.next[entry]) }

// After returns the first mark that can run after a value, or nil. At a fork it looks into the first arm first.
func (m *Marks) After(v *model.Value) *model.Value { return m.stepAt(m.next[m.nodeOf(v)]) }

// Before returns the last mark that can run before a value, or nil.
func (m *Marks) Before(v *model.Value) *model.Value {
	if at := m.nodeOf(v); !v.IsStep() {
		return m.stepAt(m.orSelf(at, m.previous))
	}
	return m.stepAt(m.previous[m.nodeOf(v)])
}

// AvoidedFrom reports whether the function can pass without meeting a mark, once it has come to the choice of an arm.
func (m *Marks) AvoidedFrom(arm *model.Block) bool { return m.unmarkedFrom[m.regions[arm].fork] }

// AvoidedAround reports whether the function can come to the choice of an arm and pass without any mark at all.
func (m *Marks) AvoidedAround(arm *model.Block) bool {
	fork := m.regions[arm].fork
	return m.unmarkedTo[fork] && !m.bars[fork] && m.unmarkedFrom[fork]
}

// AfterArms returns the first mark that can run after the statement that an arm belongs to, or nil.
func (m *Marks) AfterArms(arm *model.Block) *model.Value {
	return m.stepAt(m.next[m.regions[arm].after])
}

// Completes reports whether a block can run off its end, with the test still passing.
func Completes(block *model.Block) bool {
	g := graphOf(ownerOf(block))
	return g.regions[block] != nil && g.nodes[g.regions[block].end].passes()
}
