package batchreport

import (
	"cmp"
	"fmt"
	"io"

	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/report"
)

// JUnit writes one suite with every case.
func JUnit(w io.Writer, r *outcome.Report) error {
	seconds := func(s float64) string { return fmt.Sprintf("%.3f", s) }
	var cases []report.JUnitCase
	for _, c := range r.Cases {
		entry := report.JUnitCase{Name: c.ID + " " + c.Name, ClassName: "batch." + string(c.Category), File: r.Spec, Line: c.Line, Time: seconds(c.Seconds)}
		switch c.Status {
		case outcome.Fail:
			example := r.Language.Say("failure.example", c.ID, c.Input, c.Expected, c.Actual)
			entry.Failure = &report.JUnitDetail{Message: c.Error, Type: string(c.Cause), Text: example + "\n" + c.Log + c.Diff}
		case outcome.Skip:
			entry.Skipped = &report.JUnitDetail{Message: c.Error, Text: c.Instructions}
		}
		cases = append(cases, entry)
	}
	return report.WriteJUnit(w, cmp.Or(r.Title, r.Spec), seconds(r.Seconds), cases)
}
