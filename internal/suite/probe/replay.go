package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/runner"
	c "github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/flaky/hunt"
)

// Replay runs a test under a trigger, such as the one that Recorded gives, and says how often it failed.
// Each trial starts from base, which may hold an overlay; its Limit, or a minute, is the time for all of them.
// It stops at the first failure. An error means that the answer is unknown.
func Replay(ctx context.Context, job *runner.Job, base runner.Trial, test results.Attempt, trigger []c.Condition) (flaky.Rate, error) {
	budget := base.Limit
	if budget == 0 {
		budget = time.Minute
	}
	p, err := newProber(Request{Budget: budget}, base)
	if err != nil {
		return flaky.Rate{}, err
	}
	defer p.close()
	b := newBatch(hunt.Only(job, test), nil)
	b.adopt(p.run(ctx, arm{batch: b, named: b.Trial.Tests, limit: budget}))
	if len(b.tests) == 0 || !b.tests[0].ran {
		return flaky.Rate{}, fmt.Errorf("%s did not run: %s", test.ID.Name, headline(b.problem))
	}
	t := b.tests[0]
	if why := t.cannotMeet(trigger); why != "" {
		return flaky.Rate{}, errors.New(why)
	}
	rate, _ := p.retry(ctx, t, trigger)
	if rate.Runs == 0 {
		return rate, fmt.Errorf("%s did not run under %s", test.ID.Name, spell(trigger))
	}
	return rate, ctx.Err()
}

// recheck tries a trigger that is known already.
func (p *prober) recheck(ctx context.Context, t *subject, trigger []c.Condition) {
	if why := t.cannotMeet(trigger); why != "" {
		p.notice(t.ID.File, "%s was not tried under %s: %s", t.ID.Name, spell(trigger), why)
		return
	}
	t.tried[trigger[0].How.Kind()] = true
	rate, failing := p.retry(ctx, t, trigger)
	switch {
	case failing == nil && rate.Runs > 0 && ctx.Err() == nil:
		t.rechecked = &rate
	case failing != nil && failing[0].How == c.Alone:
		t.proof = p.examineBrittle(ctx, t)
	case failing != nil:
		if t.proof = p.prove(ctx, t, failing); t.proof == nil && !p.proveFlips(ctx, t, nil, 1, p.Budget/45) {
			t.ruling = flaky.Ruling{Verdict: flaky.Suspect, Reason: "it failed under " + spell(failing) + ", but there was no proof", Message: failureOf(t.tally(failing, 1).failure).Message}
		}
	}
}

func (t *subject) cannotMeet(trigger []c.Condition) string {
	for _, one := range trigger {
		if why := t.batch.lacks(one.How); why != "" {
			return why
		}
		if one.How.Kind() == c.Parallel && !slices.ContainsFunc(t.batch.Job.Files, func(file string) bool { return unitOf(t.batch.Job, file) == one.Amount }) {
			return one.Amount + " is not among the paths"
		}
	}
	return ""
}

// retry returns the form of a trigger under which the test fails, or nil.
func (p *prober) retry(ctx context.Context, t *subject, trigger []c.Condition) (rate flaky.Rate, failing []c.Condition) {
	forms := t.relocate(trigger)
	least, most := 2, 2
	if isChancy(trigger) {
		least, most = 3, 5*cheapPatience
	}
	for round, start := 0, time.Now(); ctx.Err() == nil && round < most && (round < least || time.Since(start) < min(p.Budget/12, 10*time.Second)); round++ {
		for _, form := range forms {
			before := t.tally(form, 1).Runs
			failed := p.fails(ctx, t, form, 1)
			if rate.Runs += t.tally(form, 1).Runs - before; failed {
				rate.Failed++
				return rate, form
			}
		}
	}
	return rate, nil
}

// relocate allows for an edit that has moved a trigger's line: it stands for each place in that
// file at which the test now causes the event. Otherwise any edit would look like a repair.
func (t *subject) relocate(trigger []c.Condition) (forms [][]c.Condition) {
	first := trigger[0]
	if events := eventsOf(first.How); len(first.Places) == 1 && len(events) == 1 {
		for _, place := range t.reach[events[0]] {
			if fileOf(place) == fileOf(first.Places[0]) && place != first.Places[0] {
				forms = append(forms, slices.Concat([]c.Condition{first.At(place)}, trigger[1:]))
			}
		}
	}
	return append([][]c.Condition{trigger}, forms...)
}
