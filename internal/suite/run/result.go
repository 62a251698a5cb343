package run

import (
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/mutation"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/affected"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/suite/quarantine"
)

// Result is all that a run found. Its JSON is that of `testvet run --format json`.
type Result struct {
	Status      Status           `json:"status"`
	Started     time.Time        `json:"started"`
	DurationMS  int64            `json:"durationMs"`
	Commit      string           `json:"commit,omitempty"`
	Dirty       bool             `json:"dirty"`
	Summary     Counts           `json:"summary"`
	Plan        *Plan            `json:"plan"` // nil if reports were read instead
	Tiers       []*TierResult    `json:"tiers"`
	Causes      []*Cause         `json:"causes"`
	Coverage    *Coverage        `json:"coverage"`
	Mutation    *mutation.Report `json:"mutation"`
	Fixes       []*AppliedFix    `json:"fixes"`
	Suggestions []string         `json:"suggestions"`
	Cycles      []Cycle          `json:"cycles"`
	Stopped     string           `json:"stopped,omitempty"` // why the run, or its reruns, ended early
	Tests       []*Test          `json:"tests"`

	Changed    *affected.Selection     `json:"changed,omitempty"` // nil unless tests were chosen by a change
	Quarantine []quarantine.Suggestion `json:"quarantineSuggestions,omitempty"`

	Lint    finding.Report   `json:"-"`
	Notices []finding.Notice `json:"-"`
}

// Status is the outcome of a run or of a tier.
type Status string

// The statuses. Only the first four are a whole run's.
const (
	Pass       Status = "PASS"
	Fail       Status = "FAIL"
	Incomplete Status = "INCOMPLETE" // nothing failed, but not all that was asked for was tested
	Delegated  Status = "DELEGATED"  // another tool must run it
	Skipped    Status = "SKIPPED"    // there is nothing to run
	NotRun     Status = "NOT_RUN"    // the run ended before it
)

// Counts are tests by status. A file or runner that fails as a whole counts as one.
type Counts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Blocked int `json:"blocked"`
	Skipped int `json:"skipped"`
	Retried int `json:"retried"` // those of Passed that failed first

	Quarantined int `json:"quarantined,omitempty"` // failures that are not among Failed
}

func count(tests []*Test) Counts {
	var counts Counts
	for _, test := range tests {
		switch test.Status {
		case results.Passed:
			counts.Passed++
			counts.Retried += min(test.Retries, 1)
		case results.Failed:
			if test.Excused() {
				counts.Quarantined++
			} else {
				counts.Failed++
			}
		case results.Blocked:
			counts.Blocked++
		case results.Skipped:
			counts.Skipped++
		}
	}
	return counts
}

// TierResult is the outcome of one tier.
type TierResult struct {
	Tier   runner.Tier `json:"tier"`
	Status Status      `json:"status"`
	Counts
	DurationMS int64            `json:"durationMs"`
	Coverage   *coverage.Totals `json:"coverage"`
	Note       string           `json:"note,omitempty"`

	unfinished bool // a runner did not start, or not get to its end
}

// Test is the last outcome of one test. One without a name is a file or a runner that failed as a whole.
type Test struct {
	File           string                   `json:"file"`
	Name           string                   `json:"name"`
	Variant        string                   `json:"variant,omitempty"`
	Tier           runner.Tier              `json:"tier"`
	Runner         runner.Name              `json:"runner"`
	Status         results.Status           `json:"status"`
	Line           int                      `json:"line"` // where it failed in File, else where it is declared; 0 if unknown
	DurationMS     int64                    `json:"durationMs"`
	Retries        int                      `json:"retries,omitempty"`
	Repetitions    int                      `json:"repetitions,omitempty"` // if the runner repeated it; its status is then the worst
	Message        string                   `json:"message,omitempty"`
	Output         string                   `json:"output,omitempty"` // what it printed, if it failed or was retried
	Classification *classify.Classification `json:"classification"`   // of its failure, or of the first if it passed on a retry
	Attachments    []Attachment             `json:"attachments,omitempty"`
	Findings       []StaticFinding          `json:"findings,omitempty"`
	Reproduce      string                   `json:"reproduce,omitempty"`
	FixedBy        string                   `json:"mendedBy,omitempty"`
	Quarantined    bool                     `json:"quarantined,omitempty"`
	Quarantine     *quarantine.Entry        `json:"quarantine,omitempty"` // also if it has ended
	History        *Past                    `json:"history,omitempty"`    // if it failed or was retried, as are Owners
	Owners         []string                 `json:"owners,omitempty"`

	attempts  []*results.Attempt // several for a suite whose hook failed; none if no report has it
	failure   results.Failure
	ofRunner  bool
	blockedBy *Test
	static    []finding.Finding
	stopped   reach
}

// failed returns the tests that fail the run.
func failed(tests []*Test) []*Test {
	return runner.Those(tests, func(test *Test) bool { return test.Status == results.Failed && !test.Excused() })
}

// Label names the test for people.
func (t *Test) Label() string {
	switch {
	case t.Name == "" && t.ofRunner:
		return string(t.Runner)
	case t.Name == "":
		return t.File
	case t.Variant != "" && t.Variant != string(t.Tier):
		return t.Name + " [" + t.Variant + "]"
	}
	return t.Name
}

// Attachment is a screenshot, trace or video.
type Attachment struct {
	Name string `json:"name"`
	File string `json:"path"`
}

// StaticFinding is a lint finding inside a test that failed or was retried.
type StaticFinding struct {
	Rule    string `json:"rule"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Cause is the failures of one tier that one change would fix.
type Cause struct {
	Tier    runner.Tier         `json:"tier"`
	Type    classify.Type       `json:"type"`
	Message string              `json:"message"`
	Tests   []classify.TestName `json:"tests"`
	Blocked int                 `json:"blocked"` // tests that did not run because of it
	Known   string              `json:"knownBlocker,omitempty"`
	Flaky   bool                `json:"knownFlaky,omitempty"` // each of its tests is, and has failed this way before

	Failures []*Test `json:"-"`
}

// AppliedFix is a fix or a recovery command that was run.
type AppliedFix struct {
	Title  string              `json:"title"`
	Error  string              `json:"error,omitempty"`
	Remark string              `json:"remark,omitempty"`
	Fixed  []classify.TestName `json:"mended"`
}

// Cycle is one execution of tests: the first of all tiers, a rerun after a fix, or a retry.
type Cycle struct {
	Number int    `json:"number"`
	After  string `json:"after,omitempty"`
	Ran    int    `json:"ran"`
	Failed int    `json:"failed"`
}
