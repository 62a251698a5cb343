package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/suite/history"
	"github.com/testvet/testvet/internal/suite/owners"
	"github.com/testvet/testvet/internal/suite/quarantine"
)

// Past is what the earlier runs say of a test that failed or was retried. It never changes the run's status.
type Past struct {
	Flaky      bool   `json:"flaky"`
	Failed     int    `json:"failed"` // at their first try
	Runs       int    `json:"runs"`
	Streak     int    `json:"streak"` // of those failures, up to the last run
	Trigger    string `json:"trigger,omitempty"`
	NewMessage bool   `json:"newMessage"`
}

// suspiciousStreak is more first tries in a row than a flaky test is likely to fail.
const suspiciousStreak = 5

func (p *Past) String() string {
	var said string
	switch {
	case p == nil || !p.Flaky && p.Streak == 0:
		return ""
	case !p.Flaky && p.Streak == 1:
		said = "it failed in the last run too"
	case !p.Flaky:
		said = fmt.Sprintf("it failed in the last %d runs too", p.Streak)
	case p.Streak >= suspiciousStreak:
		said = fmt.Sprintf("it failed its first try in each of the last %d runs, so it may be broken in the company of other tests", p.Streak)
	case p.Failed == 0:
		said = "known to be flaky"
	case p.Runs == 1:
		said = "known to be flaky: it failed in the last run too"
	default:
		said = fmt.Sprintf("known to be flaky: it failed %d of the last %d runs (%.0f%%)", p.Failed, p.Runs, 100*float64(p.Failed)/float64(p.Runs))
	}
	if p.Trigger != "" {
		said += ", and " + p.Trigger
	}
	if p.NewMessage {
		return said + "; this message is new"
	}
	return said + "; this message is not new"
}

// Excused reports whether the test failed without failing the run.
func (t *Test) Excused() bool {
	return t.Quarantined && t.Status == results.Failed && t.stopped == nothing
}

func (s *Session) applyQuarantine(p *part) {
	anyBlocked := count(p.tests).Blocked > 0
	for _, test := range p.tests {
		if test.Name != "" && (len(test.attempts) == 0 || test.attempts[0].ID.Name == test.Name) { // not a file, nor a suite's hook
			test.Quarantine = s.quarantine.For(test.File, test.Name)
			test.Quarantined = test.Quarantine != nil && test.Quarantine.Holds(s.result.Started)
		}
		if test.Quarantined && test.stopped == function && !strings.Contains(test.Quarantine.Name, "/") && !test.crashed() && !anyBlocked {
			test.stopped = nothing // all that it may hide is in quarantine with it
		}
	}
}

// consultHistory must come before this run is recorded. A green run with nothing in quarantine reads none.
func (s *Session) consultHistory(ctx context.Context) {
	tests := runner.Those(s.result.Tests, func(test *Test) bool { return test.Classification != nil && test.Name != "" && len(test.attempts) > 0 })
	if len(tests)+len(s.quarantine) == 0 {
		return
	}
	records, err := quarantine.Recent(ctx, s.Root, s.index)
	if err != nil {
		s.notice(history.Folder, "the history was not consulted: %v", err)
	}
	recordOf := map[string]*quarantine.Record{}
	for _, record := range records {
		recordOf[record.ID.Key()] = record
	}
	for _, test := range tests {
		if record := recordOf[keyOf(*test.attempts[0])]; record != nil {
			s.recall(test, record)
			record.Results += map[bool]string{true: "R", false: "F"}[test.PassedOnRetry()]
		}
	}
	for _, cause := range s.result.Causes {
		cause.Flaky = !slices.ContainsFunc(cause.Failures, func(test *Test) bool { return !test.failsAsEver() })
	}
	s.result.Quarantine = append(s.result.Quarantine, s.quarantine.Releases(records)...)
}

func (t *Test) failsAsEver() bool {
	return t.History != nil && t.History.Flaky && !t.History.NewMessage && (t.Retries == 0 || t.PassedOnRetry()) && t.History.Streak < suspiciousStreak
}

func (s *Session) recall(test *Test, record *quarantine.Record) {
	shape := func(message string) string { return strings.Join(strings.Fields(classify.Steady(message)), " ") }
	var known []string
	for _, message := range record.Messages {
		known = append(known, shape(message.Text))
	}
	isNew := !slices.Contains(known, shape(s.secrets.Mask(history.NewTest(test.attempts[0], false).Message)))
	past := &Past{Flaky: record.IsFlaky(), Failed: record.Failures(), Runs: len(record.Results), Streak: record.Streak("RF"), NewMessage: isNew}
	if test.History = past; record.Trigger != nil {
		past.Trigger = record.Trigger.Detail
	}
	if !test.failsAsEver() {
		return
	}
	test.Classification.Confidence = finding.Low
	test.Classification.SuggestedFix = classify.Fix{Action: "it has failed this way on code that it also passed on; `testvet flaky --probe` looks for the cause", Change: "test"}
	isSuggested := func(other quarantine.Suggestion) bool { return other.File == test.File && other.Name == test.Name }
	if !test.Quarantined && (test.PassedOnRetry() || record.Streak("F") == 0) && !slices.ContainsFunc(s.result.Quarantine, isSuggested) {
		s.result.Quarantine = append(s.result.Quarantine, quarantine.Add(test.File, test.Name, past.Failed+1, past.Runs+1))
	}
}

func (s *Session) findOwners() {
	rules, byFile := owners.Load(s.tree), map[string][]string{}
	for _, test := range runner.Those(s.result.Tests, func(test *Test) bool { return test.Classification != nil }) {
		if _, known := byFile[test.File]; !known {
			byFile[test.File] = rules.Of(test.File)
		}
		if test.Owners = byFile[test.File]; test.Quarantined && len(test.Quarantine.Owners) > 0 {
			test.Owners = test.Quarantine.Owners
		}
	}
}
