package prove

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/trial"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// outcome is a trial's, by test.
type outcome struct {
	failures map[string]string // by key, for a test that failed or needed a retry
	passed   map[string]time.Duration
	attempts []results.Attempt
	errors   []string // outside any test
	bypassed []string
	took     time.Duration
	started  bool
}

func (o *outcome) passes(test results.Attempt) bool {
	_, passed := o.passed[test.ID.Key()]
	return passed && o.failures[test.ID.Key()] == ""
}

// run takes the trial's limit as time beyond what the unchanged tests need, so that a hang does not cost the whole timeout.
func (p *prover) run(ctx context.Context, t runner.Trial) *outcome {
	if t.NoRetries, t.Limit = true, min(p.Timeout, t.Limit+time.Minute+3*p.took); p.took == 0 {
		t.Limit = p.Timeout
	}
	ran := trial.Run(ctx, p.job, t)
	o := &outcome{failures: map[string]string{}, passed: map[string]time.Duration{}, attempts: ran.Report.Attempts, took: ran.Duration, started: ran.Started, bypassed: ran.Bypassed}
	for _, attempt := range o.attempts {
		if failures := slices.Concat(attempt.Failures, attempt.Retries); len(failures) > 0 {
			o.failures[attempt.ID.Key()] = headline(failures[0].Message)
		} else if attempt.Status == results.Passed {
			o.passed[attempt.ID.Key()] += attempt.Duration
		}
	}
	for _, failure := range ran.Report.Errors {
		o.errors = append(o.errors, headline(failure.Message))
	}
	return o
}

var standInPlace = lazy.Regexp(`\S*\boverlay-\d+:\d+:\d+: `)

// headline is the start of a message, as one line. Go's compiler names the package first.
func headline(message string) string {
	message = standInPlace().ReplaceAllString(message, "")
	lines := runner.Those(strings.Split(strings.TrimSpace(message), "\n"), func(line string) bool { return !strings.HasPrefix(line, "# ") })
	words := []rune(strings.Join(strings.Fields(strings.Join(lines[:min(2, len(lines))], " ")), " "))
	const most = 200
	if len(words) == 0 {
		return "no message"
	} else if len(words) > most {
		return string(words[:most]) + "…"
	}
	return string(words)
}

// units selects all that shares a process with the files.
func units(files []*file) runner.Trial {
	return runner.Trial{Files: runner.Distinct(files, func(f *file) string { return f.unit })}
}

// only selects the tests of some changes, and with them those that they cannot do without.
func only(changes []*change) (t runner.Trial) {
	seen := map[string]bool{}
	for _, c := range changes {
		tests := c.tests
		if c.file.tangled {
			tests = c.file.attempts
		}
		for _, test := range outermost(tests) {
			if test.Line = 0; !seen[test.ID.Key()] { // changes move the lines
				t.Tests, seen[test.ID.Key()] = append(t.Tests, test), true
			}
		}
	}
	return t
}

// outermost leaves out the subtests of tests that are there.
func outermost(tests []results.Attempt) []results.Attempt {
	keys := runner.SetOf(runner.Distinct(tests, func(test results.Attempt) string { return test.ID.Key() }))
	return runner.Those(tests, func(test results.Attempt) bool {
		parent := test.ID
		parent.Name = parent.Name[:max(0, strings.LastIndex(parent.Name, "/"))]
		return !keys[parent.Key()]
	})
}

// watched is a trial whose files note what they reach.
type watched struct {
	runner.Overlay
	log string
}

func newWatched() (*watched, error) {
	log, err := os.CreateTemp("", "testvet-notes-")
	if err != nil {
		return nil, fmt.Errorf("no temporary file can be made: %w", err)
	}
	return &watched{runner.Overlay{Files: map[string][]byte{}}, log.Name()}, log.Close()
}

func (w *watched) add(f *file, version *model.File, marks map[uint32]string) {
	marked := rewrite.Apply(version.Source, f.language.Mark(version, marks))
	w.Files[f.Path()] = marked.Encoding.Encode(marked.Text)
	f.language.Harness(version, w.log, &w.Overlay)
}

// notes ends the trial.
func (w *watched) notes() rewrite.Notes {
	defer os.Remove(w.log)
	text, _ := os.ReadFile(w.log) // without notes, nothing is proven
	notes := rewrite.Notes{}
	for line := range strings.Lines(string(text)) {
		id, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		word, detail, _ := strings.Cut(rest, " ")
		notes[id] = append(notes[id], rewrite.Note{Word: word, Detail: detail})
	}
	return notes
}

// failures blames the changes whose tests did not pass.
func (p *prover) failures(o *outcome, changes []*change) (faults []fault) {
	var silent []*change
	for _, c := range changes {
		at := slices.IndexFunc(c.tests, func(test results.Attempt) bool { return o.failures[test.ID.Key()] != "" })
		if at >= 0 {
			suspects := runner.Those(changes, func(other *change) bool { return other.touches(c.tests[at]) })
			faults = append(faults, fault{reason: "with the change, the test fails: " + o.failures[c.tests[at].ID.Key()], suspects: suspects})
		} else if slices.ContainsFunc(c.tests, func(test results.Attempt) bool { return !o.passes(test) }) {
			silent = append(silent, c)
		}
	}
	news := runner.Those(o.errors, func(message string) bool { return !p.errors[message] || len(o.bypassed) > 0 })
	for _, unit := range runner.Distinct(changes, func(c *change) string { return c.file.unit }) {
		own, whole := inUnit(changes, unit), o.failures[testid.ID{File: unit}.Key()]
		blamed := slices.IndexFunc(faults, func(f fault) bool { return f.suspects[0].file.unit == unit })
		switch {
		case blamed >= 0: // its failure may have kept the others from running
			faults[blamed].unproven = among(silent, own)
		case whole != "":
			faults = append(faults, fault{reason: "with the change, the tests do not run: " + whole, suspects: own})
		case len(among(silent, own)) > 0 && len(news) == 0:
			faults = append(faults, fault{reason: "with the change, the test is skipped or does not run", suspects: among(silent, own)})
		}
	}
	if len(news) > 0 {
		faults = append(faults, fault{reason: "with the change, the run fails: " + news[0], suspects: changes})
	}
	return faults
}

func (c *change) touches(test results.Attempt) bool {
	return slices.ContainsFunc(c.tests, func(own results.Attempt) bool { return own.ID == test.ID })
}

func inUnit(changes []*change, unit string) []*change {
	return runner.Those(changes, func(c *change) bool { return c.file.unit == unit })
}
