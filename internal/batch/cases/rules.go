package cases

import (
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
		if turn.Rounding {
			s := g.script()
			for _, record := range turn.Records {
				s.place(record, nil, true)
			}
			h.name = g.say("case.rounding", turn.Requirement.ID)
			g.add(h, s)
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
		if rule.Level != spec.Automatic {
			g.addManual(rule.Requirement, rule.Level, dataset.High, g.meeting(rule.Condition))
		}
	}
	for _, note := range g.Spec.Notes {
		g.addManual(note.Requirement, spec.Judged, dataset.Low, g.meeting(note.When))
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

func (g *generator) addManual(requirement spec.Requirement, level int, priority dataset.Priority, s *script) *dataset.Case {
	h := header{name: requirement.ID + ": " + requirement.Text, category: sample.Normal, priority: priority, about: about(requirement)}
	if runes := []rune(h.name); len(runes) > 100 {
		h.name = string(runes[:99]) + "…"
	}
	if level == spec.HandedOff {
		c := g.add(h, &script{})
		c.Level, c.Instructions = level, g.say("handoff.instructions", requirement.Text, requirement.Line)
		return c
	}
	if s.empty() {
		s.ordinary(true)
		s.spoilOne(0)
	}
	s.exercised, h.judge = nil, g.say("judge.prose", requirement.Text)
	return g.add(h, s.surround())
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
			g.addManual(requirement, spec.Judged, dataset.Medium, g.script())
		}
	}
}
