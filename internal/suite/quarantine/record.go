package quarantine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/locate"
)

const (
	recentRuns = 100
	// releaseAfter is how many passes in a row suggest that a test is cured.
	releaseAfter = 20
	// brokenAfter is how many failures in a row suggest that a test is broken, whatever it was before.
	brokenAfter = 3
)

// Record is how a test has fared in the recent history.
type Record struct {
	*flaky.Test
	File string // that declares it
	// Results has a letter for each run that executed it, oldest first: "." passed, "R" passed on
	// a retry, "F" failed. The runs of a probe, which forces failures, are left out.
	Results string
}

// Records are those of all tests.
type Records []*Record

// Recent reads the history of the project at root.
func Recent(ctx context.Context, root string, index *locate.Index) (Records, error) {
	analysis, err := flaky.Recent(ctx, root, recentRuns)
	records := make(Records, len(analysis.Tests))
	for i, test := range analysis.Tests {
		var results []byte
		for at, letter := range []byte(test.Row(0, len(analysis.Runs))) {
			if !analysis.Runs[at].Forced && strings.IndexByte(".RF", letter) >= 0 {
				results = append(results, letter)
			}
		}
		records[i] = &Record{Test: test, Results: string(results)}
		records[i].File, _ = index.File(test.ID)
	}
	return records, err
}

// Failures counts the runs in which the test failed its first try.
func (r *Record) Failures() int { return len(r.Results) - strings.Count(r.Results, ".") }

// Streak counts the latest results that are among some letters.
func (r *Record) Streak(letters string) int {
	return len(r.Results) - len(strings.TrimRight(r.Results, letters))
}

// IsBroken reports whether the test has stopped passing.
func (r *Record) IsBroken() bool { return r.Streak("F") >= brokenAfter }

// IsFlaky is stricter than the verdict, which a test that passed once and broke for good can get too.
func (r *Record) IsFlaky() bool {
	recovered := strings.Contains(r.Results, "R") || strings.Contains(r.Results, "F.")
	return !r.IsBroken() && (r.Trigger != nil || r.Verdict == flaky.Flaky && recovered)
}

// Suggestion is a change to the list that the history speaks for.
type Suggestion struct {
	Action  string `json:"action"` // "add" or "release"
	File    string `json:"file"`
	Name    string `json:"test"`
	Why     string `json:"why"`
	Command string `json:"command"`
}

// Add suggests a test for quarantine.
func Add(file, name string, failures, runs int) Suggestion {
	why := fmt.Sprintf("flaky: failed %d of %d runs", failures, runs)
	return Suggestion{"add", file, name, why, "testvet quarantine add " + escape.Shell("--test="+name, "--reason="+why, "./"+file)}
}

// Additions suggests the flaky tests that are not listed. One whose last run failed may have broken since.
func (l List) Additions(records Records) (all []Suggestion) {
	for _, record := range records {
		isSuggested := func(s Suggestion) bool { return s.File == record.File && s.Name == record.ID.Name } // in another variant
		if record.IsFlaky() && record.Failures() > 0 && record.Streak("F") == 0 && record.Streak(".") < releaseAfter &&
			l.For(record.File, record.ID.Name) == nil && !slices.ContainsFunc(all, isSuggested) {
			all = append(all, Add(record.File, record.ID.Name, record.Failures(), len(record.Results)))
		}
	}
	return all
}

// Worst returns, for each entry, the record of those that it covers that has passed the fewest times in a row.
func (l List) Worst(records Records) map[*Entry]*Record {
	worst := map[*Entry]*Record{}
	for _, record := range records {
		entry := l.For(record.File, record.ID.Name)
		if entry != nil && record.Results != "" && (worst[entry] == nil || record.Streak(".") < worst[entry].Streak(".")) {
			worst[entry] = record
		}
	}
	return worst
}

// Releases suggests the entries whose tests have stopped failing.
func (l List) Releases(records Records) (all []Suggestion) {
	worst := l.Worst(records)
	for _, entry := range l {
		if record := worst[entry]; record != nil && record.Streak(".") >= releaseAfter {
			why := fmt.Sprintf("passed its last %d runs", record.Streak("."))
			all = append(all, Suggestion{"release", entry.File, entry.Name, why, "testvet quarantine remove " + escape.Shell("--test="+entry.Name, "./"+entry.File)})
		}
	}
	return all
}
