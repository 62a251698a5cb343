package flow

import (
	"iter"
	"slices"
	"sort"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Follow traces where a value goes inside its file: into the expressions around it, and through
// assignments to the later reads of a variable. For each move it calls step, which returns the
// state to carry on with and whether to go further. A value is visited once for each state. What
// goes into a field of a literal does not come out of the literal's other fields.
func Follow[State comparable](r model.Resolver, start *model.Value, state State, step func(from, into *model.Value, state State) (State, bool)) {
	type place struct {
		value *model.Value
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

func successors(r model.Resolver, v *model.Value) []*model.Value {
	var next []*model.Value
	switch {
	case v.Is(model.Assign):
		for target := range v.Targets() {
			next = append(next, ReadsAfter(target.Base(), v)...)
		}
	case v.Is(model.Call) && r.API(v).Has(model.Appends|model.Shuffles):
		next = ReadsAfter(r.API(v).OperandOf(v).Base(), v)
	case v.Is(model.Call) && v.Parent == nil && r.API(v).Has(model.Shift): // a statement moves a date in place
		next = ReadsAfter(v.Receiver().Base(), v)
	case v.Is(model.Return):
		// What a callback returns is part of the result of the call that runs it, as in map.
		if function := v.In.Func(); function.Role.InPlace() && function.Value.Parent.Is(model.Call) {
			next = append(next, function.Value.Parent)
		}
	}
	if v.Parent != nil {
		next = append(next, v.Parent)
	}
	return next
}

// ReadsAfter returns the reads of target's variable that can see a write to it.
func ReadsAfter(target, write *model.Value) []*model.Value {
	if target == nil || target.Var == nil {
		return nil
	}
	owner, writes, all := write.In.Owner(), target.Var.Writes, target.Var.Reads
	ownerEnd := owner.Order + uint32(len(owner.Steps))
	end := ownerEnd
	for _, later := range writes[writesBefore(writes, write.Order+1):writesBefore(writes, ownerEnd)] {
		if at := later.At; at != nil && at.Name == model.Set && write.In.Within(at.In) && at.In.Owner() == owner {
			end = at.Order // it lies on every way on from the write
			break
		}
	}
	readsUpTo := func(order uint32) int { return sort.Search(len(all), func(i int) bool { return all[i].Order > order }) }
	candidates := all[readsUpTo(write.Order):readsUpTo(end)]
	if owner.Role != model.Test {
		candidates = slices.Concat(all[:readsUpTo(owner.Order)], candidates, all[readsUpTo(max(end, ownerEnd-1)):])
	}
	var reads []*model.Value
	for _, read := range candidates {
		sees := owner.Role != model.Test // one test's value is not meant for the next
		if read.In.Within(owner) {
			sees = write.Order < read.Order && read.Order <= end && (read.In.Func() != write.In.Func() || Precedes(write, read))
		}
		if sees && !isOverwritten(read, write) {
			reads = append(reads, read)
		}
	}
	return reads
}

// isOverwritten reports whether another assignment lies on every way from a write to a read, as in two loops that share a name.
func isOverwritten(read, write *model.Value) bool {
	last := LastWrite(read).At
	return last != nil && last.Name == model.Set && write.Order < last.Order && last.Order < read.Order && read.In.Within(last.In)
}

// Sources yields a value's parts and, through the variables of its file, the values that they are made from.
func Sources(v *model.Value) iter.Seq[*model.Value] {
	return func(yield func(*model.Value) bool) {
		var seen []*model.Value
		for queue := []*model.Value{v}; len(queue) > 0 && len(seen) < 64; queue = queue[1:] {
			for part := range queue[0].Parts() {
				if !yield(part) {
					return
				}
				if held := LastWrite(part).Value; held != nil && !slices.Contains(seen, held) {
					seen, queue = append(seen, held), append(queue, held)
				}
			}
		}
	}
}
