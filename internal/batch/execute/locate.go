package execute

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
)

// trait is something about a valid record that could make a job stumble, with the line it belongs to.
type trait struct{ requirement, value string }

// locate gives each result its line. When a job refuses a valid record, the run alone cannot say
// why; the line is then that of a trait which the record has and no handled record has.
func (e *executor) locate(trials []*trial) {
	handled, probed := map[trait]bool{}, map[trait]bool{}
	for _, t := range trials {
		for _, v := range t.handled {
			for _, trait := range e.traits(v, func(trait) bool { return true }) {
				handled[trait] = true
			}
		}
		if field := slices.Index(e.Plan.Data.Fields, t.Field); field >= 0 && t.unexplained() {
			for _, record := range t.Runs[0].Records {
				probed[trait{e.spec.Inputs[field].ID, record.Values[field]}] = record.Subject
			}
		}
	}
	first := trials[0].result
	for _, t := range trials {
		r := t.result
		switch {
		case r.Status == outcome.Fail && first.Status == outcome.Fail && len(handled) == 0 && (t.unexplained() || trials[0].unexplained()):
			r.Cause, r.Requirement = first.Cause, first.Requirement // nothing works
		case t.unexplained():
			e.explain(t, handled, probed)
		}
		if r.Line = e.spec.Requirement(r.Requirement).Line; r.Status == outcome.Fail {
			r.Error = e.say("error.at", e.say("cause."+string(r.Cause)), r.Requirement, r.Line)
		}
	}
}

func (t *trial) unexplained() bool {
	return t.result.Status == outcome.Fail && t.difference.Requirement == ""
}

func (e *executor) explain(t *trial, handled, probed map[trait]bool) {
	for _, v := range t.suspects {
		for _, trait := range e.traits(v, func(value trait) bool { return probed[value] }) {
			if !handled[trait] {
				t.result.Requirement = trait.requirement
				return
			}
		}
	}
}

// traits lists the likeliest first. Most values occur only once, so of those only the ones that
// telling accepts are listed.
func (e *executor) traits(v *oracle.Verdict, telling func(trait) bool) []trait {
	var choices, values []trait
	for i, field := range e.spec.Inputs {
		value := trait{field.ID, v.Cells[i]}
		if len(field.Values) > 0 || spec.IsEmpty(v.Cells[i]) {
			choices = append(choices, value)
		} else if telling(value) {
			values = append(values, value)
		}
	}
	var traits []trait
	if len(v.Transitions) > 0 {
		traits = append(traits, trait{v.Transitions[0].ID, v.State})
	}
	traits = slices.Concat(traits, slices.DeleteFunc(choices, func(choice trait) bool { return !telling(choice) }))
	for _, rule := range v.Rules() {
		traits = append(traits, trait{requirement: rule.ID})
	}
	return append(traits, values...)
}
