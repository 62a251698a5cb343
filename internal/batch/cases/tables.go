package cases

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/explore"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

// addTables tests each action that a table lists, and that rows survive the ones it does not.
func (g *generator) addTables() {
	for _, table := range g.Spec.Tables {
		for _, action := range []struct {
			name   string
			listed bool
		}{{"create", table.Create}, {"read", table.Read}, {"update", table.Update}, {"delete", table.Delete}} {
			if action.listed && !g.testedElsewhere(table, action.name) {
				g.addAction(table, action.name)
			}
		}
	}
	if g.job.Database.Engine == spec.NoDatabase || len(g.job.Key.Fields) == 0 {
		return
	}
	s := g.script()
	s.addBystanders()
	s.ordinary(true)
	for _, state := range g.States { // any transition may be the one that reaches too far
		for _, t := range g.onward[state] {
			s.place(g.Find(explore.Query{States: []string{state}, Wants: takes(t)}), nil, true)
		}
	}
	s.ordinary(true)
	h := header{name: g.say("case.bystanders"), category: sample.State, priority: dataset.High, scenarios: in(databaseScenario)}
	for _, table := range g.Spec.Tables {
		if h.about = append(h.about, table.Requirement); table.Delete && g.Spec.States == nil {
			h.judge = g.say("judge.action", "delete", table.Name)
		}
	}
	h.about = append(h.about, g.job.Database.Requirement, g.job.Key.Requirement)
	g.add(h, s)
	g.addRepeatedKey()
}

// testedElsewhere reports whether the cases for master data or totals are about an action.
func (g *generator) testedElsewhere(table *spec.Table, action string) bool {
	if action == "read" && slices.ContainsFunc(g.Masters, func(m *explore.Master) bool { return slices.Contains(g.listed(m.Tables...), table.Requirement) }) {
		return true
	}
	return action == "create" && g.Spec.HasTotals(table.Name)
}

// listed returns the lines of the Tables section that name some tables.
func (g *generator) listed(names ...string) (lines []spec.Requirement) {
	for _, table := range g.Spec.Tables {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, table.Name) }) {
			lines = append(lines, table.Requirement)
		}
	}
	return lines
}

// addBystanders stores a row in each state that no record of the case names.
func (s *script) addBystanders() {
	if s.job.Database.Engine == spec.NoDatabase || len(s.job.Key.Fields) == 0 {
		return
	}
	for _, state := range s.States[min(1, len(s.States)-1):min(len(s.States), 6)] {
		if record := s.Find(explore.Query{States: s.live, Wants: explore.Valid}); record != nil {
			if record = s.claim(record, nil); record != nil {
				s.before = append(s.before, dataset.Row{Values: record.Cells, State: state})
			}
		}
	}
}

func (g *generator) addAction(table *spec.Table, action string) {
	s := g.script()
	s.seeded = true
	h := header{name: g.say("case.action", table.Name, action), category: sample.State, priority: dataset.High, about: about(table.Requirement), scenarios: in(databaseScenario)}
	if states := g.Spec.States; states != nil && strings.EqualFold(states.Table, table.Name) {
		s.place(g.Find(explore.Query{States: g.live, Wants: func(v *oracle.Verdict) bool {
			had, has := v.State != spec.None, v.NewState() != spec.None
			return explore.Valid(v) && map[string]bool{"create": !had && has, "read": had, "update": had && has, "delete": had && !has}[action]
		}}), nil, true)
	} else if states == nil && action == "create" && len(g.job.Key.Fields) > 0 && len(g.Spec.Tables) == 1 {
		s.ordinary(true)
	}
	if s.empty() { // nothing says which records cause it
		h.judge = g.say("judge.action", action, table.Name)
		s.addBystanders()
		s.advance(s.ordinary(true), true)
	}
	g.add(h, s)
}

// addRepeatedKey asks what a key that comes twice does, which only states would say.
func (g *generator) addRepeatedKey() {
	if g.Spec.States != nil {
		return
	}
	s := g.script()
	if first := s.ordinary(true); first != nil {
		if second := g.Find(explore.Query{Fixed: s.keyOf(first.Cells), Wants: explore.Valid}); second != nil {
			s.write(second, true)
		}
	}
	g.add(header{
		name: g.say("case.repeated-key"), category: sample.State, priority: dataset.Medium, about: about(g.job.Key.Requirement),
		scenarios: in(databaseScenario), judge: g.say("judge.repeated-key"),
	}, s)
}
