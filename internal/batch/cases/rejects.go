package cases

import (
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/sample"
)

// checksRejects reports whether the specification says what the rejects hold. It does not for a file that one invalid record stops.
func (g *generator) checksRejects() bool { return g.job.Rejects.AsRead && !g.job.Invalid.Aborts }

// addRejects refuses records that are hard to write back as they were read.
func (g *generator) addRejects() {
	if !g.checksRejects() {
		return
	}
	h := header{category: sample.Encoding, priority: dataset.High, about: about(g.job.Rejects.Requirement), scenarios: in(fileScenario)}
	s := g.script()
	for field, probes := range g.plan.Probes {
		for _, probe := range probes {
			if probe.Breaks == "" && !probe.Open && (probe.Category == sample.Encoding || probe.Category == sample.Blank) {
				for _, value := range probe.Values {
					s.refuseWith(field, value)
				}
			}
		}
	}
	if h.name = g.say("case.rejects-text"); !s.empty() {
		g.add(h, s.surround())
	}
	s = g.script()
	if s.spoilOne(0); !s.empty() {
		refused := *s.last()
		s.ordinary(false)
		s.spoilOne(1)
		s.file().Records = append(s.file().Records, refused, refused)
		h.name, h.category = g.say("case.rejects-repeated"), sample.Invalid
		g.add(h, s)
	}
}

// refuseWith adds a record that has a valid value in one field, and is invalid for another.
func (s *script) refuseWith(field int, value string) {
	for other := range s.Spec.Inputs {
		if bad := s.badValues(other); other != field && len(bad) > 0 {
			if s.separate() && s.placeUnder(map[int]string{field: value}) != nil {
				s.spoil(other, bad[0].value, bad[0].constraint)
			}
			return
		}
	}
}
