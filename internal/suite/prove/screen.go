package prove

import (
	"context"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// screen watches changed tests: each must pass, run the assertions that it ran before, and give its change's own evidence.
func (p *prover) screen(ctx context.Context, _, batch []*change) (faults []fault) {
	p.say("trying %s", report.Count(len(batch), "change"))
	w, err := newWatched()
	if err != nil {
		return []fault{{reason: err.Error(), suspects: batch}}
	}
	judges, tallies := map[*change]rewrite.Judge{}, map[*file]tally{}
	for _, f := range filesOf(batch) {
		var edits []rewrite.Edit
		for _, c := range f.own(batch) {
			own := c.Edits
			if c.Watch != nil {
				own, judges[c] = c.Watch(rewrite.Watching{ID: c.id, Took: p.timeBefore(c.tests), Notes: p.notes[f.Path()]})
			}
			edits = append(edits, own...)
		}
		version := p.render(f, f.own(batch), edits)
		if version == nil || len(version.Tests) != len(f.Tests) {
			faults, batch = append(faults, fault{reason: unparsable, suspects: f.own(batch)}), without(batch, f.own(batch))
			continue
		}
		marks, byTest := marksOf(version)
		tallies[f] = byTest
		w.add(f, version, marks)
	}
	o := &outcome{}
	if t := only(batch); len(batch) > 0 {
		t.Overlay, t.Limit = w.Overlay, time.Duration(min(len(t.Tests), 8))*15*time.Second // some may run into their own limits
		o = p.run(ctx, t)
	}
	notes, failures := w.notes(), p.failures(o, batch)
	for _, c := range batch {
		involved := func(f fault) bool { return slices.Contains(f.suspects, c) || slices.Contains(f.unproven, c) }
		refusal := ""
		if judge := judges[c]; judge != nil {
			c.evidence, refusal = judge(notes)
		}
		if slices.ContainsFunc(failures, involved) {
			if notes.Decide(c.id) && refusal != "" { // they say more than the failure does
				faults = append(faults, fault{reason: refusal, suspects: []*change{c}})
			}
			continue
		}
		ran, missed := tallies[c.file].count(c.file.Tests, c.Scope, notes)
		ranBefore, missedBefore := c.file.tally.count(c.file.Tests, c.Scope, p.notes)
		switch c.assertions = ranBefore; {
		case refusal != "":
			faults = append(faults, fault{reason: refusal, suspects: []*change{c}})
		case ran < ranBefore || missed > missedBefore:
			faults = append(faults, fault{reason: "with the change, the test no longer runs all its assertions", suspects: c.neighbours(batch)})
		}
	}
	return append(faults, failures...)
}

// neighbours returns the changes to the same tests, with itself.
func (c *change) neighbours(batch []*change) []*change {
	return slices.DeleteFunc(c.file.own(batch), func(other *change) bool { return !other.Scope.Within(c.Scope) && !c.Scope.Within(other.Scope) })
}
