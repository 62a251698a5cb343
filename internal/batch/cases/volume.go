package cases

import (
	"cmp"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

const (
	maxVolume      = 200_000
	maxVolumeCells = 4_000_000
	defaultVolume  = 1000
	maxMixed       = 2000
)

// volume is the number of records in the largest file.
func (g *generator) volume() int {
	return min(cmp.Or(g.job.Volume.Records, defaultVolume), maxVolume, maxVolumeCells/len(g.Spec.Inputs))
}

func (g *generator) addVolume() {
	volume, wanted := g.job.Volume, g.volume()
	s := g.script()
	s.seeded = true // one record for each key, so that a rerun after any part of them ends the same
	for len(s.file().Records) < wanted && s.ordinary(false) != nil {
	}
	bulk := &g.plan.Data.Bulk
	bulk.Before, bulk.Records = s.before, s.file().Records
	count := len(bulk.Records)
	h := header{name: g.say("case.volume", count), category: sample.Volume, priority: dataset.High, about: about(volume.Requirement), scenarios: in(fileScenario, databaseScenario)}
	g.add(h, g.bulk())

	if count > 1 {
		s = g.bulk()
		s.damage(g.certainDamage())
		g.add(g.malformedHeader(g.say("case.volume-malformed", count), sample.Volume), s)
	}
	if g.job.Invalid.Aborts {
		g.addLateInvalid(count)
	}
	s = g.mixed(min(wanted, maxMixed), g.job.Invalid.Stated() && !g.job.Invalid.Aborts)
	h.name, h.scenarios = g.say("case.mixed", len(s.file().Records)), in(rulesScenario, databaseScenario)
	g.add(h, s)

	switch {
	case count < wanted && volume.Stated():
		g.plan.Problems = append(g.plan.Problems, spec.Problem{Kind: spec.Unchecked, Line: volume.Line, Text: wording.T("problem.keys", count)})
	case count < volume.Records:
		g.plan.Problems = append(g.plan.Problems, spec.Problem{Kind: spec.Unchecked, Line: volume.Line, Text: wording.T("problem.volume", count)})
		g.addHandoff(volume.Requirement, sample.Volume, g.say("handoff.volume", volume.Records), g.bulk())
	}
}

// addLateInvalid finds a job that has committed part of the file when an invalid record stops it.
func (g *generator) addLateInvalid(count int) {
	for field := range g.Spec.Inputs {
		if bad := g.badValues(field); len(bad) > 0 {
			s := g.bulk()
			s.file().Records = []dataset.Record{{Values: g.Typical(), Subject: true}}
			s.spoil(field, bad[0].value, bad[0].constraint)
			g.add(header{
				name: g.say("case.volume-invalid", count), category: sample.Volume, priority: dataset.Critical,
				about: about(g.job.Invalid.Requirement), scenarios: in(fileScenario, databaseScenario),
			}, s)
			return
		}
	}
}

func (g *generator) bulk() *script {
	s := g.script()
	s.file().Bulk = true
	return s
}

// mixed interleaves the lives of many rows, with an invalid record now and then.
func (g *generator) mixed(count int, withInvalid bool) *script {
	s := g.script()
	s.seeded = true
	var rows []*oracle.Verdict
	for try := 0; len(s.file().Records) < count && try < 3*count; try++ {
		var record *oracle.Verdict
		index := len(rows)
		if len(rows) > 0 && g.Random.IntN(2) == 0 {
			index = g.Random.IntN(len(rows))
			record = s.advance(rows[index], false)
		} else if record = s.ordinary(false); record == nil {
			break
		}
		bad := g.badValues(g.Random.IntN(len(g.Spec.Inputs)))
		switch {
		case record == nil:
		case withInvalid && len(bad) > 0 && g.Random.IntN(12) == 0:
			b := bad[g.Random.IntN(len(bad))]
			s.spoil(b.field, b.value, b.constraint)
		case index < len(rows):
			rows[index] = record
		default:
			rows = append(rows, record)
		}
	}
	return s
}
