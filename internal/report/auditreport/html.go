package auditreport

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/report/html"
)

// Page returns what the HTML report shows.
func Page(r *audit.Report, findings finding.Report) html.Page {
	tones := map[audit.Text]html.Tone{audit.Present: html.Good, audit.Partial: html.Doubt, audit.Missing: html.Trouble, audit.Violation: html.Trouble}
	all := r.Tally("")
	page := html.Page{
		Command: "audit", Headline: fmt.Sprintf("%d of %d checks hold", all.Present, all.Graded()), Summary: []string{state(r)},
		Tone: [...]html.Tone{html.Good, html.Doubt, html.Trouble, html.Trouble}[Worst(r)], Reports: []finding.Report{findings},
	}
	if r.Run != nil && r.Run.NotStarted != "" {
		page.Summary = append(page.Summary, "The test runner did not start: "+r.Run.NotStarted+".")
	}
	actions := html.Table{Title: "What to do first", Columns: []string{"Item", "Recommendation", "Action", "Now", "Effort"}}
	for _, recommendation := range first(r.Recommendations, audit.Headlines) {
		for _, action := range recommendation.Actions {
			actions.Rows = append(actions.Rows, html.Row{Cells: []string{action.Label, recommendation.Title, action.Instruction, string(action.Check.Gap), effort(&action)}})
		}
	}
	checks := html.Table{Title: "Checks", Columns: []string{"Check", "Status", "Evidence"}}
	for _, check := range r.Checks {
		checks.Rows = append(checks.Rows, html.Row{Tone: tones[check.Status], Cells: []string{
			strings.TrimPrefix(check.ID, audit.IDPrefix), statusOf(&check),
			cmp.Or(strings.Join(check.Evidence, " "), string(cmp.Or(check.ApplicabilityReason, check.EvaluationReason))),
		}})
	}
	queries := html.Table{Title: "Queries", Columns: []string{"Priority", "Query", "Count", "Share"}}
	for _, rung := range r.Suite.Queries {
		queries.Rows = append(queries.Rows, html.Row{Cells: []string{strconv.Itoa(rung.Priority), "By" + rung.By, strconv.Itoa(rung.Count), percent(rung.Count, r.Suite.QueriesOf(0))}})
	}
	rows := packageTable(r)
	packages := html.Table{Title: "Packages", Columns: rows[0]}
	for _, cells := range rows[1:] {
		packages.Rows = append(packages.Rows, html.Row{Cells: cells})
	}
	page.Tables = []html.Table{actions, checks, queries, packages}
	return page
}
