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

// addStates raises every event in every state, legal or not.
func (g *generator) addStates() {
	if g.Spec.States == nil {
		return
	}
	table := &g.plan.Events
	var events []*spec.Transition
	for _, t := range g.Spec.States.Transitions {
		if when := strings.ReplaceAll(t.When, "`", ""); !slices.Contains(table.Events, when) {
			events, table.Events = append(events, t), append(table.Events, when)
		}
	}
	for _, state := range g.States {
		cells := make([]EventCell, len(events))
		for i, event := range events {
			cells[i] = g.addEvent(state, event, table.Events[i])
		}
		table.Cells = append(table.Cells, cells)
	}
	g.addLifecycles()
}

func (g *generator) stateName(state string) string {
	if state == spec.None {
		return g.say("state.none")
	}
	return state
}

func (g *generator) addEvent(state string, event *spec.Transition, label string) EventCell {
	states := g.Spec.States
	legal := slices.ContainsFunc(states.Transitions, func(t *spec.Transition) bool { return t.When == event.When && slices.Contains(t.From, state) })
	var record *oracle.Verdict
	for _, accepted := range []bool{legal, !legal} { // another event may overlap this one
		if record == nil {
			record = g.Find(explore.Query{States: []string{state}, Wants: func(v *oracle.Verdict) bool {
				return event.Condition.Eval(v.Value).True() && v.Undecided == nil &&
					(accepted && v.Accepted() || !accepted && len(v.Breaks) == 1 && v.Breaks[0].Requirement == states.ID)
			}})
		}
	}
	if record == nil {
		return EventCell{}
	}
	cell := EventCell{Legal: record.Accepted(), To: record.NewState()}
	h := header{category: sample.State, priority: dataset.Critical, about: about(states.Requirement), scenarios: in(databaseScenario)}
	outcome := g.say("state.illegal")
	if cell.Legal {
		h.about, outcome = about(record.Transitions[0].Requirement), g.stateName(cell.To)
	}
	for _, seeded := range []bool{false, true} {
		if _, reachable := g.paths[state]; seeded && state == spec.None || !seeded && !reachable {
			continue
		}
		s := g.script()
		s.seeded = seeded
		s.place(record, nil, true)
		if h.name = g.say("case.event", g.stateName(state), label, outcome); seeded {
			h.name = g.say("case.event-stored", state, label, outcome)
		}
		cell.Cases = append(cell.Cases, g.add(h, s.surround()))
	}
	return cell
}

// addLifecycles walks to each state with one run for each step, so that the job reads what it stored itself.
func (g *generator) addLifecycles() {
	for _, state := range g.States {
		path := g.paths[state]
		if len(path) < 2 || len(path) > 8 {
			continue
		}
		s := g.script()
		var key map[int]string
		for i, step := range path {
			record := g.Find(explore.Query{Fixed: key, States: []string{step.from}, Wants: takes(step.Transition)})
			if record == nil {
				break
			}
			if key = s.keyOf(record.Cells); i > 0 {
				s.nextRun()
			}
			s.write(record, true)
		}
		if len(s.runs) == len(path) {
			g.add(header{
				name: g.say("case.lifecycle", state), category: sample.State, priority: dataset.High,
				about: about(path[len(path)-1].Requirement), scenarios: in(databaseScenario),
			}, s)
		}
	}
}
