package flakyreport

import (
	"io"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/flaky"
)

// JUnit writes a case for each test, which fails if the test is flagged. One of which the history
// says nothing about flakiness is skipped. Without history, the cases are the risks in the source.
func JUnit(w io.Writer, a *flaky.Analysis) error {
	if a.Scan != nil || len(a.Tests) == 0 {
		return report.JUnit(w, Findings(a))
	}
	cases := make([]report.JUnitCase, len(a.Tests))
	for i, test := range a.Tests {
		at := test.Location
		cases[i] = report.JUnitCase{Name: name(test), ClassName: at.File, File: at.File, Line: at.Start.Line}
		if test.Verdict.Flagged() {
			cases[i].Failure = &report.JUnitDetail{Message: test.Reason, Type: string(test.Verdict), Text: report.AsText(details(a, test))}
		} else if test.Passed == 0 {
			cases[i].Skipped = &report.JUnitDetail{Message: verdict(test).Value + ": it never passed"}
		}
	}
	return report.WriteJUnitByFile(w, cases)
}
