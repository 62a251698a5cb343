package auditreport

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report/html"
)

// Page returns what the HTML report shows.
func Page(r *audit.Report, findings finding.Report) html.Page {
	all := r.Tally("")
	page := html.Page{
		Command: "audit", Headline: fmt.Sprintf("%d of %d checks hold", all.Present, all.Graded()),
		Tone: [...]html.Tone{html.Good, html.Doubt, html.Trouble, html.Trouble}[Worst(r)], Reports: []finding.Report{findings},
		Summary: []string{state(r), runOutcome(r), leftOut(r)},
		Tables:  []html.Table{actionTable(r), queryTable(&r.Suite), html.NewTable("Packages", packageTable(r)), checkTable(r)},
	}
	if r.NotApplicable != "" {
		page.Headline, page.Tone = "Nothing was graded", ""
	}
	return page
}

func actionTable(r *audit.Report) html.Table {
	rows := [][]string{{"Item", "Recommendation", "Action", "Now", "Effort"}}
	for _, recommendation := range first(r.Recommendations, audit.Headlines) {
		title := recommendation.Title
		for _, action := range recommendation.Actions {
			rows, title = append(rows, []string{action.Label, title, action.Instruction, string(action.Check.Gap), effort(&action)}), ""
		}
	}
	return html.NewTable("What to do first", rows)
}

func queryTable(suite *audit.Suite) html.Table {
	table, all := html.Table{Title: "Queries", Columns: []string{"Query", "Priority", "Count", "Share"}}, suite.QueriesOf(0)
	if all == 0 {
		return table
	}
	for _, rung := range suite.Queries {
		table.Rows = append(table.Rows, html.Row{
			Tone:  [...]html.Tone{1: html.Good, 2: html.Doubt, 3: html.Trouble}[rung.Priority],
			Cells: []string{"By" + rung.By, strconv.Itoa(rung.Priority), strconv.Itoa(rung.Count), percent(rung.Count, all)},
			Share: new(float64(rung.Count) / float64(all)),
		})
	}
	return table
}

func checkTable(r *audit.Report) html.Table {
	tones := map[audit.Text]html.Tone{audit.Present: html.Good, audit.Partial: html.Doubt, audit.Missing: html.Trouble, audit.Violation: html.Trouble}
	table := html.Table{Title: "Checks", Columns: []string{"Check", "Status", "Evidence"}}
	for _, check := range r.Checks {
		table.Rows = append(table.Rows, html.Row{Tone: tones[check.Status], Cells: []string{
			strings.TrimPrefix(check.ID, audit.IDPrefix), statusOf(&check),
			cmp.Or(strings.Join(check.Evidence, "\n"), string(cmp.Or(check.ApplicabilityReason, check.EvaluationReason))),
		}})
	}
	return table
}
