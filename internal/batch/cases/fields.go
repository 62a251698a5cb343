package cases

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/explore"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/tabular"
	"github.com/testvet/testvet/internal/batch/wording"
)

func (g *generator) addFields() {
	for field, sampler := range g.Samplers {
		var output *tabular.Layout
		if slices.ContainsFunc(g.Spec.Outputs, func(o *spec.Output) bool { return slices.Contains(g.Spec.Sources([]int{o.Slot}), field) }) {
			output = &g.job.Output.Layout
		}
		probes := sampler.Probes(output)
		g.plan.Probes = append(g.plan.Probes, probes)
		for _, probe := range probes {
			g.addProbe(field, probe)
		}
	}
}

func (g *generator) addProbe(field int, probe sample.Probe) {
	s, input := g.script(), g.Spec.Inputs[field]
	for _, value := range probe.Values {
		if probe.Breaks != "" && !s.separate() {
			break
		}
		if probe.Breaks == "" && !probe.Open {
			s.placeValid(field, value)
		} else if s.placeNear(field, value) != nil {
			s.spoil(field, value, probe.Breaks)
		}
	}
	if s.empty() && len(s.runs) == 1 {
		return
	}
	h := header{name: input.Name + ": " + g.plan.Language.Of(probe.Name), category: probe.Category, priority: dataset.Medium, about: about(input.Requirement)}
	if len(probe.Values) == 1 && probe.Category == sample.Boundary && input.Type != spec.String {
		h.name += " (" + wording.Quote(probe.Values[0]) + ")"
	}
	switch {
	case probe.Open:
		h.priority, h.judge = dataset.Low, g.say("judge.open", input.Name)
	case probe.Category == sample.Boundary || probe.Breaks != "":
		h.priority = dataset.High
	}
	g.add(h, s.surround()).Field = input.Name
}

// placeValid adds a record with a valid value. If rules refuse every such record, it tests that.
func (s *script) placeValid(field int, value string) {
	fixed := map[int]string{field: value}
	if record := s.place(s.FindWith(fixed, s.live), fixed, true); record != nil && slices.Contains(s.job.Key.Fields, field) {
		s.advance(record, true) // the row must be found again by this key
	}
}

// placeNear adds the valid record that a lenient job would take an invalid value for.
func (s *script) placeNear(field int, value string) *oracle.Verdict {
	sampler := s.Samplers[field]
	fixed := map[int]string{}
	if i := slices.IndexFunc(sampler.Values, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(value)) }); i >= 0 {
		fixed[field] = sampler.Values[i]
	}
	if number := sampler.Value(value).Num; number != nil && sampler.Min != nil && number.Cmp(sampler.Min) < 0 {
		fixed[field] = sampler.At(sampler.Lo)
	} else if number != nil && sampler.Max != nil && number.Cmp(sampler.Max) > 0 {
		fixed[field] = sampler.At(sampler.Hi)
	}
	if !slices.Contains(s.job.Key.Fields, field) {
		if record := s.place(s.Find(explore.Query{Fixed: fixed, States: s.live, Wants: explore.Valid}), fixed, true); record != nil {
			return record
		}
	}
	return s.ordinary(true)
}

type badValue struct {
	field      int
	value      string
	constraint spec.Constraint
}

// badValues lists a field's short invalid values.
func (g *generator) badValues(field int) []badValue {
	var all []badValue
	for _, probe := range g.plan.Probes[field] {
		if probe.Breaks != "" && len(probe.Values[0]) < 1000 {
			all = append(all, badValue{field, probe.Values[0], probe.Breaks})
		}
	}
	return all
}

// addSeveralBreaks adds the marked cases that break more than one constraint, and a file with nothing valid.
func (g *generator) addSeveralBreaks() {
	var bad []badValue
	var fields []spec.Requirement
	for field, input := range g.Spec.Inputs {
		if values := g.badValues(field); len(values) > 0 {
			bad, fields = append(bad, values[len(values)-1]), append(fields, input.Requirement)
		}
	}
	if len(bad) == 0 {
		return
	}
	together, apart, alone := g.script(), g.script(), g.script()
	together.ordinary(true)
	for _, b := range bad {
		together.spoil(b.field, b.value, b.constraint)
		if apart.ordinary(true) != nil {
			apart.spoil(b.field, b.value, b.constraint)
		}
	}
	alone.ordinary(true)
	alone.spoil(bad[0].field, bad[0].value, bad[0].constraint)
	h := header{category: sample.Invalid, priority: dataset.Medium, about: append(about(g.job.Invalid.Requirement), fields...), scenarios: in(fileScenario)}
	if len(bad) > 1 {
		h.name = g.say("case.several-together")
		g.add(h, together.surround())
		h.name = g.say("case.several-apart")
		g.add(h, apart.surround())
	}
	h.name, h.about = g.say("case.only-invalid"), h.about[:2]
	g.add(h, alone)
}
