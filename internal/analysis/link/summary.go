package link

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// summary is what calling a function does, whatever the arguments.
type summary struct {
	events    []*model.Event
	hooks     []hookSummary
	reached   []model.Symbol
	callbacks map[int]model.Role // how it runs each parameter that is a function
}

type hookSummary struct {
	role   model.Role
	events []*model.Event
}

// A helper that does more than this is summed up by its first steps.
const (
	maxEvents  = 48
	maxReached = 256
)

// place is how a helper's code runs when the helper is called.
type place struct {
	role      model.Role // Inline, unless a callback or declaration on the way decides otherwise
	sometimes bool
}

func (l *linker) summary(function *model.Block) *summary {
	if known := l.summaries[function]; known != nil {
		return known
	}
	l.summaries[function] = &summary{} // what a recursive call sees
	// A summary is kept, so it must not depend on how deep the question that led to it was.
	depth, count := l.depth, l.steps
	l.depth = 0
	defer func() { l.depth, l.steps = depth, count }()

	made := &summary{callbacks: l.callbackRoles(function)}
	for step := range steps(function) {
		l.summariseStep(made, function, step)
	}
	if function.Shape != model.Function {
		for _, block := range function.File.Blocks {
			if block.Parent == function && block.Role.IsHook() && block.Decl == nil {
				made.hooks = append(made.hooks, hookSummary{block.Role, l.summary(block).events})
			}
		}
	}
	l.summaries[function] = made
	return made
}

func (l *linker) summariseStep(made *summary, function *model.Block, step *model.Value) {
	at := l.placeOf(step.In, function)
	if step.In.OnlyCompares() { // the loop as a whole is one step
		at = l.placeOf(step.In.Parent, function)
	}
	if step.Is(model.Call) {
		for _, symbol := range l.Reached(step) {
			if len(made.reached) < maxReached && !slices.Contains(made.reached, symbol) {
				made.reached = append(made.reached, symbol)
			}
		}
		if at.role.InPlace() {
			l.summariseDeclaration(made, step)
		}
	}
	if l.API(step).Has(model.FakeClock) && slices.ContainsFunc(step.Args, function.IsParam) {
		at.role = model.Inline // the caller's callback runs on that clock, even in a test that the helper declares
	}
	if isDeclaration(at.role) || function.Shape != model.Function && at.role == model.NoRole {
		return
	}
	for _, event := range l.events(step) {
		event.Sometimes = event.Sometimes || at.sometimes
		event.Effects &= l.passedOn(event, function, at)
		event.Trailing = event.Has(model.RealClock|model.Unseed) && (at.role == model.Deferred || followsCallback(function, step))
		if event.Has(model.Sleep) {
			// A blocking helper that has a result, as a step of a fluent fixture does, is called for that result.
			hasResult := !event.Async && len(function.Returns) > 0 && !function.Returns[0].Span.Contains(step.Span)
			event.AmongSteps = event.AmongSteps || hasResult || l.doesMoreThan(function, step)
		}
		if function.File.Product && (!event.Has(model.Sleep) || event.AmongSteps || l.isUnderTest(function.File)) {
			continue // what the product does is not the test's doing, but for a plain sleep function
		}
		if at.role == model.Deferred && event.Has(model.SetGlobal) {
			event.Effects, event.Covers = model.Restore, []string{event.Key}
		}
		made.add(event)
	}
}

func (l *linker) summariseDeclaration(made *summary, call *model.Value) {
	if body := l.Body(call); body != nil {
		made.hooks = append(made.hooks, l.summary(body).hooks...)
		return
	}
	switch role := l.API(call).Role; {
	case role == model.Test || role == model.Suite:
		made.add(&model.Event{API: model.API{Effects: model.DeclaresTests}, At: call, Site: call})
	case role.IsHook():
		made.hooks = append(made.hooks, hookSummary{role, l.namedCallbackEvents(call)})
	}
}

// passedOn returns the effects of a helper's event that are also its caller's.
func (l *linker) passedOn(event *model.Event, function *model.Block, at place) model.Effect {
	effects := model.Checks
	if !at.role.InPlace() {
		if event.Site.Is(model.Throw) {
			return 0 // most likely a stub that throws on purpose
		}
		return effects
	}
	effects |= model.FakeClock | model.RealClock | model.Seed | model.Unseed | model.FakeNetwork | model.FakeFiles | model.Restore |
		model.SetGlobal | model.Retries | model.Skip | model.Parallel | model.DeclaresTests | model.MockModule |
		model.Network | model.Listen | model.WriteFile | model.Sort | model.Halts | model.Soft | model.Signals | model.Recovers | model.Glances
	switch {
	case at.role == model.Retried:
		event.Effects |= model.Retries
	case event.Has(model.Sleep):
		if at.role == model.Inline && !event.Sometimes && !returnsEarly(function, event.At) && (!event.Async || l.isAwaited(event.At) || isHandedBack(event.At, function)) {
			effects |= model.Sleep
		}
	case event.Has(model.Random | model.Clock):
		if l.isReturned(event.At, function) {
			effects |= model.Random | model.Unique | model.Repeats | model.Clock
			event.Arg, event.Operand = model.NoArg, nil
		}
	}
	if event.Has(model.Skip|model.Network) && returnsEarly(function, event.At) {
		event.Sometimes = true
	}
	return effects
}

func (s *summary) add(event *model.Event) {
	if event.Effects == 0 || len(s.events) >= maxEvents && !event.Has(model.Checks) {
		return
	}
	const distinct = model.Sleep | model.Network | model.Listen | model.WriteFile | model.SetGlobal | model.FakeClock | model.RealClock
	repeats := func(other *model.Event) bool {
		return other.Effects == event.Effects && other.Key == event.Key && slices.Equal(other.Covers, event.Covers)
	}
	if event.Has(distinct) || !slices.ContainsFunc(s.events, repeats) {
		s.events = append(s.events, event)
	}
}

func (l *linker) placeOf(block, function *model.Block) place {
	at := place{role: model.Inline}
	for ; block != function && block != nil; block = block.Parent {
		role := model.Inline
		switch block.Shape {
		case model.Branch, model.Catch:
			at.sometimes = true
		case model.Finally:
			role = model.Deferred
		case model.Loop:
			if role = model.Repeated; block.Polls() {
				role = model.Retried
			}
		case model.Function, model.ClassBody:
			role = l.role(block)
		}
		if role != model.Inline && at.role.InPlace() || isDeclaration(role) && !isDeclaration(at.role) {
			at.role = role
		}
	}
	return at
}

func (l *linker) callbackRoles(function *model.Block) map[int]model.Role {
	var roles map[int]model.Role
	for index, param := range function.Params {
		for _, read := range param.Reads {
			role := model.NoRole
			if read.CalledBy() != nil {
				role = model.Inline
			} else if read.PassedTo() != nil {
				role = l.argumentRole(read)
			}
			if role == model.NoRole {
				continue
			}
			if around := l.placeOf(read.In, function).role; around != model.Inline && !isDeclaration(role) {
				if around == model.Suite && !l.runsInSuite(read.In) {
					continue
				}
				role = around
			}
			if roles == nil {
				roles = map[int]model.Role{}
			}
			if roles[index] == model.NoRole || role == model.Retried {
				roles[index] = role
			}
		}
	}
	return roles
}

// runsInSuite tells the code of a suite's own body from that of a function which is only written there.
func (l *linker) runsInSuite(block *model.Block) bool {
	function := block.Func()
	for l.role(function).InPlace() {
		function = function.Parent.Func()
	}
	return l.role(function) == model.Suite
}

// isAwaited also accepts a promise that is awaited among others.
func (l *linker) isAwaited(promise *model.Value) bool {
	if all := promise.Parent.PassedTo(); promise.Parent.Is(model.List) && l.API(all).Has(model.Pure) {
		promise = all
	}
	return promise.Awaited()
}

// isHandedBack reports whether a function returns the variable that holds a promise.
func isHandedBack(promise *model.Value, function *model.Block) bool {
	return promise.Parent.Is(model.Assign) && slices.ContainsFunc(function.Returns, func(result *model.Value) bool {
		return result.Is(model.Ref) && len(result.Var.Reads) == 1 && flow.LastWrite(result).At == promise.Parent
	})
}

// returnsEarly reports whether a function can return before it gets to a step, or to the callback that holds it.
func returnsEarly(function *model.Block, step *model.Value) bool {
	for step.In.Func() != function && step.In.Func().Value != nil {
		step = step.In.Func().Value
	}
	return function.Shape == model.Function && !flow.Unavoidable(step)
}

// followsCallback reports whether a function has called one of its parameters before a step.
func followsCallback(function *model.Block, step *model.Value) bool {
	return slices.ContainsFunc(function.Calls, func(call *model.Value) bool { return function.IsParam(call.X) && flow.Precedes(call, step) })
}

// doesMoreThan reports whether a function makes a call that is no part of one step.
func (l *linker) doesMoreThan(function *model.Block, step *model.Value) bool {
	partOfStep := model.Log | model.Pure
	if step.In.OnlyCompares() {
		partOfStep |= model.Clock | model.Shift | model.Compare
	}
	return slices.ContainsFunc(function.Calls, func(call *model.Value) bool {
		leadsTo := step.X.Is(model.Member) && step.X.Span.Contains(call.Span) && len(call.Args) > 0 // an earlier link of a chain
		return leadsTo || !call.Span.Contains(step.Span) && !step.Span.Contains(call.Span) && !l.API(call).Has(partOfStep)
	})
}

// isReturned reports whether a function's result is a value, as it is or after plain arithmetic.
func (l *linker) isReturned(value *model.Value, function *model.Block) bool {
	returned, shared := false, false
	// Picking one of an object's own parts, such as a cluster's servers, is a choice among equals.
	isOwnPart := func(collection *model.Value) bool {
		for part := range flow.Sources(collection) {
			if part.Is(model.Member) && part.CalledBy() == nil && !part.X.Is(model.Import) {
				return true
			}
		}
		return false
	}
	if api := l.API(value); api.Has(model.Shuffles) && isOwnPart(api.OperandOf(value)) {
		return false
	}
	flow.Follow(l, value, true, func(from, into *model.Value, _ bool) (bool, bool) {
		if into.Is(model.Index) && from != into.X && isOwnPart(into.X) {
			return true, false
		}
		switch into.Kind {
		case model.Return:
			returned = returned || into.In.Func() == function
		case model.Call:
			api := l.API(into)
			shared = shared || from != into.X && api.Effects&^model.WriteFile == 0
			return true, api.Has(model.Pure|model.Calendar|model.Shift|model.Truncate) && !api.Has(model.Format)
		case model.Op:
			return true, !slices.ContainsFunc(into.Args, func(side *model.Value) bool { return side.Is(model.String) })
		case model.Assign:
			return true, !into.X.Is(model.Member) // one field of an object is not the result
		case model.Ref, model.Member, model.Index, model.Choice:
			return true, true
		}
		return true, false
	})
	return returned && (!shared || !l.API(value).Has(model.Clock)) // a time that the code under test was given is no guess
}

// isUnderTest reports whether the linked file is named after another, as retry.test.ts is after retry.ts.
func (l *linker) isUnderTest(file *model.File) bool {
	stem := func(f *model.File) string {
		name, _, _ := strings.Cut(path.Base(f.Path()), ".")
		return strings.TrimSuffix(strings.TrimSuffix(name, "_test"), "Test")
	}
	return stem(file) == stem(l.file)
}
