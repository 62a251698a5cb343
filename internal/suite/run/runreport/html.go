package runreport

import (
	"github.com/testvet/testvet/internal/report/html"
	"github.com/testvet/testvet/internal/suite/run"
)

// Page returns what the HTML format shows of a run.
func Page(result *run.Result) html.Page {
	tones := map[run.Status]html.Tone{run.Pass: html.Good, run.Fail: html.Trouble, run.Incomplete: html.Doubt, run.NotRun: html.Doubt}
	page := html.Page{Command: "run", Headline: headline(result), Tone: tones[result.Status], Reports: result.Reports()}
	page.Summary = append([]string{"Coverage: " + coverageSummary(result.Coverage)}, coverageGaps(result.Coverage, 5)...)
	if result.Mutation != nil {
		page.Summary = append(page.Summary, "Mutation: "+mutationLines(result)[0])
	}
	if result.Stopped != "" {
		page.Summary = append(page.Summary, "Stopped: "+result.Stopped)
	}
	tiers := html.Table{Title: "Tiers", Columns: []string{"Status", "Tier", "Tests", "Lines covered", "Time"}}
	for _, tier := range result.Tiers {
		cells := []string{string(tier.Status), string(tier.Tier), tierDetail(tier), tierCoverage(tier), duration(tier.DurationMS)}
		tiers.Rows = append(tiers.Rows, html.Row{Tone: tones[tier.Status], Cells: cells})
	}
	fixes := html.Table{Title: "Fixes", Columns: []string{"State", "Fix"}}
	for _, fix := range result.Fixes {
		fixes.Rows = append(fixes.Rows, html.Row{Cells: []string{"made", fixLine(fix)}})
	}
	for _, suggestion := range result.Suggestions {
		fixes.Rows = append(fixes.Rows, html.Row{Cells: []string{"suggested", suggestion}})
	}
	page.Tables = append(page.Tables, tiers)
	if len(fixes.Rows) > 0 {
		page.Tables = append(page.Tables, fixes)
	}
	return page
}
