package cases

import (
	"maps"
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/explore"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
)

// addKeys shows that the whole key, and nothing else, tells records apart.
func (g *generator) addKeys() {
	if len(g.job.Key.Fields) == 0 {
		return
	}
	g.addTwins()
	g.addLookalikes()
	g.addSecondTries()
	g.addRepeats()
}

func (g *generator) keyHeader(name string) header {
	return header{name: g.say(name), category: sample.State, priority: dataset.High, about: about(g.job.Key.Requirement), scenarios: in(databaseScenario)}
}

func (g *generator) addTwins() {
	key := g.job.Key.Fields
	for field, input := range g.Spec.Inputs {
		if input.Unique && !slices.Contains(key, field) {
			return
		}
	}
	s := g.script()
	first := s.ordinary(true)
	if first == nil {
		return
	}
	for _, part := range key {
		fixed := s.keyOf(first.Cells)
		delete(fixed, part)
		s.place(first, fixed, true)
	}
	s.advance(first, true)
	g.add(g.keyHeader("case.twins"), s)
}

// addLookalikes pairs keys that a careless look-up takes for one.
func (g *generator) addLookalikes() {
	s := g.script()
	for range 4 {
		for _, pair := range g.lookalikes(g.job.Key.Fields) {
			s.placeUnder(pair[0])
			s.advance(s.placeUnder(pair[1]), true)
		}
	}
	if !s.empty() {
		g.add(g.keyHeader("case.lookalikes"), s)
	}
}

func (s *script) placeUnder(key map[int]string) *oracle.Verdict {
	return s.place(s.Find(explore.Query{Fixed: key, States: s.live, Wants: explore.Valid}), key, true)
}

// lookalikes returns pairs of valid keys that are alike in one field, or equal once their fields are joined.
func (g *generator) lookalikes(fields []int) (pairs [][2]map[int]string) {
	add := func(first, second map[int]string) {
		for field := range first {
			if sampler := g.Samplers[field]; sampler.Prose || !sampler.Plain(first[field]) || !sampler.Plain(second[field]) {
				return
			}
		}
		pairs = append(pairs, [2]map[int]string{first, second})
	}
	for _, field := range fields {
		for _, change := range sample.Resemblances() {
			second := pick(g.Typical(), fields)
			first := maps.Clone(second)
			if first[field], second[field] = change(second[field]); first[field] != second[field] {
				add(first, second)
			}
		}
		for _, next := range fields {
			second := pick(g.Typical(), fields)
			first := maps.Clone(second)
			first[field], second[next] = second[field]+"1", "1"+second[next]
			if next != field {
				add(first, second)
			}
		}
	}
	return pairs
}

// addSecondTries follows each kind of refused record with a valid one for the same key.
func (g *generator) addSecondTries() {
	if !g.job.Invalid.Stated() || g.job.Invalid.Aborts {
		return
	}
	s := g.script()
	for field := range g.Spec.Inputs {
		if bad := g.badValues(field); len(bad) > 0 && !slices.Contains(g.job.Key.Fields, field) {
			if record := s.ordinary(true); record != nil {
				s.spoil(field, bad[0].value, bad[0].constraint)
				s.write(record, true)
			}
		}
	}
	for _, state := range g.live {
		refused := s.place(g.Find(explore.Query{States: []string{state}, Wants: func(v *oracle.Verdict) bool {
			return len(v.Breaks) == 1 && v.Undecided == nil
		}}), nil, true)
		s.advance(refused, true)
	}
	if !s.empty() {
		g.add(header{
			name: g.say("case.second-try"), category: sample.State, priority: dataset.High,
			about: about(g.job.Invalid.Requirement, g.job.Key.Requirement), scenarios: in(databaseScenario),
		}, s)
	}
}

// addRepeats writes each record of a row's life twice. The states say what becomes of the copy.
func (g *generator) addRepeats() {
	if g.Spec.States == nil {
		return
	}
	s := g.script()
	record := s.ordinary(true)
	for range 2 {
		if record != nil {
			again := oracle.Judge(g.Spec, record.Cells, record.NewState())
			s.write(again, true)
			record = s.advance(again, true)
		}
	}
	h := g.keyHeader("case.repeats")
	h.about = about(g.Spec.States.Requirement, g.job.Key.Requirement)
	g.add(h, s)
}
