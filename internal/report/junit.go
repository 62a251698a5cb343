package report

import (
	"encoding/xml"
	"io"

	"github.com/testvet/testvet/internal/finding"
)

type junitLog struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitCase struct {
	Name      string       `xml:"name,attr"`
	ClassName string       `xml:"classname,attr"`
	File      string       `xml:"file,attr,omitempty"`
	Line      int          `xml:"line,attr,omitempty"`
	Failure   *junitDetail `xml:"failure"`
	Skipped   *junitDetail `xml:"skipped"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each file and a failed case for each warning or error. Notes and
// notices fail no build, so they are skipped cases.
func JUnit(w io.Writer, report finding.Report) error {
	log := junitLog{junitCounts: junitCounts{Name: "testvet"}}
	for _, findings := range byFile(withNotices(report)) {
		log.add(newJUnitSuite(findings))
	}
	if len(log.Suites) == 0 { // Jenkins takes a report without cases for a failure
		log.add(junitSuite{junitCounts{Name: "testvet", Tests: 1}, []junitCase{{Name: "no findings", ClassName: "testvet"}}})
	}
	return writeXML(w, log)
}

func (log *junitLog) add(suite junitSuite) {
	log.Suites = append(log.Suites, suite)
	log.Tests += suite.Tests
	log.Failures += suite.Failures
	log.Skipped += suite.Skipped
}

func newJUnitSuite(findings []finding.Finding) junitSuite {
	suite := junitSuite{junitCounts: junitCounts{Name: findings[0].Location.File, Tests: len(findings)}}
	for _, found := range findings {
		at := found.Location
		// GitLab merges cases of one name, so the name holds the place.
		test := junitCase{Name: found.Rule + " at " + place(at), ClassName: at.File, File: at.File, Line: at.Start.Line}
		if found.Level == finding.Note {
			test.Skipped = &junitDetail{Message: withHelp(&found, "; ")}
			suite.Skipped++
		} else {
			test.Failure = &junitDetail{found.Message, found.Level.String(), place(at) + ": " + withHelp(&found, "\n")}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	return suite
}
