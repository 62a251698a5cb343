package runreport

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/run"
)

// GitHub writes an annotation for each cause, flaky test and gap, then the outcome. Lint's findings
// are left to `testvet lint`, since they would take the few places that GitHub has.
func GitHub(w io.Writer, result *run.Result) error {
	rest := *result
	rest.Lint = finding.Report{}
	var all finding.Report
	for _, cause := range ranked(result.Causes) {
		all.Findings = append(all.Findings, cause.Finding())
	}
	rest.Causes = nil
	for _, part := range rest.Reports() {
		all.Findings, all.Notices = append(all.Findings, part.Findings...), append(all.Notices, part.Notices...)
	}
	for i, found := range all.Findings {
		if command, has := found.Properties["reproduce"]; has {
			all.Findings[i].Help += fmt.Sprint("\nrerun: ", command)
		}
	}
	if err := report.GitHub(w, all); err != nil {
		return err
	}
	return report.WriteText(w, report.Document{Title: report.Line{report.Plain(headline(result))}})
}

// JUnit writes a case for each test. A run that did not pass always has a case that fails.
func JUnit(w io.Writer, result *run.Result) error {
	var cases []report.JUnitCase
	for _, test := range result.Tests {
		cases = append(cases, junitCase(test))
	}
	fail := func(name, message string) {
		cases = append(cases, report.JUnitCase{Name: name, ClassName: "testvet", Failure: &report.JUnitDetail{Message: message}})
	}
	if result.Coverage != nil {
		for _, missed := range result.Coverage.Missed {
			fail("coverage of "+missed.Metric, missed.String())
		}
	}
	shown := slices.ContainsFunc(cases, func(c report.JUnitCase) bool { return c.Failure != nil })
	if !shown && (result.Status == run.Fail || result.Status == run.Incomplete) {
		fail("the run", string(result.Status)+": "+Shortfall(result))
	}
	return report.WriteJUnitByFile(w, cases)
}

func junitCase(test *run.Test) report.JUnitCase {
	entry := report.JUnitCase{
		Name: test.Label(), ClassName: cmp.Or(test.File, string(test.Runner)), File: test.File, Line: test.Line, Time: fmt.Sprintf("%.3f", float64(test.DurationMS)/1000),
	}
	entry.Output = test.Output
	detail := &report.JUnitDetail{Text: test.Message}
	if verdict := test.Classification; verdict != nil {
		var fields report.Fields
		fields.Add("why", report.Plain, verdictLine(verdict))
		fields.Add("rerun", report.Command, test.Reproduce)
		detail.Message, detail.Type, detail.Text = verdict.Error, string(verdict.Type), test.Message+"\n\n"+report.AsText(fields)
	}
	switch {
	case test.Excused():
		entry.Skipped = &report.JUnitDetail{Message: "failed in quarantine: " + detail.Message, Text: detail.Text}
	case test.Status == results.Failed:
		entry.Failure = detail
	case test.Status == results.Blocked:
		entry.Skipped = &report.JUnitDetail{Message: "blocked: a failure kept it from running", Text: detail.Message}
	case test.Status == results.Skipped:
		entry.Skipped = &report.JUnitDetail{Message: test.Message}
	case test.PassedOnRetry():
		entry.FlakyFailure = detail
	}
	return entry
}
