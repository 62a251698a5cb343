package runreport

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/affected"
	"github.com/testvet/testvet/internal/suite/quarantine/quarantinereport"
	"github.com/testvet/testvet/internal/suite/run"
)

func quarantined(result *run.Result) report.Section {
	table := report.Table{Columns: []string{"Quarantined test", "File", "Outcome", "Until", "Owners", "Reason"}}
	var failures []report.Block
	for _, test := range result.Tests {
		if test.Quarantined {
			table.Add(test.Label(), report.Code(place(test)), test.Status, test.Quarantine.Until, report.Code(strings.Join(test.Quarantine.Owners, " ")), test.Quarantine.Reason)
		}
		if test.Excused() {
			failures = append(failures, report.Findings(report.Plain, test.InQuarantine())...)
		}
	}
	return untitled("Quarantined tests", table, report.Section{Title: "How they failed", Terminal: report.Untitled, Limit: maxCauses, Folded: true, Blocks: failures},
		quarantinereport.Suggestions(result.Quarantine))
}

// changed only sums up on a terminal, which has had the reasons with the plan.
func changed(result *run.Result) report.Section {
	var fields report.Fields
	if result.Changed != nil {
		fields.Add("changed", report.Plain, changeSummary(result.Changed))
	}
	return untitled("Affected tests", fields, reference("Why each was chosen", reasons(result.Changed)))
}

func choices(selection *affected.Selection) report.Section {
	if selection == nil {
		return report.Section{}
	}
	return report.Section{Title: "Affected tests", Blocks: []report.Block{report.Line{report.Plain(changeSummary(selection))}, reasons(selection)}}
}

func changeSummary(selection *affected.Selection) string {
	since := report.Count(len(selection.Files), "file") + " changed since " + selection.Since
	if selection.All != "" {
		return since + "; all tests run, since " + selection.All
	}
	return fmt.Sprintf("%s, which can reach %d of %d test files or packages", since, len(selection.Chosen), selection.Total)
}

func reasons(selection *affected.Selection) report.Fields {
	var lines []string
	for _, choice := range cmp.Or(selection, &affected.Selection{}).Chosen {
		lines = append(lines, choice.File+": "+choice.Why)
	}
	var fields report.Fields
	fields.Add("chosen", report.Plain, lines...)
	return fields
}

// owners counts what each has to look at.
func owners(result *run.Result) report.Section {
	byOwner := map[string]run.Counts{}
	for _, test := range result.Tests {
		for _, owner := range test.Owners {
			counts := byOwner[owner]
			switch {
			case test.Excused():
				counts.Quarantined++
			case test.Status == results.Failed:
				counts.Failed++
			case test.PassedOnRetry():
				counts.Retried++
			}
			byOwner[owner] = counts
		}
	}
	table := report.Table{Columns: []string{"Owner", "Failed", "Passed on a retry", "Failed in quarantine"}}
	for _, owner := range slices.SortedFunc(maps.Keys(byOwner), func(a, b string) int { return cmp.Or(byOwner[b].Failed-byOwner[a].Failed, strings.Compare(a, b)) }) {
		table.Add(report.Code(owner), byOwner[owner].Failed, byOwner[owner].Retried, byOwner[owner].Quarantined)
	}
	return report.Section{Title: "Owners", Terminal: report.Omitted, Blocks: []report.Block{table}}
}
