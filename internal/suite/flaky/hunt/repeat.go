package hunt

import (
	"context"
	"crypto/rand"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
	"github.com/testvet/testvet/internal/suite/flaky"
)

// lane is what one process runs: a package that is built once, or else a whole target.
type lane struct {
	*Target
	mutex   sync.Mutex
	started bool
	copies  bool // it was seen to touch nothing outside itself, so it may run beside itself
	repeats bool // and it is so quick that it pays to repeat it within a process
}

// execution is a lane's part in one run.
type execution struct {
	*Target
	trial  runner.Trial
	report *results.Report
}

func lanesOf(target *Target) (lanes []*lane) {
	job := target.Job
	if _, builds := job.Adapter.(runner.Builder); !builds || job.Lacks(condition.Observe) != "" {
		return []*lane{{Target: target}}
	}
	files := map[string][]string{}
	for _, file := range job.Selection(target.Trial).Files {
		folder := file
		if _, isFile := slices.BinarySearch(job.Files, file); isFile {
			folder = path.Dir(file)
		}
		if files[folder] = append(files[folder], file); len(files[folder]) == 1 {
			lanes = append(lanes, &lane{Target: &Target{Job: job, Trial: runner.Trial{Files: []string{folder}}, choice: target.choice}})
		}
	}
	for _, l := range lanes {
		folder := l.Trial.Files[0]
		l.Trial.Files, l.Trial.Tests = files[folder], runner.Those(target.Trial.Tests, func(test results.Attempt) bool { return test.ID.File == folder })
	}
	return lanes
}

// round runs each lane once for each seed, and returns the executions of each run. The lanes of one
// job run side by side, as its runner would run them.
func (h *hunter) round(ctx context.Context, seeds []int64) [][]execution {
	runs := make([][]execution, len(seeds))
	for _, lanes := range h.lanes {
		slots := make(chan struct{}, runtime.GOMAXPROCS(0))
		if lanes[0].Job.Lacks(condition.During) != "" {
			slots = make(chan struct{}, 1)
		}
		done := make([][]execution, len(lanes))
		var running sync.WaitGroup
		for i, l := range lanes {
			running.Go(func() { done[i] = h.drive(ctx, l, seeds, slots) })
		}
		running.Wait()
		for _, executions := range done {
			for i, one := range executions {
				runs[i] = append(runs[i], one)
			}
		}
	}
	return runs
}

// mostRepeats keeps many of the runs first runs, since some flakes show only in a fresh process.
const mostRepeats = 20

// drive runs a lane in as many processes at a time as is sound.
func (h *hunter) drive(ctx context.Context, l *lane, seeds []int64, slots chan struct{}) []execution {
	done := make([]execution, len(seeds))
	fill := func(from, to int, beside bool) {
		for from < to && ctx.Err() == nil {
			if done[from].report != nil {
				from++
				continue
			}
			slots <- struct{}{}
			executions := h.execute(ctx, l, seeds[from:to], beside)
			<-slots
			if executions == nil {
				return
			}
			from += copy(done[from:to], executions)
		}
	}
	if l.copies {
		var running sync.WaitGroup
		for part := range cap(slots) {
			running.Go(func() { fill(part*len(seeds)/cap(slots), (part+1)*len(seeds)/cap(slots), true) })
		}
		running.Wait()
	}
	fill(0, len(seeds), false)
	return done
}

// execute starts one process, and returns an execution for each of the first seeds. It returns none
// if a failure may come from the copies beside it.
func (h *hunter) execute(ctx context.Context, l *lane, seeds []int64, beside bool) []execution {
	l.mutex.Lock()
	t, first := l.Trial, !l.started
	t.Seed, t.Race, t.NoRetries, t.Limit, t.Builds, t.Watch = seeds[0], h.Stress && l.Job.Traits().Races, true, h.Timeout, h.builds, first
	if l.started = true; l.repeats && t.Seed == 0 {
		t.Repeat = min(len(seeds), mostRepeats)
	}
	l.mutex.Unlock()
	outcome := h.watch(ctx, l.Job, t)
	if wider := l.Widened(outcome.Report.Attempts); first && wider != nil {
		l.Target, t.Tests = wider, wider.Trial.Tests
		outcome = trial.Run(ctx, l.Job, t)
	}
	reports, leaks := []*results.Report{outcome.Report}, false
	if t.Repeat > 1 {
		reports, leaks = untangle(ctx, l.Job, t, outcome)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch collided := func(a results.Attempt) bool { return a.Status == results.Failed && flaky.IsEnvironment(&a) }; {
	case first:
		l.copies = outcome.Contained && l.Job.Tier == runner.Unit
		l.repeats = l.copies && outcome.Passed() && outcome.Duration < 200*time.Millisecond
	case beside && slices.ContainsFunc(outcome.Report.Attempts, collided):
		l.copies, l.repeats = false, false
		return nil
	case leaks:
		l.repeats = false
	}
	t.Repeat, t.Watch = 0, false
	executions := make([]execution, len(reports))
	for i, report := range reports {
		executions[i] = execution{l.Target, t, report}
	}
	return executions
}

// patientLimit is the default, under which no run is watched, since the watchdog is code in the tests' process.
const patientLimit = 30 * time.Minute

// watch names the tests that hang, for a runner that would only be ended.
func (h *hunter) watch(ctx context.Context, job *runner.Job, t runner.Trial) *trial.Outcome {
	if t.Limit == 0 || t.Limit >= patientLimit || job.Lacks(condition.Watchdog) != "" {
		return trial.Run(ctx, job, t)
	}
	traceFile := filepath.Join(h.builds.Folder, rand.Text())
	t.Conditions = []condition.Condition{condition.Of(condition.Watchdog, t.Limit), condition.Of(condition.Observe, traceFile)}
	outcome := trial.Run(ctx, job, t)
	for _, event := range condition.ReadTrace(traceFile) {
		id := testid.ID{File: job.FromRunner(event.File), Name: event.Test}
		if event.How == condition.Hung && outcome.TimedOut {
			at := flaky.PlaceOf(event.Detail)
			others := slices.DeleteFunc(outcome.Report.Attempts, func(a results.Attempt) bool { return a.ID == id })
			outcome.Report.Attempts = append(others, results.Attempt{
				ID: id, Titles: strings.Split(id.Name, " > "), Status: results.Failed, Unfinished: true,
				Failures: []results.Failure{{Message: fmt.Sprint("it had not ended after ", t.Limit), TimedOut: true, Stack: []results.Frame{{File: at.File, Line: at.Start.Line}}}},
			})
		}
	}
	return outcome
}

// untangle returns a report for each repetition up to the first that failed. If another process fails
// in the same repetition, the earlier ones are the cause, which a plain run has not: only the first counts.
func untangle(ctx context.Context, job *runner.Job, t runner.Trial, outcome *trial.Outcome) (reports []*results.Report, leaks bool) {
	reports = repetitions(outcome.Report)
	if outcome.Passed() || len(reports) == 1 {
		return reports, false
	}
	t.Repeat = len(reports)
	if again := trial.Run(ctx, job, t); !again.Passed() && len(repetitions(again.Report)) == len(reports) {
		return reports[:1], true
	}
	return reports, false
}

// repetitions divides a report where a test function comes round again, and ends with the first part that has a failure.
func repetitions(whole *results.Report) []*results.Report {
	reports := []*results.Report{{}}
	seen, failed := map[string]bool{}, false
	for _, attempt := range whole.Attempts {
		if seen[attempt.ID.Name] {
			if failed {
				break
			}
			reports, seen = append(reports, &results.Report{}), map[string]bool{}
		}
		last := reports[len(reports)-1]
		last.Attempts, seen[attempt.ID.Name], failed = append(last.Attempts, attempt), true, failed || attempt.Status == results.Failed
	}
	reports[len(reports)-1].Errors = whole.Errors
	return reports
}
