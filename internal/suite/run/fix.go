package run

import (
	"cmp"
	"context"
	"fmt"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/suite/run/health"
	"github.com/testvet/testvet/internal/workspace/shell"
)

const (
	defaultMaxCycles = 10
	// sameFailureLimit is how often a test may fail in one way before fixing stops.
	sameFailureLimit = 3
)

// remedy is a fix, and the failures that it may cure.
type remedy struct {
	*health.Fix
	configured bool // the user wrote it into the config, which approves it
	tests      map[*part][]*Test
}

// heal offers the fixes for what the health checks found, before any test runs.
func (s *Session) heal(ctx context.Context) {
	for again := true; again; {
		again = false
		for _, check := range s.checks {
			if check.Fix != nil && !s.offered[check.Fix.Title] && s.apply(ctx, remedy{Fix: check.Fix}) != nil {
				again = true
			}
		}
		if again { // a new env file can be what makes the migrations safe to check
			s.checks = health.Inspect(ctx, s.tree, s.jobs)
		}
	}
}

// apply runs a fix if it is approved, and returns its record if it worked. No fix is offered twice.
func (s *Session) apply(ctx context.Context, fix remedy) *AppliedFix {
	s.offered[fix.Title] = true
	approved := fix.configured || s.Fix && !fix.NeedsYes
	var ask health.Ask
	if s.Prompter != nil && ctx.Err() == nil {
		ask = func(question string) (string, error) { return s.Prompter.Line(ctx, escape.Terminal(question)) }
		if !approved {
			approved, _ = s.Prompter.Confirm(ctx, "May testvet "+escape.Terminal(s.secrets.Mask(fix.Title))+"?", false) // no answer is no
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil
	case !approved && fix.NeedsYes:
		s.suggest("%s", fix.Title)
		return nil
	case !approved:
		s.suggest("%s (--fix does this)", fix.Title)
		return nil
	}
	s.logf("fix: %s", fix.Title)
	record := &AppliedFix{Title: fix.Title, Fixed: []classify.TestName{}}
	s.result.Fixes = append(s.result.Fixes, record)
	remark, err := fix.Apply(ctx, ask)
	s.reread(ctx)
	if record.Remark = remark; err != nil {
		record.Error = err.Error()
		return nil
	}
	return record
}

// fix applies one fix at a time to a tier's failures, and reruns those that the fix is for.
// Others are left alone: a flaky one that passed would be credited to the fix.
func (s *Session) fix(ctx context.Context, tier runner.Tier) {
	failures := map[string]int{}
	repeats := func(test *Test) int {
		key := test.File + "\x00" + test.Label() + "\x00" + classify.Steady(test.Classification.Error)
		failures[key]++
		return failures[key]
	}
	for _, test := range failed(testsOf(s.partsOf(tier))) {
		repeats(test)
	}
	for ctx.Err() == nil && s.result.Stopped == "" {
		next := s.nextRemedy(tier)
		if next.Fix == nil {
			return
		}
		if limit := cmp.Or(s.Config.Run.MaxCycles, defaultMaxCycles); len(s.result.Cycles)-s.retries >= limit && (s.Fix || next.configured) {
			s.result.Stopped = fmt.Sprintf("fixing stopped at the limit of %d cycles (run.max-cycles); the next step was to %s", limit, next.Title)
			return
		}
		record := s.apply(ctx, next)
		if record == nil {
			continue
		}
		for _, test := range s.rerunAfter(ctx, next, record) {
			if repeats(test) >= sameFailureLimit {
				s.result.Stopped = fmt.Sprintf("fixing stopped, since %s failed the same way %d times", test.Label(), sameFailureLimit)
			}
		}
	}
}

func (s *Session) nextRemedy(tier runner.Tier) remedy {
	next := remedy{tests: map[*part][]*Test{}}
	byCause := map[string][]remedy{} // finding a remedy reads files, and one cause can have thousands of tests
	for _, p := range s.partsOf(tier) {
		for _, test := range failed(p.tests) {
			key := p.home + "\x00" + test.File + "\x00" + test.Classification.Cause
			if _, known := byCause[key]; !known {
				byCause[key] = s.remedies(p, test)
			}
			for _, candidate := range byCause[key] {
				if next.Fix == nil && !s.offered[candidate.Title] {
					next.Fix, next.configured = candidate.Fix, candidate.configured
				}
				if next.Fix != nil && next.Title == candidate.Title {
					next.tests[p] = append(next.tests[p], test)
				}
			}
		}
	}
	return next
}

func (s *Session) remedies(p *part, test *Test) []remedy {
	if line := s.recoveryCommand(test.Classification.Kind); line != "" {
		return []remedy{{configured: true, Fix: &health.Fix{
			Title: fmt.Sprintf("run the %s recovery command: %s", test.Classification.Kind, line),
			Apply: func(ctx context.Context, _ health.Ask) (string, error) {
				command, err := shell.Split(line)
				if err == nil {
					_, err = runner.Command{Args: command.Words, Env: command.Env}.Run(ctx, s.tree, s.Timeout)
				}
				return "", err
			},
		}}}
	}
	var found []remedy
	for _, fix := range health.Remedies(s.tree, p.job, test.File, test.failure, test.Classification) {
		found = append(found, remedy{Fix: fix})
	}
	return found
}

func (s *Session) recoveryCommand(kind classify.Kind) string {
	recovery := s.Config.Run.Recovery
	return map[classify.Kind]string{
		classify.ProcessConflict: recovery.ProcessConflict, classify.ZombieProcess: recovery.ZombieProcess,
		classify.PortConflict: recovery.PortConflict, classify.NativeAppBootstrap: recovery.NativeAppBootstrap,
		classify.ExternalService: recovery.ExternalService, classify.FileSystem: recovery.FileSystem,
	}[kind]
}

// rerunAfter returns the tests that failed again.
func (s *Session) rerunAfter(ctx context.Context, fix remedy, record *AppliedFix) (again []*Test) {
	for _, test := range s.rerun(ctx, fix.tests, fix.Title, fix.Title) {
		if test.Status == results.Failed {
			again = append(again, test)
		} else if test.FixedBy == fix.Title {
			record.Fixed = append(record.Fixed, classify.TestName{File: test.File, Name: test.Name})
		}
	}
	return again
}
