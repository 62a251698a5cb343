package cases

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/explore"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/pairwise"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

// factor is a field, with one value of each kind that it has.
type factor struct {
	field  int
	levels []string
}

func (g *generator) factors() []factor {
	const maxLevels, maxFactors = 16, 60
	var factors []factor
	for field := range g.Samplers {
		values := g.Levels(field)
		for _, turn := range g.plan.Turns {
			if middle := turn.Records[len(turn.Records)/2].Cells[field]; turn.Field == field && turn.Bundle == "" && !slices.Contains(values, middle) {
				values = append(values, middle)
			}
		}
		if values = values[:min(len(values), max(maxLevels, min(len(g.Samplers[field].Values)+1, 64)))]; len(values) > 1 &&
			!slices.Contains(g.job.Key.Fields, field) && len(factors) < maxFactors {
			factors = append(factors, factor{field, values})
		}
	}
	return factors
}

// addCombinations covers each pair of levels, and then draws enough records to meet most triples.
func (g *generator) addCombinations() {
	const drawn = 400
	factors := g.factors()
	h := header{category: sample.Normal, priority: dataset.Medium, scenarios: in(rulesScenario)}
	var sizes []int
	for _, f := range factors {
		sizes, h.about = append(sizes, len(f.levels)), append(h.about, g.Spec.Inputs[f.field].Requirement)
	}
	var records []*oracle.Verdict
	find := func(row []int) bool {
		fixed := map[int]string{}
		for i, level := range row {
			fixed[factors[i].field] = factors[i].levels[level]
		}
		record := g.Find(explore.Query{Fixed: fixed, States: g.live, Wants: explore.Valid})
		if record != nil {
			records = append(records, record)
		}
		return record != nil
	}
	add := func(name string, group []*oracle.Verdict) {
		s := g.script()
		for _, record := range group {
			s.place(record, nil, true)
		}
		h.name = name
		g.add(h, s)
	}
	pairwise.Rows(sizes, g.Random, find)
	groups := bundles(records, maxCasesOfAKind/2)
	for i, group := range groups {
		add(g.say("case.pairwise", i+1, len(groups)), group)
	}
	if records = nil; len(factors) < 3 {
		return
	}
	for range min(drawn, g.volume()/3) { // with the records that lead to their states, they stay within the volume
		row := make([]int, len(sizes))
		for i, size := range sizes {
			row[i] = g.Random.IntN(size)
		}
		find(row)
	}
	if len(records) > 0 {
		add(g.say("case.drawn", len(records)), records)
	}
}

// choice is one listed value of a field.
type choice struct {
	field int
	value string
}

// choices lists the values on which a job is likely to branch, those that move a state first.
func (g *generator) choices(except int) []choice {
	maxChoices := min(max(300/len(g.Spec.Inputs), 3), 16) // fewer for wide records, whose data grows with the square
	var moving, others []choice
	for field, input := range g.Spec.Inputs {
		for _, value := range input.Values {
			switch {
			case field == except:
			case g.movesState(field):
				moving = append(moving, choice{field, value})
			default:
				others = append(others, choice{field, value})
			}
		}
	}
	return append(moving, others...)[:min(len(moving)+len(others), maxChoices)]
}

// addBranches repeats the invalid records under each listed value, since a job may check only on some of its paths.
func (g *generator) addBranches() {
	h := header{category: sample.Invalid, priority: dataset.Medium, scenarios: in(rulesScenario)}
	add := func(s *script, name string, line spec.Requirement) {
		if s.subjects > 0 {
			h.name, h.about = g.say("case.branches", name), about(line)
			g.add(h, s)
		}
	}
	for field, input := range g.Spec.Inputs {
		s := g.script()
		s.spoilBranches(field)
		add(s, input.Name, input.Requirement)
	}
	for _, rule := range g.Spec.Rules {
		if !rule.Rejects || rule.Level != spec.Automatic {
			continue
		}
		s := g.script()
		for _, c := range g.choices(-1) {
			fixed := map[int]string{c.field: c.value}
			record := g.Find(explore.Query{Fixed: fixed, States: g.live, Wants: refusedBy(rule)})
			if record != nil && s.separate() {
				s.place(record, fixed, true)
			}
		}
		add(s, rule.ID, rule.Requirement)
	}
}

func (s *script) spoilBranches(field int) {
	if slices.Contains(s.job.Key.Fields, field) {
		return // without a valid key, a record has no row to branch on
	}
	bad, choices := s.badValues(field), s.choices(field)
	// At a range's ends first, in case the room runs out.
	slices.SortStableFunc(bad, func(a, b badValue) int { return b.rank() - a.rank() })
	if s.job.Invalid.Aborts {
		bad = bad[:min(len(bad), 2)] // each takes a run
	}
	for _, b := range bad {
		for _, c := range choices {
			fixed := map[int]string{c.field: c.value}
			record := s.Find(explore.Query{Fixed: fixed, States: s.live, Wants: explore.Valid})
			if record != nil && s.separate() && s.place(record, fixed, true) != nil {
				s.spoil(field, b.value, b.constraint)
			}
		}
	}
}

func (b badValue) rank() int {
	if b.constraint == spec.InRange || b.constraint == spec.InLength {
		return 1
	}
	return 0
}
