package audit

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/adapters"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
)

const runTimeout = 30 * time.Minute

// runTests runs the Vitest or Jest tests under a folder, with coverage where it can be measured.
func (s *subject) runTests(ctx context.Context, root, dir string) (*TestRun, []finding.Notice) {
	run := &TestRun{At: time.Now(), ExitStatus: -1}
	request := runner.Request{Root: root}
	if dir != "." {
		request.Paths = []string{dir}
	}
	for _, p := range s.tested() {
		if name := runner.Name(p.runner); name != "" && !slices.Contains(request.Runners, name) {
			request.Runners = append(request.Runners, name)
		}
	}
	if len(request.Runners) == 0 {
		run.NotStarted = "neither Vitest nor Jest is a dependency"
		return run, nil
	}
	jobs, notices, err := adapters.Plan(ctx, request)
	if run.NotStarted = "it found no tests"; err != nil {
		run.NotStarted = err.Error()
	}
	defer runner.Finish(ctx, jobs, nil) // the audit grades the tests alone
	var profiles []*coverage.Profile
	var failures []string
	for _, job := range jobs {
		if job.Missing != "" {
			failures = append(failures, job.Missing)
			continue
		}
		outcome := trial.Run(ctx, job, runner.Trial{Coverage: job.CoverageTool != "", Limit: runTimeout})
		if why := run.add(job, outcome); why != "" {
			failures = append(failures, why)
			continue
		}
		run.NotStarted, profiles = "", append(profiles, outcome.Coverage)
		if job.NoCoverage != "" && outcome.Coverage == nil {
			notices = append(notices, finding.Notice{File: job.Config, Message: "coverage was not measured; " + job.NoCoverage})
		}
	}
	if len(failures) > 0 { // figures for a part of the tests would mislead
		run.NotStarted = strings.TrimSuffix(strings.ReplaceAll(failures[0], root+string(filepath.Separator), ""), ".")
	} else {
		run.measure(coverage.Merge(profiles...))
	}
	return run, notices
}

// add counts one process's tests, and says why if none ran.
func (r *TestRun) add(job *runner.Job, outcome *trial.Outcome) (failure string) {
	if outcome.Started {
		r.ExitStatus = max(r.ExitStatus, outcome.ExitCode)
	}
	if outcome.ExitCode != 0 || !outcome.Started {
		r.Stderr += outcome.Console
	}
	ran := 0
	for _, attempt := range outcome.Report.Attempts {
		switch attempt.Status {
		case results.Passed:
			r.Passed++
		case results.Failed:
			r.Failed++
		default:
			r.Skipped++
		}
		ran++
	}
	if ran > 0 || len(outcome.Report.Errors) == 0 {
		return ""
	}
	first, _, _ := strings.Cut(outcome.Report.Errors[0].Message, "\n")
	return first
}

func (r *TestRun) measure(profile *coverage.Profile) {
	if profile == nil {
		return
	}
	percent := func(ratio *coverage.Ratio) *float64 {
		if ratio == nil {
			return nil
		}
		return &ratio.Percent
	}
	totals := profile.Totals()
	r.Coverage = &Coverage{percent(totals.Lines), percent(totals.Statements), percent(totals.Branches), percent(totals.Functions)}
	r.Executed = map[string]bool{}
	for _, file := range profile.Files() {
		if functions := file.Totals().Functions; functions != nil {
			r.Executed[file.Path] = functions.Covered > 0
		}
	}
}

// lendModules links a package's installed dependencies into a worktree, which has none.
func lendModules(from, to, dir string) {
	modules := filepath.Join(filepath.FromSlash(dir), "node_modules")
	if _, err := os.Stat(filepath.Join(from, modules)); err == nil {
		_ = os.Symlink(filepath.Join(from, modules), filepath.Join(to, modules)) // if it fails, the runner says what is missing
	}
}
