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

func (g *generator) addVolume() {
	volume := g.job.Volume
	wanted := min(cmp.Or(volume.Records, defaultVolume), maxVolume, maxVolumeCells/len(g.Spec.Inputs))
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
	s = g.mixed(min(wanted, maxMixed), g.job.Invalid.Stated() && !g.job.Invalid.Aborts)
	h.name, h.scenarios = g.say("case.mixed", len(s.file().Records)), in(rulesScenario, databaseScenario)
	g.add(h, s)

	switch {
	case count < wanted && volume.Stated():
		g.plan.Problems = append(g.plan.Problems, spec.Problem{Kind: spec.Unchecked, Line: volume.Line, Text: wording.T("problem.keys", count)})
	case count < volume.Records:
		g.plan.Problems = append(g.plan.Problems, spec.Problem{Kind: spec.Unchecked, Line: volume.Line, Text: wording.T("problem.volume", count)})
		g.addManual(volume.Requirement, spec.HandedOff, dataset.High, nil).Category = sample.Volume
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
