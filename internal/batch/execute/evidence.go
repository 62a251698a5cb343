package execute

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

// trait is something about a valid record that could make a job stumble, with the line it belongs to.
type trait struct{ requirement, value string }

// evidence is what all runs together say about traits.
type evidence struct {
	spec    *spec.Spec
	handled map[trait]bool  // some record that has it was processed as specified
	probed  map[trait]bool  // a value that a failed case is about
	failed  map[trait]int   // the unexplained failures whose records have it
	words   [][]string      // by field, the literal parts of its pattern
	wrong   map[string]bool // the rules whose values are wrong in a way that no rule further up explains
	lo, hi  []*big.Rat      // by field, the extent of the handled values
}

func (e *executor) gather(trials []*trial) *evidence {
	known := &evidence{spec: e.spec, handled: map[trait]bool{}, probed: map[trait]bool{}, failed: map[trait]int{}, wrong: map[string]bool{}}
	known.lo, known.hi = make([]*big.Rat, len(e.spec.Inputs)), make([]*big.Rat, len(e.spec.Inputs))
	for _, field := range e.spec.Inputs {
		known.words = append(known.words, sample.Literals(field.Pattern))
	}
	for _, t := range trials {
		for _, v := range t.handled {
			known.learn(v)
		}
		if d := t.difference; d != nil && t.Level == spec.Automatic && d.Direct == "" {
			known.wrong[d.Requirement] = true
		}
		if field := slices.Index(e.Plan.Data.Fields, t.Field); field >= 0 && t.unexplained() {
			for _, record := range t.Runs[0].Records {
				if record.Subject {
					known.probed[trait{e.spec.Inputs[field].ID, record.Values[field]}] = true
				}
			}
		}
	}
	for _, t := range trials {
		if !t.unexplained() {
			continue
		}
		counted := map[trait]bool{}
		for _, v := range t.suspects {
			for _, trait := range known.traits(v, false) {
				if !counted[trait] {
					counted[trait] = true
					known.failed[trait]++
				}
			}
		}
	}
	return known
}

func (known *evidence) learn(handled *oracle.Verdict) {
	for i := range known.spec.Inputs {
		at := magnitude(handled.Value(i))
		if at != nil && (known.lo[i] == nil || formula.Order(at, known.lo[i]) < 0) {
			known.lo[i] = at
		}
		if at != nil && (known.hi[i] == nil || formula.Order(at, known.hi[i]) > 0) {
			known.hi[i] = at
		}
	}
	for _, trait := range known.traits(handled, true) {
		known.handled[trait] = true
	}
}

// magnitude is a number, a date's day or a text's length; nil for other values.
func magnitude(value formula.Value) *big.Rat {
	if value.Kind == formula.Text {
		return new(big.Rat).SetInt64(int64(utf8.RuneCountInString(value.Text)))
	}
	return value.Num
}

// classes lists the kinds of value that a field's value belongs to.
func (known *evidence) classes(field int, value formula.Value) []trait {
	var classes []trait
	id := known.spec.Inputs[field].ID
	if at := magnitude(value); at != nil && known.lo[field] != nil && (formula.Order(at, known.lo[field]) < 0 || formula.Order(at, known.hi[field]) > 0) {
		classes = append(classes, trait{id, "\nbeyond the handled values"})
	}
	if value.Kind == formula.Date {
		classes = append(classes, trait{id, "\nmonth " + value.String()[len("2006-"):len("2006-01")]})
	}
	for _, word := range known.words[field] {
		if at := strings.Index(value.Text, word); at >= 0 { // with its place too, since a free part may spell it by chance
			classes = append(classes, trait{id, "\nholds " + word}, trait{id, "\nholds " + word + " at " + strconv.Itoa(at)})
		}
	}
	return classes
}

// culprit picks, of the traits that no handled record has, the one behind the most failures.
func (known *evidence) culprit(suspects []*oracle.Verdict) (best trait, found bool) {
	for _, v := range suspects {
		for _, trait := range known.traits(v, false) {
			if !known.handled[trait] && (!found || known.failed[trait] > known.failed[best]) {
				best, found = trait, true
			}
		}
	}
	return best, found
}

// traits lists the likeliest first. Most values occur only once, so unless all are wanted, only
// the probed ones are listed.
func (known *evidence) traits(v *oracle.Verdict, all bool) []trait {
	const maxPaired = 12
	var transition, choices, rules, values, pairs, paired []trait
	if len(v.Transitions) > 0 {
		transition = []trait{{v.Transitions[0].ID, v.State}}
	}
	for i, field := range known.spec.Inputs {
		value := trait{field.ID, v.Cells[i]}
		switch isChoice := len(field.Values) > 0 || spec.IsEmpty(value.value); {
		case !all && !known.probed[value]:
		case isChoice:
			choices = append(choices, value)
		default:
			values = append(values, value)
		}
		if spec.IsEmpty(value.value) {
			choices = append(choices, trait{field.ID, "\nempty"})
		}
		if len(field.Values) == 0 {
			values = append(values, known.classes(i, v.Value(i))...)
		} else if len(paired) < maxPaired {
			for _, other := range paired {
				pairs = append(pairs, trait{other.requirement, other.value + "\n" + value.requirement + "\n" + value.value})
			}
			paired = append(paired, value)
		}
	}
	for _, rule := range v.Rules() {
		rules = append(rules, trait{requirement: rule.ID})
	}
	return slices.Concat(transition, choices, rules, values, known.sides(v), pairs)
}

// sides says, for each condition that decides whether a record is valid, how its comparisons come out.
func (known *evidence) sides(v *oracle.Verdict) []trait {
	var sides []trait
	add := func(id string, condition *formula.Expr) {
		outcomes := "\n"
		for _, comparison := range condition.Comparisons() {
			order, _ := comparison.Order(v.Value)
			outcomes += fmt.Sprint(order, comparison.Eval(v.Value).True())
		}
		for _, lookup := range condition.Lookups() {
			outcomes += fmt.Sprint(lookup.Eval(v.Value).Kind) // a NULL takes another path
		}
		sides = append(sides, trait{id, outcomes})
	}
	for _, transition := range v.Transitions {
		add(transition.ID, transition.Condition)
	}
	for _, rule := range known.spec.Rules {
		if rule.Rejects {
			add(rule.ID, rule.Condition)
		}
	}
	return sides
}
