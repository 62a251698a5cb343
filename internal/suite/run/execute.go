package run

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
	"github.com/testvet/testvet/internal/suite/history"
)

// part is what one job, or one report that was read, has given so far.
type part struct {
	job      *runner.Job // nil for a report
	saved    *shardJob   // what a shard said of the report, if any
	runner   runner.Name
	traits   runner.Traits
	home     string // the file to blame when the runner fails as a whole
	tier     runner.Tier
	attempts []results.Attempt
	errors   []results.Failure
	coverage *coverage.Profile
	empty    bool              // it worked, and executed no test
	cutShort bool              // it did not start, or not get to its end
	fixedBy  map[string]string // the titles of fixes, by the key of each test
	tests    []*Test

	absent         []trial.Absence
	reportedErrors int  // how many of errors are in the runner's own reports
	ended          bool // its runner was not interrupted
	exitCode       int
	reruns         int
	took           time.Duration // its first execution
}

// Execute runs the chosen tiers. After an interruption it still returns what had finished.
func (s *Session) Execute(ctx context.Context) *Result {
	result := s.result
	result.Started = time.Now()
	result.Plan, _ = s.Plan()
	result.Cycles = append(result.Cycles, Cycle{Number: 1})
	if err := s.saveRecord(false); err != nil {
		s.notice(".", "the plan was not saved: %v", err)
	}
	s.heal(ctx)
	s.code = history.CurrentCode(ctx, s.Root, s.Outputs...)
	halted := false
	for _, tier := range s.Tiers {
		started := time.Now()
		var outcome *TierResult
		switch isEmpty := tier != runner.Mutation && tier != runner.Contract && len(s.jobsOf(tier)) == 0; {
		case isEmpty && !s.named:
			continue
		case isEmpty && s.result.Changed.Narrows():
			outcome = &TierResult{Tier: tier, Status: Skipped, Note: "the changes reach none of its tests"}
		case isEmpty:
			outcome = &TierResult{Tier: tier, Status: Skipped, Note: "it has no tests"}
		case tier == runner.Contract:
			outcome = s.contractTier()
		case halted || ctx.Err() != nil:
			outcome = &TierResult{Tier: tier, Status: NotRun}
		case tier == runner.Mutation:
			outcome = s.mutationTier(ctx)
		default:
			outcome = s.testTier(ctx, tier)
			halted = s.halts(outcome)
		}
		outcome.DurationMS = time.Since(started).Milliseconds()
		result.Tiers = append(result.Tiers, outcome)
	}
	if ctx.Err() != nil {
		result.Stopped = "the run was interrupted"
	}
	s.excuseEmptyParts()
	s.finishScripts(ctx)
	if err := s.saveRecord(ctx.Err() == nil); err != nil {
		s.notice(".", "the plan was not saved: %v", err)
	}
	s.conclude(context.WithoutCancel(ctx), s.code)
	return result
}

func (s *Session) testTier(ctx context.Context, tier runner.Tier) *TierResult {
	for _, job := range s.jobsOf(tier) {
		if ctx.Err() != nil {
			break
		}
		options := s.jobOptions(job)
		if s.SaveTo != "" {
			options.SaveAs = filepath.Join(s.SaveTo, s.reportPrefix(job))
		}
		p := &part{job: job, runner: job.Runner, traits: job.Traits(), home: job.Config, tier: tier, fixedBy: map[string]string{}}
		outcome := s.start(ctx, job, options, s.countTests(job)/max(1, job.Shard.Count))
		p.attempts, p.coverage, p.took = outcome.Report.Attempts, outcome.Coverage, outcome.Duration
		p.takeErrors(outcome)
		for i := range outcome.Thresholds {
			outcome.Thresholds[i].Tool = toolOf(job)
		}
		s.addThresholds(outcome.Thresholds)
		s.tellAbsent(job, outcome.Absent)
		s.describe(p)
		s.parts = append(s.parts, p)

		counts := count(p.tests)
		s.result.Cycles[0].Ran += counts.executed()
		s.result.Cycles[0].Failed += counts.Failed + counts.Quarantined
		s.say("%s: %s in %s", label(job), counts, outcome.Duration.Round(100*time.Millisecond))
	}
	s.fix(ctx, tier)
	s.retry(ctx, tier)
	outcome := s.tally(tier)
	if ctx.Err() != nil && outcome.Status != Fail {
		outcome.Status, outcome.unfinished, outcome.Note = Incomplete, true, "interrupted"
	}
	return outcome
}

func (p *part) takeErrors(outcome *trial.Outcome) {
	p.errors, p.empty, p.absent = outcome.Report.Errors, outcome.Empty, outcome.Absent
	p.reportedErrors, p.ended, p.exitCode = len(p.errors)-len(outcome.Doubts), !outcome.Interrupted, outcome.ExitCode
	p.cutShort = !outcome.Started || outcome.TimedOut || outcome.Interrupted || outcome.Unreported || outcome.Report.Partial ||
		len(outcome.Report.Attempts) == 0 && !outcome.Empty
	if outcome.Interrupted {
		p.errors = nil // nobody's fault; the run says that it was interrupted
	}
}

func label(job *runner.Job) string {
	if job.Dir == "." {
		return fmt.Sprintf("%s, %s", job.Tier, job.Runner)
	}
	return fmt.Sprintf("%s, %s in %s", job.Tier, job.Runner, job.Dir)
}

// logInterval is how often a log that is no terminal hears of a long job.
const logInterval = 15 * time.Second

// start executes a job and shows its progress.
func (s *Session) start(ctx context.Context, job *runner.Job, options runner.Trial, total int) *trial.Outcome {
	progress := terminal.StartProgress(s.Log, label(job), total)
	defer progress.Stop()
	if progress == nil {
		s.say("%s: running", label(job))
	}
	logged := time.Now()
	options.Progress = func(done, failed int) {
		text := label(job)
		if failed > 0 {
			text += fmt.Sprintf(" (%d failed)", failed)
		}
		if done > total {
			total = 0 // tables of cases make more tests than there are declarations
		}
		progress.Set(text, done, total)
		if progress == nil && done > 0 && time.Since(logged) > logInterval {
			logged = time.Now()
			s.say("%s: %d done, %d failed", label(job), done, failed)
		}
	}
	outcome := trial.Run(ctx, job, options)
	for _, warning := range outcome.Report.Warnings {
		if len(outcome.Report.Errors) == 0 && outcome.ExitCode == 0 || !strings.HasPrefix(warning, "coverage") {
			s.notice(job.Config, "%s: %s", label(job), warning)
		}
	}
	return outcome
}

func (s *Session) logf(format string, arguments ...any) {
	s.say("%s", s.secrets.Mask(fmt.Sprintf(format, arguments...)))
}

// say is logf for tiers, folders and counts, which no secret may change.
func (s *Session) say(format string, arguments ...any) {
	fmt.Fprintln(s.Log, escape.Terminal(fmt.Sprintf(format, arguments...)))
}

// String lists the counts that are not zero.
func (c Counts) String() string {
	var parts []string
	for i, number := range []int{c.Passed, c.Failed, c.Quarantined, c.Blocked, c.Skipped} {
		if number > 0 {
			parts = append(parts, fmt.Sprint(number, " ", []string{"passed", "failed", "failed in quarantine", "blocked", "skipped"}[i]))
		}
		if i == 0 && c.Retried > 0 {
			parts[0] += fmt.Sprintf(" (%d on a retry)", c.Retried)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no tests")
}

func (c Counts) executed() int { return c.Passed + c.Failed + c.Quarantined }

func (s *Session) partsOf(tier runner.Tier) []*part {
	return slices.DeleteFunc(slices.Clone(s.parts), func(p *part) bool { return p.tier != tier })
}

func testsOf(parts []*part) []*Test {
	tests := []*Test{}
	for _, p := range parts {
		tests = append(tests, p.tests...)
	}
	return tests
}

// tally gives a tier its status. It is FAIL only if tests or files failed, not just their runner.
func (s *Session) tally(tier runner.Tier) *TierResult {
	parts := s.partsOf(tier)
	outcome := &TierResult{Tier: tier, Status: Pass, Counts: count(testsOf(parts))}
	if profile := mergeCoverage(parts); profile != nil {
		outcome.Coverage = new(profile.Totals())
	}
	for _, p := range parts {
		outcome.unfinished = outcome.unfinished || p.cutShort || p.empty && len(p.errors) > 0
		for _, test := range failed(p.tests) {
			if !test.ofRunner || test.failure.TimedOut || !p.cutShort && !p.empty {
				outcome.Status = Fail
			}
		}
	}
	switch {
	case outcome.Status == Fail:
	case outcome.unfinished || outcome.Blocked > 0:
		outcome.Status = Incomplete
	case outcome.executed() == 0 && slices.ContainsFunc(parts, func(p *part) bool { return p.job != nil && p.job.Uses(p.traits.ChangeFlags...) }):
		outcome.Note = "the runner found no test that the changes affect"
	case outcome.executed() == 0:
		outcome.Status, outcome.Note = Skipped, "no test of it was executed"
	}
	return outcome
}

// halts decides whether so much of a tier failed that the next ones would only repeat the cause.
func (s *Session) halts(outcome *TierResult) bool {
	parts := slices.DeleteFunc(s.partsOf(outcome.Tier), func(p *part) bool { return p.empty })
	counts := count(testsOf(parts))
	broken, all := counts.Failed+counts.Blocked, counts.executed()+counts.Blocked
	if counts.Failed == 0 || broken*100 <= all*80 {
		return false
	}
	causes := groupCauses(testsOf(parts))
	shared := "they share no single cause"
	if top := causes[0]; 2*(len(top.Tests)+top.Blocked) > broken {
		shared = "the shared cause: " + top.Failures[0].Classification.Error
	}
	outcome.Note = fmt.Sprintf("%d of %d failed or were blocked; %s", broken, all, shared)
	later := s.Tiers[slices.Index(s.Tiers, outcome.Tier)+1:]
	if s.KeepGoing || !slices.ContainsFunc(later, func(tier runner.Tier) bool { return tier == runner.Mutation || len(s.jobsOf(tier)) > 0 }) {
		return false
	}
	s.result.Stopped = fmt.Sprintf("halted after the %s tier, since over 80%% of it failed; --keep-going runs the rest", outcome.Tier)
	return true
}
