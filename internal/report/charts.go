package report

import (
	"fmt"
	"strings"
)

// RunLegend explains the letters of a test's runs.
const RunLegend = ". passed, F failed, R passed on retry, E environment, s skipped; oldest first"

// Chart is a block that HTML draws, and the other formats show as a table.
type Chart interface {
	Block
	Table() Table
}

// HeatMap shows tests by runs.
type HeatMap struct {
	Runs  []string // a label for each column, oldest first
	Tests []HeatRow
}

// HeatRow is one test's outcomes.
type HeatRow struct {
	File, Name string
	Verdict    Text
	Rate       string
	Outcomes   string // a letter of RunLegend for each run, or a space if it is absent
}

// Empty reports whether there is nothing to show.
func (h HeatMap) Empty() bool { return len(h.Tests) == 0 }

// Table counts the tests that never failed, in place of listing them.
func (h HeatMap) Table() Table {
	table := Table{Columns: []string{"Test", "File", "Verdict", "Passed", "Runs (" + RunLegend + ")"}}
	for _, test := range h.Tests {
		if strings.Trim(test.Outcomes, ". s") != "" {
			table.Add(test.Name, Code(test.File), test.Verdict, test.Rate, Code(test.Outcomes))
		}
	}
	if others := len(h.Tests) - len(table.Rows); others > 0 {
		table.Add(Count(others, "test")+" that never failed", "", "", "", "")
	}
	return table
}

// Trend is the coverage of some runs, oldest first.
type Trend []CoveragePoint

// CoveragePoint is one run's coverage, in percent.
type CoveragePoint struct {
	Run      string
	Lines    float64
	Branches *float64
}

// Empty reports whether there is nothing to show.
func (t Trend) Empty() bool { return len(t) == 0 }

// Table returns the figures.
func (t Trend) Table() Table {
	table := Table{Columns: []string{"Run", "Lines", "Branches"}}
	for _, point := range t {
		branches := "not measured"
		if point.Branches != nil {
			branches = fmt.Sprintf("%.2f%%", *point.Branches)
		}
		table.Add(point.Run, fmt.Sprintf("%.2f%%", point.Lines), branches)
	}
	return table
}
