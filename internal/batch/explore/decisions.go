package explore

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/spec"
)

const maxDecisions = 600

// Applying lists the rules that give a record its values or make it invalid.
func (e *Explorer) Applying(v *oracle.Verdict) []string {
	var ids []string
	if v.Accepted() {
		for _, rule := range v.Rules() {
			ids = append(ids, rule.ID)
		}
	}
	for _, broken := range v.Breaks {
		ids = append(ids, broken.Requirement)
	}
	return ids
}

// Signature is equal for records that the specification treats alike.
func (e *Explorer) Signature(v *oracle.Verdict) string {
	return strings.Join(e.Applying(v), " ") + "\n" + v.State + "\n" + v.NewState()
}

// Decisions returns the rows of the decision table: a record for each set of rules that apply
// together, then one for each other way in which their comparisons come out.
func (e *Explorer) Decisions() []*oracle.Verdict {
	var comparisons []formula.Comparison
	for _, o := range e.owners()[:len(e.Spec.Rules)] {
		comparisons = append(comparisons, o.comparisons()...)
	}
	var first, further []*oracle.Verdict
	seen := map[string]bool{}
	for _, state := range e.States {
		for _, v := range e.pool {
			if v.State != state || !e.decidedByRules(v) {
				continue
			}
			rules := strings.Join(e.Applying(v), " ")
			outcomes := []byte(rules + "\n")
			for _, comparison := range comparisons {
				if outcomes = append(outcomes, '0'); comparison.Eval(v.Value).True() {
					outcomes[len(outcomes)-1] = '1'
				}
			}
			if !seen[rules] {
				first = append(first, v)
			} else if !seen[string(outcomes)] {
				further = append(further, v)
			}
			seen[rules], seen[string(outcomes)] = true, true
		}
	}
	rows := slices.Concat(first, further)
	rows = rows[:min(len(rows), maxDecisions)]
	slices.SortStableFunc(rows, func(a, b *oracle.Verdict) int { return slices.Compare(e.Applying(a), e.Applying(b)) })
	return rows
}

func (e *Explorer) decidedByRules(v *oracle.Verdict) bool {
	if v.Undecided != nil || len(v.Breaks) > 1 || len(e.Applying(v)) == 0 {
		return false
	}
	return v.Accepted() || slices.ContainsFunc(e.Spec.Rules, func(rule *spec.Rule) bool { return rule.ID == v.Breaks[0].Requirement })
}

// Deciding lists the input fields that the rules' comparisons read.
func (e *Explorer) Deciding() []int {
	var slots []int
	for _, o := range e.owners()[:len(e.Spec.Rules)] {
		slots = append(slots, o.condition.Slots()...)
		for _, comparison := range o.comparisons() {
			slots = append(slots, comparison.Slots()...)
		}
	}
	slices.Sort(slots)
	return e.Inputs(slices.Compact(slots))
}
