package model

import "slices"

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
	return b.Over == nil && !b.counts(b.Cond) && !b.OnlyCompares()
}

// OnlyCompares reports whether b is a loop that does nothing but make one comparison, again and again.
func (b *Block) OnlyCompares() bool {
	if b.Shape != Loop || b.Cond == nil || len(b.Steps) == 0 || len(b.Steps) != len(b.Calls) {
		return false
	}
	orders := b.Cond.Is(Call) || b.Cond.Is(Op) && slices.Contains([]string{"<", "<=", ">", ">=", "=="}, b.Cond.Name)
	return orders && b.Cond.Span.Contains(b.Steps[len(b.Steps)-1].Span)
}

// givesUp reports whether a jump follows a failure, and so does not mean that a condition has come to hold.
func givesUp(exit *Value) bool {
	file := exit.File()
	fails := func(call *Value) bool { return file.API(call).Has(Fail) }
	return file.Resolver != nil && exit.In.Shape == Branch && slices.ContainsFunc(exit.In.Calls, func(call *Value) bool {
		helper := file.Body(call)
		return call.In == exit.In && (fails(call) || helper != nil && len(helper.Inner) == 0 && slices.ContainsFunc(helper.Calls, fails))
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
