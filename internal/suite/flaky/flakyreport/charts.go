package flakyreport

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/history"
)

// The heat map shows the newest runs, and the tests of most interest.
const (
	heatMapRuns  = 40
	heatMapTests = 300
)

// History returns the recent runs and the coverage trend of the project at root, for another command's page.
func History(ctx context.Context, root string) []report.Block {
	recent, err := flaky.Recent(ctx, root, heatMapRuns)
	if err != nil {
		return []report.Block{report.Line{report.Plain(err.Error())}}
	}
	return charts(recent, root)
}

func charts(a *flaky.Analysis, root string) []report.Block {
	var heat report.HeatMap
	first := max(0, len(a.Runs)-heatMapRuns)
	for i, run := range a.Runs[first:] {
		heat.Runs = append(heat.Runs, fmt.Sprintf("run %d (%s)", i+1, runLabel(run)))
	}
	for _, file := range a.Unjudged[:min(len(a.Unjudged), heatMapTests)] {
		if outcomes := file.Row(first, len(heat.Runs)); strings.TrimSpace(outcomes) != "" {
			heat.Tests = append(heat.Tests, report.HeatRow{
				File: file.ID.File, Name: file.ID.Name + " " + gist(file.Reason), Verdict: report.Plain("file failed").In(report.Trouble), Outcomes: outcomes,
			})
		}
	}
	for _, test := range a.Tests[:min(len(a.Tests), heatMapTests)] {
		heat.Tests = append(heat.Tests, report.HeatRow{
			File: place(test.Location), Name: name(test), Verdict: verdict(test), Rate: rate(test), Outcomes: test.Row(first, len(heat.Runs)),
		})
	}
	var shown report.Line
	if first > 0 || len(a.Tests) > heatMapTests {
		shown = report.Paragraph("Shown: the last %d of %d runs, and the first %d of %d tests.", len(heat.Runs), len(a.Runs), min(len(a.Tests), heatMapTests), len(a.Tests))
	}
	return []report.Block{
		report.Section{Title: "Tests by runs", Terminal: report.Omitted, Folded: true, Blocks: []report.Block{shown, heat}},
		report.Section{Title: "Coverage trend", Terminal: report.Omitted, Folded: true, Blocks: []report.Block{trend(root)}},
	}
}

func runLabel(run flaky.Run) string {
	label := report.Origin{Commit: run.Commit, Dirty: run.Dirty, At: run.Started}.String()
	if run.Seed != 0 {
		label = strings.TrimPrefix(fmt.Sprint(label, ", seed ", run.Seed), ", ")
	}
	return cmp.Or(label, run.ID)
}

// trend returns the coverage of the latest comparable runs in the history of the project at root.
func trend(root string) report.Trend {
	const trendRuns = 100
	var points report.Trend
	for _, run := range history.Open(root).CoverageTrend("", trendRuns) {
		if lines := cmp.Or(run.Coverage.Lines, run.Coverage.Statements); lines != nil {
			point := report.CoveragePoint{Run: report.Origin{Commit: run.Commit, At: run.Started}.String(), Lines: lines.Percent}
			if run.Coverage.Branches != nil {
				point.Branches = &run.Coverage.Branches.Percent
			}
			points = append(points, point)
		}
	}
	return points
}
