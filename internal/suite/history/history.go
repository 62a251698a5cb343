// Package history keeps the outcome of each run under .testvet/, one file a run.
package history

import (
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Run is one execution of a selection of tests.
type Run struct {
	ID      string    `json:"-"` // the name of its file
	Started time.Time `json:"started"`
	Code
	Hunt     string           `json:"hunt,omitempty"` // shared by the runs of one hunt
	Seed     int64            `json:"seed,omitempty"` // of a shuffled order
	Stress   bool             `json:"stress,omitempty"`
	Scope    string           `json:"scope,omitempty"` // coverage is comparable between runs of equal scope
	Coverage *coverage.Totals `json:"coverage,omitempty"`
	Mutation *float64         `json:"mutationScore,omitempty"`
	Tests    []Test           `json:"-"`
}

// Test is one outcome. A test that was repeated has several in a run.
type Test struct {
	ID          testid.ID
	Status      results.Status
	Retries     int    // failed tries before the last
	Environment bool   // the environment explains every failure, those before a retry included
	Message     string // the start of the first failure's message
}

const maxMessage = 400

// Tests reduces a report to what history keeps. isEnvironment is asked about the attempts that failed or were retried.
func Tests(report *results.Report, isEnvironment func(*results.Attempt) bool) []Test {
	tests := make([]Test, len(report.Attempts))
	for i := range report.Attempts {
		attempt := &report.Attempts[i]
		tests[i] = NewTest(attempt, (attempt.Status == results.Failed || len(attempt.Retries) > 0) && isEnvironment(attempt))
	}
	if !results.Repeats(report.Runner) {
		NumberNamesakes(tests)
	}
	return tests
}

// NewTest reduces an attempt to what history keeps.
func NewTest(attempt *results.Attempt, environment bool) Test {
	test := Test{ID: attempt.ID, Status: attempt.Status, Retries: len(attempt.Retries), Environment: environment}
	if len(attempt.Failures) > 0 {
		test.Message = attempt.Failures[0].Message
	} else if len(attempt.Retries) > 0 {
		test.Message = attempt.Retries[0].Message
	}
	if len(test.Message) > maxMessage {
		test.Message = strings.ToValidUTF8(test.Message[:maxMessage], "") + "…"
	}
	return test
}
