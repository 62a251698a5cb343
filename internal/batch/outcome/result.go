// Package outcome is what became of each case, and the totals drawn from that.
package outcome

import (
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/sample"
)

// Version is that of the stored results and of the report.
const Version = 1

// Status is a case's verdict.
type Status string

// The statuses.
const (
	Pass Status = "PASS"
	Fail Status = "FAIL"
	Skip Status = "SKIP"
)

// Reason says why a case was skipped.
type Reason string

// The reasons.
const (
	AwaitingVerdict Reason = "awaiting-verdict"
	Handoff         Reason = "handoff"
	NotAllowed      Reason = "not-allowed" // an interruption's command had no consent
	NotCarriedOut   Reason = "not-carried-out"
)

// Cause is the kind of a failure.
type Cause string

// The causes.
const (
	Timeout       Cause = "timeout"
	Crashed       Cause = "crashed"
	FileRefused   Cause = "file-refused"
	BadOutput     Cause = "bad-output"
	Accepted      Cause = "invalid-accepted"
	LeftOut       Cause = "valid-left-out"
	ProseRefused  Cause = "prose-refused"
	JSONRefused   Cause = "json-refused"
	ExtraRecord   Cause = "extra-record"
	WrongOrder    Cause = "wrong-order"
	WrongValue    Cause = "wrong-value"
	ValueChanged  Cause = "value-changed"
	WrongExit     Cause = "wrong-exit"
	NotRefused    Cause = "malformed-accepted"
	PartlyStored  Cause = "partly-stored"
	InvalidStored Cause = "invalid-stored"
	WrongRows     Cause = "wrong-rows"
	WrongTotal    Cause = "wrong-total"
	WrongRejects  Cause = "wrong-rejects"
	WrongState    Cause = "wrong-state"
	NotIdempotent Cause = "not-idempotent"
	NotRecovered  Cause = "not-recovered"
	JudgedWrong   Cause = "judged-wrong"
)

// Result is one case's row in the report.
type Result struct {
	ID           string           `json:"id"`
	Name         string           `json:"name"`
	Category     sample.Category  `json:"category"`
	Priority     dataset.Priority `json:"priority"`
	Level        int              `json:"level"`
	Status       Status           `json:"status"`
	Reason       Reason           `json:"skip_reason,omitempty"`
	Cause        Cause            `json:"cause,omitempty"`
	Requirement  string           `json:"requirement"` // the one that is broken, or else the one that the case is about
	Line         int              `json:"line"`
	Input        string           `json:"input"`
	Expected     string           `json:"expected"`
	Actual       string           `json:"actual"`
	Error        string           `json:"error,omitempty"`
	Instructions string           `json:"instructions,omitempty"`
	Log          string           `json:"log,omitempty"`
	Diff         string           `json:"diff,omitempty"`
	Seconds      float64          `json:"job_seconds"`
}

// Results is 4_execution_results.json.
type Results struct {
	Version int       `json:"version"`
	Seconds float64   `json:"seconds"`
	Cases   []*Result `json:"cases"`
	// Unchecked lists the lines on which no comparison depended.
	Unchecked []string `json:"unchecked,omitempty"`
}
