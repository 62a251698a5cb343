package runreport

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/run"
)

// A terminal gets this much, so that the summary stays on the screen's last page.
const (
	maxCauses      = 30
	maxOutputLines = 8
	maxPlaces      = 6
)

// ranked puts new causes before known ones, and then those first that keep the most tests from passing.
func ranked(causes []*run.Cause) []*run.Cause {
	age := func(cause *run.Cause) int {
		if cause.Flaky {
			return 2
		}
		return min(len(cause.Known), 1)
	}
	return slices.SortedStableFunc(slices.Values(causes), func(a, b *run.Cause) int {
		return cmp.Or(age(a)-age(b), b.Blocked+len(b.Failures)-a.Blocked-len(a.Failures), b.Blocked-a.Blocked)
	})
}

func failures(result *run.Result) report.Section {
	section := report.Section{Title: "Failures by cause", Terminal: report.Untitled, Limit: maxCauses}
	for _, cause := range ranked(result.Causes) {
		item := failureItem(cause.Finding(), cause.Failures[0], cause.Failures[1:])
		item.Badge = report.Plain(string(cause.Type)).In(report.Trouble)
		if cause.Flaky {
			item.Badge.Value = "KNOWN FLAKY"
		}
		section.Blocks = append(section.Blocks, item)
	}
	return section
}

func flakes(result *run.Result) report.Section {
	section := report.Section{Title: "Flaky tests", Terminal: report.Untitled, Limit: maxCauses}
	for _, test := range result.Tests {
		if test.PassedOnRetry() {
			section.Blocks = append(section.Blocks, failureItem(test.Retried(), test, nil))
		}
	}
	return section
}

// failureItem shows a test's failure. others failed for the same cause.
func failureItem(found finding.Finding, test *run.Test, others []*run.Test) report.Item {
	item := report.Item{Title: report.Plain(found.Message), Place: found.Location, Level: found.Level, Rule: found.Rule}
	if test.Line > 0 {
		item.Blocks = append(item.Blocks, report.Frame{At: found.Location, Level: found.Level})
	}
	var names, places []string
	for _, other := range others {
		if other.Name != "" || other.File != test.File { // Go packages that fail over one import share its place
			names = append(names, place(other)+": "+other.Label())
		}
	}
	for _, related := range found.Related {
		if line := report.Place(related.Location) + ": " + related.Message; !slices.Contains(names, line) {
			places = append(places, line)
		}
	}
	if len(others) > 0 {
		item.Test = test.Label() // the title only counts them
	}
	var fields report.Fields
	fields.Add("why", report.Plain, verdictLine(test.Classification))
	fields.Add("fix", report.Prose, found.Help)
	fields.Add("see", report.Plain, places...)
	if names != nil {
		fields = append(fields, report.Field{Label: "also", Lines: report.Texts(report.Plain, names...), Limit: maxPlaces})
	}
	for _, attachment := range test.Attachments {
		fields.Add(attachment.Name, report.Code, attachment.File)
	}
	fields.Add("owners", report.Code, strings.Join(test.Owners, " "))
	fields.Add("rerun", report.Command, test.Reproduce)
	item.Blocks = append(item.Blocks, report.Listing{Text: restOfMessage(test), Limit: maxOutputLines}, report.Listing{Text: printed(test), Limit: maxOutputLines}, fields)
	return item
}

func place(test *run.Test) string {
	return report.Place(finding.Location{File: cmp.Or(test.File, "."), Start: source.Position{Line: max(test.Line, 1)}})
}

// printed returns what a test printed, without the lines that its failure's message has.
func printed(test *run.Test) string {
	var own strings.Builder
	for line := range strings.Lines(test.Output) {
		said := strings.TrimSpace(line)
		if place, rest, found := strings.Cut(said, ": "); found && strings.Contains(place, ".go:") {
			said = rest
		}
		if !strings.Contains(test.Message, said) {
			own.WriteString(line)
		}
	}
	if own.Len() == 0 {
		return ""
	}
	return "It printed:\n" + own.String()
}

// restOfMessage returns the lines of a failure's message that its one-line form does not have.
func restOfMessage(test *run.Test) string {
	var lines []string
	start, shortened := strings.CutSuffix(test.Classification.Error, "…")
	for line := range strings.Lines(test.Message) {
		said := strings.TrimSuffix(strings.TrimPrefix(strings.Join(strings.Fields(line), " "), "Error: "), " // Object.is equality")
		inHeadline := !shortened && strings.Contains(start, strings.TrimRight(said, ".:")) || said == ""
		if !strings.HasPrefix(said, "Serialized Error:") && (len(lines) > 0 || !inHeadline) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}
