package cases

import (
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

func (g *generator) addReruns() {
	if !g.job.Rerun.Stated() {
		return
	}
	h := header{category: sample.Rerun, priority: dataset.Critical, about: about(g.job.Rerun.Requirement), scenarios: in(fileScenario, databaseScenario)}
	rerun := func(name string, s *script) {
		h.name = g.say(name)
		c := g.add(h, s)
		c.Rerun = true
		g.checkRerun(c)
	}
	rerun("case.rerun", g.ordinaryRecords(3))
	if g.Spec.States != nil {
		s := g.script()
		for range 4 {
			s.advance(s.ordinary(true), true)
		}
		rerun("case.rerun-transitions", s)
	}
	s := g.ordinaryRecords(1)
	s.spoilOne(0)
	s.ordinary(true)
	rerun("case.rerun-invalid", s)

	s = g.ordinaryRecords(3)
	corrected := s.runs[0]
	s.runs[0].Records = append([]dataset.Record(nil), corrected.Records...)
	s.damage(g.certainDamage())
	s.runs = append(s.runs, corrected)
	g.add(g.malformedHeader(g.say("case.corrected"), sample.Rerun), s)
}

// checkRerun leaves a case to a person if the specification does not imply that a second run changes nothing.
func (g *generator) checkRerun(c *dataset.Case) {
	data := g.plan.Data
	records := dataset.Cells(data.Records(c.Runs[0]))
	first := data.World(g.Spec, c).Apply(g.Spec, records)
	second := first.After.Apply(g.Spec, records)
	switch {
	case c.Level != spec.Automatic:
	case c.Rerun && !g.job.Rerun.Idempotent:
		judge(c, g.say("judge.prose", g.job.Rerun.Text))
	case !first.After.Same(second.After):
		judge(c, g.say("judge.rerun-moves"))
	case c.Rerun && !g.job.Invalid.Stated() && g.Spec.States != nil:
		judge(c, g.say("judge.no-invalid"))
	}
}

func (g *generator) addInterruptions() {
	for _, interruption := range g.Spec.Interruptions {
		if interruption.Level == spec.HandedOff {
			g.addHandoff(interruption.Requirement, sample.Rerun, g.say("handoff.interruption", interruption.Action), g.bulk())
			continue
		}
		moments := []int{0, 30, 60, 90}
		if len(interruption.Command.Args) > 0 || interruption.Level != spec.Automatic {
			moments = moments[:1]
		}
		for _, percent := range moments {
			h := header{
				name:     g.say("case.interruption-write", interruption.ID, interruption.Action),
				category: sample.Rerun, priority: dataset.Critical, about: about(interruption.Requirement), scenarios: in(databaseScenario),
			}
			if percent == 0 && g.job.Database.Engine == spec.NoDatabase {
				percent = 50
			}
			if percent > 0 {
				h.name = g.say("case.interruption", interruption.ID, interruption.Action, percent)
			}
			if interruption.Level != spec.Automatic {
				h.judge = g.say("judge.prose", interruption.Text)
			}
			c := g.add(h, g.bulk())
			c.Interruption = &dataset.Interruption{ID: interruption.ID, Percent: percent}
			if percent == moments[0] || g.plan.Data.Cases[len(g.plan.Data.Cases)-2].Level != spec.Automatic {
				g.checkRerun(c)
			}
		}
	}
}
