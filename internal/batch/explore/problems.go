package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

// Problem is a flaw in the specification, with a record that shows it if one can.
type Problem struct {
	spec.Problem
	Requirement string
	Witness     *oracle.Verdict
}

const maxProblems = 200

// Problems looks through the pool for gaps, overlaps, and lines that never apply.
func (e *Explorer) Problems() []Problem {
	var problems []Problem
	seen := map[string]bool{}
	report := func(kind spec.ProblemKind, at spec.Requirement, witness *oracle.Verdict, slots []int, key string, args ...any) {
		if identity := fmt.Sprint(key, at.ID, args); !seen[identity] && len(problems) < maxProblems {
			seen[identity] = true
			if witness != nil {
				args = append(args, e.Describe(witness, slots))
			}
			problems = append(problems, Problem{spec.Problem{Kind: kind, Line: at.Line, Text: wording.T(key, args...)}, at.ID, witness})
		}
	}
	for _, v := range e.pool {
		if len(v.Transitions) > 1 {
			first, second := v.Transitions[0], v.Transitions[1]
			report(spec.Overlap, second.Requirement, v, second.Condition.Slots(), "problem.transitions", first.Line)
		}
		if v.Accepted() {
			for _, computed := range e.Spec.Computed {
				checkValue(v, computed, report)
			}
		}
	}
	for _, o := range e.owners() {
		if o.condition != nil && !slices.ContainsFunc(e.pool, func(v *oracle.Verdict) bool {
			return (o.from == nil || slices.Contains(o.from, v.State)) && (o.rejects || v.Accepted()) && o.applies(v)
		}) {
			report(spec.Contradiction, o.Requirement, nil, nil, "problem.never", o.ID)
		}
	}
	for _, rule := range e.Spec.Rules {
		if rule.Otherwise && len(rule.Values) > 0 && !slices.ContainsFunc(e.pool, func(v *oracle.Verdict) bool { return v.Accepted() && slices.Contains(v.Rules(), rule) }) {
			report(spec.Contradiction, rule.Requirement, nil, nil, "problem.never", rule.ID)
		}
	}
	e.checkReach(report)
	return problems
}

type reporter func(kind spec.ProblemKind, at spec.Requirement, witness *oracle.Verdict, slots []int, key string, args ...any)

func checkValue(v *oracle.Verdict, computed *spec.Computed, report reporter) {
	expected := v.Expect(computed.Slot)
	slots := []int{computed.Slot}
	switch rules := expected.Rules; {
	case expected.Doubt == oracle.NoRule:
		report(spec.Gap, computed.Assignments[0].Rule.Requirement, v, slots, "problem.gap", computed.Name)
	case expected.Doubt == oracle.Incomputable:
		report(spec.Gap, rules[0].Requirement, v, slots, "problem.incomputable", rules[0].ID)
	case expected.Doubt == oracle.Unrounded:
		report(spec.Gap, rules[0].Requirement, v, slots, "problem.unrounded", computed.Name, computed.Shape.Decimals)
	case expected.Doubt == oracle.Conflict:
		report(spec.Overlap, rules[1].Requirement, v, slots, "problem.conflict", rules[1].ID, rules[0].ID, rules[0].Line, computed.Name)
	case len(rules) > 1:
		report(spec.Overlap, rules[1].Requirement, v, slots, "problem.overlap", rules[1].ID, rules[0].ID, rules[0].Line, computed.Name)
	}
}

// checkReach reports a state that nothing leads to, unless rows are all made by someone else.
func (e *Explorer) checkReach(report reporter) {
	if e.Spec.States == nil {
		return
	}
	transitions := e.Spec.States.Transitions
	if !slices.ContainsFunc(transitions, func(t *spec.Transition) bool { return slices.Contains(t.From, spec.None) }) {
		return
	}
	for _, t := range transitions {
		for _, from := range t.From {
			if from != spec.None && !slices.ContainsFunc(transitions, func(other *spec.Transition) bool { return other.To == from }) {
				report(spec.Gap, t.Requirement, nil, nil, "problem.unreachable", from)
			}
		}
	}
}

// Describe shows the inputs that some slots depend on, as in "tier=gold, quantity=100".
func (e *Explorer) Describe(v *oracle.Verdict, slots []int) string {
	var parts []string
	for _, field := range e.Inputs(slots) {
		parts = append(parts, e.Spec.Inputs[field].Name+"="+wording.Quote(v.Cells[field]))
	}
	return strings.Join(parts, ", ")
}
