package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// fewFailures are retried even if they are most of a small tier.
const fewFailures = 2

// retry gives a tier's failures their further tries.
func (s *Session) retry(ctx context.Context, tier runner.Tier) {
	if s.Retry > 0 {
		if why := refusal(testsOf(s.partsOf(tier))); why != "" {
			s.notice(".", "the %s tier was not retried, since %s", tier, why)
			return
		}
	}
	for try := 1; try <= s.Retry && ctx.Err() == nil; try++ {
		failures := map[*part][]*Test{}
		for _, p := range s.partsOf(tier) {
			if tests := runner.Those(failed(p.tests), mayPassNextTime); len(tests) > 0 && (len(p.errors) == 0 || p.diedIn(tests)) {
				failures[p] = tests
			}
		}
		if len(failures) == 0 {
			break
		}
		s.retries++
		s.rerun(ctx, failures, fmt.Sprint("retry ", try), "")
	}
	for _, p := range s.partsOf(tier) {
		if p.reruns > 0 && len(failed(p.tests)) == 0 && count(p.tests).Blocked+len(p.unreached()) > 0 {
			p.errors = append(p.errors, results.Failure{Message: "a failure kept tests from running, and no rerun got to them all"})
			s.describe(p)
		}
	}
}

// diedIn reports whether one of the tests ended the runner, which explains its errors. The whole job then runs again.
func (p *part) diedIn(tests []*Test) bool {
	isTimeout := func(failure results.Failure) bool { return failure.TimedOut }
	return p.cutShort && slices.ContainsFunc(tests, (*Test).crashed) && !slices.ContainsFunc(p.errors, isTimeout)
}

// refusal says why a tier's failures are no flakes, or "".
func refusal(tests []*Test) string {
	counts := count(tests)
	if all := counts.executed() + counts.Blocked; counts.Failed > fewFailures && 2*counts.Failed > all {
		return fmt.Sprintf("most of it failed (%d of %d)", counts.Failed, all)
	}
	for _, test := range failed(tests) {
		if !test.ofRunner && test.attempts[0].Phase == results.Load {
			return test.File + " did not build or load"
		}
	}
	return ""
}

// mayPassNextTime leaves out a data race, which is proven by one report.
func mayPassNextTime(test *Test) bool {
	return !test.ofRunner && test.attempts[0].Phase != results.Load && !slices.ContainsFunc(test.attempts, func(a *results.Attempt) bool {
		return slices.ContainsFunc(a.Failures, func(failure results.Failure) bool { return strings.Contains(failure.Text, "WARNING: DATA RACE") })
	})
}
