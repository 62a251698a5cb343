// Package cases derives test cases and their data from a specification.
package cases

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/explore"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

// Plan is everything that follows from a specification and a seed.
type Plan struct {
	Spec      *spec.Spec
	Language  wording.Language
	Problems  []spec.Problem   // by line
	Probes    [][]sample.Probe // by input field
	Turns     []explore.Turn
	Decisions DecisionTable
	Events    EventTable
	Matrix    []MatrixRow
	Data      *dataset.Dataset
}

// DecisionTable has a row for each way through the rules.
type DecisionTable struct {
	Fields []int
	Rows   []Decision
}

// Decision is a row of the decision table.
type Decision struct {
	Record *oracle.Verdict
	Rules  []string
	Case   *dataset.Case
}

// EventTable has a cell for each state and event.
type EventTable struct {
	Events []string
	Cells  [][]EventCell // by state, in the order of the specification's States.Names
}

// EventCell says what an event does in a state. It has no cases if no record can raise the event.
type EventCell struct {
	Legal bool
	To    string
	Cases []*dataset.Case
}

// scenario is a row of the matrix that is not a field.
type scenario string

const (
	fileScenario     scenario = "file"
	rulesScenario    scenario = "rules"
	databaseScenario scenario = "database"
)

// maxCasesOfAKind bounds the runs that one table or list causes. Beyond it, records share a file.
const maxCasesOfAKind = 48

type generator struct {
	*explore.Explorer
	plan      *Plan
	job       *spec.Job
	scenarios map[*dataset.Case][]scenario
	paths     map[string][]step // from no row to each state
	live      []string          // the states in which some record is accepted
	onward    map[string][]*spec.Transition
}

// Generate derives the plan. Its error starts with a line of the specification.
func Generate(ctx context.Context, s *spec.Spec, seed uint64, language wording.Language) (*Plan, error) {
	explorer, err := explore.New(s, seed)
	if err != nil {
		return nil, err
	}
	data := &dataset.Dataset{Schema: dataset.SchemaFile, Version: dataset.Version, Seed: seed}
	for _, field := range s.Inputs {
		data.Fields = append(data.Fields, field.Name)
	}
	g := &generator{Explorer: explorer, job: &s.Job, scenarios: map[*dataset.Case][]scenario{}}
	g.plan = &Plan{Spec: s, Language: language, Data: data, Problems: slices.Clone(s.Problems), Turns: g.Turns()}
	if g.findPaths(); len(g.live) == 0 {
		return nil, fmt.Errorf("%d: %w", s.Inputs[0].Line, errNothingValid)
	}
	for _, add := range []func(){
		g.addOrdinary, g.addFields, g.addSeveralBreaks, g.addDecisions, g.addTurns, g.addCombinations, g.addBranches,
		g.addMasters, g.addTotals, g.addRejects, g.addStates, g.addTables, g.addKeys,
		g.addForms, g.addMalformed, g.addVolume, g.addReruns, g.addInterruptions, g.addProse, g.addProblems, g.addUntraced,
	} {
		if add(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	slices.SortStableFunc(g.plan.Problems, func(a, b spec.Problem) int { return a.Line - b.Line })
	g.buildMatrix()
	return g.plan, nil
}

var errNothingValid = errors.New("contradiction: no record was found that the fields, rules and states all accept; check their conditions")

func (g *generator) say(key string, args ...any) string { return g.plan.Language.Say(key, args...) }

// header is what a case has before its data.
type header struct {
	name      string
	category  sample.Category
	priority  dataset.Priority
	about     []spec.Requirement // those that the specification does not state are passed over
	scenarios []scenario
	judge     string // makes it level 2, with these instructions
}

// add completes a case from a script, and traces it to all that its subjects exercise.
func (g *generator) add(h header, s *script) *dataset.Case {
	data := g.plan.Data
	c := &dataset.Case{
		ID: fmt.Sprintf("TC-%03d", len(data.Cases)+1), Name: h.name, Category: h.category, Priority: h.priority,
		Level: spec.Automatic, Before: s.before, Runs: s.runs,
	}
	trace := func(ids ...string) {
		for _, id := range ids {
			if id != "" && !slices.Contains(c.Requirements, id) {
				c.Requirements = append(c.Requirements, id)
			}
		}
	}
	for _, requirement := range h.about {
		trace(requirement.ID)
	}
	if len(c.Requirements) == 0 {
		trace(g.job.Command.ID)
	}
	trace(s.exercised...)
	if len(s.breaks) > 0 {
		trace(g.job.Invalid.ID)
		if g.checksRejects() {
			trace(g.job.Rejects.ID)
		}
	}
	c.Several = len(s.breaks) > 1
	switch {
	case h.judge != "":
		judge(c, h.judge)
	case s.undecided != nil:
		judge(c, g.say("judge.undecided", s.undecided.Line))
	case len(s.breaks) > 0 && !g.job.Invalid.Stated():
		judge(c, g.say("judge.no-invalid"))
	}
	data.Cases = append(data.Cases, c)
	g.scenarios[c] = h.scenarios
	return c
}

func judge(c *dataset.Case, instructions string) { c.Level, c.Instructions = spec.Judged, instructions }

func about(requirements ...spec.Requirement) []spec.Requirement { return requirements }

func in(scenarios ...scenario) []scenario { return scenarios }

// bundles splits items into at most limit groups.
func bundles[T any](items []T, limit int) [][]T {
	return slices.Collect(slices.Chunk(items, max((len(items)+limit-1)/limit, 1)))
}
