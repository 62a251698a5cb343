package probe

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	c "github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/flaky"
)

// tally counts the processes in which a test ran under one set of conditions, with nothing beside it that could disturb it.
type tally struct {
	flaky.Rate
	tries   int // with those in which it did not run
	spent   time.Duration
	failure *results.Attempt
	parts   map[testid.ID]int // how often it, or each of its subtests, failed
	passes  int               // executions
}

func (t *tally) isCheap() bool { return t.spent < time.Duration(t.tries)*400*time.Millisecond }

// proof is a trigger and its evidence.
type proof struct {
	conditions    []c.Condition
	with, without *tally
	screened      *results.Attempt // the failure that led here, if a screen did
	refined       bool
}

func keyOf(conditions []c.Condition, repeat int) string {
	return fmt.Sprint(conditions, max(1, repeat))
}

func (t *subject) tally(conditions []c.Condition, repeat int) *tally {
	key := keyOf(conditions, repeat)
	if t.tallies[key] == nil {
		t.tallies[key] = &tally{parts: map[testid.ID]int{}}
	}
	return t.tallies[key]
}

// fails runs a test in a process of its own, with only the company that the conditions name.
func (p *prober) fails(ctx context.Context, t *subject, conditions []c.Condition, repeat int) bool {
	a := p.soleArm(t, conditions)
	a.repeat = max(a.repeat, repeat)
	var seen *result
	if c.Has(conditions, c.During, c.Around) {
		seen = p.runOverlapped(ctx, t, a)
	} else {
		seen = p.run(ctx, a)
	}
	count := t.tally(conditions, repeat)
	if seen.Interrupted {
		return false
	}
	count.tries, count.spent = count.tries+1, count.spent+seen.Duration
	r := seen.of[t.ID.Key()]
	if !r.ran() || r.failure != nil && !t.isToBlame(seen, r, conditions, repeat) {
		return false
	}
	count.Runs, count.passes = count.Runs+1, count.passes+r.passes
	if r.failure == nil {
		return false
	}
	count.Failed, count.failure = count.Failed+1, r.failure
	for _, id := range runner.Distinct(runner.Those(r.parts, hasFailed), func(part results.Attempt) string { return part.ID.Name }) {
		count.parts[testid.ID{File: t.ID.File, Name: id, Variant: t.ID.Variant}]++
	}
	return true
}

func (p *prober) soleArm(t *subject, conditions []c.Condition) arm {
	a := arm{batch: t.batch, named: []results.Attempt{t.Attempt}, tests: []*subject{t}, conditions: conditions, sole: true}
	for _, one := range conditions {
		switch one.How {
		case c.With:
			a.named, a.limit = append(a.named, t.batch.companion(one)), p.Budget/5
		case c.InFile:
			a.files, a.limit = []string{t.ID.File}, p.Budget/5
		case c.Twice:
			a.repeat = 2
		}
	}
	if a.files != nil {
		a.named = nil
	}
	return a
}

// isToBlame sets aside the failures that say nothing about the test.
func (t *subject) isToBlame(seen *result, r *reading, conditions []c.Condition, repeat int) bool {
	function, _, _ := strings.Cut(t.ID.Name, "/")
	var added time.Duration
	for _, one := range conditions {
		added += 4 * one.Delay()
	}
	switch {
	case c.Has(conditions, c.Race): // all tests that run meanwhile fail with the one that has the race
		return isRace(r.failure) && (!c.Has(conditions, c.InFile) || strings.Contains(failureOf(r.failure).Text, "."+function))
	case repeat > 1 && r.round > 0 && !r.recovered: // state may have piled up
		return false
	case isTimeout(r.failure) && r.failure.Unfinished:
		return !c.Has(conditions, c.InFile, c.With, c.Around) // then the limit was not for this test
	case isTimeout(r.failure): // a hang, not a test that was only slow
		return r.duration > 4*t.duration+added+time.Second && !c.Has(conditions, c.During, c.Around)
	case c.Has(conditions, c.InFile) && len(conditions) > 1 && !c.Has(conditions, c.Reverse): // an earlier failure may have left a mess
		first := slices.IndexFunc(seen.order, func(root results.Attempt) bool { return seen.of[root.ID.Key()].failure != nil })
		return seen.order[first].ID == t.ID
	}
	return true
}

// controlOf returns what differs from the conditions in the trigger alone.
func controlOf(conditions []c.Condition) (control []c.Condition) {
	trigger := conditions[0]
	switch {
	case trigger.How == c.Alone:
		return []c.Condition{way(c.InFile)}
	case trigger.How.Kind() == c.Order:
		return nil
	case trigger.How == c.Around: // the same pause, with no other file
		control = []c.Condition{way(c.Around).At(trigger.Places...)}
	case trigger.How == c.Second: // the same steps of the clock, to where no second ends
		control = []c.Condition{trigger.At("half past")}
	case trigger.How == c.Date || trigger.How == c.Midnight:
		control = []c.Condition{calendar{time.Now()}.ordinary()}
	}
	return append(control, conditions[1:]...)
}

// isChancy reports whether the conditions only make a failure likelier.
func isChancy(conditions []c.Condition) bool {
	kind := conditions[0].How.Kind()
	return kind == c.Schedule || kind == c.Timing
}

// isConclusive demands more of what a busy machine can imitate, and of a test that also fails without the condition.
func (pr *proof) isConclusive(t *subject) bool {
	with, without := pr.rates(t)
	switch {
	case with.Failed < 2 || pr.with.Failed == 0 || pr.without.Runs == pr.without.Failed:
		return false
	case without.Failed > 0 || t.flips:
		return with.Failed >= 4 && chance(with, without) < 0.01
	case with.Failed == with.Runs:
		return with.Failed >= 3 || !isChancy(pr.conditions) && !isTimeout(pr.with.failure) && !t.reaches(c.Timer, c.Sleep, c.File, c.Net, c.Work, c.Go)
	}
	return with.Failed >= 3 && chance(with, without) <= 0.05
}

// rates counts the screen and the survey too where a process is dear, if the screen's failure was the same one.
func (pr *proof) rates(t *subject) (with, without flaky.Rate) {
	with, without = pr.with.Rate, pr.without.Rate
	if pr.screened != nil && with.Failed == with.Runs && with.Runs < 3 && t.cleanRuns > 0 && pr.with.failure != nil && siteOf(pr.screened) == siteOf(pr.with.failure) {
		with.Failed, with.Runs, without.Runs = with.Failed+1, with.Runs+1, without.Runs+1
	}
	return with, without
}

// siteOf tells failures apart by where they were raised, since their messages hold values that vary.
func siteOf(attempt *results.Attempt) results.Frame {
	if failure := failureOf(attempt); len(failure.Stack) > 0 {
		return failure.Stack[0]
	}
	return results.Frame{Function: failureOf(attempt).Message}
}

// chance is Fisher's exact test: how likely so many of the failures would fall on the first side, if the sides were alike.
func chance(with, without flaky.Rate) (sum float64) {
	choose := func(n, k int) float64 {
		whole, _ := math.Lgamma(float64(n + 1))
		part, _ := math.Lgamma(float64(k + 1))
		rest, _ := math.Lgamma(float64(n - k + 1))
		return whole - part - rest
	}
	failed := with.Failed + without.Failed
	for k := with.Failed; k <= min(failed, with.Runs); k++ {
		sum += math.Exp(choose(with.Runs, k) + choose(without.Runs, failed-k) - choose(with.Runs+without.Runs, failed))
	}
	return sum
}

// Where a process costs next to nothing, a proof has this many rounds at least, and gives up after so many without a failure.
const (
	cheapRounds   = 5
	cheapPatience = 200
)

// prove alternates runs with and without the conditions, so that both meet the same load. It returns nil if they do not differ enough.
func (p *prober) prove(ctx context.Context, t *subject, conditions []c.Condition) *proof {
	control := controlOf(conditions)
	pr := &proof{conditions: conditions, with: t.tally(conditions, 1), without: t.tally(control, 1)}
	if len(t.leads) > 0 {
		pr.screened = t.leads[0].failure
	}
	with, without := pr.with, pr.without
	for round, before := 1, with.spent+without.spent; ctx.Err() == nil; round++ {
		if round > 1 || with.Failed == 0 { // a failure in the search for the conditions counts
			p.fails(ctx, t, conditions, 1)
		}
		isEnough := func() bool { return pr.isConclusive(t) && (round >= cheapRounds || !with.isCheap()) }
		if isEnough() {
			return p.vet(ctx, t, pr)
		}
		if pr.isHopeless(t, round, float64(with.spent+without.spent-before)/float64(p.Budget)) {
			return nil
		}
		if with.Failed > 0 && p.fails(ctx, t, control, 1) && without.Runs == without.Failed && round > 1 {
			return nil
		}
		if !isChancy(conditions) && isEnough() {
			return p.vet(ctx, t, pr)
		}
	}
	if pr.isConclusive(t) && !isTimeout(with.failure) {
		return pr
	}
	return nil
}

// isHopeless takes the share of the budget that the proof has had.
func (pr *proof) isHopeless(t *subject, round int, share float64) bool {
	with, without := pr.with, pr.without
	if with.Failed == 0 {
		return !isChancy(pr.conditions) && !t.flips || share > 1.0/60 || round >= cheapPatience
	}
	alike := 2*without.Failed*with.Runs > with.Failed*without.Runs
	return round > 3 && share > 1.0/8 || round >= 5*cheapPatience || alike && (round >= 30 || round >= 6 && !with.isCheap())
}

// vet looks for the innocent explanations that a control does not rule out.
func (p *prober) vet(ctx context.Context, t *subject, pr *proof) *proof {
	if trigger := pr.conditions[0]; trigger.How == c.Map { // a test may only need the order to vary
		other := slices.Concat([]c.Condition{c.Of(c.Map, 0)}, pr.conditions[1:])
		if trigger.Amount == "0" {
			other[0].Amount = "1"
		}
		if p.fails(ctx, t, other, 1) && pr.without.Failed == 0 {
			return nil
		}
	}
	if pr.with.failure.Unfinished && isTimeout(pr.with.failure) && !p.staysStuck(ctx, t, pr.conditions) {
		return nil
	}
	return pr
}

// staysStuck tells a hang from a long wait that ends well, such as for a retry.
func (p *prober) staysStuck(ctx context.Context, t *subject, conditions []c.Condition) bool {
	a := p.soleArm(t, conditions)
	a.limit = max(a.allowance(), min(p.Budget/6, 30*time.Second))
	for start := time.Now(); ctx.Err() == nil && time.Since(start) < 2*a.limit; {
		seen := p.run(ctx, a)
		if r := seen.of[t.ID.Key()]; r.ran() && (r.failure != nil || seen.Duration > a.allowance()) {
			return r.failure != nil
		}
	}
	return false
}

// proveFlips shows that a test passes and fails under no condition. Only runs in a row count, since
// an earlier trial may have left something behind.
func (p *prober) proveFlips(ctx context.Context, t *subject, company []c.Condition, repeat int, effort time.Duration) bool {
	count := t.tally(company, repeat)
	before := *count
	for round := 1; ctx.Err() == nil; round++ {
		p.fails(ctx, t, company, repeat)
		failed, spent := count.Failed-before.Failed, count.spent-before.spent
		switch {
		case failed >= 2 && count.passes > before.passes:
			if count.failure.Unfinished && isTimeout(count.failure) && !p.staysStuck(ctx, t, company) {
				return false
			}
			t.flips, t.flipsIn = true, count
			return true
		case failed == round && round >= 2 && (round >= 30 || spent > effort),
			round >= cheapPatience && t.reaches(c.Connect), // lest the machine run out of ports
			failed == 0 && (round >= 5*cheapPatience || spent > effort),
			round >= 4 && spent > 4*effort:
			return false
		}
	}
	return false
}
