package probe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// survey runs a batch under no condition, to learn its tests, their times and what each reaches.
func (p *prober) survey(ctx context.Context, b *batch) {
	units := runner.SetOf(runner.Distinct(b.files, func(file string) string { return unitOf(b.Job, file) }))
	first := arm{batch: b, files: b.files, limit: p.Budget / 2}
	first.named = runner.Those(b.Trial.Tests, func(test results.Attempt) bool { return units[test.ID.File] })
	b.whole = len(first.named) == 0
	seen := p.run(ctx, first)
	if wider := b.Widened(seen.Report.Attempts); wider != nil && seen.outside() == "" {
		b.Target = wider
		p.survey(ctx, b)
		return
	}
	if ctx.Err() == nil && b.blind == "" && !seen.hasPass() && !seen.TimedOut {
		b.blind = "its tests do not run with testvet's preload: " + headline(seen.complaint())
		if seen = p.run(ctx, first); !seen.hasPass() {
			b.blind = ""
		}
	}
	b.adopt(seen)
	// A crash ends the process, and the tests after it have not run.
	for range 5 {
		first.files, first.named = nil, seen.blocked(b)
		if len(first.named) == 0 || seen.TimedOut || seen.wasCutShort() || ctx.Err() != nil {
			break
		}
		b.whole, seen = false, p.run(ctx, first)
		b.adopt(seen)
	}
	switch {
	case ctx.Err() != nil:
	case seen.TimedOut || seen.wasCutShort():
		b.problem = fmt.Sprintf("its tests did not all end within %s, and the rest were not probed; raise --budget or --timeout, or name fewer tests", seen.Duration.Round(time.Second))
		p.notice(b.name(), "%s", b.problem)
	case b.problem != "":
		p.notice(b.name(), "something failed outside any test, which a probe does not judge (%s); `testvet run` says more", headline(b.problem))
	}
	for _, t := range b.tests {
		switch {
		case !t.ran:
		case len(p.Conditions) > 0:
			t.leads, t.wasGiven = append(t.leads, lead{conditions: p.Conditions, recorded: true}), true
		case t.recorded != nil:
			t.leads = append(t.leads, lead{conditions: t.recorded, recorded: true})
		}
	}
}

func (b *batch) name() string {
	if len(b.files) == 0 {
		return b.Job.Config
	}
	return unitOf(b.Job, b.files[0])
}

// adopt takes in the tests of a run under no condition.
func (b *batch) adopt(seen *result) {
	b.overhead, b.problem = seen.Duration, cmp.Or(b.problem, seen.outside())
	for _, root := range seen.order {
		r := seen.of[root.ID.Key()]
		b.overhead -= r.duration
		if slices.ContainsFunc(b.all, func(known results.Attempt) bool { return known.ID == root.ID }) {
			continue
		}
		if r.ran() {
			b.all = append(b.all, root)
		}
		if !b.Wants(root) {
			b.whole = false
			continue
		}
		t := &subject{
			Attempt: root, batch: b, ran: r.ran(), duration: r.duration, cleanRuns: r.passes,
			reach: map[condition.How][]string{}, tried: map[condition.Kind]bool{}, tallies: map[string]*tally{}, followed: map[string]bool{},
		}
		for _, part := range r.parts {
			if trigger := b.recorded[part.ID.Key()]; trigger != nil {
				t.recorded = trigger
			}
		}
		if r.failure != nil && (seen.TimedOut || r.failure.Unfinished && isTimeout(r.failure)) {
			t.ran = false // it may only be slower than the budget allows
		} else if r.failure != nil {
			t.leads = []lead{{failure: r.failure, unforced: true}}
		}
		if t.ran || r.failure == nil {
			b.tests, b.baseline = append(b.tests, t), append(b.baseline, r.parts...)
		}
	}
	b.overhead = max(b.overhead, seen.Duration/10) // tests may have run side by side
	b.learn(seen.events)
}

func headline(message string) string {
	const enough = 200
	line := []rune(strings.Join(strings.Fields(message), " "))
	return string(line[:min(len(line), enough)])
}
