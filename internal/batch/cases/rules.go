package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/explore"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

func (g *generator) addDecisions() {
	table := &g.plan.Decisions
	table.Fields = g.Deciding()
	for _, group := range bundles(g.Decisions(), maxCasesOfAKind) {
		s, first := g.script(), len(table.Rows)
		for _, record := range group {
			if record = s.place(record, nil, true); record != nil {
				table.Rows = append(table.Rows, Decision{Record: record, Rules: g.Applying(record)})
			}
		}
		rows := table.Rows[first:]
		h := header{
			name:     g.say("case.decision", first+1, strings.Join(rows[0].Rules, ", ")),
			category: sample.Normal, priority: dataset.Critical, about: about(g.Spec.Requirement(rows[0].Rules[0])), scenarios: in(rulesScenario),
		}
		if len(rows) > 1 {
			h.name = g.say("case.decisions", first+1, len(table.Rows))
		}
		if !rows[0].Record.Accepted() {
			h.category = sample.Invalid
		}
		c := g.add(h, s.surround())
		for i := range rows {
			rows[i].Case = c
		}
	}
}

// addTurns gives each side of each constant a case. Rules that meet at a constant share its cases.
func (g *generator) addTurns() {
	known := map[string]*dataset.Case{}
	for _, turn := range g.plan.Turns {
		h := header{category: sample.Boundary, priority: dataset.High, about: about(turn.Requirement), scenarios: in(rulesScenario)}
		if turn.Bundle != "" {
			h.name = g.say(turn.Bundle, turn.Requirement.ID, g.Spec.Inputs[turn.Field].Name)
			g.addBundle(h, turn.Records, -1)
			continue
		}
		for _, record := range turn.Records {
			value := record.Cells[turn.Field]
			identity := fmt.Sprint(turn.Field, " ", value, " ", g.Signature(record))
			if c := known[identity]; c != nil {
				if !slices.Contains(c.Requirements, turn.Requirement.ID) {
					c.Requirements = append(c.Requirements, turn.Requirement.ID)
				}
				continue
			}
			s := g.script()
			s.place(record, nil, true)
			h.name = g.say("case.turn", turn.Requirement.ID, g.Spec.Inputs[turn.Field].Name, wording.Quote(value))
			known[identity] = g.add(h, s.surround())
		}
	}
}

// addProse gives a person each line that no rule can check, with a run to look at.
func (g *generator) addProse() {
	for _, rule := range g.Spec.Rules {
		switch rule.Level {
		case spec.Judged:
			g.addJudged(rule.Requirement, dataset.High, g.meeting(rule.Condition))
		case spec.HandedOff:
			g.addHandoff(rule.Requirement, sample.Normal, cmp.Or(rule.When, "—"), g.meeting(rule.Condition))
		}
	}
	for _, note := range g.Spec.Notes {
		g.addJudged(note.Requirement, dataset.Low, g.meeting(note.When))
	}
}

// meeting returns a script with a record that meets the condition, if there is one.
func (g *generator) meeting(condition *formula.Expr) *script {
	s := g.script()
	if condition != nil {
		s.place(g.Find(explore.Query{States: g.live, Wants: func(v *oracle.Verdict) bool {
			return v.Accepted() && condition.Eval(v.Value).True()
		}}), nil, true)
	}
	return s
}

func manualHeader(requirement spec.Requirement, priority dataset.Priority) header {
	h := header{name: requirement.ID + ": " + requirement.Text, category: sample.Normal, priority: priority, about: about(requirement)}
	if runes := []rune(h.name); len(runes) > 100 {
		h.name = string(runes[:99]) + "…"
	}
	return h
}

func (g *generator) addJudged(requirement spec.Requirement, priority dataset.Priority, s *script) {
	if s.empty() {
		s.ordinary(true)
		s.spoilOne(0)
	}
	h := manualHeader(requirement, priority)
	s.exercised, h.judge = nil, g.say("judge.prose", requirement.Text)
	g.add(h, s.surround())
}

// addHandoff gives a person the steps and the data with which to bring a situation about.
func (g *generator) addHandoff(requirement spec.Requirement, category sample.Category, situation string, s *script) {
	if s.empty() && !s.file().Bulk {
		s.ordinary(true)
	}
	s.exercised, s.breaks = nil, nil
	c := g.add(manualHeader(requirement, dataset.High), s)
	c.Level, c.Category = spec.HandedOff, category
	c.Instructions = g.say("handoff.steps", g.job.Command.Shown, situation, g.Spec.Expected(requirement.ID), requirement.Line)
}

// spoilOne adds an invalid record, with the first field from a given one on that can be invalid.
func (s *script) spoilOne(from int) {
	for offset := range s.Spec.Inputs {
		if bad := s.badValues((from + offset) % len(s.Spec.Inputs)); len(bad) > 0 {
			if b := bad[s.Random.IntN(len(bad))]; s.ordinary(true) != nil {
				s.spoil(b.field, b.value, b.constraint)
			}
			return
		}
	}
}

// addProblems shows a person what the job does in each gap and overlap.
func (g *generator) addProblems() {
	for _, problem := range g.Problems() {
		g.plan.Problems = append(g.plan.Problems, problem.Problem)
		if problem.Witness == nil {
			continue
		}
		s := g.script()
		s.place(problem.Witness, nil, true)
		s.exercised = nil
		g.add(header{
			name: problem.Requirement + ": " + g.say("kind."+string(problem.Kind)), category: sample.Boundary, priority: dataset.High,
			about: about(g.Spec.Requirement(problem.Requirement)), scenarios: in(rulesScenario), judge: g.plan.Language.Of(problem.Text),
		}, s)
	}
}

// addUntraced gives a person each line that no record was found for.
func (g *generator) addUntraced() {
	traced := map[string]bool{}
	for _, c := range g.plan.Data.Cases {
		for _, id := range c.Requirements {
			traced[id] = true
		}
	}
	for _, requirement := range g.Spec.Requirements {
		if !traced[requirement.ID] {
			g.addJudged(requirement, dataset.Medium, g.script())
		}
	}
}
