package batchreport

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/batch/cases"
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
	"github.com/testvet/testvet/internal/report"
)

// Cases writes 2_testcases.md.
func Cases(w io.Writer, plan *cases.Plan, specPath string) error {
	p := newPlanPage(plan, "page.cases", specPath)
	p.Summary = append(p.Summary, p.paragraph("intro.levels"))
	p.matrix()
	var rows [][]string
	for _, c := range plan.Data.Cases {
		rows = append(rows, []string{
			c.ID, quoted(c.Name), p.Say("category." + string(c.Category)), string(c.Priority), strconv.Itoa(c.Level),
			plan.Data.Describe(plan.Spec, c, plan.Language), p.expectation(c), strings.Join(c.Requirements, ", "),
		})
	}
	p.section("cases", "id name category priority level input expected requirements", rows)
	p.decisions()
	p.events()
	rows = nil
	for _, coverage := range outcome.NewReport(plan, nil).Requirements {
		rows = append(rows, []string{coverage.ID, line(coverage.Requirement), quoted(coverage.Text), ranges(coverage.Cases)})
	}
	p.section("traceability", "id line requirement cases", rows)
	return report.WriteMarkdown(w, p.Document)
}

func (p *planPage) expectation(c *dataset.Case) string {
	job := p.Spec.Job
	if c.Level != spec.Automatic {
		return quoted(c.Instructions)
	}
	last := c.Runs[len(c.Runs)-1]
	invalid := len(slices.DeleteFunc(slices.Clone(last.Records), func(r dataset.Record) bool { return len(r.Breaks) == 0 }))
	switch {
	case c.Interruption != nil || c.Rerun:
		return quoted(p.Spec.Requirement(c.Requirements[0]).Text)
	case last.Malformed():
		return p.Say("sum.exit", job.Malformed.Exit) + p.Say("sum.nothing-stored")
	case invalid > 0 && job.Invalid.Aborts:
		return p.Say("sum.exit", job.Invalid.Exit) + p.Say("sum.nothing-stored")
	case invalid > 0:
		return p.Say("sum.exit", job.Invalid.Exit) + p.Say("sum.left-out", invalid)
	}
	return p.Say("sum.exit", 0) + p.Say("sum.all-accepted")
}

func (p *planPage) matrix() {
	header := p.columns("subject")
	for _, category := range sample.Categories() {
		header = append(header, p.Say("category."+string(category)))
	}
	var rows [][]string
	for _, r := range p.Matrix {
		row := []string{r.Name}
		for _, cell := range r.Cells {
			if len(cell.Cases) > 0 {
				row = append(row, caseIDs(cell.Cases))
			} else {
				row = append(row, "N/A: "+cell.Reason)
			}
		}
		rows = append(rows, row)
	}
	p.add("matrix", p.table(header, rows))
}

func (p *planPage) decisions() {
	header := []string{p.Say("column.row")}
	for _, field := range p.Decisions.Fields {
		header = append(header, p.Spec.Inputs[field].Name)
	}
	var rows [][]string
	for i, decision := range p.Decisions.Rows {
		row := []string{strconv.Itoa(i + 1)}
		for _, field := range p.Decisions.Fields {
			row = append(row, wording.Quote(decision.Record.Cells[field]))
		}
		result := []string{p.Say("class.invalid")}
		if decision.Record.Accepted() {
			result = nil
			for _, computed := range p.Spec.Computed {
				result = append(result, computed.Name+"="+decision.Record.Show(computed.Slot))
			}
		}
		rows = append(rows, append(row, strings.Join(decision.Rules, ", "), strings.Join(result, ", "), decision.Case.ID))
	}
	p.add("decisions", p.table(append(header, p.columns("rules then cases")...), rows))
}

func (p *planPage) events() {
	var rows [][]string
	for i, cells := range p.Events.Cells {
		row := []string{p.stateName(p.Spec.States.Names[i])}
		for _, cell := range cells {
			switch {
			case len(cell.Cases) == 0:
				row = append(row, "N/A: "+p.Say("na.no-event"))
			case cell.Legal:
				row = append(row, "→ "+p.stateName(cell.To)+" ("+caseIDs(cell.Cases)+")")
			default:
				row = append(row, p.Say("state.illegal")+" ("+caseIDs(cell.Cases)+")")
			}
		}
		rows = append(rows, row)
	}
	p.add("events", p.table(append(p.columns("from"), p.Events.Events...), rows))
}
