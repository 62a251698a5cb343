// Package history keeps the outcome of each run under .testvet/, one file a run.
package history

import (
	"strconv"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Run is one execution of a selection of tests.
type Run struct {
	ID      string    `json:"-"` // the name of its file
	Started time.Time `json:"started"`
	Code
	Hunt       string           `json:"hunt,omitempty"` // shared by the runs of one hunt
	Seed       int64            `json:"seed,omitempty"` // of a shuffled order
	Stress     bool             `json:"stress,omitempty"`
	Conditions []Condition      `json:"conditions,omitempty"` // under which the trial ran
	Forced     bool             `json:"forced,omitempty"`     // a probe chose them, so a failure broke no build
	Scope      string           `json:"scope,omitempty"`      // coverage is comparable between runs of equal scope
	Coverage   *coverage.Totals `json:"coverage,omitempty"`
	Mutation   *float64         `json:"mutationScore,omitempty"`
	Tests      []Test           `json:"-"`
}

// Condition is one circumstance of a trial, such as {"timezone", "Asia/Tokyo"}.
type Condition struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// Test is one outcome. A test that was repeated has several in a run.
type Test struct {
	ID          testid.ID
	Status      results.Status
	Retries     int           // failed tries before the last
	Environment bool          // the environment explains every failure, those before a retry included
	Message     string        // the start of the first failure's message
	Duration    time.Duration // kept to the microsecond; 0 if unknown
	Trigger     []Condition   // what was shown to make it fail, if that is known
}

// SetTrigger stores conditions as the test's trigger.
func (t *Test) SetTrigger(conditions []condition.Condition) {
	t.Trigger = nil
	for _, one := range conditions {
		t.Trigger = append(t.Trigger, Condition{string(one.How.Kind()), one.Value()})
	}
}

// Conditions returns the trigger, or nil if there is none or it cannot be read.
func (t *Test) Conditions() (conditions []condition.Condition) {
	for _, stored := range t.Trigger {
		one, err := condition.Parse(stored.Kind + "=" + stored.Value)
		if err != nil {
			return nil
		}
		conditions = append(conditions, one)
	}
	return conditions
}

const maxMessage = 400

// Tests reduces a report to what history keeps. isEnvironment is asked about the attempts that failed or were retried.
func Tests(report *results.Report, isEnvironment func(*results.Attempt) bool) []Test {
	tests := make([]Test, len(report.Attempts))
	seen := make(map[testid.ID]int, len(tests))
	for i := range report.Attempts {
		attempt := &report.Attempts[i]
		tests[i] = NewTest(attempt, (attempt.Status == results.Failed || len(attempt.Retries) > 0) && isEnvironment(attempt))
		// Different tests that share a name, of which one fails, must not look like one flaky test.
		id := attempt.ID
		id.Name = testid.Fold(id.Name)
		if seen[id]++; seen[id] > 1 && !attempt.Repeatable {
			tests[i].ID.Variant += "#" + strconv.Itoa(seen[id])
		}
	}
	return tests
}

// Errors returns the failures of a run itself as tests without a file or a name.
func Errors(failures []results.Failure) []Test {
	var tests []Test
	for _, failure := range failures {
		tests = append(tests, NewTest(&results.Attempt{Status: results.Failed, Failures: []results.Failure{failure}}, false))
	}
	return tests
}

// NewTest reduces an attempt to what history keeps.
func NewTest(attempt *results.Attempt, environment bool) Test {
	test := Test{ID: attempt.ID, Status: attempt.Status, Retries: len(attempt.Retries), Environment: environment, Duration: attempt.Duration}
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
