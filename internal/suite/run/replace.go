package run

import (
	"path"
	"slices"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
)

// absentAttempt selects a test that no report has named yet. Outside a package it takes the whole file,
// since a declared title may be a pattern.
func (p *part) absentAttempt(test *Test) results.Attempt {
	if p.traits.Isolation == runner.PerPackage {
		return results.Attempt{ID: testid.ID{File: path.Dir(test.File), Name: test.Name}}
	}
	return results.Attempt{ID: testid.ID{File: test.File}}
}

// replace takes the outcomes of a rerun of some tests, or of all, and returns their keys. A failure
// gives way only to a new outcome: a filter that matched nothing must not look like a cure.
func (p *part) replace(outcome *trial.Outcome, asked []results.Attempt, fix string) map[string]bool {
	wanted := map[string]bool{}
	for _, attempt := range asked {
		wanted[attempt.ID.Key()] = true
	}
	before := map[string]bool{}
	for _, attempt := range p.attempts {
		before[attempt.ID.Key()] = true
	}
	ran, reached := map[string]bool{}, map[string]bool{}
	var fresh []results.Attempt
	for _, attempt := range outcome.Report.Attempts {
		key := attempt.ID.Key()
		// Runners report the tests that a filter left out as skipped.
		if len(asked) > 0 && before[key] && (!wanted[key] || attempt.Status == results.Skipped) {
			continue
		}
		fresh, ran[key], reached[attempt.ID.File] = append(fresh, attempt), true, true
		if attempt.Status == results.Passed {
			p.mended[key] = fix
		}
	}
	p.attempts = append(slices.DeleteFunc(p.attempts, func(old results.Attempt) bool {
		return ran[old.ID.Key()] || old.ID.Name == "" && wanted[old.ID.Key()] && reached[old.ID.File]
	}), fresh...)
	p.coverage = coverage.Merge(p.coverage, outcome.Coverage)
	if len(asked) == 0 {
		p.takeErrors(outcome)
	} else if !outcome.Empty {
		p.errors = append(p.errors, outcome.Report.Errors...)
	}
	return ran
}
