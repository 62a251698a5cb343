// Package probe makes latent flakes fail on demand. It screens tests under conditions that could
// really happen, and accuses one only after it has failed alone under one condition, repeatedly,
// and passed in between without it.
package probe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/flaky/hunt"
)

// Request describes a probe.
type Request struct {
	Plan       runner.Request
	Selection  hunt.Selection
	Budget     time.Duration
	Timeout    time.Duration         // for one runner process; 0 leaves it to the budget
	Conditions []condition.Condition // if any, only these are tried, together
	Program    string                // how a person starts testvet
	Outputs    []string              // files that we write, which do not make the tree dirty
	Say        func(step string)     // is called from one goroutine at a time
}

type prober struct {
	Request
	base    runner.Trial // what every trial starts from
	started time.Time
	scratch string // a folder for traces and gates
	locks   locks
	step    string // the last that was said, and when
	stepAt  time.Time

	mutex      sync.Mutex // guards what follows, and Say
	batches    []*batch
	notices    []finding.Notice
	executions int
	finished   bool // nothing was left to try
}

// deepRounds bounds the search that could go on for ever: more seeds, pauses and subsets.
const deepRounds = 24

// Run probes until the budget or ctx ends, and records the triggers in the history.
func Run(ctx context.Context, request Request) (*flaky.Hunt, error) {
	p, err := newProber(request, runner.Trial{})
	if err != nil {
		return nil, err
	}
	defer p.close()
	jobs, notices, err := hunt.Plan(ctx, request.Plan)
	if err != nil {
		return nil, err
	}
	defer runner.Finish(ctx, jobs, nil) // the scripts' clean-up; their checks are not our question
	p.notices = notices
	targets, err := request.Selection.Targets(jobs, false)
	if len(targets) == 0 {
		return &flaky.Hunt{Notices: notices}, err
	}
	within, cancel := context.WithDeadline(ctx, p.started.Add(request.Budget))
	defer cancel()
	p.search(within, p.guide(targets))
	if !slices.ContainsFunc(p.subjects(), func(t *subject) bool {
		return len(t.tried) > 0 || t.excluded || t.flips || t.ran && within.Err() == nil
	}) {
		return nil, p.nothingRan(within)
	}
	return p.conclude(context.WithoutCancel(ctx)), nil
}

func newProber(request Request, base runner.Trial) (*prober, error) {
	scratch, err := os.MkdirTemp("", "testvet-probe-")
	base.NoRetries, base.Builds = true, runner.NewBuilds(scratch)
	return &prober{Request: request, base: base, started: time.Now(), scratch: scratch}, err
}

func (p *prober) close() { _ = os.RemoveAll(p.scratch) } // it is in the system's folder for such leftovers

// search goes wide before it goes deep. The groups come with the likeliest first.
func (p *prober) search(ctx context.Context, groups []group) {
	var building sync.WaitGroup
	ctx, cancel := context.WithCancel(ctx)
	defer building.Wait()
	defer cancel()
	for i := 0; i < len(groups) && ctx.Err() == nil; i++ {
		g := groups[i]
		if !g.surveyed {
			each(ctx, g, g.batches, func(b *batch) { p.survey(ctx, b) })
			if slow := p.setSlowAside(g); len(slow.batches) > 0 {
				groups = append(groups, slow)
			}
			if at := slices.IndexFunc(g.batches, (*batch).mayRace); i == 0 && at >= 0 && len(p.Conditions) == 0 {
				building.Go(func() { p.buildForRaces(ctx, g.batches[at]) })
			}
		}
		p.followLeads(ctx, g, mostLeads)
		if len(p.Conditions) == 0 {
			p.pass(ctx, g, "the likeliest conditions", firstScreens)
		}
		for _, b := range g.batches {
			b.screened = ctx.Err() == nil
		}
	}
	if len(p.Conditions) > 0 {
		p.finished = ctx.Err() == nil
		return
	}
	for _, g := range groups {
		p.overlap(ctx, g)
	}
	for _, g := range groups {
		p.pass(ctx, g, "further conditions", secondScreens)
	}
	for _, g := range groups {
		p.followLeads(ctx, g, 0)
		each(ctx, g, g.subjects(), func(t *subject) { p.refine(ctx, t) })
	}
	for round := range deepRounds {
		for _, g := range groups {
			p.pass(ctx, g, "more seeds, pauses and subsets", func(b *batch) []screen { return deepScreens(b, round) })
			each(ctx, g, g.subjects(), func(t *subject) { p.refine(ctx, t) })
		}
	}
	p.finished = ctx.Err() == nil
}

// buildForRaces starts early on the build that takes longest, since the first screens mostly wait.
func (p *prober) buildForRaces(ctx context.Context, b *batch) {
	if builder, builds := b.Job.Adapter.(runner.Builder); builds {
		t := p.base
		t.Files, t.Race = b.files, true
		_ = builder.Build(ctx, b.Job, t) // the screen that needs it will meet the error
	}
}

// pass screens a group, and follows what fails.
func (p *prober) pass(ctx context.Context, g group, title string, screensOf func(*batch) []screen) {
	var lists [][]screen
	for _, b := range g.batches {
		lists = append(lists, screensOf(b))
	}
	screens := interleave(lists)
	if len(screens) == 0 || ctx.Err() != nil || !slices.ContainsFunc(g.subjects(), (*subject).isOpen) {
		return
	}
	if step := fmt.Sprintf("%s: trying %s", g, title); step != p.step || time.Since(p.stepAt) > 15*time.Second {
		p.step, p.stepAt = step, time.Now()
		p.say("%s", step)
	}
	// Leads are followed between the waves, so that a budget that ends early has bought proofs.
	for wave := range slices.Chunk(screens, max(4, 2*g.workers())) {
		each(ctx, g, wave, func(s screen) { p.screen(ctx, s) })
		for _, b := range g.batches {
			b.forgetUniquePaths()
		}
		p.followLeads(ctx, g, mostLeads)
	}
}

// interleave gives each batch its first screen before any has its second.
func interleave(lists [][]screen) (all []screen) {
	for i, more := 0, true; more; i++ {
		more = false
		for _, list := range lists {
			if i < len(list) {
				all, more = append(all, list[i]), true
			}
		}
	}
	return all
}

// workers is how many trials run at once. Delays leave the processor idle, so there are more than cores.
func (g group) workers() int {
	cores := runtime.GOMAXPROCS(0)
	switch {
	case g.job.Lacks(condition.During) != "": // its tests never run side by side
		return 1
	case g.job.Traits().Isolation == runner.PerPackage:
		return 2 * cores
	}
	return min(cores+1, 8) // each starts workers of its own
}

func each[T any](ctx context.Context, g group, items []T, do func(T)) {
	workers := pool.New().WithMaxGoroutines(g.workers())
	for _, item := range items {
		workers.Go(func() {
			if ctx.Err() == nil {
				do(item)
			}
		})
	}
	workers.Wait()
}

func (p *prober) say(format string, arguments ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.Say != nil {
		p.Say(fmt.Sprintf("[%s of %s] ", time.Since(p.started).Round(time.Second), p.Budget) + fmt.Sprintf(format, arguments...))
	}
}

func (p *prober) notice(file, format string, arguments ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if notice := (finding.Notice{File: file, Message: fmt.Sprintf(format, arguments...)}); !slices.Contains(p.notices, notice) {
		p.notices = append(p.notices, notice)
	}
}

func (p *prober) subjects() []*subject { return group{batches: p.batches}.subjects() }

func (p *prober) nothingRan(ctx context.Context) error {
	for _, b := range p.batches {
		if b.problem != "" {
			return errors.New("no test was probed: " + b.problem)
		}
	}
	if !slices.ContainsFunc(p.batches, func(b *batch) bool { return b.lacks(condition.Alone) == "" }) {
		return fmt.Errorf("%s cannot be probed: %s; repeat its tests with --runs N", p.batches[0].Job.Runner, p.batches[0].lacks(condition.Alone))
	}
	if ctx.Err() != nil {
		return fmt.Errorf("no test was probed within %s; raise --budget, or name fewer tests. The first probe of Go code compiles the standard library, and what it had compiled is kept", p.Budget)
	}
	return errors.New("no test was executed: the chosen tests are skipped, or the runner does not know them; check --test and the paths")
}
