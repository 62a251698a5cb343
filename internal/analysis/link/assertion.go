package link

import (
	"cmp"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
)

func (l *linker) decodeAssertions() {
	guards := map[*model.Block]bool{}
	for event := range l.file.With(model.Expect | model.Assert | model.Fail) {
		switch guard := event.In; {
		case l.decodeHelper(event):
		case event.Has(model.Fail):
			failsIf := !guard.Else
			if spares := returnBefore(event.At); spares != nil {
				guard, failsIf = spares, spares.Else
			}
			if guard.Shape == model.Branch && guard.Cond != nil && !guards[guard] && !event.Sometimes {
				guards[guard] = true
				l.file.Asserts = append(l.file.Asserts, &model.Assertion{
					Start: event.At, Call: event.At, Guard: guard,
					Subject: guard.Cond, Relation: model.Truthy, Negated: failsIf,
				})
			}
		case event.Site != event.At || !event.At.Is(model.Call):
			// It is in a helper, whose operands are not this file's.
		case event.Has(model.Expect):
			l.decodeChain(event)
		default:
			l.decodeCall(event)
		}
	}
	slices.SortStableFunc(l.file.Asserts, func(a, b *model.Assertion) int { return cmp.Compare(a.Start.Span.Lo, b.Start.Span.Lo) })
}

// returnBefore returns the arm of `if ok { return }` that comes right before a failure, or nil.
func returnBefore(failure *model.Value) *model.Block {
	if !failure.IsStep() {
		return nil
	}
	for _, step := range slices.Backward(failure.In.Steps[:failure.Order-failure.In.Order]) {
		if failure.Span.Contains(step.Span) {
			continue
		}
		if arm := step.In; step.Is(model.Return) && arm.Shape == model.Branch && arm.Parent == failure.In && len(arm.Arms) == 1 && len(arm.Steps) == 1 {
			return arm
		}
		break
	}
	return nil
}

func (l *linker) decodeCall(event *model.Event) {
	call := event.At
	l.file.Asserts = append(l.file.Asserts, &model.Assertion{
		Start: call, Call: call, Matcher: call.CalleeName(),
		Subject: event.OperandOf(call), Expected: expectedBy(event), Relation: event.Relation, Negated: event.Negated,
	})
}

func expectedBy(event *model.Event) (values []*model.Value) {
	for _, index := range event.Expected {
		if expected := event.Site.Arg(index); expected != nil {
			values = append(values, expected)
		}
	}
	return values
}

// decodeChain adds an assertion for each matcher that is called after expect(subject), or one for
// the whole chain if none is.
func (l *linker) decodeChain(event *model.Event) {
	start := event.At
	next := model.Assertion{Start: start, Call: start, Subject: event.OperandOf(start)}
	before := len(l.file.Asserts)
	for link := start; link.Parent.Is(model.Member); {
		link = link.Parent
		name, call := link.Name, link.CalledBy()
		matcher := l.dialect.Matcher(name)
		if call != nil {
			link = call
		}
		next.Call = link
		next.Negated = next.Negated != matcher.Negated
		switch {
		case matcher.Restarts:
			next = model.Assertion{Start: start, Call: link, Subject: call.Arg(0)}
		case matcher.Derives:
			next = model.Assertion{Start: start, Call: link, Subject: link}
		case matcher.Modifier:
			next.Modifiers, next.Unwraps = append(next.Modifiers, name), next.Unwraps || matcher.Unwraps
		default:
			next.Matcher, next.Relation, next.Indirect = name, matcher.Relation, matcher.Indirect
			if call != nil {
				next.Expected = call.Args
				l.file.Asserts = append(l.file.Asserts, new(next))
				next = model.Assertion{Start: start, Subject: next.Subject}
			}
		}
	}
	if len(l.file.Asserts) == before {
		l.file.Asserts = append(l.file.Asserts, &next)
	}
}

// decodeHelper reads the call of a helper that does nothing but compare its parameters as an
// assertion on the arguments. It reports whether the event is such a call.
func (l *linker) decodeHelper(event *model.Event) bool {
	if len(event.Via) != 1 || !event.At.Is(model.Call) || event.Site.In.InLoop() != nil {
		return false
	}
	helper, inner := event.Site.In.Func(), &model.Assertion{Call: event.Site, Relation: event.Relation, Negated: event.Negated}
	switch guard := event.Site.In; {
	case helper != l.Body(event.At) || len(l.summary(helper).events) != 1 || len(helper.Assigns) > 0 || returnsEarly(helper, cmp.Or(guard.Cond, event.Site)):
		return false
	case event.Has(model.Assert) && guard == helper:
		inner.Subject, inner.Expected = event.OperandOf(event.Site), expectedBy(event)
	case event.Has(model.Fail) && guard.Shape == model.Branch && guard.Parent == helper:
		inner.Subject, inner.Relation, inner.Negated = guard.Cond, model.Truthy, !guard.Else
	}
	argument := func(operand *model.Value) *model.Value {
		if !operand.Is(model.Ref) || operand.Var.In != helper || operand.Var.Param == 0 {
			return nil
		}
		return event.At.ArgFor(operand.Var)
	}
	demands := l.file.Demands(inner)
	if len(demands) != 1 || argument(demands[0].Left) == nil || demands[0].Tolerance != nil || demands[0].Right != nil && argument(demands[0].Right) == nil {
		return false
	}
	assertion := &model.Assertion{
		Start: event.At, Call: event.At, Matcher: event.At.CalleeName(),
		Subject: argument(demands[0].Left), Relation: demands[0].Relation, Negated: demands[0].Negated,
	}
	if demands[0].Right != nil {
		assertion.Expected = []*model.Value{argument(demands[0].Right)}
	}
	l.file.Asserts = append(l.file.Asserts, assertion)
	return true
}
