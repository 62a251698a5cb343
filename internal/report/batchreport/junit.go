package batchreport

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"

	"github.com/testvet/testvet/internal/batch/outcome"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string       `xml:"name,attr"`
	ClassName string       `xml:"classname,attr"`
	File      string       `xml:"file,attr"`
	Line      int          `xml:"line,attr"`
	Time      string       `xml:"time,attr"`
	Failure   *junitDetail `xml:"failure"`
	Skipped   *junitDetail `xml:"skipped"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes one suite with every case.
func JUnit(w io.Writer, r *outcome.Report) error {
	seconds := func(s float64) string { return fmt.Sprintf("%.3f", s) }
	suite := junitSuite{Name: cmp.Or(r.Title, r.Spec), Tests: r.Totals.Cases, Failures: r.Totals.Failed, Skipped: r.Totals.Skipped, Time: seconds(r.Seconds)}
	for _, c := range r.Cases {
		entry := junitCase{Name: c.ID + " " + c.Name, ClassName: "batch." + string(c.Category), File: r.Spec, Line: c.Line, Time: seconds(c.Seconds)}
		switch c.Status {
		case outcome.Fail:
			example := r.Language.Say("failure.example", c.ID, c.Input, c.Expected, c.Actual)
			entry.Failure = &junitDetail{Message: c.Error, Type: string(c.Cause), Text: example + "\n" + c.Log + c.Diff}
		case outcome.Skip:
			entry.Skipped = &junitDetail{Message: c.Error, Text: c.Instructions}
		}
		suite.Cases = append(suite.Cases, entry)
	}
	encoded, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	return err
}
