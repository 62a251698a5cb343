package flaky

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/history"
)

// OutsideTests names the record of what failed outside any test in a hunt, such as a TestMain or
// a rejected promise. Its file is "." if the runner named none.
const OutsideTests = "(outside any test)"

// addOutside keeps a failure that belongs to no test. A hunt runs the same files each time, so
// there it is judged like a test that passes whenever it is absent.
func (t *tally) addOutside(run int, result *history.Test) {
	if result.Status != results.Failed || result.ID.File != "" && t.include != nil && !t.include(result.ID) {
		return
	}
	file := strings.Clone(result.ID.File)
	if file == "" {
		file = "."
	}
	if t.runs[run].Hunt == "" {
		t.addUnjudged(run, file, result.Message)
		return
	}
	id := testid.ID{File: file, Name: OutsideTests}
	test := t.byKey[id.Key()]
	if test == nil {
		test = named(id)
		t.byKey[id.Key()] = test
	}
	if len(test.cells) == 0 || test.cells[len(test.cells)-1].run() != run {
		test.add(run, result)
	}
}

// completeOutside adds the runs of a hunt in which nothing failed outside the tests.
func (t *tally) completeOutside(test *Test) {
	hunts, failedIn := map[string]bool{}, map[int]bool{}
	for _, c := range test.cells {
		hunts[t.runs[c.run()].Hunt], failedIn[c.run()] = true, true
	}
	for i := range t.runs {
		if run := &t.runs[i]; hunts[run.Hunt] && !run.Forced && !failedIn[i] {
			test.add(i, &history.Test{Status: results.Passed})
		}
	}
	slices.Sort(test.cells)
}

// greenHunts returns the hunts in which a run passed as a whole.
func (t *tally) greenHunts() map[string]bool {
	worst := make([]outcome, len(t.runs))
	if slices.ContainsFunc(t.runs, func(run Run) bool { return run.Hunt != "" }) {
		for _, test := range t.byKey {
			for _, c := range test.cells {
				worst[c.run()] = max(worst[c.run()], c.outcome())
			}
		}
	}
	green := map[string]bool{}
	for i := range t.runs {
		if run := &t.runs[i]; run.Hunt != "" && !run.Forced && worst[i] == passed {
			green[run.Hunt] = true
		}
	}
	return green
}

// blameWithinHunts counts a refused connection or a busy port as the test's own failure if it also
// passed in that hunt, where the machine was the same.
func (j *judge) blameWithinHunts(test *Test) {
	if test.EnvironmentFailures == 0 {
		return
	}
	passedIn := map[string]bool{}
	for _, c := range test.cells {
		if hunt := j.runs[c.run()].Hunt; hunt != "" && (c.outcome() == passed || c.outcome() == retried) {
			passedIn[hunt] = true
		}
	}
	for i, c := range test.cells {
		if run := &j.runs[c.run()]; c.outcome() == environment && (passedIn[run.Hunt] || j.green[run.Hunt] && !run.Forced) {
			test.cells[i] = newCell(c.run(), failed)
			test.Failed, test.EnvironmentFailures = test.Failed+1, test.EnvironmentFailures-1
		}
	}
}

// reddenedAGreenHunt also catches a test that fails in one run and is skipped or absent in the others.
func (j *judge) reddenedAGreenHunt(test *Test) bool {
	return test.Failed > 0 && slices.ContainsFunc(test.cells, func(c cell) bool {
		run := &j.runs[c.run()]
		return c.outcome() == failed && !run.Forced && j.green[run.Hunt]
	})
}
