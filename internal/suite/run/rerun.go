package run

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// rerun runs some failed tests and those that they kept from running, as one cycle, and returns the
// tests that got a new outcome. fix is the title of the fix that came before, or "" for a retry.
func (s *Session) rerun(ctx context.Context, failures map[*part][]*Test, after, fix string) (ran []*Test) {
	cycle := Cycle{Number: len(s.result.Cycles) + 1, After: after}
	for _, p := range runner.Those(s.parts, func(p *part) bool { return len(failures[p]) > 0 }) {
		renewed := map[string]bool{}
		hasStopped := slices.ContainsFunc(failures[p], func(test *Test) bool { return test.stopped == anything })
		for _, choice := range p.choose(failures[p]) {
			if ctx.Err() == nil {
				s.rerunPart(ctx, p, choice, replacement{part: p, fix: fix, strict: fix != "" || hasStopped, renewed: renewed})
			}
		}
		s.describe(p)
		ran = append(ran, runner.Those(p.tests, func(test *Test) bool {
			return test.ofRunner || len(test.attempts) > 0 && renewed[test.attempts[0].ID.Key()]
		})...)
	}
	counts := count(ran)
	cycle.Ran, cycle.Failed = counts.executed(), counts.Failed+counts.Quarantined
	s.result.Cycles = append(s.result.Cycles, cycle)
	s.logf("cycle %d: %d ran again, %d failed", cycle.Number, cycle.Ran, cycle.Failed)
	return ran
}

// choose returns the trials that run some failures and what they blocked. An empty one is the whole job.
// The blocked get a process of their own, so that a test that crashes again does not block them again.
func (p *part) choose(failures []*Test) []runner.Trial {
	if p.traits.Opaque || slices.ContainsFunc(failures, func(test *Test) bool { return test.stopped == anything }) {
		return []runner.Trial{{}}
	}
	var own, blocked []results.Attempt
	var files []string
	isChosen := map[*Test]bool{nil: true}
	for _, test := range failures {
		isChosen[test] = true
		switch attempt := *test.attempts[0]; {
		case attempt.ID.Name == "" || attempt.ID.Name != test.Name || !p.traits.ExactNames:
			files = append(files, attempt.ID.File)
		case test.stopped == function:
			own = append(own, functionOf(test))
		default:
			own = append(own, attempt)
		}
	}
	for _, test := range p.tests {
		switch {
		case test.Status != results.Blocked || !isChosen[test.blockedBy]:
		case p.traits.Isolation == runner.PerPackage:
			blocked = append(blocked, functionOf(test))
		default:
			files = append(files, test.File) // a declared title may be a pattern
		}
	}
	whole, names := runner.SetOf(files), runner.SetOf(runner.Distinct(own, keyOf))
	own = runner.Those(own, func(a results.Attempt) bool { return !whole[a.ID.File] })
	blocked = runner.Those(blocked, func(a results.Attempt) bool { return !whole[a.ID.File] && !names[keyOf(a)] })
	slices.Sort(files)
	return runner.Those([]runner.Trial{{Tests: own}, {Tests: blocked}, {Files: slices.Compact(files)}}, isNarrow)
}

func keyOf(attempt results.Attempt) string { return attempt.ID.Key() }

func isNarrow(choice runner.Trial) bool { return len(choice.Tests)+len(choice.Files) > 0 }

func functionOf(test *Test) results.Attempt {
	name, _, _ := strings.Cut(test.Name, "/")
	if len(test.attempts) > 0 {
		return results.Attempt{ID: testid.ID{File: test.attempts[0].ID.File, Name: name}}
	}
	return results.Attempt{ID: testid.ID{File: path.Dir(test.File), Name: name}}
}

func (s *Session) rerunPart(ctx context.Context, p *part, choice runner.Trial, r replacement) {
	p.reruns++
	options := s.jobOptions(p.job)
	options.Tests, options.Files = choice.Tests, choice.Files
	options.Artifacts = fmt.Sprintf("test-results/cycle-%d-%d", len(s.result.Cycles)+1, p.reruns)
	if s.SaveTo != "" {
		options.SaveAs = filepath.Join(s.SaveTo, fmt.Sprintf("%srerun-%d-", s.reportPrefix(p.job), p.reruns))
	}
	outcome := s.start(ctx, p.job, options, len(options.Tests))
	switch {
	case outcome.Interrupted:
		return
	case outcome.Empty:
		s.notice(p.home, "%s: a rerun executed no test, so the failures stand", label(p.job))
		return
	case isNarrow(choice):
		p.errors = append(p.errors, outcome.Report.Errors...)
		p.cutShort = p.cutShort || outcome.Unreported || outcome.Report.Partial
	default:
		p.takeErrors(outcome)
	}
	r.byName, r.strict = len(choice.Tests) > 0, r.strict || p.cutShort
	r.apply(outcome.Report.Attempts)
	p.coverage = coverage.Merge(p.coverage, outcome.Coverage)
}
