package probe

import (
	"context"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	c "github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Any two tests run one after the other in the usual order or in its reverse, so no seed is needed to name an order.

func with(tests []results.Attempt) (conditions []c.Condition) {
	for _, test := range tests {
		conditions = append(conditions, c.Of(c.With, test.ID.File+"::"+test.ID.Name))
	}
	return conditions
}

// companion returns the test that a condition names.
func (b *batch) companion(condition c.Condition) results.Attempt {
	file, name, _ := strings.Cut(condition.Amount, "::")
	if at := slices.IndexFunc(b.all, func(test results.Attempt) bool { return test.ID.File == file && test.ID.Name == name }); at >= 0 {
		return b.all[at]
	}
	return results.Attempt{ID: testid.ID{File: file, Name: name}, Titles: strings.Split(name, " > ")}
}

// mostCompanions keeps a filter of names within what a command line takes.
const mostCompanions = 200

// predecessors returns the tests that share a process with t and run before it, the nearest first.
func (t *subject) predecessors(reversed bool) []results.Attempt {
	all := runner.Those(t.batch.all, func(test results.Attempt) bool {
		return test.ID.Variant == t.ID.Variant && (test.ID.File == t.ID.File || t.batch.Job.Traits().Isolation == runner.PerRun)
	})
	if !reversed {
		slices.Reverse(all)
	}
	all = all[slices.IndexFunc(all, func(test results.Attempt) bool { return test.ID == t.ID })+1:]
	return all[:min(len(all), mostCompanions)]
}

// examineOrder finds the test after which another fails.
func (p *prober) examineOrder(ctx context.Context, t *subject, l lead) *proof {
	if t.batch.Declares(t.Attempt, model.Serial) {
		t.brittle = true
		return nil
	}
	if alone := t.tally(nil, 1); alone.Runs == 0 && p.fails(ctx, t, nil, 1) || alone.Runs > 0 && alone.Failed == alone.Runs {
		return p.examineBrittle(ctx, t)
	}
	order := runner.Those(l.conditions, func(one c.Condition) bool { return one.How == c.Reverse })
	others := runner.Those(t.predecessors(len(order) > 0), func(test results.Attempt) bool {
		return l.beside == nil || slices.ContainsFunc(l.beside, func(ran results.Attempt) bool { return ran.ID == test.ID })
	})
	after := func(some []results.Attempt) []c.Condition { return slices.Concat(with(some), order) }
	others = reduce(others, func(some []results.Attempt) bool { return ctx.Err() == nil && p.fails(ctx, t, after(some), 1) })
	const mostAccomplices = 4
	switch {
	case len(others) == 0:
		return nil
	case len(others) > mostAccomplices:
		return p.prove(ctx, t, append(order, way(c.InFile)))
	}
	return p.prove(ctx, t, after(others))
}

// examineBrittle is for a test that fails alone, and passed among the others.
func (p *prober) examineBrittle(ctx context.Context, t *subject) *proof {
	isSubtest := t.batch.Job.Traits().Isolation == runner.PerPackage && strings.Contains(t.ID.Name, "/")
	if t.brittle = true; isSubtest || t.batch.Declares(t.Attempt, model.Serial) {
		return nil
	}
	found := p.prove(ctx, t, []c.Condition{way(c.Alone)})
	if found == nil {
		t.brittle = t.tally([]c.Condition{way(c.Alone)}, 1).passes == 0
		return nil
	}
	passes := func(some []results.Attempt) bool {
		return ctx.Err() == nil && !p.fails(ctx, t, with(some), 1) && t.tally(with(some), 1).passes > 0
	}
	if needed := reduce(t.predecessors(false), passes); len(needed) == 1 && (t.tally(with(needed), 1).passes > 0 || passes(needed)) {
		t.needs = &needed[0].ID
	}
	return found
}
