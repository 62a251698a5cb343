// Package oracle works out what a specification implies for a record, a file and a database.
package oracle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/tabular"
	"github.com/testvet/testvet/internal/batch/wording"
)

// Break is a reason why a record is invalid.
type Break struct {
	Requirement string
	Constraint  spec.Constraint // empty for a rule or a missing transition
}

// String is the form in which test data names a break, such as IF-005:range.
func (b Break) String() string {
	if b.Constraint == "" {
		return b.Requirement
	}
	return b.Requirement + ":" + string(b.Constraint)
}

// Verdict is what happens to one record in one state.
type Verdict struct {
	Cells       []string
	State       string
	Breaks      []Break
	Undecided   *spec.Requirement  // a line that leaves open whether the record is valid
	Transitions []*spec.Transition // those that match; the first applies

	spec     *spec.Spec
	inputs   []formula.Value
	computed []*Expectation
}

// Expectation is what a value may be. Without options, the specification does not say.
type Expectation struct {
	Options []formula.Value
	Rules   []*spec.Rule // those that apply
	Doubt   Doubt
}

// Doubt says why a specification implies no single value.
type Doubt uint8

// The doubts.
const (
	Certain      Doubt = iota
	NoRule             // no rule applies
	Conflict           // rules give different values
	Unrounded          // the value has more decimals than its field
	Incomputable       // for instance, arithmetic on an empty field
	Inherited          // the cause is in a value that this one reads, or in prose
)

// Judge applies the specification to a record whose key is in a state.
func Judge(s *spec.Spec, cells []string, state string) *Verdict {
	v := &Verdict{Cells: cells, State: state, spec: s}
	v.inputs, v.computed = make([]formula.Value, len(cells)), make([]*Expectation, len(s.Computed))
	for i, field := range s.Inputs {
		var broken []spec.Constraint
		v.inputs[i], broken = field.Check(cells[i])
		for _, constraint := range broken {
			v.Breaks = append(v.Breaks, Break{field.ID, constraint})
		}
	}
	if len(v.Breaks) == 0 {
		v.applyRejections()
		refused := !v.Accepted()
		if v.findTransition(); refused {
			v.Undecided = nil // whatever the other lines would say
		} else if v.Accepted() && v.Undecided == nil {
			v.Undecided = cmp.Or(v.missingRow(), v.overflow())
		}
	}
	return v
}

// missingRow returns a rule that needs a row which the master data lacks, where none refuses the record for it.
func (v *Verdict) missingRow() *spec.Requirement {
	if len(v.spec.Master) == 0 {
		return nil
	}
	misses := func(rule *spec.Rule) bool {
		return rule.Condition.Misses(v.Value) || slices.ContainsFunc(rule.Values, func(value *formula.Expr) bool { return value.Misses(v.Value) })
	}
	for _, computed := range v.spec.Computed {
		if expected := v.Expect(computed.Slot); expected.Doubt == Incomputable && misses(expected.Rules[0]) {
			return &expected.Rules[0].Requirement
		}
	}
	for _, total := range v.spec.Totals {
		if v.share(total).Kind == formula.Unknown && misses(total.Rule) {
			return &total.Rule.Requirement
		}
	}
	return nil
}

// overflow returns an output field whose value its file cannot hold.
func (v *Verdict) overflow() *spec.Requirement {
	file := &v.spec.Job.Output.Layout
	if file.Format != tabular.Fixed && file.Encoding.IsUTF8() {
		return nil
	}
	for i, output := range v.spec.Outputs {
		for _, option := range v.Expect(output.Slot).Options {
			asRead := option.Kind == formula.Date && output.Layout == "" && output.Slot < len(v.Cells)
			if !file.Fits(i, output.Show(option)) && (!asRead || !file.Fits(i, v.Cells[output.Slot])) {
				return &output.Requirement
			}
		}
	}
	return nil
}

func (v *Verdict) applyRejections() {
	for _, rule := range v.spec.Rules {
		if !rule.Rejects || rule.Condition == nil {
			continue
		}
		switch met := rule.Condition.Eval(v.Value); {
		case met.True() && rule.Level == spec.Automatic:
			v.Breaks = append(v.Breaks, Break{Requirement: rule.ID})
		case met.True() || met.Kind != formula.Bool:
			v.Undecided = &rule.Requirement
		}
	}
}

func (v *Verdict) findTransition() {
	states := v.spec.States
	if states == nil {
		return
	}
	for _, t := range states.Transitions {
		if !slices.Contains(t.From, v.State) {
			continue
		}
		met := t.Condition.Eval(v.Value)
		if met.True() {
			v.Transitions = append(v.Transitions, t)
		}
		if met.Kind != formula.Bool || met.True() && t.To != v.Transitions[0].To {
			v.Undecided = &t.Requirement
		}
	}
	if len(v.Transitions) == 0 {
		v.Breaks = append(v.Breaks, Break{Requirement: states.ID})
	}
}

// Accepted reports whether the record is valid.
func (v *Verdict) Accepted() bool { return len(v.Breaks) == 0 }

// NewState is the state after the record.
func (v *Verdict) NewState() string {
	if !v.Accepted() || len(v.Transitions) == 0 {
		return v.State
	}
	return v.Transitions[0].To
}

// Value gives a slot's value, which is Unknown unless the specification implies exactly one.
func (v *Verdict) Value(slot int) formula.Value {
	if slot < len(v.inputs) {
		return v.inputs[slot]
	}
	if expected := v.Expect(slot); len(expected.Options) == 1 {
		return expected.Options[0]
	}
	return formula.Value{}
}

// Expect says what a slot may hold.
func (v *Verdict) Expect(slot int) Expectation {
	text := spec.Shape{Type: spec.String}
	switch {
	case slot == spec.NoSlot:
		return Expectation{Doubt: Inherited}
	case slot < len(v.inputs):
		return Expectation{Options: v.inputs[slot : slot+1]}
	case slot == v.spec.StateSlot():
		return Expectation{Options: []formula.Value{text.Value(v.State)}}
	case slot == v.spec.NewStateSlot():
		return Expectation{Options: []formula.Value{text.Value(v.NewState())}}
	}
	known := &v.computed[slot-v.spec.NewStateSlot()-1]
	if *known == nil {
		expected := v.compute(v.spec.ComputedAt(slot))
		*known = &expected
	}
	return **known
}

// Suppose returns the verdict as it would be if a computed slot had another value.
func (v *Verdict) Suppose(slot int, value formula.Value) *Verdict {
	supposed := *v
	supposed.computed = make([]*Expectation, len(v.computed))
	supposed.computed[slot-v.spec.NewStateSlot()-1] = &Expectation{Options: []formula.Value{value}}
	return &supposed
}

func (v *Verdict) compute(computed *spec.Computed) Expectation {
	var e Expectation
	var possible []spec.Assignment // under a condition in prose
	for _, fallback := range []bool{false, true} {
		for _, a := range computed.Assignments {
			if a.Rule.Otherwise != fallback {
				continue
			}
			if a.Rule.Condition == nil && !fallback {
				possible = append(possible, a)
				continue
			}
			if !fallback {
				if met := a.Rule.Condition.Eval(v.Value); met.Kind != formula.Bool && !v.emptyHasOwnRule(computed, a.Rule) && !v.absenceHasOwnRule(computed, a.Rule) {
					return v.incomputable(a.Rule, a.Rule.Condition)
				} else if !met.True() {
					continue
				}
			}
			if a.Rule.Level != spec.Automatic {
				return Expectation{Rules: []*spec.Rule{a.Rule}, Doubt: Inherited}
			}
			value := a.Value.Eval(v.Value)
			if value.Kind == formula.Unknown {
				return v.incomputable(a.Rule, a.Value)
			}
			e.Rules = append(e.Rules, a.Rule)
			e.allow(value, Conflict)
		}
		if len(e.Rules) > 0 {
			break
		}
	}
	for _, a := range possible {
		if a.Value == nil || len(e.Rules) == 0 || a.Value.Eval(v.Value).Kind == formula.Unknown {
			return Expectation{Rules: e.Rules, Doubt: Inherited}
		}
		e.allow(a.Value.Eval(v.Value), Inherited)
	}
	if len(e.Rules) == 0 {
		e.Doubt = NoRule
	}
	e.allowRounding(computed.Shape)
	return e
}

// emptyHasOwnRule reports whether a rule's condition reads an empty field that another rule deals
// with, as `age is empty` does beside `age < 16`.
func (v *Verdict) emptyHasOwnRule(computed *spec.Computed, rule *spec.Rule) bool {
	return slices.ContainsFunc(rule.Condition.Slots(), func(slot int) bool {
		return v.Value(slot).Kind == formula.Empty && slices.ContainsFunc(computed.Assignments, func(other spec.Assignment) bool {
			return slices.Contains(other.Rule.Condition.Slots(), slot) && other.Rule.Condition.Eval(v.Value).True()
		})
	})
}

// absenceHasOwnRule is the same for a missing row, as with `id not in members` beside `members[id].years > 5`.
func (v *Verdict) absenceHasOwnRule(computed *spec.Computed, rule *spec.Rule) bool {
	return rule.Condition.Misses(v.Value) && slices.ContainsFunc(computed.Assignments, func(other spec.Assignment) bool {
		return other.Rule.Condition.Misses(v.Value) && other.Rule.Condition.Eval(v.Value).True()
	})
}

func (v *Verdict) incomputable(rule *spec.Rule, expression *formula.Expr) Expectation {
	e := Expectation{Rules: []*spec.Rule{rule}, Doubt: Incomputable}
	if slices.ContainsFunc(expression.Slots(), func(slot int) bool { return v.Value(slot).Kind == formula.Unknown }) {
		e.Doubt = Inherited
	}
	return e
}

// allow adds an option. If there is already another, doubt says why.
func (e *Expectation) allow(value formula.Value, doubt Doubt) {
	if slices.ContainsFunc(e.Options, func(other formula.Value) bool { return other.String() == value.String() }) {
		return
	}
	if e.Options = append(e.Options, value); len(e.Options) > 1 && e.Doubt == Certain {
		e.Doubt = doubt
	}
}

// allowRounding accepts both neighbours of a number that its field cannot hold.
func (e *Expectation) allowRounding(shape spec.Shape) {
	if !shape.Numeric() {
		return
	}
	exact := e.Options
	e.Options = nil
	for _, value := range exact {
		if value.Kind == formula.Number {
			if decimals, ends := value.Num.FloatPrec(); !ends || decimals > shape.Decimals {
				e.allow(formula.Value{Kind: formula.Number, Num: formula.Round("floor", value.Num, shape.Decimals)}, Unrounded)
				value.Num = formula.Round("ceil", value.Num, shape.Decimals)
			}
		}
		e.allow(value, Unrounded)
	}
}

// Rules lists the rules that give the record its values.
func (v *Verdict) Rules() []*spec.Rule {
	var rules []*spec.Rule
	for _, computed := range v.spec.Computed {
		for _, rule := range v.Expect(computed.Slot).Rules {
			if !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// Behind adds the IDs of the rules that the known values of some slots come from.
func (v *Verdict) Behind(slots []int, ids map[string]bool) {
	slots = slices.Clone(slots)
	for i := 0; i < len(slots); i++ {
		expected := v.Expect(slots[i])
		if len(expected.Options) == 0 || len(expected.Rules) == 0 {
			continue
		}
		for _, a := range v.spec.ComputedAt(slots[i]).Assignments {
			reads := a.Rule.Condition.Slots()
			if slices.Contains(expected.Rules, a.Rule) {
				ids[a.Rule.ID], reads = true, append(reads, a.Value.Slots()...)
			}
			slots = append(slots, slices.DeleteFunc(reads, func(slot int) bool { return slices.Contains(slots, slot) })...)
		}
	}
}

// Show lists the values that a slot may have, or gives "?".
func (v *Verdict) Show(slot int) string {
	if slot >= 0 && slot < len(v.Cells) {
		return wording.Quote(v.Cells[slot])
	}
	var options []string
	for _, option := range v.Expect(slot).Options {
		options = append(options, wording.Quote(v.spec.ShapeAt(slot).Show(option)))
	}
	return cmp.Or(strings.Join(options, " / "), "?")
}
