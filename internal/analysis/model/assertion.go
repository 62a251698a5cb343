package model

import (
	"slices"

	"github.com/testvet/testvet/internal/base/source"
)

// Relation is what an assertion demands of its subject.
type Relation uint8

// The relations.
const (
	OtherRelation Relation = iota
	Equal
	Near     // within the tolerance that is the second expected value
	Less     // or equal
	Greater  // or equal
	Between  // the two expected values
	Truthy   // negated, it means false
	Present  // neither null nor undefined
	Defined  // not undefined, so null passes
	Contains // or matches
	SameSet  // equal in any order
	Length
	Throws
	Snapshot       // equal to what a file of snapshots holds
	InlineSnapshot // equal to the last expected value
	HasClass
	Called // a spy was, as often as the expected value says if there is one
)

// Matcher is the meaning of a name in a chain such as expect(x).not.toBe(y).
type Matcher struct {
	Relation Relation
	Negated  bool
	Modifier bool // it changes the next matcher and checks nothing itself
	Method   bool // it checks nothing unless it is called
	Derives  bool // its result is the subject from here on
	Restarts bool // its argument is
	Unwraps  bool // with Modifier: what the subject, a promise, ends in is checked
	Indirect bool // it looks at something of the subject, such as its calls or its text
}

// Assertion is one check, decoded from any spelling.
type Assertion struct {
	Start             *Value // the expect call, the assert call, or the failure inside Guard
	Call              *Value // the matcher call; a Member if it is never called; Start if there is no chain
	Matcher           string // "" if the chain has none
	Modifiers         []string
	Relation          Relation
	Negated           bool
	Unwraps, Indirect bool   // as in Matcher
	Subject           *Value // may be nil
	Expected          []*Value
	Guard             *Block // the branch that decides the failure, as in: if got != want { t.Fatal() }
}

// HasModifier reports whether a name such as "resolves" precedes the matcher.
func (a *Assertion) HasModifier(name string) bool { return slices.Contains(a.Modifiers, name) }

// Focus returns the span to underline for the whole assertion.
func (a *Assertion) Focus() source.Span {
	if a.Guard != nil {
		return a.Subject.Focus()
	}
	whole := Value{Span: source.Span{Lo: a.Start.Focus().Lo, Hi: a.Call.Span.Hi}, In: a.Start.In}
	return whole.Focus()
}

// Demand is a relation between two values that must hold for a test to pass.
type Demand struct {
	Relation    Relation
	Negated     bool // never set with Less or Greater, which are turned round instead
	Left, Right *Value
	Tolerance   *Value
	At          *Value // the comparison
	Assertion   *Assertion
}

// Demands reduces an assertion to its comparisons, so that assertTrue(a < b), expect(a).toBeLessThan(b)
// and a failure under `if a >= b` read the same. Right is nil where there is one operand.
func (f *File) Demands(a *Assertion) []Demand {
	if a.Subject == nil {
		return nil
	}
	if a.Relation == Truthy {
		return f.conditionDemands(nil, a, a.Subject, a.Negated)
	}
	base := Demand{Relation: a.Relation, Negated: a.Negated, Left: a.Subject, At: a.Call, Assertion: a}
	switch {
	case len(a.Expected) == 0:
		return []Demand{base}
	case a.Relation == Equal && len(a.Expected) == 1 && a.Expected[0].Is(Bool):
		return f.conditionDemands(nil, a, a.Subject, a.Negated == (a.Expected[0].Num == 1))
	case a.Relation == Between && len(a.Expected) > 1 && !a.Negated:
		upper := base
		base.Relation, base.Right, upper.Relation, upper.Right = Greater, a.Expected[0], Less, a.Expected[1]
		return []Demand{base, upper}
	case a.Relation == Near && len(a.Expected) > 1:
		base.Right, base.Tolerance = a.Expected[0], a.Expected[1]
		return []Demand{base}
	}
	demands := make([]Demand, len(a.Expected))
	for i, expected := range a.Expected {
		base.Right = expected
		demands[i] = base.normal()
	}
	return demands
}

func (f *File) conditionDemands(demands []Demand, a *Assertion, condition *Value, negated bool) []Demand {
	demand := Demand{Relation: Truthy, Negated: negated, Left: condition, At: condition, Assertion: a}
	if condition.Is(Op) {
		switch condition.Name {
		case "!":
			return f.conditionDemands(demands, a, condition.Args[0], !negated)
		case "&&", "||":
			for _, side := range condition.Args {
				demands = f.conditionDemands(demands, a, side, negated)
			}
			return demands
		case "==", "!=":
			demand.Relation, demand.Negated = Equal, negated != (condition.Name == "!=")
		case "<", "<=":
			demand.Relation = Less
		case ">", ">=":
			demand.Relation = Greater
		}
		if demand.Relation != Truthy {
			demand.Left, demand.Right = condition.Arg(0), condition.Arg(1)
		}
	} else if api := f.API(condition); api.Has(Compare) && len(api.Expected) > 0 && api.OperandOf(condition) != nil {
		demand.Relation, demand.Negated = api.Relation, negated != api.Negated
		demand.Left, demand.Right = api.OperandOf(condition), condition.Arg(api.Expected[0])
	}
	return append(demands, demand.normal())
}

func (d Demand) normal() Demand {
	if d.Negated && (d.Relation == Less || d.Relation == Greater) {
		d.Relation, d.Negated = Less+Greater-d.Relation, false
	}
	return d
}

// ExpectsNoMore reports whether an assertion says that something is absent, or has happened only so often.
func (a *Assertion) ExpectsNoMore() bool {
	if len(a.Expected) == 0 || a.Relation != Equal {
		return a.Negated || a.Relation == Length || (a.Relation == OtherRelation || a.Relation == Called) && len(a.Expected) == 1 && a.Expected[0].Is(Number)
	}
	expected := a.Expected[0]
	return a.Negated || expected.Is(Null) || expected.Is(Number) || expected.Is(Bool) && expected.Num == 0 || expected.Is(List) && len(expected.Args) == 0
}

// WantsNull reports whether the left side must be null or not be there.
func (d Demand) WantsNull() bool {
	return d.Negated && (d.Relation == Present || d.Relation == Defined) || !d.Negated && d.Relation == Equal && d.Right.Is(Null)
}
