package oracle

import (
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/spec"
)

// Group is the accepted records of a file that have the same value in a field.
type Group []*Verdict

// Groups sorts the accepted records by a slot's value, in the order in which the values first come.
// It reports false if some record's value is not known.
func Groups(accepted []*Verdict, by int) ([]Group, bool) {
	var groups []Group
	places := map[string]int{}
	for _, v := range accepted {
		key := v.Value(by)
		if key.Kind == formula.Unknown {
			return nil, false
		}
		at, known := places[key.String()]
		if !known {
			at, places[key.String()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], v)
	}
	return groups, true
}

// share is what a record brings to a total. It is Empty if the record does not count.
func (v *Verdict) share(total *spec.Total) formula.Value {
	switch met := total.Rule.Condition.Eval(v.Value); {
	case met.Kind != formula.Bool:
		return formula.Value{}
	case !met.Bool:
		return formula.Value{Kind: formula.Empty}
	}
	return total.Of.Eval(v.Value)
}

// Total is Empty if no record counts, and Unknown if the specification does not imply it.
func (g Group) Total(total *spec.Total) formula.Value {
	result := formula.Value{Kind: formula.Empty}
	for _, v := range g {
		switch share := v.share(total); share.Kind {
		case formula.Unknown:
			return share
		case formula.Empty:
		default:
			result = formula.Fold(total.Function, result, share)
		}
	}
	return result
}
