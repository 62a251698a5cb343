package prove

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// chances is how often an unchanged test may fail before it counts as failing: a flaky one is the most worth fixing.
const chances = 3

// baseline is what the tests did as they are.
type baseline struct {
	tests    []results.Attempt
	before   map[string]time.Duration // by key, for those that have passed
	unstable map[string]string        // the failures of those that have failed
	errors   map[string]bool
	bypassed map[string]bool // the files whose overlay the runner did not read
	notes    rewrite.Notes
	took     time.Duration
}

func (b *baseline) learn(o *outcome) {
	for _, test := range o.attempts {
		key := test.ID.Key()
		if _, passed := b.before[key]; !passed && b.unstable[key] == "" && (o.passes(test) || o.failures[key] != "") {
			b.tests = append(b.tests, test)
		}
		if o.passes(test) {
			b.before[key] = o.passed[key]
		}
	}
	maps.Copy(b.unstable, o.failures)
	maps.Copy(b.errors, runner.SetOf(o.errors))
}

func (p *prover) say(format string, arguments ...any) {
	p.Say(string(p.job.Runner) + ": " + fmt.Sprintf(format, arguments...))
}

// runBaseline finds the tests of each change, and refuses those whose tests do not pass or reach it.
func (p *prover) runBaseline(ctx context.Context) {
	p.baseline = baseline{before: map[string]time.Duration{}, unstable: map[string]string{}, errors: map[string]bool{}, bypassed: map[string]bool{}, notes: rewrite.Notes{}}
	for _, f := range p.files {
		if f.unit = f.Path(); p.job.Traits().Isolation == runner.PerPackage {
			f.unit = path.Dir(f.Path())
		}
	}
	p.say("running %s unchanged", report.Count(len(p.files), "test file"))
	took := p.trace(ctx, p.files)
	for range chances - 1 {
		if failing := filesOf(runner.Those(changesOf(p.files, open), func(c *change) bool { return p.failureOf(c) != "" })); len(failing) > 0 && p.trouble == "" && ctx.Err() == nil {
			p.trace(ctx, failing)
		}
	}
	p.took = took
	for _, c := range changesOf(p.files, open) {
		if reason := p.unfit(c); reason != "" {
			c.refuse(reason)
		}
	}
	p.timeAlone(ctx)
}

func (p *prover) trace(ctx context.Context, files []*file) time.Duration {
	w, err := newWatched()
	if err != nil {
		p.trouble = err.Error()
		return 0
	}
	for _, f := range files {
		marks, byTest := marksOf(f.File.File)
		for _, c := range f.changes {
			at := c.Findings[0].Location.Span.Lo
			marks[at] = cmp.Or(marks[at], c.id)
			c.mark = marks[at]
		}
		f.tally = byTest
		w.add(f, f.File.File, marks)
	}
	t := units(files)
	t.Overlay = w.Overlay
	o := p.run(ctx, t)
	if !o.started {
		p.trouble = o.errors[0]
	}
	p.learn(o)
	maps.Copy(p.bypassed, runner.SetOf(o.bypassed))
	maps.Copy(p.notes, w.notes())
	for _, f := range files {
		p.locate(f)
	}
	return o.took
}

// locate joins a file's changes to the tests that ran.
func (p *prover) locate(f *file) {
	keys := runner.SetOf(runner.Distinct(runner.Those(p.job.Own, func(m runner.Member) bool { return m.File == f.Path() }), runner.Member.Key))
	f.attempts = runner.Those(p.tests, func(test results.Attempt) bool { return test.ID.Name != "" && keys[p.job.KeyOf(test)] })
	locator, declarations := f.Locator(), map[testid.ID]*model.Block{}
	for _, test := range f.attempts {
		declarations[test.ID] = locator.Locate(test.ID.Name, 0) // the marks have moved the lines
	}
	for _, c := range f.changes {
		c.tests = runner.Those(f.attempts, func(test results.Attempt) bool { return c.Scope == f.Root || declarations[test.ID].Within(c.Scope) })
		if len(c.tests) == 0 { // its name is computed, or is another's too
			c.tests = runner.Those(f.attempts, func(test results.Attempt) bool {
				return declarations[test.ID] == nil || c.Scope.Within(declarations[test.ID])
			})
		}
	}
}

// failureOf says how a test of a change failed, if it has never passed.
func (p *prover) failureOf(c *change) string {
	for _, test := range c.tests {
		if _, passed := p.before[test.ID.Key()]; !passed {
			return p.unstable[test.ID.Key()]
		}
	}
	return ""
}

func (p *prover) unfit(c *change) string {
	whole := p.unstable[testid.ID{File: c.file.unit}.Key()]
	switch {
	case p.trouble != "":
		return "the tests cannot be run: " + p.trouble
	case p.bypassed[c.file.Path()]:
		return "the runner does not read its tests in a way that lets changes be tried"
	case p.failureOf(c) != "":
		return "the test fails as it is: " + p.failureOf(c)
	case len(c.file.attempts) == 0 && (whole != "" || len(p.errors) > 0):
		return "the tests do not run as they are: " + cmp.Or(append([]string{whole}, slices.Sorted(maps.Keys(p.errors))...)...)
	case len(c.tests) == 0 || c.Scope.Role == model.Test && c.Scope.Span.Contains(c.Findings[0].Location.Span) && !p.notes.Has(c.mark, rewrite.Reached):
		return "the code does not run here, so nothing can prove a change to it"
	}
	return ""
}

// timeAlone runs the tests as later trials will: without the others, and without marks.
func (p *prover) timeAlone(ctx context.Context) {
	changes := changesOf(p.files, open)
	for round := 0; round < chances && len(changes) > 0 && ctx.Err() == nil; round++ {
		o := p.run(ctx, only(changes))
		maps.Copy(p.errors, runner.SetOf(o.errors))
		changes = runner.Those(changes, func(c *change) bool {
			for _, test := range runner.Those(c.tests, o.passes) {
				p.before[test.ID.Key()] = o.passed[test.ID.Key()]
			}
			return len(runner.Those(c.tests, o.passes)) < len(c.tests)
		})
	}
	for _, c := range changes {
		c.file.tangled = true
	}
}
