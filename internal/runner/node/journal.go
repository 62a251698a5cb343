package node

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

//go:embed journal.cjs
var journalReporter string

// AddJournal puts journal.cjs beside the reports, and returns its path.
func AddJournal(call *runner.Invocation, out string) (reporter string) {
	reporter = filepath.Join(out, "journal.cjs")
	call.Helpers = map[string]string{reporter: journalReporter}
	call.Journal = &runner.Journal{
		File: filepath.Join(out, "journal.jsonl"),
		Tally: func(line []byte) (done, failed int) {
			var entry struct{ AssertionResults []struct{ Status string } }
			_ = json.Unmarshal(line, &entry) // a damaged line counts nothing
			for _, test := range entry.AssertionResults {
				if test.Status == "failed" {
					failed++
				}
			}
			return len(entry.AssertionResults), failed
		},
		ToReport: func(lines [][]byte) []byte {
			return []byte(`{"numTotalTests":0,"testResults":[` + string(bytes.Join(lines, []byte(","))) + "]}")
		},
	}
	return reporter
}

// Side decodes a file that was left beside the reports; one that is not there leaves the value as it is.
func Side(reading *runner.Reading, name string, value any) {
	if data, err := os.ReadFile(filepath.Join(reading.Out, name)); err == nil {
		_ = json.Unmarshal(data, value) // these files only add to the report
	}
}

// ExcuseEmptyFiles knows the files that report.json names without a test.
func ExcuseEmptyFiles(job *runner.Job, reading *runner.Reading) {
	var loaded map[string]bool
	reading.Excuse = func(m runner.Member) string {
		if loaded == nil {
			var report struct{ TestResults []struct{ Name string } }
			Side(reading, "report.json", &report)
			loaded = runner.SetOf(runner.Distinct(report.TestResults, func(file struct{ Name string }) string { return job.FromRunner(file.Name) }))
		}
		if loaded[m.File] {
			return "it declares no test"
		}
		return ""
	}
}

// Thresholds makes one threshold of each figure in a config's entry such as {lines: 80, branches: -10}.
func Thresholds(like coverage.Threshold, entry map[string]any) (thresholds []coverage.Threshold) {
	like.Include = extendedGlob().ReplaceAllStringFunc(like.Include, func(group string) string {
		return "{" + strings.ReplaceAll(strings.Trim(group, "@+()"), "|", ",") + "}"
	})
	for _, metric := range slices.Sorted(maps.Keys(entry)) {
		if minimum, _ := entry[metric].(float64); minimum != 0 && slices.Contains([]string{"lines", "statements", "branches", "functions"}, metric) {
			like.Metric, like.Minimum = metric, minimum
			thresholds = append(thresholds, like)
		}
	}
	return thresholds
}

var extendedGlob = lazy.Regexp(`[@+]?\([^()]*\|[^()]*\)`)

// TitlePattern selects tests by their titles and those of their suites, which a runner joins in its own way.
func TitlePattern(tests []results.Attempt, separator string) string {
	return "^" + runner.AnyOf(runner.Distinct(tests, func(test results.Attempt) string {
		title := strings.Join(test.Titles, separator)
		if title == "" {
			title = strings.ReplaceAll(test.ID.Name, " > ", separator)
		}
		if test.Phase == results.Setup || test.Phase == results.Teardown {
			return regexp.QuoteMeta(title) + "(?:" + separator + ".*)?" // a failed hook is reported under its suite's name
		}
		return regexp.QuoteMeta(title)
	})) + "$"
}
