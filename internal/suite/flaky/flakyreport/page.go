package flakyreport

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report/html"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/history"
)

// The heat map shows the newest runs, and the tests of most interest.
const (
	heatMapRuns  = 40
	heatMapTests = 300
)

// WithHistory adds to another command's page the recent runs and the coverage trend of the project at root.
func WithHistory(ctx context.Context, page html.Page, root string) (html.Page, error) {
	recent, err := flaky.Recent(ctx, root, heatMapRuns)
	page.HeatMap, page.Coverage = heatMap(recent), trend(root)
	return page, err
}

// Page returns the analysis of the project at root as a page.
func Page(a *flaky.Analysis, root string) html.Page {
	tones := map[string]html.Tone{flaky.NoFlakiness: html.Good, flaky.SuspectsFound: html.Doubt, flaky.ConfirmedFlaky: html.Trouble}
	page := html.Page{
		Command: "flaky", Headline: a.Verdict(), Tone: tones[a.Verdict()], Summary: summary(a),
		HeatMap: heatMap(a), Coverage: trend(root), Reports: []finding.Report{Findings(a)},
	}
	page.Appendix = []html.Table{html.NewTable(apartTitle, apartTable(a))}
	return page
}

func heatMap(a *flaky.Analysis) html.HeatMap {
	var heat html.HeatMap
	first := max(0, len(a.Runs)-heatMapRuns)
	for i, run := range a.Runs[first:] {
		heat.Runs = append(heat.Runs, fmt.Sprintf("run %d (%s)", i+1, runLabel(run)))
	}
	tones := map[flaky.Verdict]html.Tone{flaky.Flaky: html.Trouble, flaky.Suspect: html.Doubt, flaky.Stable: html.Good}
	for _, test := range a.Tests[:min(len(a.Tests), heatMapTests)] {
		heat.Tests = append(heat.Tests, html.HeatRow{
			File: place(test.Location), Name: name(test), Verdict: string(test.Verdict), Tone: tones[test.Verdict],
			Rate: rate(test), Outcomes: test.Row(first, len(heat.Runs)),
		})
	}
	if first > 0 || len(a.Tests) > heatMapTests {
		heat.Note = fmt.Sprintf("Shown: the last %d of %d runs, and the first %d of %d tests.", len(heat.Runs), len(a.Runs), len(heat.Tests), len(a.Tests))
	}
	return heat
}

func runLabel(run flaky.Run) string {
	var parts []string
	if !run.Started.IsZero() {
		parts = append(parts, run.Started.UTC().Format("2006-01-02 15:04 UTC"))
	}
	if run.Commit != "" {
		parts = append(parts, "commit "+run.Commit[:min(7, len(run.Commit))])
	}
	if run.Dirty {
		parts = append(parts, "uncommitted changes")
	}
	if run.Seed != 0 {
		parts = append(parts, fmt.Sprint("seed ", run.Seed))
	}
	return cmp.Or(strings.Join(parts, ", "), run.ID)
}

// trend returns the coverage of the latest comparable runs in the history of the project at root.
func trend(root string) []html.CoveragePoint {
	const trendRuns = 100
	var points []html.CoveragePoint
	for _, run := range history.Open(root).CoverageTrend("", trendRuns) {
		if lines := cmp.Or(run.Coverage.Lines, run.Coverage.Statements); lines != nil {
			point := html.CoveragePoint{At: run.Started, Commit: run.Commit, Lines: lines.Percent}
			if run.Coverage.Branches != nil {
				point.Branches = &run.Coverage.Branches.Percent
			}
			points = append(points, point)
		}
	}
	return points
}
