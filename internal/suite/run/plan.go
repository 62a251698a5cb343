// Package run runs a project's tests tier by tier, or reads their reports, and explains each failure.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/adapters"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/suite/affected"
	"github.com/testvet/testvet/internal/suite/history"
	"github.com/testvet/testvet/internal/suite/locate"
	"github.com/testvet/testvet/internal/suite/quarantine"
	"github.com/testvet/testvet/internal/suite/run/health"
	"github.com/testvet/testvet/internal/suite/timings"
	"github.com/testvet/testvet/internal/workspace"
)

// Options say what to run and how. Paths are relative to Root unless they say otherwise.
type Options struct {
	Root       string
	Config     *config.Config
	Paths      []string      // none means all
	Tiers      []runner.Tier // none means unit, integration and e2e
	Args       []string      // for the runners
	Workers    int
	Shard      runner.Shard
	Timings    string        // an absolute file: a shard reads it, and any other run renews it
	ChangedRev string        // run only the tests that the changes since this revision can reach
	Retry      int           // how often a failed test may run again
	Timeout    time.Duration // of one process
	Fix        bool
	KeepGoing  bool
	NoCoverage bool
	NewFromRev string   // report the uncovered lines that changed since this revision
	SaveTo     string   // an absolute folder for the runners' own reports
	DebtFile   string   // absolute
	Outputs    []string // what the caller will write, which does not make the tree dirty
	LintCache  string

	Log      io.Writer          // progress
	Prompter *terminal.Prompter // nil if nobody can answer
}

// Plan is what a run will do.
type Plan struct {
	Stacks []Stack        `json:"stacks"`
	Health []health.Check `json:"health"`
	Steps  []Step         `json:"steps"`

	Changed *affected.Selection `json:"changed,omitempty"`
}

// Stack is one runner of one folder.
type Stack struct {
	Dir            string      `json:"dir"`
	Stack          string      `json:"stack"`
	PackageManager string      `json:"packageManager"`
	Runner         runner.Name `json:"runner"`
	Version        string      `json:"version"`
	CoverageTool   string      `json:"coverageTool"`
	NoCoverage     string      `json:"noCoverage,omitempty"` // what would make it measurable
}

// Step is one process, or a tier for which there is none.
type Step struct {
	Tier    runner.Tier `json:"tier"`
	Runner  string      `json:"runner,omitempty"`
	Files   []string    `json:"files"`
	Tests   int         `json:"tests"` // declarations; a table of cases is one
	Command string      `json:"command,omitempty"`
	Note    string      `json:"note,omitempty"`
}

// Session is one run.
type Session struct {
	Options
	tree    *workspace.Tree
	index   *locate.Index
	secrets *secret.Masker
	changes *gitrepo.Changes
	planned []*runner.Job // of all tiers
	jobs    []*runner.Job // what is to run of them
	checks  []health.Check
	parts   []*part
	result  *Result

	thresholds   []coverage.Threshold         // the runners' own
	records      []*shardRecord               // of the shards that are merged
	readFiles    []string                     // given in place of a run
	readCoverage map[string]*coverage.Profile // from those files
	declared     map[string]int               // tests by file
	findings     map[string][]finding.Finding // of lint, by file
	named        bool                         // the user chose the tiers
	offered      map[string]bool
	code         history.Code
	unlisted     []finding.Notice
	quarantine   quarantine.List
	timings      timings.Table
	divided      []string // all that the shards have to share
	retries      int      // among the cycles
}

func newSession(ctx context.Context, options Options) (*Session, error) {
	s := &Session{Options: options, index: locate.New(options.Root), named: len(options.Tiers) > 0, offered: map[string]bool{}}
	s.readCoverage = map[string]*coverage.Profile{}
	s.result = &Result{Tiers: []*TierResult{}, Causes: []*Cause{}, Fixes: []*AppliedFix{}, Suggestions: []string{}, Cycles: []Cycle{}, Tests: []*Test{}}
	s.tree, s.unlisted = workspace.ReadTree(ctx, options.Root)
	s.secrets = secret.Load(options.Root)
	if !s.named {
		s.Tiers = runner.Tiers()[:3]
	}
	var err error
	if s.quarantine, err = quarantine.Load(s.Root); err == nil && s.Timings != "" {
		s.timings, err = timings.Load(s.Timings)
	}
	if err == nil && options.NewFromRev != "" {
		s.changes, err = gitrepo.ChangesSince(ctx, options.Root, options.NewFromRev)
	}
	return s, err
}

// Prepare finds the runners and their tests, and checks the project's health. It changes nothing.
func Prepare(ctx context.Context, options Options) (*Session, error) {
	s, err := newSession(ctx, options)
	if err != nil {
		return nil, err
	}
	progress := terminal.StartProgress(s.Log, "looking for tests", 0)
	defer progress.Stop()
	s.planned, s.result.Notices, err = adapters.Plan(ctx, runner.Request{
		Root: s.Root, Paths: s.Paths, Args: s.Args, Tiers: s.Config.Run.Tiers, Tree: s.tree, Secrets: s.secrets,
	})
	if err != nil {
		return nil, err
	}
	s.result.Notices = append(s.unlisted, s.result.Notices...)
	for _, job := range s.planned {
		s.secrets = s.secrets.With(slices.Concat(job.Env, job.Program, job.Flags.Words())...)
	}
	return s, s.Choose(ctx, s.Tiers)
}

// Choose changes the tiers to run. It fails if that leaves nothing to do.
func (s *Session) Choose(ctx context.Context, tiers []runner.Tier) error {
	jobs := runner.Those(s.planned, func(job *runner.Job) bool { return slices.Contains(tiers, job.Tier) })
	needsTests := !slices.Contains(tiers, runner.Mutation) && !slices.Contains(tiers, runner.Contract)
	if len(jobs) == 0 && needsTests {
		return s.nothingToRun()
	}
	err := runner.Refusal(jobs)
	if err == nil && s.ChangedRev != "" {
		jobs, s.result.Changed, err = affected.Select(ctx, s.tree, jobs, s.ChangedRev, s.Outputs)
	}
	if err != nil {
		return err
	}
	if jobs = s.deal(jobs); len(jobs) == 0 && needsTests && s.ChangedRev == "" {
		return fmt.Errorf("shard %s has no test; use fewer shards", s.Shard)
	}
	s.jobs, s.Tiers = jobs, slices.DeleteFunc(runner.Tiers(), func(tier runner.Tier) bool { return !slices.Contains(tiers, tier) })
	s.lint(ctx, filesOf(s.jobs))
	s.checks = health.Inspect(ctx, s.tree, s.jobs)
	return nil
}

func (s *Session) nothingToRun() error {
	where := ""
	if len(s.Paths) > 0 {
		where = " in " + strings.Join(s.Paths, ", ")
	}
	lines := []string{"no test of a known runner was found" + where + "; for another runner, add a command under run.tiers in " + config.FileName}
	if len(s.planned) > 0 {
		lines[0] = fmt.Sprintf("the chosen tiers have no test%s; see what the others have with `testvet run --dry-run`", where)
	}
	for _, notice := range s.result.Notices {
		lines = append(lines, notice.File+": "+notice.Message)
	}
	return errors.New(s.secrets.Mask(strings.Join(lines, "\n")))
}

func (s *Session) jobsOf(tier runner.Tier) []*runner.Job {
	return slices.DeleteFunc(slices.Clone(s.jobs), func(job *runner.Job) bool { return job.Tier != tier })
}

func filesOf(jobs []*runner.Job) []string {
	var files []string
	for _, job := range jobs {
		files = append(files, job.Files...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (s *Session) jobOptions(job *runner.Job) runner.Trial {
	return runner.Trial{Workers: s.Workers, Coverage: !s.NoCoverage && job.CoverageTool != "", Limit: s.Timeout, NoLines: true}
}

// Plan describes the chosen tiers, and says what planning could not see.
func (s *Session) Plan() (*Plan, []finding.Notice) {
	plan := &Plan{Stacks: []Stack{}, Health: append([]health.Check{}, s.checks...), Steps: []Step{}, Changed: s.result.Changed}
	told := map[string]bool{}
	for _, job := range s.jobs {
		stack := Stack{job.Dir, job.Stack, job.PackageManager, job.Runner, job.Version, job.CoverageTool, job.NoCoverage}
		if s.NoCoverage {
			stack.CoverageTool, stack.NoCoverage = "", ""
		}
		if !slices.Contains(plan.Stacks, stack) {
			plan.Stacks = append(plan.Stacks, stack)
		}
		step := Step{Tier: job.Tier, Runner: string(job.Runner), Files: append([]string{}, job.Files...), Tests: s.countTests(job)}
		step.Command = planned(job, s.jobOptions(job))
		if job.Shard.Count > 0 {
			step.Note = "the runner picks shard " + job.Shard.String() + " of these"
		}
		if script, others := job.Script(); len(others) > 0 && !told[script] {
			step.Note, told[script] = strings.TrimPrefix(step.Note+"; ", "; ")+script+" also runs: "+strings.Join(others[:min(len(others), maxStepsShown)], "; "), true
		}
		plan.Steps = append(plan.Steps, step)
	}
	if slices.Contains(s.Tiers, runner.Mutation) {
		plan.Steps = append(plan.Steps, s.mutationSteps()...)
	}
	if slices.Contains(s.Tiers, runner.Contract) {
		plan.Steps = append(plan.Steps, Step{Tier: runner.Contract, Files: []string{}, Note: s.contractTier().Note})
	}
	s.secrets.Apply(plan)
	s.secrets.Apply(&s.result.Notices)
	return plan, s.result.Notices
}

const maxStepsShown = 20

// planned has OUT in place of the temporary folder.
func planned(job *runner.Job, trial runner.Trial) string {
	command, _ := job.Invoke(trial, "OUT")
	return command.String()
}

// isWhole reports whether all the project's tests were asked for, if perhaps in shards.
func (s *Session) isWhole() bool {
	narrowed := s.result.Changed.Narrows() || slices.ContainsFunc(s.planned, func(job *runner.Job) bool {
		return len(s.Args) > 0 && job.Uses(slices.Concat(job.Traits().Filters, job.Traits().ChangeFlags)...)
	})
	return len(s.Paths) == 0 && !narrowed && !slices.ContainsFunc(s.planned, func(job *runner.Job) bool {
		return job.CoverageTool != "" && !slices.Contains(s.Tiers, job.Tier)
	})
}

func (s *Session) countTests(job *runner.Job) int {
	functions, declarations := len(runner.Those(job.Own, func(m runner.Member) bool { return m.Test != "" })), 0
	for _, file := range job.Files {
		declarations += s.declared[file]
	}
	return cmp.Or(functions, declarations)
}

func (s *Session) notice(file, format string, arguments ...any) {
	if notice := (finding.Notice{File: file, Message: fmt.Sprintf(format, arguments...)}); !slices.Contains(s.result.Notices, notice) {
		s.result.Notices = append(s.result.Notices, notice)
	}
}

func (s *Session) suggest(format string, arguments ...any) {
	if text := fmt.Sprintf(format, arguments...); !slices.Contains(s.result.Suggestions, text) {
		s.result.Suggestions = append(s.result.Suggestions, text)
	}
}
