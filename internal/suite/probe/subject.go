package probe

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/flaky/hunt"
)

// group is the batches of one job that are probed side by side.
type group struct {
	job      *runner.Job
	batches  []*batch
	rank     int
	surveyed bool
}

func (g group) subjects() (all []*subject) {
	for _, b := range g.batches {
		all = append(all, b.tests...)
	}
	return all
}

func (g group) String() string {
	open := runner.Those(g.subjects(), (*subject).isOpen)
	if len(open) == 1 {
		return fmt.Sprintf("%s, 1 test", g.job.Runner)
	}
	return fmt.Sprintf("%s, %d tests", g.job.Runner, len(open))
}

// batch is the files that one runner process screens.
type batch struct {
	*hunt.Target
	files    []string
	recorded map[string][]condition.Condition

	tests    []*subject        // the chosen ones
	whole    bool              // they are all that the files hold
	all      []results.Attempt // in their usual order, with those that were not chosen, as far as they have run
	baseline []results.Attempt
	screened bool          // under the likeliest conditions
	second   *result       // a later run of them all
	overhead time.Duration // of a process, apart from its tests
	blind    string        // why its tests cannot run with the preload, if they cannot
	problem  string        // what failed outside its tests
}

func newBatch(target *hunt.Target, recorded map[string][]condition.Condition) *batch {
	return &batch{Target: target, recorded: recorded, blind: target.Job.Lacks(condition.Observe)}
}

// lacks says why a condition cannot be imposed on the batch, or is "".
func (b *batch) lacks(how condition.How) string {
	if why := b.Job.Lacks(how); why != "" || !condition.NeedPreload([]condition.Condition{{How: how}}) {
		return why
	}
	return b.blind
}

// rootOf returns the test that an attempt is a part of. Subtests may build on each other, so a Go
// test function is one test, unless only a subtest was chosen.
func (b *batch) rootOf(attempt results.Attempt) results.Attempt {
	root := results.Attempt{ID: attempt.ID, Titles: attempt.Titles, Class: attempt.Class, Line: attempt.Line}
	if b.Job.Traits().Isolation != runner.PerPackage {
		return root
	}
	levels := strings.Split(attempt.ID.Name, "/")
	for i := range len(levels) + 1 {
		root.ID.Name = strings.Join(levels[:i%len(levels)+1], "/") // the function, if none was chosen
		if root.Titles = []string{root.ID.Name}; b.Wants(root) {
			break
		}
	}
	return root
}

// subject is a test under examination. Screens only read it, and one goroutine at a time follows its leads.
type subject struct {
	results.Attempt
	batch    *batch
	ran      bool
	duration time.Duration
	reach    map[condition.How][]string // the places or details of the events that it causes, in their order
	recorded []condition.Condition

	// These are guarded by the prober's mutex while screens run.
	leads     []lead
	tried     map[condition.Kind]bool
	cleanRuns int

	tallies   map[string]*tally // of its own runs, by their conditions
	followed  map[string]bool
	strays    int           // failures in a screen that did not recur
	brittle   bool          // it fails without the rest of its file
	broken    bool          // it has only ever failed
	excluded  bool          // it cannot be judged under conditions
	needs     *testid.ID    // the test that makes it pass
	heldFor   time.Duration // by the last overlap
	rechecked *flaky.Rate   // under the recorded trigger
	wasGiven  bool          // the trigger to recheck came from the command line
	flips     bool          // it passes and fails under no condition
	flipsIn   *tally
	proof     *proof
	ruling    flaky.Ruling // if there is no proof
}

// mostStrays is when a test has cost enough without a result.
const mostStrays = 5

// isOpen reports whether a screen could still tell something about it.
func (t *subject) isOpen() bool {
	return t.ran && t.proof == nil && !t.excluded && t.strays < mostStrays
}

func (t *subject) reaches(events ...condition.How) bool {
	return slices.ContainsFunc(events, func(event condition.How) bool { return len(t.reach[event]) > 0 })
}

// resources are the fixed ports that it binds and the paths that it writes.
func (t *subject) resources() []string {
	return slices.Concat(runner.Those(t.reach[condition.Port], func(port string) bool { return port != "0" }), t.reach[condition.Path])
}

// isContained reports whether nothing that it was seen to do can disturb another process.
func (t *subject) isContained() bool {
	return t.batch.lacks(condition.Hold) == "" && len(t.resources()) == 0 && !t.reaches(condition.Spawn) &&
		(!t.reaches(condition.Connect) || t.reaches(condition.Port))
}

// forgetUniquePaths drops the paths that a second run has not written again: those of temporary folders.
func (b *batch) forgetUniquePaths() {
	if b.second == nil {
		return
	}
	written := map[string]bool{}
	for _, event := range b.second.events {
		written[event.Detail] = true
	}
	for _, t := range b.tests {
		if r := b.second.of[t.ID.Key()]; r.ran() && r.failure == nil {
			t.reach[condition.Path] = runner.Those(t.reach[condition.Path], func(file string) bool { return written[file] })
		}
	}
	b.second = nil
}

// learn gives each test the events of a trace that it, its subtests or the code around it caused.
func (b *batch) learn(events []condition.Event) {
	byFile, byName := map[string][]*subject{}, map[testid.ID][]*subject{}
	for _, t := range b.tests {
		id := testid.ID{File: t.ID.File, Name: testid.Fold(t.ID.Name)}
		byFile[id.File], byName[id] = append(byFile[id.File], t), append(byName[id], t)
	}
	known := map[[3]string]bool{}
	for _, event := range events {
		file := b.Job.FromRunner(event.File)
		root := b.rootOf(results.Attempt{ID: testid.ID{File: file, Name: event.Test}})
		tests := byName[testid.ID{File: file, Name: testid.Fold(root.ID.Name)}]
		switch {
		case event.File == "" && event.How != condition.Path && event.How != condition.Port && event.How != condition.Spawn:
			tests = b.tests // a set-up file, or a process that a test has started
		case event.Test == "" || tests == nil && b.whole:
			tests = byFile[file]
		}
		for _, t := range tests {
			if key := [3]string{t.ID.Key(), string(event.How), event.Detail}; !known[key] && event.How != condition.Failed {
				known[key] = true
				t.reach[event.How] = append(t.reach[event.How], event.Detail)
			}
		}
	}
}
