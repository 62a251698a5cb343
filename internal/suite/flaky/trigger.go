package flaky

import (
	"strconv"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/suite/history"
)

// Trigger is what makes a test fail.
type Trigger struct {
	Kind          condition.Kind
	Detail        string                // as "fails when ..."
	Conditions    []condition.Condition // none if the test needs none to fail
	With, Without Rate                  // zero if the trigger comes from the history
	Source        finding.Location      // the line that it points to, if any
	Text          string                // of that line
}

// Rate is how often a test failed.
type Rate struct{ Failed, Runs int }

// Share is the failures' share of the runs, of which there must be some.
func (r Rate) Share() float64 { return float64(r.Failed) / float64(r.Runs) }

// PlaceOf reads "cache.go:41".
func PlaceOf(place string) finding.Location {
	at := strings.LastIndexByte(place, ':')
	line, err := strconv.Atoi(place[at+1:])
	if at < 0 || err != nil {
		return finding.Location{}
	}
	return finding.Location{File: place[:at], Start: source.Position{Line: line}}
}

// Ruling is a verdict that rests on trials that are not among the runs.
type Ruling struct {
	Verdict         Verdict
	Reason, Message string
}

// Coverage is what a probe tried.
type Coverage struct {
	Budget, Spent      time.Duration
	Finished           bool // before the budget ended
	Executions         int
	Files, FilesProbed int
	Kinds              []Tried
}

// Tried is one kind of condition.
type Tried struct {
	Kind  condition.Kind
	Tests int      // that ran under it
	Gaps  []string // why it was not tried, or not on all that it could matter to
}

// noteTrigger keeps what the latest probe of a test said.
func (t *Test) noteTrigger(result *history.Test) {
	t.Trigger = nil
	if conditions := result.Conditions(); conditions != nil {
		words := make([]string, len(conditions))
		for i, one := range conditions {
			words[i] = one.String()
		}
		t.Trigger = &Trigger{Kind: conditions[0].How.Kind(), Detail: "fails under " + strings.Join(words, " and "), Conditions: conditions}
	}
}

func (t *Test) follow(ruling Ruling) {
	t.Verdict, t.Reason = ruling.Verdict, ruling.Reason
	if ruling.Message != "" {
		t.Messages = []Message{{Text: ruling.Message, Count: 1}}
	}
}

var remedies = map[condition.Kind]string{
	condition.Timing:   "wait for the result itself, or use a fake clock; a longer wait or limit only hides the race",
	condition.Schedule: "wait for the very thing that the test checks, and guard what goroutines share; a sleep only hides the race",
	condition.Order:    "have each test set up the state that it needs, and undo what it changes",
	condition.Repeat:   "undo what the test registers or counts, so that it finds the same state when it is retried or repeated",
	condition.Parallel: "let the system pick the port (port 0), and give each test a temporary folder of its own",
	condition.Clock:    "give the code a fixed time; if the failure is the product's, as at the end of a month, fix it there",
	condition.Timezone: "name the zone in the code or the test, or set one for all tests in the runner's config",
	condition.Locale:   "name the locale in the code or the test, or set one for all tests in the runner's config",
	condition.Random:   "pass in a seeded generator, and sort what has no order; if the product mishandles the value, fix it there",
}
