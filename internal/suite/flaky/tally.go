package flaky

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/suite/history"
)

// tally gathers runs one at a time, and keeps four bytes of each result.
type tally struct {
	include  func(testid.ID) bool
	evidence []Evidence
	runs     []Run
	spelled  map[testid.ID]*Test // nil for a test that is not included
	byKey    map[string]*Test
	unjudged map[string]*Test // files that failed as a whole
	rulings  map[string]Ruling
	notices  []finding.Notice
	unread   []finding.Notice // those of the notices that tell of lost history
}

// newTally returns an empty tally of the tests that include accepts, or of all if it is nil.
func newTally(include func(testid.ID) bool) *tally {
	return &tally{include: include, spelled: map[testid.ID]*Test{}, byKey: map[string]*Test{}, unjudged: map[string]*Test{}}
}

// addHunt adds the runs of a hunt or a probe that has just ended.
func (t *tally) addHunt(hunt *Hunt) {
	for _, run := range hunt.Runs {
		t.startRun(run)
		t.addTests(run.Tests)
	}
	t.evidence, t.rulings = append(t.evidence, Evidence{Kind: Hunted, Runs: len(hunt.Runs)}), hunt.Rulings
	if hunt.Probe != nil {
		t.evidence[len(t.evidence)-1].Kind = Probed
	}
}

// startRun clones what it keeps, here and below, because a report's strings hold all of its text in memory.
func (t *tally) startRun(run history.Run) {
	run.Tests, run.Commit = nil, strings.ToLower(strings.Clone(run.Commit))
	t.runs = append(t.runs, run)
}

func (t *tally) addTests(tests []history.Test) {
	run := len(t.runs) - 1
	for i := range tests {
		result := &tests[i]
		if result.ID.Name == "" {
			t.addOutside(run, result)
		} else if test := t.test(result.ID); test != nil {
			if result.Retries > 0 && result.Status == results.Passed && t.runs[run].Hunt != "" {
				result.Environment = false // it was the same for both tries
			}
			test.add(run, result)
			if t.runs[run].Forced {
				test.noteTrigger(result)
			}
		}
	}
}

func (t *tally) test(id testid.ID) *Test {
	test, known := t.spelled[id]
	if known {
		return test
	}
	id = testid.ID{File: strings.Clone(id.File), Name: strings.Clone(id.Name), Variant: strings.Clone(id.Variant)}
	if key := id.Key(); t.include == nil || t.include(id) {
		if test = t.byKey[key]; test == nil {
			test = named(id)
			t.byKey[key] = test
		}
	}
	t.spelled[id] = test
	return test
}

// addUnjudged sets aside a file that did not load: no report says when such a file passes.
func (t *tally) addUnjudged(run int, file, message string) {
	if t.unjudged[file] == nil {
		t.unjudged[file] = named(testid.ID{File: file, Name: OutsideTests})
	}
	record := t.unjudged[file]
	record.Reason, record.Failed, record.cells = strings.Clone(headline(message)), record.Failed+1, append(record.cells, newCell(run, failed))
}

func named(id testid.ID) *Test { return &Test{ID: id, Location: finding.Location{File: id.File}} }

func (t *tally) unjudgedNotices() []finding.Notice {
	var notices []finding.Notice
	for _, file := range slices.Sorted(maps.Keys(t.unjudged)) {
		notices = append(notices, finding.Notice{File: file, Message: fmt.Sprintf(
			"it failed outside any test in %d of %d runs, which the verdict leaves out (%s); `testvet run` says why",
			min(t.unjudged[file].Failed, len(t.runs)), len(t.runs), t.unjudged[file].Reason)})
	}
	return notices
}

func (t *Test) add(run int, result *history.Test) {
	o := skipped
	switch {
	case result.Status == results.Failed && result.Environment:
		o = environment
		t.EnvironmentFailures++
	case result.Status == results.Failed:
		o = failed
		t.Failed++
	case result.Status != results.Passed:
		t.Skipped++
	case result.Retries > 0 && !result.Environment:
		o = retried
		t.Passed++
		t.PassedOnRetry++
	default:
		o = passed
		t.Passed++
		t.EnvironmentFailures += min(result.Retries, 1)
	}
	t.cells = append(t.cells, newCell(run, o))
	if o == failed || o == retried {
		if t.Failed+t.PassedOnRetry == 1 {
			t.Messages = nil // those of the environment were kept only for want of others
		}
		t.addMessage(result.Message)
	} else if result.Environment && t.Failed+t.PassedOnRetry == 0 {
		t.addMessage(result.Message)
	}
}

// MaxMessages is how many different messages are kept for a test.
const MaxMessages = 10

func (t *Test) addMessage(text string) {
	at := slices.IndexFunc(t.Messages, func(m Message) bool { return m.Text == text })
	if at < 0 {
		shape := strings.Join(strings.Fields(classify.Steady(text)), " ")
		at = slices.IndexFunc(t.Messages, func(m Message) bool { return m.shape == shape })
		if at < 0 && len(t.Messages) < MaxMessages {
			at, t.Messages = len(t.Messages), append(t.Messages, Message{Text: strings.Clone(text), shape: strings.Clone(shape)})
		}
	}
	if at >= 0 {
		t.Messages[at].Count++
	}
}

func headline(message string) string {
	first, _, _ := strings.Cut(message, "\n")
	return first
}

// sortRuns puts the runs in the order of their start. Where one has no time, it does so within each
// piece of evidence that has times, and leaves the rest in the order of their names.
func (t *tally) sortRuns() {
	order := make([]int, len(t.runs))
	for i := range order {
		order[i] = i
	}
	sortIfTimed := func(part []int) {
		if !slices.ContainsFunc(part, func(i int) bool { return t.runs[i].Started.IsZero() }) {
			slices.SortStableFunc(part, func(a, b int) int { return t.runs[a].Started.Compare(t.runs[b].Started) })
		}
	}
	rest := order
	for _, evidence := range t.evidence {
		sortIfTimed(rest[:evidence.Runs])
		rest = rest[evidence.Runs:]
	}
	if sortIfTimed(order); slices.IsSorted(order) {
		return
	}
	sorted, position := make([]Run, len(order)), make([]int, len(order))
	for at, run := range order {
		sorted[at], position[run] = t.runs[run], at
	}
	t.runs = sorted
	for _, test := range slices.AppendSeq(slices.Collect(maps.Values(t.byKey)), maps.Values(t.unjudged)) {
		for i, c := range test.cells {
			test.cells[i] = newCell(position[c.run()], c.outcome())
		}
		slices.SortStableFunc(test.cells, func(a, b cell) int { return cmp.Compare(a.run(), b.run()) })
	}
}
