package batchreport

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/batch/cases"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/tabular"
	"github.com/testvet/testvet/internal/batch/wording"
	"github.com/testvet/testvet/internal/report"
)

type planPage struct {
	*page
	*cases.Plan
}

func newPlanPage(plan *cases.Plan, title, specPath string) *planPage {
	p := &planPage{newPage(plan.Language, plan.Language.Say(title, plan.Spec.Title)), plan}
	p.Summary = append(p.Summary, p.paragraph("intro.source", specPath, plan.Data.Seed))
	return p
}

func line(requirement spec.Requirement) string { return strconv.Itoa(requirement.Line) }

// Analysis writes 1_spec_analysis.md.
func Analysis(w io.Writer, plan *cases.Plan, specPath string) error {
	p := newPlanPage(plan, "page.analysis", specPath)
	var rows [][]string
	for _, problem := range plan.Problems {
		rows = append(rows, []string{strconv.Itoa(problem.Line), p.Say("kind." + string(problem.Kind)), p.Of(problem.Text)})
	}
	p.section("problems", "line kind problem", rows)
	rows = nil
	for _, requirement := range plan.Spec.Requirements {
		if strings.HasPrefix(requirement.ID, "JOB-") {
			rows = append(rows, []string{requirement.ID, line(requirement), quoted(requirement.Text)})
		}
	}
	p.section("job", "id line setting", rows)
	for _, section := range []func(){p.rules, p.fields, p.boundaries, p.partitions, p.states, p.tables, p.errorConditions, p.prose} {
		section()
	}
	return report.WriteMarkdown(w, p.Document)
}

func (p *planPage) rules() {
	var rows [][]string
	for _, rule := range p.Spec.Rules {
		rows = append(rows, []string{rule.ID, line(rule.Requirement), quoted(rule.When), quoted(rule.Then), strconv.Itoa(rule.Level)})
	}
	p.section("rules", "id line when then level", rows)
}

func (p *planPage) fields() {
	var rows [][]string
	for _, f := range p.Spec.Inputs {
		required := p.Say("required." + strconv.FormatBool(f.Required))
		if f.EmptyIsOpen {
			required = p.Say("class.open")
		}
		rows = append(rows, []string{f.ID, line(f.Requirement), f.Name, f.String(), required, quoted(f.Constraints)})
	}
	p.section("inputs", "id line field type required constraints", rows)
	rows = nil
	for _, o := range p.Spec.Outputs {
		origin := p.Say("origin.input")
		if computed := p.Spec.ComputedAt(o.Slot); computed != nil {
			var ids []string
			for _, assignment := range computed.Assignments {
				ids = append(ids, assignment.Rule.ID)
			}
			origin = strings.Join(ids, ", ")
		} else if o.Slot == spec.NoSlot {
			origin = p.Say("origin.none")
		} else if o.Slot == p.Spec.NewStateSlot() {
			origin = p.Say("origin.state")
		}
		rows = append(rows, []string{o.ID, line(o.Requirement), o.Name, o.String(), origin, quoted(o.Description)})
	}
	p.section("outputs", "id line field type origin description", rows)
}

func examples(values []string) string {
	const shown = 6
	if len(values) > shown {
		return wording.QuoteAll(values[:shown]) + ", …"
	}
	return wording.QuoteAll(values)
}

func (p *planPage) validity(probe sample.Probe) string {
	switch {
	case probe.Open:
		return p.Say("class.open")
	case probe.Breaks != "":
		return p.Say("class.invalid")
	}
	return p.Say("class.valid")
}

func (p *planPage) probeRows(boundaries bool) [][]string {
	var rows [][]string
	for field, probes := range p.Probes {
		for _, probe := range probes {
			if (probe.Category == sample.Boundary) == boundaries {
				rows = append(rows, []string{p.Spec.Inputs[field].Name, p.Of(probe.Name), examples(probe.Values), p.validity(probe)})
			}
		}
	}
	return rows
}

func (p *planPage) boundaries() {
	rows := p.probeRows(true)
	for _, turn := range p.Turns {
		var values []string
		for _, record := range turn.Records {
			values = append(values, record.Cells[turn.Field])
		}
		row := []string{p.Spec.Inputs[turn.Field].Name, p.Say("boundary.turn", turn.Requirement.ID), examples(values), p.Say("class.by-rule")}
		if turn.Bundle == "" && !slices.ContainsFunc(rows, func(other []string) bool { return slices.Equal(other, row) }) {
			rows = append(rows, row)
		}
	}
	p.section("boundaries", "field boundary values class", rows)
}

func (p *planPage) partitions() {
	p.section("partitions", "field partition values class", p.probeRows(false))
}

func (p *planPage) stateName(state string) string {
	if state == spec.None {
		return p.Say("state.none")
	}
	return state
}

func (p *planPage) states() {
	var rows [][]string
	if states := p.Spec.States; states != nil {
		for _, t := range states.Transitions {
			var from []string
			for _, state := range t.From {
				from = append(from, p.stateName(state))
			}
			rows = append(rows, []string{t.ID, line(t.Requirement), strings.Join(from, ", "), quoted(t.When), p.stateName(t.To)})
		}
		rows = append(rows, []string{states.ID, line(states.Requirement), states.Table + "." + states.Column, p.Say("state.otherwise"), p.Say("state.illegal")})
	}
	p.section("states", "id line from when to", rows)
}

func (p *planPage) tables() {
	var rows [][]string
	for _, t := range p.Spec.Tables {
		row := []string{t.ID, line(t.Requirement), t.Name}
		for _, listed := range []bool{t.Create, t.Read, t.Update, t.Delete} {
			row = append(row, map[bool]string{true: "✓"}[listed])
		}
		rows = append(rows, row)
	}
	p.section("tables", "id line table create read update delete", rows)
}

func (p *planPage) errorConditions() {
	job := p.Spec.Job
	var rows [][]string
	add := func(requirement spec.Requirement, condition, handling string) {
		rows = append(rows, []string{requirement.ID, line(requirement), quoted(condition), quoted(handling)})
	}
	for field, probes := range p.Probes {
		input := p.Spec.Inputs[field]
		var ways []string
		for _, probe := range probes {
			if way := p.Say("break."+string(probe.Breaks), input.Name); probe.Breaks != "" && !slices.Contains(ways, way) {
				ways = append(ways, way)
				add(input.Requirement, way, job.Invalid.Text)
			}
		}
	}
	for _, rule := range p.Spec.Rules {
		if rule.Rejects {
			add(rule.Requirement, rule.When, job.Invalid.Text)
		}
	}
	if states := p.Spec.States; states != nil {
		add(states.Requirement, p.Say("state.otherwise"), job.Invalid.Text)
	}
	if condition := "condition.malformed"; job.Malformed.Stated() {
		if job.Input.Format == tabular.Fixed {
			condition = "condition.malformed-fixed"
		} else if !job.Input.Header {
			condition = "condition.malformed-rows"
		}
		add(job.Malformed.Requirement, p.Say(condition), job.Malformed.Text)
	}
	for _, in := range p.Spec.Interruptions {
		add(in.Requirement, in.Action, in.Then)
	}
	p.section("errors", "id line condition handling", rows)
}

func (p *planPage) prose() {
	var rows [][]string
	for _, note := range p.Spec.Notes {
		rows = append(rows, []string{note.ID, line(note.Requirement), quoted(note.Text), strconv.Itoa(spec.Judged)})
	}
	p.section("prose", "id line text level", rows)
}
