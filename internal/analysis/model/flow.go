package model

import "slices"

// Follow traces where a value goes inside its file: into the expressions around it, and through
// assignments to the later reads of a variable. For each move it calls step, which returns the
// state to carry on with and whether to go further. A value is visited once for each state. What
// goes into a field of a literal does not come out of the literal's other fields.
func Follow[State comparable](r Resolver, start *Value, state State, step func(from, into *Value, state State) (State, bool)) {
	type place struct {
		value *Value
		state State
		at    nesting
	}
	const limit = 4000 // keeps the work linear in files where everything touches everything
	first := place{value: start, state: state}
	seen := map[place]bool{first: true}
	for queue := []place{first}; len(queue) > 0 && len(seen) < limit; queue = queue[1:] {
		from := queue[0]
		for _, into := range successors(r, from.value) {
			at, holds := from.at.after(from.value, into)
			if !holds {
				continue
			}
			next, further := step(from.value, into, from.state)
			if reached := (place{into, next, at}); further && !seen[reached] {
				seen[reached] = true
				queue = append(queue, reached)
			}
		}
	}
}

func successors(r Resolver, v *Value) []*Value {
	var next []*Value
	switch {
	case v.Is(Assign):
		for target := range v.Targets() {
			next = append(next, ReadsAfter(target.Base(), v)...)
		}
	case v.Is(Call) && r.API(v).Has(Appends|Shuffles):
		next = ReadsAfter(r.API(v).OperandOf(v).Base(), v)
	case v.Is(Return):
		// What a callback returns is part of the result of the call that runs it, as in map.
		if function := v.In.Func(); function.Role.InPlace() && function.Value.Parent.Is(Call) {
			next = append(next, function.Value.Parent)
		}
	}
	if v.Parent != nil {
		next = append(next, v.Parent)
	}
	return next
}

// ReadsAfter returns the reads of target's variable that can see a write to it.
func ReadsAfter(target, write *Value) []*Value {
	if target == nil || target.Var == nil {
		return nil
	}
	owner, end := write.In.Owner(), ^uint32(0)
	for _, later := range target.Var.Writes {
		if at := later.At; at != nil && write.Before(at) && at.Name == Set && write.In.Within(at.In) && at.In.Owner() == owner {
			end = at.Span.Hi
			break
		}
	}
	var reads []*Value
	for _, read := range target.Var.Reads {
		sees := write.Span.Hi <= read.Span.Lo && read.Span.Hi <= end
		if reader := read.In.Owner(); reader != owner && !reader.Within(owner) {
			sees = owner.Role != Test // one test's value is not meant for the next
		}
		if sees && !isOverwritten(read, write) {
			reads = append(reads, read)
		}
	}
	return reads
}

// isOverwritten reports whether another assignment lies on every way from a write to a read, as in two loops that share a name.
func isOverwritten(read, write *Value) bool {
	last := read.LastWrite().At
	return last != nil && last.Name == Set && write.Before(last) && last.Before(read) && read.In.Within(last.In)
}

// Sources yields v's parts and, through variables of its file, the values that they are made from.
func (v *Value) Sources(yield func(*Value) bool) {
	var seen []*Value
	for queue := []*Value{v}; len(queue) > 0 && len(seen) < 64; queue = queue[1:] {
		for part := range queue[0].Parts() {
			if !yield(part) {
				return
			}
			if held := part.LastWrite().Value; held != nil && !slices.Contains(seen, held) {
				seen, queue = append(seen, held), append(queue, held)
			}
		}
	}
}

// LastWrite returns the write that a use of a variable most likely sees: the nearest one before it
// that is not in another test or function, or else the first that gives more than null.
func (v *Value) LastWrite() Write {
	if v == nil || v.Var == nil || len(v.Var.Writes) == 0 {
		return Write{}
	}
	writes := v.Var.Writes
	if len(writes) == 1 {
		return writes[0]
	}
	before, _ := slices.BinarySearchFunc(writes, v, func(w Write, v *Value) int {
		if w.At == nil || w.At.Span.Hi <= v.Span.Lo {
			return -1
		}
		return 1
	})
	const lookBack = 8
	for _, write := range slices.Backward(writes[max(0, before-lookBack):before]) {
		if write.At != nil && !write.Value.Is(Null) && write.At.In.visibleFrom(v.In) {
			return write
		}
	}
	for _, write := range writes {
		if write.Value != nil && !write.Value.Is(Null) {
			return write
		}
	}
	return Write{}
}

func (b *Block) visibleFrom(reader *Block) bool {
	function := b.Func()
	if function.Role.InPlace() || function.Role == BeforeEach || function.Role == BeforeAll {
		function = function.Parent.Func()
	}
	return reader.Within(function)
}

// Polls reports whether b is a loop that goes on until a condition holds, and not a fixed number of times.
func (b *Block) Polls() bool {
	if b.Shape != Loop {
		return b.Role == Retried
	}
	for _, exit := range b.Exits {
		if exit.In.Func() == b.Func() && (exit.Is(Break) || exit.Is(Return)) && !givesUp(exit) {
			return true
		}
	}
	return b.Over == nil && !b.counts(b.Cond)
}

// givesUp reports whether a jump follows a failure, and so does not mean that a condition has come to hold.
func givesUp(exit *Value) bool {
	file := exit.File()
	return file.Resolver != nil && slices.ContainsFunc(exit.In.Calls, func(call *Value) bool {
		return call.In == exit.In && call.Before(exit) && exit.In.Shape == Branch && file.API(call).Has(Fail)
	})
}

// counts reports whether a loop's condition is one bound on a counter that the loop steps.
func (b *Block) counts(condition *Value) bool {
	if !condition.Is(Op) || condition.Name == "&&" || condition.Name == "||" {
		return false
	}
	return slices.ContainsFunc(b.Assigns, func(assign *Value) bool {
		steps := assign.Name == Step || assign.Name == "+=" || assign.Name == "-="
		return steps && assign.In == b && assign.X.Var != nil &&
			slices.ContainsFunc(condition.Args, func(side *Value) bool { return side.Var == assign.X.Var })
	})
}

// InPollingLoop reports whether b's code is repeated until a condition holds.
func (b *Block) InPollingLoop() bool {
	for at := range b.UpToOwner() {
		// An arm that ends in a jump tries again, as in: if busy { sleep(); continue }.
		if at.Polls() || at.Shape == Branch && slices.ContainsFunc(at.Exits, func(exit *Value) bool { return exit.In == at && (exit.Is(Continue) || exit.Is(Break)) }) {
			return true
		}
	}
	return false
}

// InLoop returns the innermost loop or per-element callback around b in its owner, or nil.
func (b *Block) InLoop() *Block {
	for at := range b.UpToOwner() {
		if at.Shape == Loop || at.Role == Repeated {
			return at
		}
	}
	return nil
}

// Same reports whether two expressions are written alike and name the same variables.
func Same(a, b *Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || a.Name != b.Name || a.Var != b.Var || a.Block != b.Block {
		return false
	}
	if a.Kind == Opaque || a.Kind == Null {
		return a.Source() == b.Source()
	}
	return a.Num == b.Num && Same(a.X, b.X) && slices.EqualFunc(a.Args, b.Args, Same)
}
