package probe

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
)

// arm is one runner process.
type arm struct {
	batch      *batch
	files      []string          // whole, unless some tests are named
	named      []results.Attempt // the tests to run
	tests      []*subject        // those among them that we know
	conditions []condition.Condition
	repeat     int
	limit      time.Duration // 0 derives it from the tests' times
	sole       bool          // it is evidence, so nothing that could disturb it runs meanwhile
	locked     bool          // the caller holds the locks
	bare       bool          // without the preload
}

// result is what an arm showed.
type result struct {
	*trial.Outcome
	of     map[string]*reading // by the key of the test
	order  []results.Attempt
	events []condition.Event
}

// reading is what one process showed of one test.
type reading struct {
	parts     []results.Attempt // its own attempts and its subtests'
	passes    int
	failure   *results.Attempt // the first
	round     int              // the repetition in which that was, from 0
	recovered bool             // a later repetition passed
	duration  time.Duration
}

func (r *reading) ran() bool { return r != nil && (r.passes > 0 || r.failure != nil) }

// run observes the tests in every arm that it can, so that arms differ in their conditions alone.
func (p *prober) run(ctx context.Context, a arm) *result {
	if !a.locked {
		defer p.locks.take(a.claims())()
	}
	t := p.base
	t.Files, t.Tests, t.Repeat, t.Limit = a.files, a.named, a.repeat, cmp.Or(a.limit, a.allowance())
	if p.Timeout > 0 {
		t.Limit = min(t.Limit, p.Timeout)
	}
	t.Conditions = runner.Those(a.conditions, isImposed)
	traceFile := filepath.Join(p.scratch, rand.Text())
	if a.batch.blind == "" && !a.bare && !condition.Has(a.conditions, condition.Race) {
		t.Conditions = append(t.Conditions, condition.Of(condition.Observe, traceFile))
	}
	seen := &result{Outcome: trial.Run(ctx, a.batch.Job, t), of: map[string]*reading{}, events: condition.ReadTrace(traceFile)}
	_ = os.Remove(traceFile) // there may be none, and its folder is removed in the end
	seen.read(a.batch)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, r := range seen.of {
		if r.ran() {
			p.executions += max(1, a.repeat)
		}
	}
	return seen
}

// isImposed leaves out the conditions that the probe brings about by its choice of tests and processes.
func isImposed(c condition.Condition) bool {
	return c.How == condition.Reverse || !slices.Contains([]condition.Kind{condition.Order, condition.Repeat, condition.Parallel}, c.How.Kind())
}

// allowance is generous, since a test that exceeds it is taken to hang.
func (a arm) allowance() time.Duration {
	const slack, least, mostDelays = 6, 3 * time.Second, 10
	each := time.Duration(0)
	for _, t := range a.tests {
		each += slack*t.duration + 5*time.Millisecond
		for _, c := range a.conditions {
			if len(c.Places) == 1 {
				each += max(2*c.Delay(), 100*time.Millisecond)
			} else if c.How.Delays() {
				each += max(mostDelays*c.Delay(), 200*time.Millisecond)
			}
		}
	}
	if condition.Has(a.conditions, condition.Race) {
		each *= 4
	}
	return least + slack*a.batch.overhead + each*time.Duration(max(1, a.repeat))
}

func (seen *result) read(b *batch) {
	if seen.Interrupted { // tests may have failed for the signal
		seen.Report.Attempts = runner.Those(seen.Report.Attempts, func(a results.Attempt) bool { return a.Status != results.Failed })
	}
	for i, attempt := range seen.Report.Attempts {
		if attempt.ID.Name == "" || hadJustBegun(attempt) {
			continue
		}
		root := b.rootOf(attempt)
		r := seen.of[root.ID.Key()]
		if r == nil {
			r = &reading{}
			seen.of[root.ID.Key()], seen.order = r, append(seen.order, root)
		}
		r.parts, r.duration = append(r.parts, attempt), max(r.duration, attempt.Duration)
		switch {
		case hasFailed(attempt) && r.failure == nil:
			r.failure, r.round = &seen.Report.Attempts[i], r.passes
		case !hasFailed(attempt) && attempt.Status == results.Passed && attempt.ID == root.ID:
			r.passes, r.recovered = r.passes+1, r.failure != nil
		}
	}
	for _, event := range slices.Backward(seen.events) {
		if r := seen.of[testid.ID{File: b.Job.FromRunner(event.File), Name: event.Test}.Key()]; r != nil && event.How == condition.Failed {
			r.round, _ = strconv.Atoi(event.Detail) // our own preload wrote it
		}
	}
}

// hadJustBegun is true of a test that had only just begun when the limit for the whole process ran out.
func hadJustBegun(attempt results.Attempt) bool {
	return attempt.Unfinished && isTimeout(&attempt) && attempt.Duration < leastHang
}

const leastHang = 2 * time.Second

func hasFailed(attempt results.Attempt) bool {
	return attempt.Status == results.Failed || attempt.PassedOnRetry()
}

func failureOf(attempt *results.Attempt) results.Failure {
	return slices.Concat(attempt.Failures, attempt.Retries)[0]
}

func isTimeout(attempt *results.Attempt) bool { return failureOf(attempt).TimedOut }

func isRace(attempt *results.Attempt) bool {
	return strings.Contains(failureOf(attempt).Text+attempt.Output, "DATA RACE")
}

func (seen *result) hasPass() bool {
	return slices.ContainsFunc(seen.Report.Attempts, func(a results.Attempt) bool { return a.Status == results.Passed })
}

// wasCutShort reports whether the runner itself ended the process at its limit.
func (seen *result) wasCutShort() bool {
	return slices.ContainsFunc(seen.Report.Attempts, func(a results.Attempt) bool { return a.Unfinished && isTimeout(&a) })
}

// outside returns what failed outside any test, or "".
func (seen *result) outside() string {
	for _, attempt := range seen.Report.Attempts {
		if attempt.ID.Name == "" && attempt.Status == results.Failed {
			return attempt.ID.File + ": " + attempt.Failures[0].Message
		}
	}
	if len(seen.Report.Errors) > 0 && !seen.Empty && !seen.Interrupted && !seen.TimedOut {
		return seen.Report.Errors[0].Message
	}
	return ""
}

func (seen *result) complaint() string {
	for _, root := range seen.order {
		if failure := seen.of[root.ID.Key()].failure; failure != nil {
			return failureOf(failure).Message
		}
	}
	return seen.outside()
}

// blocked returns the test functions that another's crash kept from running.
func (seen *result) blocked(b *batch) (tests []results.Attempt) {
	for _, absence := range seen.Absent {
		if absence.Blocked && absence.Test != "" && slices.ContainsFunc(seen.order, func(root results.Attempt) bool { return seen.of[root.ID.Key()].failure != nil }) {
			tests = append(tests, results.Attempt{ID: testid.ID{File: unitOf(b.Job, absence.File), Name: absence.Test}})
		}
	}
	return tests
}

// outsideWorld stands for all that tests may share unseen, such as a database.
const outsideWorld = "\x00"

// claims says what the arm needs to itself, and what it shares with other screens. Different files
// run side by side as they do in the project, and one file twice only if it was seen to be contained.
func (a arm) claims() map[string]bool {
	contained := len(a.tests) > 0 && len(a.tests) >= len(a.named) && (a.named != nil || a.batch.whole) &&
		!slices.ContainsFunc(a.tests, func(t *subject) bool { return !t.isContained() })
	claims := map[string]bool{}
	for _, file := range a.files {
		claims[unitOf(a.batch.Job, file)] = !contained
	}
	for _, test := range a.named {
		claims[test.ID.File] = !contained
	}
	if !contained {
		claims[outsideWorld] = a.sole
	}
	return claims
}

// locks are readers-writer locks that are taken several at once.
type locks struct {
	mutex   sync.Mutex
	changed *sync.Cond
	holders map[string]int // -1 for a sole one
}

func (l *locks) take(claims map[string]bool) (release func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.changed == nil {
		l.changed, l.holders = sync.NewCond(&l.mutex), map[string]int{}
	}
	for !l.areFree(claims) {
		l.changed.Wait()
	}
	l.add(claims, 1)
	return func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.add(claims, -1)
		l.changed.Broadcast()
	}
}

func (l *locks) areFree(claims map[string]bool) bool {
	for name, sole := range claims {
		if l.holders[name] < 0 || sole && l.holders[name] > 0 {
			return false
		}
	}
	return true
}

func (l *locks) add(claims map[string]bool, count int) {
	for name, sole := range claims {
		if sole {
			l.holders[name] -= count
		} else {
			l.holders[name] += count
		}
	}
}
