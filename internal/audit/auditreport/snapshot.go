package auditreport

import (
	"cmp"
	"fmt"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/report"
)

func snapshotDocument(r *audit.Report) report.Document {
	d := newDocument(r, "Test suite snapshot")
	d.Body = append(snapshot(r), ladder(&r.Suite))
	return d
}

// snapshot gives the measures, without grades.
func snapshot(r *audit.Report) []report.Block {
	if r.NotApplicable != "" {
		return []report.Block{report.Paragraph("Nothing was measured: `%s`.", r.NotApplicable)}
	}
	suite, table := &r.Suite, report.Table{Columns: []string{"Measure", "Value"}}
	table.Add("Test runner", runnerName(r))
	table.Add("Component testing library", cmp.Or(r.ComponentLibrary, "none"))
	table.Add("End-to-end framework", cmp.Or(r.EndToEnd, "none")+", "+report.Count(suite.EndToEndSpecs, "spec"))
	table.Add("Test files", suite.Files)
	table.Add("Tests declared", suite.Tests)
	for priority := 1; priority <= 3; priority++ {
		table.Add(fmt.Sprint("Queries of priority ", priority), fmt.Sprintf("%d (%s)", suite.QueriesOf(priority), percent(suite.QueriesOf(priority), suite.QueriesOf(0))))
	}
	table.Add("userEvent against fireEvent", fmt.Sprintf("%d against %d (%s)", suite.UserEvents, suite.FireEvents, percent(suite.UserEvents, suite.UserEvents+suite.FireEvents)))
	table.Add("Test-id queries", audit.Total(suite.TestIDs))
	table.Add("querySelector calls", audit.Total(suite.Selectors))
	table.Add("Flaky signals", fmt.Sprintf("fixed waits %d, order dependence %d, shared mutable state %d", suite.FixedWaits, suite.OrderingDependent, suite.SharedState))
	table.Add("Snapshots", fmt.Sprintf("%d, of %d lines on average; %d over %d lines", suite.Snapshots, suite.SnapshotLines/max(1, suite.Snapshots), suite.Oversized, r.Options.Thresholds.SnapshotLines))
	table.Add("Components without tests", fmt.Sprintf("%d of %d", len(suite.Untested), suite.Components))
	if run := r.Run; run != nil && run.NotStarted == "" {
		table.Add("Tests run", runCounts(run))
		table.Add("Coverage", coverageOf(run))
	}
	var untested []audit.FileCount
	for _, component := range first(suite.Untested, 10) {
		untested = append(untested, audit.FileCount{Path: component.Path, Count: component.Importers})
	}
	return []report.Block{
		table, fileCounts("Most test ids", "Queries", first(suite.TestIDs, 5)), fileCounts("Most querySelector calls", "Calls", first(suite.Selectors, 5)),
		fileCounts("Components without tests, the most used first", "Imported by", untested),
	}
}

func fileCounts(title, column string, files []audit.FileCount) report.Section {
	table := report.Table{Columns: []string{"File", column}}
	for _, file := range files {
		table.Add(report.Code(file.Path), file.Count)
	}
	return report.Section{Title: title, Blocks: []report.Block{table}}
}

func ladder(suite *audit.Suite) report.Section {
	table, all := report.Table{Columns: []string{"Priority", "Query", "Share", "Count"}, Bare: true}, suite.QueriesOf(0)
	for _, rung := range suite.Queries {
		if all > 0 && (rung.Count > 0 || rung.By == "Role" || rung.By == "TestId") {
			tone := [...]report.Tone{1: report.Good, 2: report.Doubt, 3: report.Trouble}[rung.Priority]
			table.Add(rung.Priority, "By"+rung.By, report.Bar(percent(rung.Count, all), float64(rung.Count)/float64(all)).In(tone), rung.Count)
		}
	}
	return report.Section{Title: "Queries, from best to last resort", Blocks: []report.Block{table}}
}

func layerTable(r *audit.Report) report.Table {
	table := report.Table{Columns: []string{"Layer", "Present", "Partial", "Missing", "Violation"}}
	for _, layer := range audit.Layers() {
		tally := r.Tally(layer.ID)
		table.Add(layer.Title, tally.Present, tally.Partial, tally.Missing, tally.Violation)
	}
	return table
}

func packageTable(r *audit.Report) report.Table {
	table := report.Table{Columns: []string{"Package", "Runner", "Tests", "Priority 1", "Checks hold", "Violated"}}
	for _, row := range r.Packages {
		table.Add(row.Dir, cmp.Or(row.Runner, "-"), row.Suite.Tests, percent(row.Suite.QueriesOf(1), row.Suite.QueriesOf(0)),
			fmt.Sprintf("%d of %d", row.Tally.Present, row.Tally.Graded()), row.Tally.Violation)
	}
	return table
}
