package hunt

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/history"
)

const (
	maxSearches = 5   // failures examined in one hunt
	windowSize  = 150 // candidates in one name filter
	maxWindows  = 20
)

// followTrails looks for the test on which each failure depends.
func (h *hunter) followTrails(ctx context.Context) {
	suspects := slices.DeleteFunc(h.failures, func(f *sighting) bool {
		// Each probe of a hang would last until the time limit, and a test that both passed and
		// failed in a fixed order does not depend on the order.
		return !f.target.Job.Traits().KeepsOrder || f.attempt.Unfinished || h.Seed == 0 && h.passes[f.attempt.ID.Key()] != nil
	})
	// A test that never passed is most likely just broken.
	never := func(f *sighting) bool { return h.passes[f.attempt.ID.Key()] == nil }
	suspects = slices.Concat(slices.DeleteFunc(slices.Clone(suspects), never), slices.DeleteFunc(suspects, func(f *sighting) bool { return !never(f) }))
	for i, f := range suspects {
		key := f.attempt.ID.Key()
		trail := h.Trails[key]
		if i >= maxSearches {
			trail.Order = fmt.Sprintf("not examined, since a hunt examines %d failures; name it with --test", maxSearches)
		} else if ctx.Err() == nil {
			h.Say("checking whether the order matters to " + f.attempt.ID.Name)
			s := search{ctx: ctx, sighting: f, say: h.Say}
			s.follow(&trail, h.passes[key])
			if ctx.Err() != nil {
				return
			}
			if s.passesAlone && never(f) {
				h.recordLonePass(f)
			}
		}
		h.Trails[key] = trail
	}
}

// recordLonePass keeps the proof that a test which failed in every run is not simply broken.
func (h *hunter) recordLonePass(f *sighting) {
	run := h.template
	run.Started, run.Tests = h.Runs[len(h.Runs)-1].Started.Add(time.Millisecond), []history.Test{{ID: f.attempt.ID, Status: results.Passed}}
	h.record(&run)
}

// search runs one test with parts of the suite. Each runner shuffles before it filters by name, so
// with the same seed and files, the tests that are left keep their order.
type search struct {
	ctx context.Context
	*sighting
	say         func(string)
	passesAlone bool
}

// follow takes a run in which the test passed, or nil.
func (s *search) follow(trail *flaky.Trail, passing *sighting) {
	alone := s.status(s.ownFile(), nil)
	switch {
	case alone != results.Passed && alone != results.Failed:
		trail.Order = "unknown, since the runner could not run it alone"
	case alone == results.Failed && passing == nil:
		trail.Order, trail.Reproduce = "it fails alone too", s.alone()
	case !always(confirmations-1, func() bool { return s.status(s.ownFile(), nil) == alone }):
		trail.Order, trail.Reproduce = "it both passes and fails alone, so the order is not the cause", s.alone()
	case alone == results.Failed:
		trail.Order, trail.Reproduce = "it fails alone", s.alone()
		s.sighting = passing
		if needed, _ := s.culprits(results.Passed); needed != nil {
			trail.DependsOn, trail.Order = named(needed[0].ID), "it fails alone, and passes after "+names(needed)
		}
	default:
		s.passesAlone = true
		trail.Order = "it passes alone, but no other test was found to make it fail each time"
		if needed, files := s.culprits(results.Failed); needed != nil {
			trail.Polluter, trail.Order = named(needed[0].ID), "it passes alone, and fails after "+names(needed)
			trail.Reproduce = s.command(files, needed)
		}
	}
}

func names(tests []results.Attempt) string {
	quoted := make([]string, len(tests))
	for i, test := range tests {
		quoted[i] = `"` + test.ID.Name + `"`
	}
	return strings.Join(quoted, " and ")
}

// culprits finds the tests that give the test a status which it does not have alone.
func (s *search) culprits(want results.Status) (needed []results.Attempt, files []string) {
	near, far := s.candidates()
	windows := slices.Collect(slices.Chunk(near, windowSize))
	nearWindows := len(windows)
	windows = slices.AppendSeq(windows, slices.Chunk(far, windowSize))
	for i, window := range windows[:min(len(windows), maxWindows)] {
		if files = s.allFiles(); i < nearWindows {
			files = s.ownFile()
		}
		changes := func(with []results.Attempt) bool { return s.status(files, with) == want }
		if changes(window) {
			s.say(fmt.Sprintf("bisecting %d other tests", len(window)))
			return bisect(window, changes), files
		}
	}
	return nil, nil
}

// candidates returns the other tests that ran: those of the same file or package, and the rest.
func (s *search) candidates() (near, far []results.Attempt) {
	seen := map[string]bool{s.unit(s.attempt).ID.Key(): true}
	for _, other := range s.others {
		other = s.unit(other)
		if other.ID.Name == "" || other.Status == results.Skipped || seen[other.ID.Key()] {
			continue
		}
		seen[other.ID.Key()] = true
		if other.ID.File == s.attempt.ID.File {
			near = append(near, other)
		} else if !inPackages(s.target.Job) { // its packages share no process and no order
			far = append(far, other)
		}
	}
	return near, far
}

// unit returns what the runner shuffles: in Go, a top-level test with all its subtests.
func (s *search) unit(attempt results.Attempt) results.Attempt {
	if inPackages(s.target.Job) {
		attempt.ID.Name, _, _ = strings.Cut(attempt.ID.Name, "/")
	}
	attempt.Phase = ""
	return attempt
}

// ownFile is the files to load for a search within the test's file. PHPUnit draws the order within
// a class from the same sequence as that of the classes, so there all must stay.
func (s *search) ownFile() []string {
	if s.target.Job.Traits().Isolation == runner.PerRun {
		return s.allFiles()
	}
	return []string{s.attempt.ID.File}
}

func (s *search) allFiles() []string {
	if len(s.options.Files) > 0 {
		return s.options.Files
	}
	return s.target.Job.Files
}

func (s *search) narrowed(files []string, with []results.Attempt) runner.Trial {
	options := s.options
	options.Files, options.Tests = files, append(slices.Clip(with), s.unit(s.attempt))
	if len(files) > 1 && s.target.Job.Traits().Isolation == runner.PerFile {
		options.Workers = 1
	}
	return options
}

func (s *search) command(files []string, with []results.Attempt) string {
	return s.target.Job.Reproduce(s.narrowed(files, with)).String()
}

// status runs the test with others, and returns "" if it did not run.
func (s *search) status(files []string, with []results.Attempt) results.Status {
	if s.ctx.Err() != nil {
		return ""
	}
	for _, test := range history.Tests(trial.Run(s.ctx, s.target.Job, s.narrowed(files, with)).Report, flaky.IsEnvironment) {
		if test.ID == s.attempt.ID {
			return test.Status
		}
	}
	return ""
}
