package probe

import (
	"cmp"
	"math/bits"
	"path"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/flaky/hunt"
	"github.com/testvet/testvet/internal/suite/history"
)

// past is what the history says.
type past struct {
	triggers map[string][]condition.Condition // by the test's key
	failed   map[string]bool                  // files and packages in which a test has failed or has a trigger
}

// recentRuns is how far back the history guides a probe. Probes carry the triggers forward.
const recentRuns = 200

func recall(root string) past {
	known := past{map[string][]condition.Condition{}, map[string]bool{}}
	store := history.Open(root)
	ids, _ := store.IDs() // without a history, the source alone guides
	for _, id := range ids[max(0, len(ids)-recentRuns):] {
		run, err := store.Load(id)
		if err != nil {
			continue
		}
		for _, test := range run.Tests {
			if test.Status == results.Failed || test.Retries > 0 || test.Trigger != nil {
				known.failed[test.ID.File] = true
			}
			if trigger := test.Conditions(); trigger != nil {
				known.triggers[test.ID.Key()] = trigger
			} else if run.Forced {
				delete(known.triggers, test.ID.Key())
			}
		}
	}
	return known
}

// Recorded returns the triggers that probes have recorded in the project at root, by each test's key.
func Recorded(root string) map[string][]condition.Condition { return recall(root).triggers }

// risky is what a test does that a condition can change.
const risky = model.Sleep | model.Clock | model.Calendar | model.Random | model.Listen | model.Network |
	model.WriteFile | model.SetGlobal | model.Unordered | model.Parallel

// risk is the number of ways in which a file's tests can flake, as far as their source shows.
func (p *prober) risk(file string) int {
	var effects model.Effect
	if parsed := p.Selection.Index.Model(file); parsed != nil {
		for _, block := range parsed.Blocks {
			for event := range block.With(risky) {
				effects |= event.Effects & risky
			}
		}
	}
	return bits.OnesCount64(uint64(effects))
}

// guide divides the targets into groups, with those first whose tests have failed or look as if they could.
func (p *prober) guide(targets []*hunt.Target) []group {
	const hasFailed = 100
	known := recall(p.Plan.Root)
	var groups []group
	for _, target := range targets {
		files := slices.Clone(target.Job.Selection(target.Trial).Files)
		ranks := map[string]int{}
		for _, file := range files {
			unit := unitOf(target.Job, file)
			if ranks[unit] = max(ranks[unit], p.risk(file)); known.failed[unit] {
				ranks[unit] = hasFailed
			}
		}
		rank := func(file string) int { return ranks[unitOf(target.Job, file)] }
		slices.SortStableFunc(files, func(a, b string) int {
			return cmp.Or(rank(b)-rank(a), cmp.Compare(unitOf(target.Job, a), unitOf(target.Job, b)))
		})
		batches := divide(target, files, known.triggers)
		if p.batches = append(p.batches, batches...); target.Job.Lacks(condition.Alone) != "" {
			continue
		}
		for part := range slices.Chunk(batches, batchesInGroup(target.Job)) {
			g := group{job: target.Job, batches: part}
			if len(part[0].files) > 0 {
				g.rank = rank(part[0].files[0])
			}
			if target.Job.Traits().Browser && g.rank < hasFailed { // one of its runs costs as much as all conditions elsewhere
				g.rank -= hasFailed
			}
			groups = append(groups, g)
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int { return b.rank - a.rank })
	return groups
}

// unitOf returns what the runner's reports call a test file.
func unitOf(job *runner.Job, file string) string {
	if job.Traits().Isolation == runner.PerPackage {
		return path.Dir(file)
	}
	return file
}

func batchesInGroup(job *runner.Job) int {
	if job.Traits().Isolation == runner.PerPackage {
		return max(8, group{job: job}.workers())
	}
	return 1
}

// divide makes a batch of each package, or of as many files as make the start of a process worth its cost.
func divide(target *hunt.Target, files []string, recorded map[string][]condition.Condition) (batches []*batch) {
	job := target.Job
	size := [...]int{runner.PerFile: 10, runner.PerPackage: 0, runner.PerRun: 60}[job.Traits().Isolation]
	for _, file := range files {
		var last *batch
		if len(batches) > 0 {
			last = batches[len(batches)-1]
		}
		if last == nil || len(last.files) >= size && unitOf(job, last.files[0]) != unitOf(job, file) {
			last = newBatch(target, recorded)
			batches = append(batches, last)
		}
		last.files = append(last.files, file)
	}
	if batches == nil { // the runner finds its tests itself
		batches = []*batch{newBatch(target, recorded)}
	}
	return batches
}

// setSlowAside moves the tests that would use up the budget to a group that comes last.
func (p *prober) setSlowAside(g group) group {
	slow := group{job: g.job, surveyed: true}
	isSlow := func(t *subject) bool { return t.duration > p.Budget/60 && t.recorded == nil && len(t.leads) == 0 }
	for _, b := range g.batches {
		if tests := runner.Those(b.tests, isSlow); len(tests) > 0 && len(tests) < len(b.tests) {
			apart := *b
			apart.tests, apart.whole = tests, false
			b.tests, b.whole = slices.DeleteFunc(b.tests, isSlow), false
			slow.batches, p.batches = append(slow.batches, &apart), append(p.batches, &apart)
		}
	}
	return slow
}
