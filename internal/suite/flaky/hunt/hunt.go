// Package hunt makes evidence of flakiness: it repeats tests, and looks for what a failure depends on.
package hunt

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/history"
)

// MaxSeed is the largest seed that every runner takes.
const MaxSeed = math.MaxInt32

// Request describes a hunt.
type Request struct {
	Plan      runner.Request
	Selection Selection
	Repeats   int
	Seed      int64 // of the first run, and the source of the others; 0 keeps the order
	Stress    bool
	Timeout   time.Duration // for one runner process
	Outputs   []string      // files that we write, which do not make the tree dirty
	Say       func(step string)
}

// sighting is one execution of a test, with what it takes to repeat it.
type sighting struct {
	attempt results.Attempt
	target  *Target
	options runner.Trial
	others  []results.Attempt // all that ran in that process, in the report's order
}

type hunter struct {
	Request
	flaky.Hunt
	lanes    [][]*lane // by job
	builds   *runner.Builds
	template history.Run
	failures []*sighting          // the first failure of each test
	passes   map[string]*sighting // the first pass of each test
	problems []string             // of whole processes, once for each time
}

// Run hunts, and records each run in the history. Once ctx ends, it returns what had finished.
func Run(ctx context.Context, request Request) (*flaky.Hunt, error) {
	jobs, notices, err := Plan(ctx, request.Plan)
	if err != nil {
		return nil, err
	}
	h := &hunter{Request: request, Hunt: flaky.Hunt{Notices: notices, Trails: map[string]flaky.Trail{}}, passes: map[string]*sighting{}}
	targets, err := request.Selection.Targets(jobs, request.Seed != 0)
	if len(targets) == 0 {
		return &h.Hunt, err
	}
	folder, err := os.MkdirTemp("", "testvet-hunt-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	h.builds = runner.NewBuilds(folder)
	for _, target := range targets {
		h.lanes = append(h.lanes, lanesOf(target))
		h.checkAbilities(target.Job)
	}
	h.template = history.Run{
		Code: history.CurrentCode(ctx, request.Plan.Root, request.Outputs...), Hunt: strings.ToLower(cryptorand.Text()[:10]), Stress: request.Stress,
	}
	defer func() {
		for _, fault := range runner.Finish(ctx, jobs, nil) {
			h.notice("%s", fault.Message)
		}
	}()
	if err := h.repeat(ctx); err != nil {
		return nil, err
	}
	h.followTrails(ctx)
	return &h.Hunt, nil
}

func (h *hunter) notice(format string, arguments ...any) {
	if notice := (finding.Notice{Message: fmt.Sprintf(format, arguments...)}); !slices.Contains(h.Notices, notice) {
		h.Notices = append(h.Notices, notice)
	}
}

// checkAbilities says what a runner cannot do, since it would pass over the option in silence.
func (h *hunter) checkAbilities(job *runner.Job) {
	if h.Seed != 0 && !job.Traits().Shuffles {
		h.notice("%s cannot shuffle its tests, so they ran in their usual order", job.Runner)
	}
	if h.Stress && !job.Traits().Races && inPackages(job) {
		h.notice("the race detector needs cgo, so it was left off; install a C compiler and set CGO_ENABLED=1")
	}
}

// repeat makes the runs in rounds of about a second, so that progress shows and Ctrl-C loses little.
func (h *hunter) repeat(ctx context.Context) error {
	if h.Stress {
		defer contend()()
	}
	seeds, source := make([]int64, h.Repeats), rand.New(rand.NewPCG(uint64(h.Seed), 0))
	for i, seed := 0, h.Seed; seed != 0 && i < h.Repeats; i, seed = i+1, source.Int64N(MaxSeed)+1 {
		seeds[i] = seed
	}
	for size := 1; len(seeds) > 0; {
		started, some := time.Now(), seeds[:min(size, len(seeds))]
		round := h.round(ctx, some)
		if ctx.Err() != nil {
			h.notice("the hunt was interrupted after %d of %d runs", len(h.Runs), h.Repeats)
			break
		}
		each := time.Since(started) / time.Duration(len(some))
		runs := make([]*history.Run, len(round))
		for i, executions := range round {
			runs[i] = h.assemble(executions)
			runs[i].Started, runs[i].Seed = started.Add(time.Duration(i)*each), some[i]
			if len(h.Runs) == 0 && !slices.ContainsFunc(runs[i].Tests, wasExecuted) {
				return fmt.Errorf("no test was executed: %s", h.whyNothingRan(*runs[i]))
			}
			h.Say(describe(*runs[i], len(h.Runs)+i+1, h.Repeats))
		}
		h.record(runs...)
		if seeds, size = seeds[len(some):], 1; slices.ContainsFunc(slices.Concat(h.lanes...), func(l *lane) bool { return l.copies }) {
			size = max(runtime.GOMAXPROCS(0), int(time.Second/(each+1)))
		}
	}
	h.reportProblems()
	return nil
}

func wasExecuted(test history.Test) bool {
	return test.ID.Name != "" && (test.Status == results.Passed || test.Status == results.Failed)
}

func (h *hunter) whyNothingRan(run history.Run) string {
	for _, test := range run.Tests {
		if test.Status == results.Failed && test.ID.File != "" {
			return test.ID.File + " failed outside any test; `testvet run` says more\n" + test.Message
		}
	}
	return cmp.Or(strings.Join(h.problems, "\n"), "the chosen tests are skipped, or the runner does not know them; check --test and the paths")
}

func (h *hunter) assemble(executions []execution) *history.Run {
	run := h.template
	for _, e := range executions {
		for _, problem := range e.report.Errors {
			h.problems = append(h.problems, problem.Message)
		}
		run.Tests = append(run.Tests, history.Errors(e.report.Errors)...)
		for i, test := range history.Tests(e.report, flaky.IsEnvironment) {
			if attempt := e.report.Attempts[i]; attempt.ID.Name == "" || e.Wants(attempt) {
				test.Message = BlockedAt(e.Job, &attempt) + test.Message
				run.Tests = append(run.Tests, test)
				attempt.ID = test.ID
				h.observe(&sighting{attempt: attempt, target: e.Target, options: e.trial, others: e.report.Attempts}, test)
			}
		}
	}
	return &run
}

// BlockedAt starts the message of a test that hung with the project's line at which it stood, and is otherwise "".
func BlockedAt(job *runner.Job, attempt *results.Attempt) string {
	if attempt.Unfinished && attempt.Failures[0].TimedOut {
		for _, frame := range attempt.Failures[0].Stack {
			if filepath.IsLocal(frame.File) && job.Tree.Exists(frame.File) {
				return fmt.Sprintf("blocked at %s:%d: ", frame.File, frame.Line)
			}
		}
	}
	return ""
}

func (h *hunter) observe(seen *sighting, test history.Test) {
	key := test.ID.Key()
	if _, known := h.Trails[key]; !known && test.ID.Name != "" && (test.Status == results.Failed || test.Retries > 0) {
		h.Trails[key] = flaky.Trail{Reproduce: seen.reproduce()}
		if test.Status == results.Failed {
			h.failures = append(h.failures, seen)
		}
		if inPackages(seen.target.Job) && (seen.attempt.Unfinished || strings.HasPrefix(test.Message, "panic: ") && !strings.Contains(test.Message, "HTTP handler")) {
			function, _, _ := strings.Cut(test.ID.Name, "/")
			h.notice("%s ended its package's process, so the tests after it did not run; fix it, or leave it out with -- -skip='^%[1]s$'", function)
		}
	}
	if h.passes[key] == nil && test.Status == results.Passed {
		h.passes[key] = seen
	}
}

// reproduce selects the test alone, unless the order may matter.
func (f *sighting) reproduce() string {
	if f.options.Seed == 0 {
		return f.alone()
	}
	options := f.options
	if inPackages(f.target.Job) { // each package is shuffled by itself
		options.Files = []string{f.attempt.ID.File}
	}
	return f.target.Job.Reproduce(options).String()
}

func (f *sighting) alone() string {
	options := f.options
	options.Files, options.Tests, options.Seed = nil, []results.Attempt{f.attempt}, 0
	return f.target.Job.Reproduce(options).String()
}

func (h *hunter) record(runs ...*history.Run) {
	if err := history.Open(h.Plan.Root).Record(runs...); err != nil {
		h.notice("the runs were not recorded: %v", cmp.Or(errors.Unwrap(err), err))
	}
	for _, run := range runs {
		h.Runs = append(h.Runs, *run)
	}
}

func describe(run history.Run, number, total int) string {
	counts := map[results.Status]int{}
	for _, test := range run.Tests {
		counts[test.Status]++
	}
	line := fmt.Sprintf("run %d/%d: %d passed, %d failed", number, total, counts[results.Passed], counts[results.Failed])
	if run.Seed != 0 {
		line += fmt.Sprintf(" (seed %d)", run.Seed)
	}
	return line
}

func (h *hunter) reportProblems() {
	counts := map[string]int{}
	for _, problem := range h.problems {
		counts[problem]++
	}
	for _, problem := range h.problems {
		h.notice("in %d of the runs, something failed outside any test: %s", counts[problem], strings.Join(strings.Fields(problem), " "))
	}
}

func inPackages(job *runner.Job) bool { return job.Traits().Isolation == runner.PerPackage }

func named(id testid.ID) *flaky.Test {
	return &flaky.Test{ID: id, Location: finding.Location{File: id.File}}
}
