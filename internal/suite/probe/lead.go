package probe

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	c "github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/flaky"
)

// lead is a reason to think that a test fails under some conditions.
type lead struct {
	conditions    []c.Condition
	failure       *results.Attempt
	beside        []results.Attempt // the tests that ran, if not all did
	repeat, round int
	unforced      bool // it failed in the survey
	recorded      bool // the conditions are already reduced, perhaps for older code
}

// mostLeads is how many tests of one file are examined at a time. Many that fail together mostly have one cause.
const mostLeads = 4

// followLeads examines so many tests of each file, or all for 0.
func (p *prober) followLeads(ctx context.Context, g group, most int) {
	examined := map[string]int{}
	tests := runner.Those(g.subjects(), func(t *subject) bool {
		if len(t.leads) == 0 || most > 0 && examined[t.ID.File] >= most && !t.leads[0].recorded {
			return false
		}
		examined[t.ID.File]++
		return true
	})
	each(ctx, g, tests, func(t *subject) {
		for len(t.leads) > 0 && t.isOpen() && ctx.Err() == nil {
			if p.follow(ctx, t, t.leads[0]); ctx.Err() == nil {
				t.leads = t.leads[1:]
			}
		}
		if ctx.Err() == nil {
			t.leads = nil
		}
	})
}

func (p *prober) follow(ctx context.Context, t *subject, l lead) {
	flipped := t.flips
	switch {
	case l.recorded:
		p.recheck(ctx, t, l.conditions)
	case l.unforced:
		p.examineFailing(ctx, t, l)
	case len(l.conditions) > 0 && l.conditions[0].How.Kind() == c.Order && l.round == 0 && !t.flips:
		if t.proof = p.examineOrder(ctx, t, l); t.proof == nil && !t.brittle {
			t.proof = p.examine(ctx, t, l)
		}
	default:
		t.proof = p.examine(ctx, t, l)
	}
	if t.proof != nil && t.proof.with.isCheap() {
		p.refine(ctx, t)
	}
	switch {
	case t.proof != nil:
		p.say("flaky: %s %s", t.ID.Name, p.detail(t))
		return
	case l.recorded || l.unforced || t.flips || t.excluded || ctx.Err() != nil:
	default:
		effort := p.Budget / 90
		if control := t.tally(t.company(), 1); control.Failed > 0 || len(l.conditions) == 0 {
			effort *= 3
		}
		if !p.proveFlips(ctx, t, t.company(), 1, effort) && (l.round == 0 || !p.proveFlips(ctx, t, t.company(), l.repeat, effort)) {
			t.strays++
		}
	}
	if t.flips && !flipped {
		p.say("flaky: %s fails now and then under no condition", t.ID.Name)
	}
}

// company is what the test needs in order to pass.
func (t *subject) company() []c.Condition {
	if t.brittle {
		return []c.Condition{way(c.InFile)}
	}
	return nil
}

// examine tries a screen's conditions one at a time.
func (p *prober) examine(ctx context.Context, t *subject, l lead) *proof {
	for _, conditions := range t.candidates(l) {
		key := keyOf(conditions, 1)
		if t.followed[key] && !isChancy(conditions) || ctx.Err() != nil {
			continue
		}
		t.followed[key] = true
		if conditions = p.pinpoint(ctx, t, append(conditions, t.company()...)); conditions == nil {
			continue
		}
		if found := p.prove(ctx, t, conditions); found != nil {
			return found
		}
		if alone := t.tally(nil, 1); !t.brittle && alone.Runs >= 2 && alone.Failed == alone.Runs {
			return p.examineBrittle(ctx, t)
		}
	}
	return nil
}

// candidates returns the triggers that could lie behind a lead, the likeliest first.
func (t *subject) candidates(l lead) (all [][]c.Condition) {
	if l.round == 1 && !c.Has(l.conditions, c.Twice) {
		all = append(all, []c.Condition{way(c.Twice)})
	}
	for _, one := range runner.Those(l.conditions, t.feels) {
		if kind := one.How.Kind(); kind == c.Order || t.flips && kind != c.Random && !isChancy([]c.Condition{one}) {
			continue
		}
		if one.How == c.Seed {
			first, _ := strconv.Atoi(one.Amount) // we chose it
			one.Amount = fmt.Sprint(first + l.round)
		}
		all = append(all, []c.Condition{one})
	}
	if c.Has(l.conditions, c.Date) && len(l.conditions) > 1 && !t.flips {
		all = append(all, l.conditions)
	}
	if c.Has(l.conditions, c.Race) && !t.brittle { // the race may be with another test
		all = append(all, []c.Condition{way(c.Race), way(c.InFile)})
	}
	return all
}

// pinpoint narrows a delay or an edge draw to one place, or returns nil. At all places at once, it could hardly happen.
func (p *prober) pinpoint(ctx context.Context, t *subject, conditions []c.Condition) []c.Condition {
	trigger := conditions[0]
	if len(trigger.Places) > 0 || trigger.How == c.Pause || !trigger.How.Delays() && trigger.How != c.Low && trigger.How != c.High {
		return conditions
	}
	at := func(places []string) []c.Condition {
		return slices.Concat([]c.Condition{trigger.At(places...)}, conditions[1:])
	}
	places := reduce(t.placesOf(eventsOf(trigger.How)[0]), func(some []string) bool {
		// A test that fails now and then anyway must fail twice.
		return ctx.Err() == nil && p.fails(ctx, t, at(some), 1) && (!t.flips || p.fails(ctx, t, at(some), 1))
	})
	if len(places) != 1 {
		return nil
	}
	return at(places)
}

// reduce halves a list that is taken to bring on a failure, for as long as one half does.
func reduce[T any](items []T, fails func([]T) bool) []T {
	for len(items) > 1 {
		switch first, second := items[:len(items)/2], items[len(items)/2:]; {
		case fails(first):
			items = first
		case fails(second):
			items = second
		default:
			return items
		}
	}
	return items
}

// placesOf puts the product's places before the tests' own.
func (t *subject) placesOf(event c.How) []string {
	return slices.Concat(runner.Those(t.reach[event], func(place string) bool { return !t.isTestCode(place) }), runner.Those(t.reach[event], t.isTestCode))
}

func (t *subject) isTestCode(place string) bool {
	_, found := slices.BinarySearch(t.batch.Job.Files, fileOf(place))
	return found
}

func fileOf(place string) string { return place[:max(0, strings.LastIndexByte(place, ':'))] }

// examineFailing is for a test that failed in the survey: it is broken, polluted, flaky, or minds the preload.
func (p *prober) examineFailing(ctx context.Context, t *subject, l lead) {
	effort, inFile := p.Budget/45, []c.Condition{way(c.InFile)}
	failsAlone := p.fails(ctx, t, nil, 1)
	if failsAlone && t.batch.blind == "" {
		bare := p.soleArm(t, nil)
		bare.bare = true
		if r := p.run(ctx, bare).of[t.ID.Key()]; r.ran() && r.failure == nil && !p.proveFlips(ctx, t, nil, 1, effort) {
			if alone := t.tally(nil, 1); alone.Failed == alone.Runs && ctx.Err() == nil {
				t.excluded, t.ruling = true, flaky.Ruling{Verdict: flaky.Stable}
				p.notice(t.ID.File, "%s passes, but fails while testvet's preload watches it, so it was not probed", t.ID.Name)
				return
			}
		}
	}
	switch alone := t.tally(nil, 1); {
	case t.flips || (!failsAlone || alone.isCheap()) && p.proveFlips(ctx, t, nil, 1, effort):
		return
	case alone.passes == 0:
		t.excluded, t.broken = true, !flaky.IsEnvironment(l.failure) // the survey's failure stands
		return
	case alone.Failed == 0 && len(t.batch.all) > 1:
		if t.proof = p.examineOrder(ctx, t, lead{conditions: inFile}); t.proof != nil || p.proveFlips(ctx, t, inFile, 1, effort) {
			return
		}
	}
	t.ruling = flaky.Ruling{Verdict: flaky.Suspect, Reason: "it failed under no condition, but not often enough again for a proof", Message: failureOf(l.failure).Message}
}

// brokenAfter is how often a test that has only failed is given the chance to pass.
const brokenAfter = 12

// refine adds to a proof once there is time: the least delay, the place for random pauses, and more rounds.
func (p *prober) refine(ctx context.Context, t *subject) {
	if t.broken && t.tally(nil, 1).tries < brokenAfter && p.proveFlips(ctx, t, nil, 1, p.Budget/90) {
		t.excluded, t.broken = false, false
	} else if t.broken && t.tally(nil, 1).passes > 0 {
		t.ruling = flaky.Ruling{Verdict: flaky.Suspect, Reason: "it fails nearly always, and has passed too"}
	}
	if t.proof == nil || t.proof.refined || len(p.Conditions) > 0 {
		return
	}
	trigger, rest := t.proof.conditions[0], t.proof.conditions[1:]
	var sharper []c.Condition
	switch {
	case isTimeout(t.proof.with.failure): // each try would last until the limit
	case trigger.How == c.Pause || trigger.How == c.Yield:
		for _, how := range synchronises {
			for _, place := range t.placesOf(how) {
				sharper = append(sharper, c.Of(how, slight).At(place))
			}
		}
	case trigger.How.Delays():
		sharper = runner.Those([]c.Condition{c.Of(trigger.How, slight).At(trigger.Places...), c.Of(trigger.How, brief).At(trigger.Places...)},
			func(less c.Condition) bool { return less.Delay() < trigger.Delay() })
	}
	within, cancel := context.WithTimeout(ctx, p.Budget/15)
	defer cancel()
	for _, one := range sharper {
		conditions := slices.Concat([]c.Condition{one}, rest)
		if within.Err() == nil && p.fails(ctx, t, conditions, 1) && p.fails(ctx, t, conditions, 1) {
			// The command that reproduces it should do so at least as well.
			if found := p.prove(ctx, t, conditions); found != nil && found.with.Share() >= 0.9*t.proof.with.Share() {
				t.proof = found
				break
			}
		}
	}
	pr := t.proof
	for pr.refined = true; pr.without.tries < 3 && ctx.Err() == nil && !isTimeout(pr.with.failure); {
		p.fails(ctx, t, controlOf(pr.conditions), 1)
		p.fails(ctx, t, pr.conditions, 1)
	}
	if !pr.isConclusive(t) && ctx.Err() == nil {
		if t.proof = p.prove(ctx, t, pr.conditions); t.proof == nil && !p.proveFlips(ctx, t, t.company(), 1, p.Budget/30) {
			t.ruling = flaky.Ruling{Verdict: flaky.Suspect, Reason: "it failed under " + spell(pr.conditions) + ", but the proof did not hold", Message: failureOf(pr.with.failure).Message}
		}
	}
}

func spell(conditions []c.Condition) string {
	words := make([]string, len(conditions))
	for i, one := range conditions {
		words[i] = one.String()
	}
	return strings.Join(words, " and ")
}
