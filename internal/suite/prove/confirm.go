package prove

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/probe"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// confirmation runs files exactly as they would be saved. A fault takes its file or package out of the later steps.
type confirmation struct {
	*prover
	changes []*change
	texts   map[*file]*source.File
	faults  []fault
}

func (p *prover) confirm(ctx context.Context, kept, batch []*change) []fault {
	p.say("proving %s", report.Count(len(batch), "change"))
	k := &confirmation{prover: p, texts: map[*file]*source.File{}}
	for _, unit := range units(filesOf(batch)).Files {
		k.changes = slices.Concat(k.changes, inUnit(kept, unit), inUnit(batch, unit))
	}
	steps := []func(context.Context) []fault{k.finish}
	for range p.Runs - 1 {
		steps = append(steps, k.repeat)
	}
	for _, step := range append(steps, k.checkTypes, k.runAll, k.replay) {
		if len(k.changes) == 0 || ctx.Err() != nil {
			break
		}
		k.drop(step(ctx))
	}
	for _, f := range filesOf(k.changes) {
		f.after = k.texts[f]
	}
	return k.faults
}

func (k *confirmation) drop(faults []fault) {
	var dropped []*change
	for _, f := range faults {
		for _, unit := range units(filesOf(f.suspects)).Files {
			f.unproven = append(f.unproven, inUnit(k.changes, unit)...)
		}
		k.faults, dropped = append(k.faults, f), append(dropped, f.unproven...)
	}
	k.changes = without(k.changes, dropped)
}

// finish makes the text of each file, in the project's format if the file was in it.
func (k *confirmation) finish(ctx context.Context) (faults []fault) {
	for _, f := range filesOf(k.changes) {
		own := among(k.changes, f.changes)
		var edits []rewrite.Edit
		for _, c := range own {
			edits = append(edits, c.Edits...)
		}
		version := k.render(f, own, edits)
		if version == nil {
			faults = append(faults, fault{reason: unparsable, suspects: own})
			continue
		}
		text, err := k.format(ctx, f, version.Source)
		if k.texts[f] = text; err != nil {
			faults = append(faults, fault{reason: "the changed file cannot be formatted: " + headline(err.Error()), suspects: own})
		}
	}
	return faults
}

func (k *confirmation) overlay() runner.Overlay {
	overlay := runner.Overlay{Files: map[string][]byte{}}
	for _, f := range filesOf(k.changes) {
		overlay.Files[f.Path()] = f.Source.Encoding.Encode(k.texts[f].Text)
	}
	return overlay
}

func (k *confirmation) runChanged(ctx context.Context, t runner.Trial) *outcome {
	t.Overlay = k.overlay()
	o := k.run(ctx, t)
	for key, took := range o.passed {
		k.after[key] = append(k.after[key], took)
	}
	return o
}

func (k *confirmation) repeat(ctx context.Context) []fault {
	return k.failures(k.runChanged(ctx, only(k.changes)), k.changes)
}

// runAll runs the changed tests among the others. One of those may be flaky by itself: it is
// held against the changes if it fails twice with them, and then passes without.
func (k *confirmation) runAll(ctx context.Context) []fault {
	o := k.runChanged(ctx, units(filesOf(k.changes)))
	faults, broken := k.failures(o, k.changes), k.brokenIn(o, k.tests)
	if len(faults) > 0 {
		broken = runner.Those(broken, func(test results.Attempt) bool {
			return !slices.ContainsFunc(faults, func(f fault) bool { return len(inUnit(f.suspects, test.ID.File)) > 0 })
		})
	}
	if len(broken) == 0 {
		return faults
	}
	again := runner.Trial{Files: runner.Distinct(broken, func(test results.Attempt) string { return test.ID.File })}
	o = k.runChanged(ctx, again)
	faults = append(faults, k.failures(o, runner.Those(k.changes, func(c *change) bool { return slices.Contains(again.Files, c.file.unit) }))...)
	if broken = k.brokenIn(o, broken); len(broken) > 0 {
		k.learn(k.run(ctx, again))
	}
	for _, test := range k.brokenIn(o, broken) {
		faults = append(faults, fault{reason: fmt.Sprintf("with the change, %s no longer passes: %s", test.ID.Name, o.failures[test.ID.Key()]), suspects: inUnit(k.changes, test.ID.File)})
	}
	return faults
}

// brokenIn returns the tests beside the changes that have always passed without them, and now did not.
func (k *confirmation) brokenIn(o *outcome, tests []results.Attempt) []results.Attempt {
	changed := runner.SetOf(units(filesOf(k.changes)).Files)
	return runner.Those(tests, func(test results.Attempt) bool {
		_, hasRun := o.failures[test.ID.Key()]
		// A subtest may have a name of the moment, and its parent answers for it.
		isSubtest := k.job.Traits().Isolation == runner.PerPackage && strings.Contains(test.ID.Name, "/")
		return changed[test.ID.File] && k.unstable[test.ID.Key()] == "" && !o.passes(test) && (hasRun || !isSubtest)
	})
}

// replay runs each test under the trigger that a probe has found for it.
func (k *confirmation) replay(ctx context.Context) (faults []fault) {
	triggers := probe.Recorded(k.Lint.Root)
	for _, test := range only(k.changes).Tests {
		trigger := triggers[test.ID.Key()]
		suspects := runner.Those(k.changes, func(c *change) bool { return c.touches(test) })
		if trigger == nil || len(suspects) == 0 {
			continue
		}
		spelled := strings.Join(runner.Distinct(trigger, condition.Condition.String), " and ")
		switch rate, err := probe.Replay(ctx, k.job, runner.Trial{Overlay: k.overlay(), Limit: k.Timeout}, test, trigger); {
		case err != nil:
			faults = append(faults, fault{reason: "the test could not be tried under its trigger, " + spelled + ": " + headline(err.Error()), suspects: suspects})
		case rate.Failed > 0:
			faults = append(faults, fault{reason: "with the change, the test still fails under its trigger, " + spelled, suspects: suspects})
		}
		for _, c := range suspects {
			if !slices.Contains(c.triggers, spelled) {
				c.triggers = append(c.triggers, spelled)
			}
		}
	}
	return faults
}
