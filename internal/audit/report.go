package audit

import (
	"encoding/json"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
)

// Report is the outcome of an audit. The JSON names in this file are those of findings.json,
// which other tools read.
type Report struct {
	ID                string
	Started, Finished time.Time
	Options           Options
	Root              string // absolute; other paths are relative to it
	Dir               string // the audited folder
	Target            Target
	NotApplicable     string // the reason, if nothing was graded
	Runner            *Tool
	ComponentLibrary  string // what renders components in tests
	EndToEnd          string
	Graph             *Graph
	Run               *TestRun
	Suite             Suite
	Checks            []Check
	Packages          []PackageRow     // if there are several
	LeftOut           []string         // test files of packages that were not graded
	Recommendations   []Recommendation // all, of which the first Headlines have most leverage
	Notices           []finding.Notice
}

// TestCount returns the number of tests that ran or, without a run, that are declared.
func (r *Report) TestCount() int {
	if r.Run != nil && r.Run.NotStarted == "" {
		return r.Run.Passed + r.Run.Failed + r.Run.Skipped
	}
	return r.Suite.Tests
}

// Folder holds the audit's files, inside the audited folder.
const Folder = ".architect-audits/testing-audit"

// Headlines is how many recommendations a summary shows.
const Headlines = 5

// Target identifies the audited code.
type Target struct {
	Repository string `json:"repository"`
	Commit     Text   `json:"gitCommit"`
	Clean      bool   `json:"sourceWorkingTreeClean"`
}

// Tool is a test runner. Its version comes from the lock file.
type Tool struct {
	Name    string `json:"name"`
	Version Text   `json:"version"`
}

// Text is a string that is null in JSON when it is empty.
type Text string

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) {
	if t == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(t))
}

// Layer is a group of checks.
type Layer struct{ ID, Title, Field string }

// Layers returns the four layers in order. Field is the layer's name in the JSON summary.
func Layers() []Layer {
	return []Layer{
		{"test-runner-and-tooling", "Test runner and tooling", "testRunnerAndTooling"},
		{"query-priority-and-selector-hygiene", "Query priority and selector hygiene", "queryPriorityAndSelectorHygiene"},
		{"interaction-and-async-patterns", "Interaction and async patterns", "interactionAndAsyncPatterns"},
		{"test-design-and-coverage", "Test design and coverage", "testDesignAndCoverage"},
	}
}

// The statuses. A check that was not evaluated has none.
const (
	Present   Text = "present"
	Partial   Text = "partial"
	Missing   Text = "missing"
	Violation Text = "violation"
)

// IDPrefix starts every check's id.
const IDPrefix = "testing-audit."

// Check is one graded check.
type Check struct {
	Layer               string   `json:"layer"`
	ID                  string   `json:"checkId"`
	Applicability       string   `json:"applicability"`
	ApplicabilityReason Text     `json:"applicabilityReason"`
	EvaluationState     string   `json:"evaluationState"`
	EvaluationReason    Text     `json:"evaluationReason"` // also why evidence is degraded
	EvidenceQuality     string   `json:"evidenceQuality"`
	Classification      string   `json:"classification"`
	Status              Text     `json:"status"`
	Evidence            []string `json:"evidence"`
	Samples             []Sample `json:"samples"`
	TotalCount          int      `json:"totalCount"`
	Expectation         string   `json:"expectation"`
	Gap                 Text     `json:"gap"`
	Remediation         Text     `json:"remediation"`
	RecoveryHint        Text     `json:"recoveryHint"`

	Findings []finding.Finding `json:"-"` // every place, where Samples has the first ten
}

// fails reports whether the check was evaluated and does not hold.
func (c *Check) fails() bool { return c.Status != "" && c.Status != Present }

// Sample is a place that breaks a check.
type Sample struct {
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Match string `json:"match"`
}

// Tally counts checks by status.
type Tally struct {
	Present   int `json:"present"`
	Partial   int `json:"partial"`
	Missing   int `json:"missing"`
	Violation int `json:"violation"`
}

// Graded returns the number of checks that have a status.
func (t Tally) Graded() int { return t.Present + t.Partial + t.Missing + t.Violation }

// Tally counts the checks of the layer with an id, or all for "".
func (r *Report) Tally(layer string) Tally { return tally(r.Checks, layer) }

func tally(checks []Check, layer string) Tally {
	counts := map[Text]int{}
	for _, check := range checks {
		if layer == "" || check.Layer == layer {
			counts[check.Status]++
		}
	}
	return Tally{counts[Present], counts[Partial], counts[Missing], counts[Violation]}
}

// PackageRow sums up one package of a monorepo.
type PackageRow struct {
	Dir, Runner string
	Suite       Suite
	Tally       Tally
}

// Graph describes graphify-out/graph.json.
type Graph struct {
	Revision   string
	centrality map[string]int // by file
}

// TestRun is what --with-run learned.
type TestRun struct {
	At                      time.Time
	NotStarted              string // why, if the runner did not start
	ExitStatus              int    // -1 if there was no process
	Stderr                  string
	Passed, Failed, Skipped int
	Coverage                *Coverage
	Executed                map[string]bool // by measured file, whether any of its functions ran
}

// Coverage is in percent. A measure that the runner did not give is nil.
type Coverage struct {
	Lines      *float64 `json:"lines"`
	Statements *float64 `json:"statements"`
	Branches   *float64 `json:"branches"`
	Functions  *float64 `json:"functions"`
}
