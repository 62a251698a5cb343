package report

import (
	"encoding/xml"
	"io"

	"github.com/testvet/testvet/internal/base/finding"
)

type junitLog struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Time  string      `xml:"time,attr,omitempty"`
	Cases []JUnitCase `xml:"testcase"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

// JUnitCase is one test case. It passed unless it has a Failure or was Skipped.
type JUnitCase struct {
	Name      string       `xml:"name,attr"`
	ClassName string       `xml:"classname,attr"`
	File      string       `xml:"file,attr,omitempty"`
	Line      int          `xml:"line,attr,omitempty"`
	Time      string       `xml:"time,attr,omitempty"`
	Failure   *JUnitDetail `xml:"failure"`
	Skipped   *JUnitDetail `xml:"skipped"`

	FlakyFailure *JUnitDetail `xml:"flakyFailure"` // of an attempt before the one that passed, as Surefire writes it
	Output       string       `xml:"system-out,omitempty"`
}

// JUnitDetail says why a case failed or was skipped.
type JUnitDetail struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each file and a failed case for each warning or error. Notes and
// notices fail no build, so they are skipped cases.
func JUnit(w io.Writer, report finding.Report) error {
	cases := junitCases(withNotices(report))
	if len(cases) == 0 { // Jenkins takes a report without cases for a failure
		cases = []JUnitCase{{Name: "no findings", ClassName: "testvet"}}
	}
	return WriteJUnitByFile(w, cases)
}

// WriteJUnitByFile writes a suite for each class name.
func WriteJUnitByFile(w io.Writer, cases []JUnitCase) error {
	if len(cases) == 0 {
		cases = []JUnitCase{{Name: "no tests", ClassName: "testvet", Skipped: &JUnitDetail{Message: "no test was run"}}}
	}
	log := junitLog{junitCounts: junitCounts{Name: "testvet"}}
	for _, suite := range grouped(cases, func(test JUnitCase) string { return test.ClassName }) {
		log.add(suite[0].ClassName, "", suite)
	}
	return writeXML(w, log)
}

// WriteJUnit writes a report of one suite.
func WriteJUnit(w io.Writer, name, seconds string, cases []JUnitCase) error {
	log := junitLog{junitCounts: junitCounts{Name: "testvet"}}
	log.add(name, seconds, cases)
	return writeXML(w, log)
}

func (log *junitLog) add(name, seconds string, cases []JUnitCase) {
	counts := junitCounts{Name: name, Tests: len(cases)}
	for _, test := range cases {
		if test.Failure != nil {
			counts.Failures++
		} else if test.Skipped != nil {
			counts.Skipped++
		}
	}
	log.Suites = append(log.Suites, junitSuite{counts, seconds, cases})
	log.Tests += counts.Tests
	log.Failures += counts.Failures
	log.Skipped += counts.Skipped
}

func junitCases(findings []finding.Finding) (cases []JUnitCase) {
	for _, found := range findings {
		at := found.Location
		// GitLab merges cases of one name, so the name holds the place.
		test := JUnitCase{Name: found.Rule + " at " + Place(at), ClassName: at.File, File: at.File, Line: at.Start.Line}
		if found.Level == finding.Note {
			test.Skipped = &JUnitDetail{Message: withHelp(&found, "; ")}
		} else {
			test.Failure = &JUnitDetail{found.Message, found.Level.String(), Place(at) + ": " + withHelp(&found, "\n")}
		}
		cases = append(cases, test)
	}
	return cases
}
