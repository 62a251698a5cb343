package hunt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/locate"
)

// Selection narrows a hunt within the planned files.
type Selection struct {
	Index   *locate.Index
	Names   flaky.Names
	Changes *gitrepo.Changes // nil for all tests
}

// target is a job with the options that run the chosen tests, and perhaps others that cannot be left out.
type target struct {
	job     *runner.Job
	options runner.Trial
	wants   func(results.Attempt) bool
}

// targets leaves out the jobs without a chosen test. A shuffled hunt runs the chosen tests' files
// whole, in Go their packages, since a test alone has no order.
func (s Selection) targets(jobs []*runner.Job, shuffled bool) []*target {
	var targets []*target
	for _, job := range jobs {
		t := &target{job: job, wants: s.wants}
		if s.Changes != nil || len(s.Names) > 0 && !job.Traits().Opaque {
			if t.options = s.narrow(job); len(t.options.Files) == 0 {
				continue
			}
		}
		if shuffled || job.Traits().Opaque {
			t.options.Tests = nil
		}
		if shuffled && inPackages(job) && t.options.Files != nil {
			t.options.Files = packagesOf(t.options.Files)
		}
		targets = append(targets, t)
	}
	return targets
}

func packagesOf(files []string) []string {
	folders := make([]string, len(files))
	for i, file := range files {
		folders[i] = path.Dir(file)
	}
	return slices.Compact(folders)
}

// narrow returns the files that hold a chosen test, and the tests too if a runner would know them
// all by the names in the source.
func (s Selection) narrow(job *runner.Job) runner.Trial {
	var options runner.Trial
	byName := true
	for _, file := range job.Files {
		if s.Changes != nil && !s.Changes.Has(file) {
			continue
		}
		parsed := s.Index.Model(file)
		if parsed == nil || len(parsed.Tests) == 0 { // only the runner can tell
			options.Files, byName = append(options.Files, file), false
			continue
		}
		chosen := slices.DeleteFunc(s.touched(parsed), func(test *model.Block) bool { return !s.mayName(test) })
		if len(chosen) > 0 {
			options.Files = append(options.Files, file)
		}
		for _, test := range chosen {
			attempt, exact := asAttempt(job, test)
			if byName = byName && exact; job.Has(attempt) {
				options.Tests = append(options.Tests, attempt)
			}
		}
	}
	if !byName {
		options.Tests = nil
	} else if options.Tests == nil {
		options.Files = nil
	}
	return options
}

func asAttempt(job *runner.Job, test *model.Block) (attempt results.Attempt, exact bool) {
	titles, file := test.Patterns(), test.File.Path()
	switch {
	case inPackages(job):
		file, titles = path.Dir(file), titles[:1]
	case !job.Traits().NestedNames:
		titles = titles[len(titles)-1:]
	}
	name := strings.Join(titles, " > ")
	return results.Attempt{ID: testid.ID{File: file, Name: name}, Titles: titles},
		!strings.Contains(name, model.Unknown) && job.Traits().ExactNames && (!job.Traits().NestedNames || !test.Inherits(model.Parameterised))
}

// mayName allows for the parts of a name that exist only at run time.
func (s Selection) mayName(test *model.Block) bool {
	declared := strings.Join(test.Patterns(), " ")
	return s.Names.Match(declared) || slices.ContainsFunc(s.Names, func(name string) bool {
		name, pattern := flaky.Loosely(name), flaky.Loosely(declared)
		own := flaky.Loosely(test.Patterns()[len(test.Patterns())-1])
		return model.MatchesPattern(pattern, name) || model.MatchesPattern(own, name) && own != model.Unknown ||
			test.File.Lang != model.JS && strings.HasPrefix(name, own+" ") // a subtest or a data set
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

func (s Selection) wants(attempt results.Attempt) bool {
	if !s.Names.Match(attempt.ID.Name) {
		return false
	}
	if s.Changes == nil {
		return true
	}
	file, declaration := s.Index.Test(attempt.ID, attempt.Line)
	return s.Changes.Has(file) && (declaration == nil || slices.Contains(s.touched(declaration.File), declaration))
}

// nothingError is nil for a change that touched no test, which is no mistake.
func (s Selection) nothingError() error {
	if s.Changes != nil {
		return nil
	}
	return fmt.Errorf("no test's name holds %q; give --test a part of the name as the source spells it, or name the test's file instead", strings.Join(s.Names, `" or "`))
}
