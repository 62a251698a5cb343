package flow

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
)

// builder walks a function's blocks in the order of evaluation.
type builder struct {
	*graph
	linked    bool
	tail      id
	targets   []*target
	events    map[*model.Value][]*model.Event
	callbacks map[*model.Value][]*model.Block // by the call that runs them
	deferred  []*model.Block
}

// target is a function, loop or try around the code that is being walked, with the jumps that end there.
type target struct {
	shape    model.Shape // Function, Loop, Catch or Finally
	leaving  []id        // returns, breaks, or steps that can throw
	rounds   []id        // continues
	delaying []*model.Value
}

func build(function *model.Block, linked bool) *graph {
	steps := len(function.Steps)
	slots := make([]id, 2*steps)
	b := &builder{linked: linked, graph: &graph{function: function, at: slots[:steps], past: slots[steps:], regions: map[*model.Block]*region{}}}
	b.nodes = append(make([]node, 0, min(steps, 64)+8), node{reached: true, live: true})
	var trailing []*model.Event
	if linked {
		trailing = b.placeEvents()
	}
	b.body(function)
	b.returned = b.tail
	for len(b.deferred) > 0 {
		last := b.deferred[len(b.deferred)-1]
		b.deferred = b.deferred[:len(b.deferred)-1]
		registered := *b.regions[last]
		b.body(last)
		b.regions[last].fork, b.regions[last].after = registered.fork, registered.after
	}
	b.exit = b.add(b.tail)
	b.nodes[b.exit].events = trailing
	return b.graph
}

// placeEvents sorts the function's events by their steps. Those of its declaration happen around it.
func (b *builder) placeEvents() (trailing []*model.Event) {
	b.events = make(map[*model.Value][]*model.Event, len(b.function.Events))
	b.callbacks = map[*model.Value][]*model.Block{}
	for _, event := range b.function.Events {
		switch {
		case event.At != nil && event.At.In.Within(b.function):
			b.events[event.At] = append(b.events[event.At], event)
		case event.Trailing:
			trailing = append(trailing, event)
		default:
			b.nodes[entry].events = append(b.nodes[entry].events, event)
		}
	}
	return trailing
}

// add makes a node that follows others, and goes on from it. Without any, it starts dead code.
func (b *builder) add(preds ...id) id {
	made, number := node{preds: make([]id, 0, len(preds))}, id(len(b.nodes))
	for _, pred := range preds {
		from := &b.nodes[pred]
		from.succs, made.preds = append(from.succs, number), append(made.preds, pred)
		made.reached, made.live = made.reached || from.reached, made.live || from.passes()
	}
	b.nodes, b.tail = append(b.nodes, made), number
	return number
}

func (b *builder) within(shape model.Shape, walk func()) *target {
	made := &target{shape: shape}
	b.targets = append(b.targets, made)
	walk()
	b.targets = b.targets[:len(b.targets)-1]
	return made
}

func (b *builder) body(function *model.Block) {
	returns := b.within(model.Function, func() { b.block(function, b.tail) }).leaving
	b.regions[function].after = b.add(append(returns, b.tail)...)
}

// block walks a block that is entered from a fork, or from the arm before it.
func (b *builder) block(block *model.Block, fork id, others ...id) {
	made := &region{fork: fork, start: b.add(append(others, fork)...)}
	b.regions[block] = made
	steps, inner := block.Steps, block.Inner
	for len(steps)+len(inner) > 0 {
		if len(inner) == 0 || len(steps) > 0 && steps[0].Order < inner[0].Order {
			b.step(steps[0])
			steps = steps[1:]
			continue
		}
		child := inner[0]
		steps, inner = steps[len(child.Steps):], inner[1+len(child.Inner):]
		b.child(child)
	}
	made.end = b.tail
}

func (b *builder) child(block *model.Block) {
	switch arms := block.Arms; {
	case block.Shape == model.Loop:
		b.loop(func() { b.block(block, b.tail) }, isEndless(block))
		b.regions[block].after = b.tail
	case block.Shape <= model.ClassBody:
		b.regions[block] = &region{fork: b.tail, start: b.tail, end: b.tail, after: b.tail}
		b.nested(block)
	case len(arms) == 0: // of a statement that did not parse
		b.branch([]*model.Block{block})
	case block != arms[len(arms)-1]: // the conditions of later arms come first
	case block.Shape == model.Branch:
		b.branch(arms)
	default:
		b.attempt(arms)
	}
}

func (b *builder) nested(function *model.Block) {
	switch call := function.Value.Parent; {
	case !b.linked || !function.Role.InPlace():
	case function.Role == model.Deferred:
		b.deferred = append(b.deferred, function)
		b.regions[function].fork = b.add(b.tail)
		b.regions[function].after = b.tail
	case call.Is(model.Call) && call.In == function.Parent:
		b.callbacks[call] = append(b.callbacks[call], function)
	default:
		b.callback(function)
	}
}

func (b *builder) callback(function *model.Block) {
	written, fork := b.regions[function].after, b.tail
	b.body(function)
	if function.Role == model.OnFailure {
		b.add(fork, b.tail)
	}
	b.regions[function].after = written
}

func (b *builder) step(step *model.Value) {
	index, _ := b.slot(step)
	at, events := b.add(b.tail), b.events[step]
	b.at[index], b.nodes[at].step, b.nodes[at].events = at, step, events
	b.nodes[at].ends = slices.ContainsFunc(events, func(event *model.Event) bool { return event.Has(model.Fail|model.Skip) && !event.Sometimes })
	if step.Kind >= model.Return {
		b.jump(step, at)
		b.past[index] = b.tail
		return
	}
	if handler := b.handler(); handler != nil && step.Is(model.Call) {
		handler.leaving = append(handler.leaving, at)
	}
	if callbacks := b.callbacks[step]; len(callbacks) > 0 {
		for _, callback := range callbacks {
			b.callback(callback)
		}
		if first := slices.IndexFunc(events, func(event *model.Event) bool { return event.Trailing }); first >= 0 {
			last := b.add(b.tail)
			b.nodes[at].events, b.nodes[last].events = events[:first], events[first:]
		}
	}
	b.past[index] = b.tail
}

// handler returns the innermost try that has a catch, or nil.
func (b *builder) handler() *target {
	for _, around := range slices.Backward(b.targets) {
		if around.shape == model.Catch {
			return around
		}
	}
	return nil
}

// jump leads a return, throw, break or continue to its target, through the finally blocks on the way.
func (b *builder) jump(exit *model.Value, from id) {
	if exit.Is(model.Throw) {
		b.nodes[from].ends = b.handler() == nil
	}
	labelled, landed := exit.Name != "", false
	for _, around := range slices.Backward(b.targets) {
		switch {
		case around.shape == model.Finally:
			around.leaving, around.delaying = append(around.leaving, from), append(around.delaying, exit)
			b.add()
			return
		case around.shape == model.Loop && exit.Is(model.Continue):
			around.rounds = append(around.rounds, from)
		case around.shape == model.Loop && exit.Is(model.Break), around.shape == model.Catch && exit.Is(model.Throw),
			around.shape == model.Function && exit.Is(model.Return):
			around.leaving = append(around.leaving, from)
		case around.shape == model.Function && !exit.Is(model.Throw):
			if !landed {
				b.add(from) // a goto, or a break out of a block, which is not followed
				return
			}
		default:
			continue
		}
		// A label may be that of any loop around the jump.
		if landed = true; !labelled || around.shape == model.Function {
			break
		}
	}
	b.add()
}

func isEndless(loop *model.Block) bool {
	return loop.Over == nil && (loop.Cond == nil || (loop.Cond.Is(model.Bool) || loop.Cond.Is(model.Number)) && loop.Cond.Num != 0)
}

func (b *builder) loop(walk func(), endless bool) {
	head := b.tail
	jumps := b.within(model.Loop, walk)
	latch, leaving := b.add(append(jumps.rounds, b.tail)...), jumps.leaving
	switch {
	case endless && len(leaving) == 0:
	case endless:
		b.nodes[latch].ends = true // it leads on only through a later round's break
		leaving = append(leaving, latch)
	case b.nodes[latch].live:
		leaving = append(leaving, latch)
	default: // no round gets to its end, so the loop is left without one
		leaving = append(leaving, latch, head)
	}
	b.add(leaving...)
}

func (b *builder) branch(arms []*model.Block) {
	fork := b.add(b.tail)
	var ends, falling []id
	for i, arm := range arms {
		b.block(arm, fork, falling...)
		if falling = nil; arm.FallsThrough && i+1 < len(arms) {
			falling = []id{b.tail}
		} else {
			ends = append(ends, b.tail)
		}
	}
	if !takesAnArm(arms) {
		ends = append(ends, fork)
	}
	b.join(arms, ends)
}

// takesAnArm reports whether a statement always runs one of its arms.
func takesAnArm(arms []*model.Block) bool {
	return slices.ContainsFunc(arms, func(arm *model.Block) bool { return arm.Else && len(arms) > 1 || arm.Comm != nil })
}

func (b *builder) join(arms []*model.Block, ends []id) {
	after := b.add(ends...)
	for _, arm := range arms {
		b.regions[arm].after = after
	}
}

func (b *builder) attempt(arms []*model.Block) {
	last := arms[len(arms)-1]
	if last.Shape != model.Finally {
		b.catching(arms)
		return
	}
	jumps := b.within(model.Finally, func() { b.catching(arms[:len(arms)-1]) })
	completes := b.nodes[b.tail].reached
	b.block(last, b.tail, jumps.leaving...)
	end := b.tail
	for _, exit := range jumps.delaying {
		b.jump(exit, b.add(end))
	}
	if completes {
		b.join(arms, []id{end})
	} else {
		b.join(arms, nil)
	}
}

// catching walks a try and its handlers.
func (b *builder) catching(arms []*model.Block) {
	if len(arms) == 0 {
		return
	}
	fork := b.add(b.tail)
	if len(arms) == 1 {
		b.block(arms[0], fork)
		b.join(arms, []id{b.tail})
		return
	}
	throwing := b.within(model.Catch, func() { b.block(arms[0], fork) }).leaving
	ends := []id{b.tail}
	thrown := b.add(append(throwing, fork)...)
	b.nodes[thrown].ends = !b.linked // by syntax alone, a try runs to its end
	for _, handler := range arms[1:] {
		b.block(handler, thrown)
		b.regions[handler].fork, ends = fork, append(ends, b.tail)
	}
	b.join(arms, ends)
}
