// Package verify runs the tests that show whether a blocker is gone.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/adapters"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
	"github.com/testvet/testvet/internal/suite/debt"
)

// Rounds is how often each affected test must pass.
const Rounds = 3

// Request says what to verify.
type Request struct {
	Plan     runner.Request // without paths
	DebtFile string
	ID       string
	Timeout  time.Duration
	Say      func(step string)
}

// Result is what a verification showed.
type Result struct {
	Blocker      *debt.Blocker // as it is now stored
	Prerequisite *Check        // nil if the blocker names no test of its own
	Features     []*Check      // empty if the prerequisite still fails
}

// Check is the outcome of one test.
type Check struct {
	debt.Test
	Feature string
	Passes  int
	Problem string // why it did not pass; empty if it did each time

	titles []string // other tools record a title, not a test's name
}

// Run verifies a blocker and stores the outcome. The debt file is not locked while tests run.
func Run(ctx context.Context, request Request) (*Result, error) {
	file, err := debt.Load(request.DebtFile)
	if err != nil {
		return nil, err
	}
	blocker, err := file.Find(request.ID)
	if err != nil {
		return nil, err
	}
	result := &Result{}
	if err := result.check(ctx, request, blocker); err != nil {
		return nil, err
	}
	passed := func(feature *debt.Feature) bool {
		return slices.ContainsFunc(result.Features, func(c *Check) bool {
			return c.Test == feature.Test && c.Feature == feature.Feature && c.Passes == Rounds
		})
	}
	now := time.Now()
	return result, debt.Update(ctx, request.DebtFile, now, func(file *debt.File) (err error) {
		if result.Blocker, err = file.Find(blocker.ID); err == nil {
			result.Blocker.Attempted(result.Prerequisite == nil || result.Prerequisite.Problem == "", passed, now)
		}
		return err
	})
}

func (r *Result) check(ctx context.Context, request Request, blocker *debt.Blocker) error {
	var features []*Check
	for _, feature := range blocker.Features {
		features = append(features, &Check{Test: feature.Test, Feature: feature.Feature, titles: []string{feature.Feature, feature.Story}})
		request.Plan.Paths = append(request.Plan.Paths, clean(feature.File))
	}
	if blocker.OwnTest != nil {
		r.Prerequisite = &Check{Test: *blocker.OwnTest}
		request.Plan.Paths = append(request.Plan.Paths, clean(blocker.OwnTest.File))
	}
	if len(request.Plan.Paths) == 0 {
		return fmt.Errorf("the blocker %s names no test, so nothing can verify it; close it with `testvet debt wont-fix`", blocker.ID)
	}
	request.Plan.Anywhere = true
	jobs, _, err := adapters.Plan(ctx, request.Plan)
	if err = cmp.Or(err, runner.Refusal(jobs)); err != nil {
		return err
	}
	defer runner.Finish(ctx, jobs, nil) // only the tests say whether the blocker is gone
	if r.Prerequisite != nil {
		request.Say("running the prerequisite's own test")
		if err := runOnce(ctx, jobs, []*Check{r.Prerequisite}, request.Timeout); err != nil || r.Prerequisite.Problem != "" {
			return err
		}
	}
	r.Features = slices.Clone(features)
	for round := 1; round <= Rounds && len(features) > 0; round++ {
		request.Say(fmt.Sprintf("running the affected tests, round %d of %d", round, Rounds))
		if err := runOnce(ctx, jobs, features, request.Timeout); err != nil {
			return err
		}
		features = slices.DeleteFunc(features, func(c *Check) bool { return c.Problem != "" })
	}
	return nil
}

func clean(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

// runOnce gives each check a pass or a problem.
func runOnce(ctx context.Context, jobs []*runner.Job, checks []*Check, timeout time.Duration) error {
	reports := map[*Check]*results.Report{}
	for _, job := range jobs {
		options := runner.Trial{NoRetries: true, Limit: timeout}
		own := slices.DeleteFunc(slices.Clone(checks), func(c *Check) bool { return !slices.Contains(job.Files, clean(c.File)) && !job.Traits().Opaque })
		for _, check := range own {
			options.Tests = append(options.Tests, results.Attempt{ID: testid.ID{File: clean(check.File), Name: check.Name}, Titles: check.path()})
		}
		if len(own) == 0 {
			continue
		}
		outcome := trial.Run(ctx, job, options)
		switch {
		case ctx.Err() != nil:
			return errors.New("the verification was interrupted; the debt file is unchanged")
		case !outcome.Started:
			return fmt.Errorf("cannot run the tests: %s", outcome.Report.Errors[0].Message)
		}
		for _, check := range own {
			if job.Traits().Opaque && len(check.own(outcome.Report.Attempts)) == 0 && reports[check] != nil {
				continue // it ran other tests
			}
			if reports[check] == nil {
				reports[check] = &results.Report{}
			}
			reports[check].Attempts = append(reports[check].Attempts, outcome.Report.Attempts...)
			if !outcome.Empty {
				reports[check].Errors = append(reports[check].Errors, outcome.Report.Errors...)
			}
		}
	}
	for _, check := range checks {
		if check.Problem = check.problem(reports[check]); check.Problem == "" {
			check.Passes++
		}
	}
	return nil
}

func (c *Check) path() []string {
	if c.Name == "" {
		return nil
	}
	return strings.Split(c.Name, " > ")
}

func (c *Check) problem(report *results.Report) string {
	if report == nil {
		return "no runner has this file among its tests; if it moved, correct testFile in the debt file"
	}
	attempts := c.own(report.Attempts)
	for _, attempt := range attempts {
		switch {
		case attempt.Status == results.Failed:
			return attempt.Failures[0].Message
		case attempt.Status == results.Blocked:
			return "it did not run, because something before it failed"
		case attempt.PassedOnRetry():
			return "it passed only on a retry"
		}
	}
	switch {
	case len(report.Errors) > 0:
		return report.Errors[0].Message
	case len(attempts) == 0:
		return "the runner found no such test; if it was renamed, correct testName in the debt file"
	case !slices.ContainsFunc(attempts, func(a results.Attempt) bool { return a.Status == results.Passed }):
		return "it was skipped"
	}
	return ""
}

// own picks the attempts of the check's test, and the failure of its file as a whole.
func (c *Check) own(attempts []results.Attempt) []results.Attempt {
	inFile := slices.DeleteFunc(slices.Clone(attempts), func(a results.Attempt) bool {
		return a.ID.File != clean(c.File) && a.ID.File != path.Dir(clean(c.File))
	})
	named := slices.DeleteFunc(slices.Clone(inFile), func(a results.Attempt) bool { return a.ID.Name != "" && !c.names(a) })
	if len(named) == 0 && c.Name == "" {
		return inFile
	}
	return named
}

func (c *Check) names(attempt results.Attempt) bool {
	name := testid.Fold(attempt.ID.Name)
	if wanted := testid.Fold(c.Name); wanted != "" {
		return name == wanted || strings.HasPrefix(name, wanted+"/") || strings.HasPrefix(name, wanted+" with data set ")
	}
	return slices.ContainsFunc(c.titles, func(title string) bool {
		return name == testid.Fold(title) || len(attempt.Titles) > 0 && attempt.Titles[len(attempt.Titles)-1] == title
	})
}
