package batchreport

import (
	"fmt"
	"io"
	"strconv"

	"github.com/testvet/testvet/internal/batch/outcome"
)

func badge(status outcome.Status) string {
	return map[outcome.Status]string{outcome.Pass: "✅", outcome.Fail: "❌", outcome.Skip: "⏭️"}[status] + " " + string(status)
}

func passRate(totals outcome.Totals) string {
	if totals.PassRate == nil {
		return nothing
	}
	return fmt.Sprintf("%.1f%%", *totals.PassRate)
}

func counts(name string, t outcome.Totals) []string {
	return []string{name, strconv.Itoa(t.Cases), strconv.Itoa(t.Passed), strconv.Itoa(t.Failed), strconv.Itoa(t.Skipped), passRate(t)}
}

// Final writes 5_final_report.md.
func Final(w io.Writer, r *outcome.Report) error {
	p := newPage(r.Language, r.Language.Say("page.report", r.Title))
	p.Block("", "%s %s", p.Say("intro.source", r.Spec, r.Seed), p.Say("intro.duration", fmt.Sprintf("%.1f", r.Seconds), fmt.Sprintf("%.1f", r.JobSeconds)))
	var rows [][]string
	for i, totals := range r.Levels {
		rows = append(rows, counts(p.Say(fmt.Sprint("level.", i+1)), totals))
	}
	p.section("totals", "level cases passed failed skipped pass-rate", append(rows, counts(p.Say("total"), r.Totals)))
	p.paragraph("intro.pass-rate")
	failures(p, r)
	rows = nil
	for _, problem := range r.Problems {
		rows = append(rows, []string{strconv.Itoa(problem.Line), p.Say("kind." + string(problem.Kind)), problem.Message})
	}
	p.section("problems", "line kind problem", rows)
	rows = nil
	for _, c := range r.Cases {
		rows = append(rows, []string{c.ID, quoted(c.Name), badge(c.Status), c.Input, quoted(c.Expected), c.Actual, c.Error})
	}
	p.section("results", "id name status input expected actual error", rows)
	var awaiting, handedOff [][]string
	for _, c := range r.Cases {
		row := []string{c.ID, strconv.Itoa(c.Line), quoted(c.Name), quoted(c.Instructions)}
		if c.Reason == outcome.AwaitingVerdict {
			awaiting = append(awaiting, row)
		} else if c.Reason == outcome.Handoff {
			handedOff = append(handedOff, append(row, c.Input, quoted(c.Expected)))
		}
	}
	p.section("awaiting", "id line name instructions", awaiting)
	p.section("handoff", "id line name instructions input expected", handedOff)
	coverage(p, r)
	return p.Write(w)
}

func failures(p *page, r *outcome.Report) {
	p.heading("failures")
	if len(r.Failures) == 0 {
		p.paragraph("none")
	}
	for _, group := range r.Failures {
		p.Block("### ", "%s (%s:%d)", group.Summary, r.Spec, group.Requirement.Line)
		p.Line("- ", "%s: %s %s", p.Say("column.requirement"), group.Requirement.ID, quoted(group.Requirement.Text))
		p.Line("- ", "%s: %s", p.Say("column.cases"), ranges(group.Cases))
		p.Line("- ", "%s", p.Say("failure.example", group.Example.ID, group.Example.Input, quoted(group.Example.Expected), group.Example.Actual))
		p.Block("- ", "%s: %s", p.Say("column.recommendation"), group.Recommendation)
	}
}

func coverage(p *page, r *outcome.Report) {
	var rows [][]string
	covered, decided := 0, 0
	for _, c := range r.Requirements {
		status := c.Totals.Status()
		if len(c.Cases) > 0 {
			covered++
		}
		if status != outcome.Skip {
			decided++
		}
		rows = append(rows, append([]string{c.ID, line(c.Requirement), quoted(c.Text)}, counts(badge(status), c.Totals)[:5]...))
	}
	p.heading("coverage")
	p.paragraph("intro.coverage", len(rows), covered, decided)
	p.table(p.columns("id line requirement status cases passed failed skipped"), rows)
}
