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
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/adapters"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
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
	target  *target
	options runner.Trial
	others  []results.Attempt // all that ran in that process, in the report's order
}

type hunter struct {
	Request
	flaky.Hunt
	targets  []*target
	template history.Run
	race     bool
	failures []*sighting          // the first failure of each test
	passes   map[string]*sighting // the first pass of each test
	problems []string             // of whole processes, once for each time
}

// Run hunts, and records each run in the history. Once ctx ends, it returns what had finished.
func Run(ctx context.Context, request Request) (*flaky.Hunt, error) {
	jobs, notices, err := adapters.Plan(ctx, request.Plan)
	if err = cmp.Or(err, runner.Refusal(jobs)); err != nil {
		return nil, err
	}
	if len(jobs) == 0 {
		return nil, errors.New("found no tests that a known runner runs; check the paths, or see `testvet run --dry-run`")
	}
	h := &hunter{Request: request, Hunt: flaky.Hunt{Notices: notices, Trails: map[string]flaky.Trail{}}, passes: map[string]*sighting{}}
	if h.targets = request.Selection.targets(jobs, request.Seed != 0); len(h.targets) == 0 {
		return &h.Hunt, request.Selection.nothingError()
	}
	h.template = history.Run{
		Code: history.CurrentCode(ctx, request.Plan.Root, request.Outputs...), Hunt: strings.ToLower(cryptorand.Text()[:10]), Stress: request.Stress,
	}
	defer func() {
		for _, fault := range runner.Finish(ctx, jobs, nil) {
			h.notice("%s", fault.Message)
		}
	}()
	h.checkAbilities()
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
func (h *hunter) checkAbilities() {
	for _, t := range h.targets {
		if h.Seed != 0 && !t.job.Traits().Shuffles {
			h.notice("%s cannot shuffle its tests, so they ran in their usual order", t.job.Runner)
		}
		if h.Stress && t.job.Traits().Races {
			h.race = true
		} else if h.Stress && inPackages(t.job) {
			h.notice("the race detector needs cgo, so it was left off; install a C compiler and set CGO_ENABLED=1")
		}
	}
}

func (h *hunter) repeat(ctx context.Context) error {
	if h.Stress {
		defer contend()()
	}
	seed, seeds := h.Seed, rand.New(rand.NewPCG(uint64(h.Seed), 0))
	for number := 1; number <= h.Repeats; number++ {
		run := h.once(ctx, seed)
		if ctx.Err() != nil {
			h.notice("the hunt was interrupted after %d of %d runs", len(h.Runs), h.Repeats)
			break
		}
		if number == 1 && !slices.ContainsFunc(run.Tests, wasExecuted) {
			return fmt.Errorf("no test was executed: %s", h.whyNothingRan(run))
		}
		h.record(run)
		h.Say(describe(run, number, h.Repeats))
		if seed != 0 {
			seed = seeds.Int64N(MaxSeed) + 1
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

func (h *hunter) once(ctx context.Context, seed int64) history.Run {
	run := h.template
	run.Started, run.Seed = time.Now(), seed
	for _, t := range h.targets {
		options := t.options
		options.Seed, options.Race, options.NoRetries, options.Limit = seed, h.race, true, h.Timeout
		report := trial.Run(ctx, t.job, options).Report
		if ctx.Err() != nil {
			break
		}
		for _, problem := range report.Errors {
			h.problems = append(h.problems, problem.Message)
		}
		run.Tests = append(run.Tests, history.Errors(report.Errors)...)
		for i, test := range history.Tests(report, flaky.IsEnvironment) {
			if attempt := report.Attempts[i]; attempt.ID.Name == "" || t.wants(attempt) {
				run.Tests = append(run.Tests, test)
				attempt.ID = test.ID
				h.observe(&sighting{attempt: attempt, target: t, options: options, others: report.Attempts}, test)
			}
		}
	}
	return run
}

func (h *hunter) observe(seen *sighting, test history.Test) {
	key := test.ID.Key()
	if _, known := h.Trails[key]; !known && test.ID.Name != "" && (test.Status == results.Failed || test.Retries > 0) {
		h.Trails[key] = flaky.Trail{Reproduce: seen.reproduce()}
		if test.Status == results.Failed {
			h.failures = append(h.failures, seen)
		}
		if inPackages(seen.target.job) && (seen.attempt.Unfinished || strings.HasPrefix(test.Message, "panic: ") && !strings.Contains(test.Message, "HTTP handler")) {
			function, _, _ := strings.Cut(test.ID.Name, "/")
			h.notice("%s ended its package's process, so the tests after it did not run; mend it, or leave it out with -- -skip='^%[1]s$'", function)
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
	if inPackages(f.target.job) { // each package is shuffled by itself
		options.Files = []string{f.attempt.ID.File}
	}
	return f.target.job.Reproduce(options).String()
}

func (f *sighting) alone() string {
	options := f.options
	options.Files, options.Tests, options.Seed = nil, []results.Attempt{f.attempt}, 0
	return f.target.job.Reproduce(options).String()
}

func (h *hunter) record(run history.Run) {
	if err := history.Open(h.Plan.Root).Record(&run); err != nil {
		h.notice("the runs were not recorded: %v", cmp.Or(errors.Unwrap(err), err))
	}
	h.Runs = append(h.Runs, run)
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
