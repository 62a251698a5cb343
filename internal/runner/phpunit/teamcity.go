package phpunit

import (
	"bytes"
	"encoding/xml"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
)

// teamcityJournal reads the log that PHPUnit writes as it goes. Its JUnit report is empty
// after a fatal error, a call of exit or an interruption.
func teamcityJournal(file string) *runner.Journal {
	return &runner.Journal{
		File: file,
		Tally: func(line []byte) (done, failed int) {
			return bytes.Count(line, []byte("##teamcity[testFinished ")), bytes.Count(line, []byte("##teamcity[testFailed "))
		},
		ToReport: teamcityToJUnit,
	}
}

type junitCase struct {
	Name    string  `xml:"name,attr"`
	Class   string  `xml:"class,attr"`
	File    string  `xml:"file,attr"`
	Status  string  `xml:"status,attr"`
	Failure *string `xml:"failure"`
	Skipped *string `xml:"skipped"`
}

var teamcityAttribute = lazy.Regexp(`(\w+)='((?:[^'|]|\|.)*)'`)

// teamcityToJUnit keeps the tests that finished, and the one in which the process ended.
func teamcityToJUnit(lines [][]byte) []byte {
	unescape := strings.NewReplacer("||", "|", "|'", "'", "|n", "\n", "|r", "", "|[", "[", "|]", "]")
	var suite struct {
		XMLName xml.Name    `xml:"testsuite"`
		Cases   []junitCase `xml:"testcase"`
	}
	var current junitCase
	for _, line := range lines {
		event, rest, _ := strings.Cut(strings.TrimPrefix(string(line), "##teamcity["), " ")
		attributes := map[string]string{}
		for _, match := range teamcityAttribute().FindAllStringSubmatch(rest, -1) {
			attributes[match[1]] = unescape.Replace(match[2])
		}
		switch event {
		case "testStarted":
			current = junitCase{Name: attributes["name"]}
			if hint := strings.SplitN(strings.TrimPrefix(attributes["locationHint"], "php_qn://"), "::", 3); len(hint) == 3 {
				current.File, current.Class = hint[0], strings.TrimPrefix(hint[1], `\`)
			}
		case "testFailed":
			current.Failure = new(attributes["message"] + "\n\n" + strings.ReplaceAll(strings.TrimSpace(attributes["details"]), "\n ", "\n"))
		case "testIgnored":
			current.Skipped = new("")
		case "testFinished":
			suite.Cases, current = append(suite.Cases, current), junitCase{}
		}
	}
	if current.Name != "" {
		current.Status = "unfinished"
		suite.Cases = append(suite.Cases, current)
	}
	report, _ := xml.Marshal(suite) // strings always marshal
	return report
}
