package hunt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/adapters"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/locate"
)

// Plan returns the jobs for a hunt or a probe, which the caller hands to runner.Finish in the end.
func Plan(ctx context.Context, request runner.Request) ([]*runner.Job, []finding.Notice, error) {
	jobs, notices, err := adapters.Plan(ctx, request)
	if err = cmp.Or(err, runner.Refusal(jobs)); err == nil && len(jobs) == 0 {
		err = errors.New("found no tests that a known runner runs; check the paths, or see `testvet run --dry-run`")
	}
	return jobs, notices, err
}

// Selection narrows a hunt or a probe within the planned files.
type Selection struct {
	Index   *locate.Index
	Names   flaky.Names
	Changes *gitrepo.Changes // nil for all tests
}

// choice is a selection that has been held against the source. It is safe for concurrent use.
type choice struct {
	Selection
	exact, loose flaky.Names // those of the Names that are a test's whole name, and the rest
	mutex        sync.Mutex  // guards Index
}

// Target is a job with the trial that runs the chosen tests, and perhaps others that cannot be left out.
// Without more, it wants all tests.
type Target struct {
	Job   *runner.Job
	Trial runner.Trial
	*choice
}

// Targets leaves out the jobs without a chosen test, and gives an error if that is all of them, unless
// a change touched no test. A shuffled hunt runs the chosen tests' files whole, in Go their packages,
// since a test alone has no order.
func (s Selection) Targets(jobs []*runner.Job, shuffled bool) (targets []*Target, err error) {
	c := &choice{Selection: s}
	for _, name := range s.Names {
		if slices.ContainsFunc(jobs, func(job *runner.Job) bool { return s.declares(job, name) }) {
			c.exact = append(c.exact, name)
		} else {
			c.loose = append(c.loose, name)
		}
	}
	for _, job := range jobs {
		t := &Target{Job: job, choice: c}
		if s.Changes != nil || len(s.Names) > 0 && !job.Traits().Opaque {
			if t.Trial = c.narrow(job); len(t.Trial.Files) == 0 {
				continue
			}
		}
		if shuffled || job.Traits().Opaque {
			t.Trial.Tests = nil
		}
		if shuffled && inPackages(job) && t.Trial.Files != nil {
			t.Trial.Files = runner.Distinct(t.Trial.Files, path.Dir)
		}
		targets = append(targets, t)
	}
	if targets == nil && s.Changes == nil {
		err = fmt.Errorf("no test's name holds %q; give --test a part of the name as the source spells it, or name the test's file instead", strings.Join(s.Names, `" or "`))
	}
	return targets, err
}

// declares reports whether a name is that of one of the job's tests, or in Go of a subtest of one.
func (s Selection) declares(job *runner.Job, name string) bool {
	if inPackages(job) {
		return slices.ContainsFunc(job.Own, func(m runner.Member) bool { return m.Test == functionOf(name) })
	}
	return slices.ContainsFunc(job.Files, func(file string) bool {
		parsed := s.Index.Model(file)
		return parsed != nil && slices.ContainsFunc(parsed.Tests, func(test *model.Block) bool { return isCalled(test, name) })
	})
}

func functionOf(name string) string {
	function, _, _ := strings.Cut(name, "/")
	return function
}

// isCalled allows for a data set after the name.
func isCalled(test *model.Block, name string) bool {
	titles := test.Patterns()
	return flaky.IsCalled(strings.Join(titles, " > "), name) || test.File.Lang != model.JS && flaky.IsCalled(name, titles[len(titles)-1])
}

// narrow returns the files that hold a chosen test, and the tests too if a runner would know them
// all by the names in the source.
func (c *choice) narrow(job *runner.Job) (t runner.Trial) {
	byName := true
	for _, file := range job.Files {
		if c.Changes != nil && !c.Changes.Has(file) {
			continue
		}
		tests, complete := c.chosenIn(job, file)
		if tests = runner.Those(tests, job.Has); len(tests) > 0 || !complete {
			t.Files, t.Tests, byName = append(t.Files, file), append(t.Tests, tests...), byName && complete
		}
	}
	if !byName {
		t.Tests = nil
	}
	return t
}

// chosenIn returns a file's chosen tests. They are not complete if only the runner can tell some names.
func (c *choice) chosenIn(job *runner.Job, file string) (tests []results.Attempt, complete bool) {
	unit, functions := file, runner.Those(job.Own, func(m runner.Member) bool { return m.File == file && m.Test != "" })
	if inPackages(job) {
		unit = path.Dir(file)
	}
	add := func(titles ...string) {
		tests = append(tests, results.Attempt{ID: testid.ID{File: unit, Name: strings.Join(titles, " > ")}, Titles: titles})
	}
	isFunction := func(name string) bool {
		return slices.ContainsFunc(functions, func(m runner.Member) bool { return m.Test == name })
	}
	for _, name := range c.exact {
		if isFunction(functionOf(name)) {
			add(strings.ReplaceAll(name, " ", "_"))
		}
	}
	parsed := c.Index.Model(file)
	switch {
	case inPackages(job) && len(c.exact) > 0 && len(c.loose) == 0:
		return tests, true
	case parsed == nil || len(parsed.Tests) == 0:
		return tests, len(c.exact) > 0 && len(c.loose) == 0
	}
	complete = job.Traits().ExactNames
	chosen := runner.Those(c.touched(parsed), c.mayName)
	for _, test := range chosen {
		switch titles := test.Patterns(); {
		case inPackages(job) && isFunction(titles[0]):
			add(titles[0])
		case inPackages(job): // a helper declares it, for any function
			for _, m := range functions {
				add(m.Test)
			}
			complete = complete && len(functions) > 0
		case job.Traits().NestedNames:
			add(titles...)
			complete = complete && !test.Inherits(model.Parameterised) && !strings.Contains(strings.Join(titles, " "), model.Unknown)
		default:
			add(titles[len(titles)-1])
			complete = complete && !strings.Contains(titles[len(titles)-1], model.Unknown)
		}
	}
	return tests, complete || len(chosen) == 0
}

// mayName allows for the parts of a name that exist only at run time.
func (c *choice) mayName(test *model.Block) bool {
	titles := test.Patterns()
	declared := strings.Join(titles, " ")
	return len(c.Names) == 0 || slices.ContainsFunc(c.exact, func(name string) bool { return isCalled(test, name) }) ||
		slices.ContainsFunc(c.loose, func(part string) bool {
			name, own := flaky.Loosely(part), flaky.Loosely(titles[len(titles)-1])
			return flaky.Names{part}.Match(declared) || model.MatchesPattern(flaky.Loosely(declared), name) ||
				model.MatchesPattern(own, name) && own != model.Unknown || test.File.Lang != model.JS && strings.HasPrefix(name, own+" ") // a subtest or a data set
		})
}

// touched returns the tests that the change touched: all of a file's if it touched a hook or a
// helper there, or nothing but the code between them.
func (s Selection) touched(file *model.File) []*model.Block {
	all := slices.Clone(file.Tests)
	if s.Changes == nil {
		return all
	}
	changed := func(block *model.Block) bool {
		extent := block.Extent()
		return s.Changes.Touches(file.Path(), file.Source.LineOf(extent.Lo), file.Source.LineOf(extent.Hi))
	}
	sharedChanged := slices.ContainsFunc(file.Blocks, func(block *model.Block) bool {
		isShared := block.Shape == model.Function && block.Role != model.Suite && !block.Role.InPlace() &&
			block.Enclosing(model.Test, model.Benchmark) == nil
		return isShared && changed(block)
	})
	if sharedChanged || !slices.ContainsFunc(all, changed) {
		return all
	}
	return slices.DeleteFunc(all, func(test *model.Block) bool { return !changed(test) })
}

// Wants reports whether a test that ran is a chosen one.
func (c *choice) Wants(attempt results.Attempt) bool {
	if c == nil {
		return true
	}
	name := attempt.ID.Name
	if len(c.Names) > 0 && !slices.ContainsFunc(c.exact, func(whole string) bool { return flaky.IsCalled(name, whole) }) && (len(c.loose) == 0 || !c.loose.Match(name)) {
		return false
	}
	if c.Changes == nil {
		return true
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	file, declaration := c.Index.Test(attempt.ID, attempt.Line)
	return c.Changes.Has(file) && (declaration == nil || slices.Contains(c.touched(declaration.File), declaration))
}

// Declares reports whether a test's source gives it an effect.
func (c *choice) Declares(attempt results.Attempt, effect model.Effect) bool {
	if c == nil || c.Index == nil {
		return false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	_, declaration := c.Index.Test(attempt.ID, attempt.Line)
	return declaration != nil && declaration.Inherits(effect)
}

// Only returns the target of one test.
func Only(job *runner.Job, test results.Attempt) *Target {
	names := flaky.Names{test.ID.Name}
	return &Target{Job: job, Trial: runner.Trial{Tests: []results.Attempt{test}}, choice: &choice{Selection: Selection{Names: names}, exact: names}}
}

// Widened is for a name that was taken for a subtest's whole name, and that none of the attempts has:
// it returns a target that runs the whole function, and takes the name for a part. Otherwise it returns nil.
func (t *Target) Widened(attempts []results.Attempt) *Target {
	isSubtest := func(test results.Attempt) bool { return strings.Contains(test.ID.Name, "/") }
	if t.choice == nil || !inPackages(t.Job) || !slices.ContainsFunc(t.Trial.Tests, isSubtest) || slices.ContainsFunc(attempts, t.Wants) {
		return nil
	}
	wider := &Target{Job: t.Job, Trial: t.Trial, choice: &choice{Selection: t.Selection, loose: t.Names}}
	wider.Trial.Tests = slices.Clone(t.Trial.Tests)
	for i, test := range wider.Trial.Tests {
		wider.Trial.Tests[i] = results.Attempt{ID: testid.ID{File: test.ID.File, Name: functionOf(test.ID.Name)}}
	}
	return wider
}
