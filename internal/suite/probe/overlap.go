package probe

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/runner"
	c "github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/suite/flaky/hunt"
)

// overlap makes files overlap that were seen to use the same port or path.
func (p *prober) overlap(ctx context.Context, g group) {
	candidates := runner.Those(g.subjects(), func(t *subject) bool { return t.isOpen() && len(t.resources()) > 0 })
	if g.job.Lacks(c.During) != "" || len(candidates) == 0 || ctx.Err() != nil {
		return
	}
	users := map[string][]*subject{}
	for _, t := range slices.Concat(p.subjects(), p.bystanders(ctx, g, candidates)) {
		for _, resource := range t.resources() {
			if t.batch.Job == g.job {
				users[resource] = append(users[resource], t)
			}
		}
	}
	const mostEach = 2
	for _, t := range candidates {
		t.tried[c.Parallel] = true
		resources := t.resources()
		slices.SortStableFunc(resources, func(a, b string) int { return len(b) - len(a) }) // a file before its folder
		for _, resource := range resources {
			at := slices.IndexFunc(users[resource], func(other *subject) bool { return other.ID.File != t.ID.File })
			if at < 0 || len(t.leads) >= 2*mostEach {
				continue
			}
			other := users[resource][at]
			if filepath.IsAbs(resource) {
				resource = shorten(g.job, resource)
				t.leads = append(t.leads, lead{conditions: []c.Condition{c.Of(c.Around, other.ID.File).At(resource)}})
			}
			t.leads = append(t.leads, lead{conditions: []c.Condition{c.Of(c.During, other.ID.File).At(resource)}})
		}
	}
	for _, t := range candidates { // one at a time, since they share
		leads := runner.Those(t.leads, func(l lead) bool { return l.failure == nil })
		t.leads = runner.Those(t.leads, func(l lead) bool { return l.failure != nil })
		for _, l := range leads {
			if !t.isOpen() || ctx.Err() != nil {
				break
			}
			if t.proof = p.prove(ctx, t, append(l.conditions, t.company()...)); t.proof != nil {
				p.say("flaky: %s %s", t.ID.Name, p.detail(t))
			}
		}
	}
}

// shorten names a path in the project from its root, so that the trigger holds in another checkout.
func shorten(job *runner.Job, file string) string {
	if relative := job.FromRunner(file); filepath.IsLocal(relative) {
		return "./" + relative
	}
	return file
}

// bystanders surveys the job's files that were not chosen, if a chosen test could collide with them.
func (p *prober) bystanders(ctx context.Context, g group, candidates []*subject) []*subject {
	chosen := g.batches[0].Target
	if len(chosen.Trial.Files)+len(chosen.Trial.Tests) == 0 || !slices.ContainsFunc(candidates, func(t *subject) bool { return !t.isContained() }) {
		return nil
	}
	own := runner.SetOf(runner.Distinct(g.subjects(), func(t *subject) string { return t.ID.File }))
	files := runner.Those(g.job.Files, func(file string) bool { return !own[unitOf(g.job, file)] })
	if len(files) == 0 {
		return nil
	}
	others := group{job: g.job, batches: divide(&hunt.Target{Job: g.job}, files, nil)}
	within, cancel := context.WithTimeout(ctx, p.Budget/6)
	defer cancel()
	each(within, others, others.batches, func(b *batch) {
		b.adopt(p.run(within, arm{batch: b, files: b.files, limit: p.Budget}))
	})
	return others.subjects()
}

// runOverlapped stops one process once it has the port or path, runs the other, and lets the first go on.
func (p *prober) runOverlapped(ctx context.Context, t *subject, own arm) *result {
	trigger := own.conditions[0]
	resource := trigger.Places[0]
	if strings.HasPrefix(resource, "./") {
		resource = t.batch.Job.Tree.Abs(resource)
	}
	other := arm{batch: t.batch, files: []string{trigger.Amount}, limit: p.Budget / 5, sole: true, locked: true}
	claims := own.claims()
	maps.Copy(claims, map[string]bool{trigger.Amount: true, outsideWorld: true})
	defer p.locks.take(claims)()
	own.locked = true

	gate := filepath.Join(p.scratch, rand.Text())
	holder, visitor := other, own
	if trigger.How == c.Around {
		holder, visitor = own, other
	}
	holder.conditions, holder.limit = append(slices.Clone(holder.conditions), c.Of(c.Hold, gate).At(resource)), p.Budget/2
	ended := make(chan *result, 1)
	go func() { ended <- p.run(ctx, holder) }()
	for !exists(gate) && len(ended) == 0 {
		time.Sleep(5 * time.Millisecond)
	}
	var visited *result
	if trigger.Amount == "" {
		time.Sleep(t.heldFor)
	} else {
		visited = p.run(ctx, visitor)
		t.heldFor = cmp.Or(visited.Duration, t.heldFor)
	}
	_ = os.Remove(gate) // there is none if the holder never acquired it
	if held := <-ended; trigger.How == c.Around {
		return held
	}
	return visited
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}
