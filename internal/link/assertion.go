package link

import (
	"cmp"
	"slices"

	"github.com/testvet/testvet/internal/model"
)

func (l *linker) decodeAssertions() {
	guards := map[*model.Block]bool{}
	for event := range l.file.With(model.Expect | model.Assert | model.Fail) {
		switch guard := event.In; {
		case event.Has(model.Fail):
			if guard.Shape == model.Branch && guard.Cond != nil && !guards[guard] && !event.Sometimes {
				guards[guard] = true
				l.file.Asserts = append(l.file.Asserts, &model.Assertion{
					Start: event.At, Call: event.At, Guard: guard,
					Subject: guard.Cond, Relation: model.Truthy, Negated: !guard.Else,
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

func (l *linker) decodeCall(event *model.Event) {
	call := event.At
	assertion := &model.Assertion{
		Start: call, Call: call, Matcher: call.CalleeName(),
		Subject: event.OperandOf(call), Relation: event.Relation, Negated: event.Negated,
	}
	for _, index := range event.Expected {
		if expected := call.Arg(index); expected != nil {
			assertion.Expected = append(assertion.Expected, expected)
		}
	}
	l.file.Asserts = append(l.file.Asserts, assertion)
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
		case matcher.Subject && (call != nil || !matcher.Modifier):
			next = model.Assertion{Start: start, Call: link, Subject: cmp.Or(call.Arg(0), link)}
		case matcher.Modifier:
			next.Modifiers = append(next.Modifiers, name)
		default:
			next.Matcher, next.Relation = name, matcher.Relation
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
