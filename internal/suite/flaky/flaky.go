// Package flaky judges from their history which tests are flaky, and from their source why.
package flaky

import (
	"math"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/suite/history"
)

// The verdicts on a suite.
const (
	NoFlakiness    = "NO FLAKINESS"
	SuspectsFound  = "SUSPECT TESTS FOUND"
	ConfirmedFlaky = "CONFIRMED FLAKY"
	NoVerdict      = "NO VERDICT" // nothing is flagged, but the failures may be in history that cannot be read
)

// Verdict is what a test's history shows.
type Verdict string

// The verdicts on a test. Only the first two are flakiness.
const (
	Flaky       Verdict = "flaky"
	Suspect     Verdict = "suspect"
	Environment Verdict = "environment"
	Broken      Verdict = "broken"
	Fixed       Verdict = "fixed"
	Skipped     Verdict = "skipped"
	Stable      Verdict = "stable"
)

// Verdicts lists them in the order of a report.
func Verdicts() []Verdict {
	return []Verdict{Flaky, Suspect, Broken, Environment, Fixed, Skipped, Stable}
}

// Flagged reports whether the verdict is flakiness.
func (v Verdict) Flagged() bool { return v == Flaky || v == Suspect }

// Analysis is all that `testvet flaky` found.
type Analysis struct {
	Threshold float64 // in percent
	Evidence  []Evidence
	Runs      []Run   // oldest first
	Tests     []*Test // the flagged by rank, then the others by verdict and name
	Unjudged  []*Test // files that failed as a whole, as by a build error; only their failures are known
	Groups    [][]*Test
	Scan      *finding.Report // of the source, if there was no history
	Probe     *Coverage       // if the evidence is a probe's
	Notices   []finding.Notice

	unread []finding.Notice
}

// Verdict is the verdict on the suite. Source alone never confirms.
func (a *Analysis) Verdict() string {
	switch {
	case len(a.With(Flaky)) > 0:
		return ConfirmedFlaky
	case len(a.With(Suspect)) > 0 || a.Scan != nil && len(a.Scan.Findings) > 0:
		return SuspectsFound
	case len(a.unread) > 0:
		return NoVerdict
	}
	return NoFlakiness
}

// With returns the tests that have one of the verdicts.
func (a *Analysis) With(verdicts ...Verdict) []*Test {
	var tests []*Test
	for _, test := range a.Tests {
		for _, verdict := range verdicts {
			if test.Verdict == verdict {
				tests = append(tests, test)
			}
		}
	}
	return tests
}

// Evidence is one origin of what the verdict rests on.
type Evidence struct {
	Kind EvidenceKind
	Path string
	Runs int
}

// EvidenceKind says what sort of evidence it is.
type EvidenceKind string

// The kinds of evidence.
const (
	Recorded EvidenceKind = "history" // what `run` and earlier hunts recorded
	Imported EvidenceKind = "reports"
	Hunted   EvidenceKind = "hunt"
	Probed   EvidenceKind = "probe"
	Source   EvidenceKind = "source"
)

// Run is a run without its tests. Its ID names the file or folder that it came from.
type Run = history.Run

// Test is one test's record and what follows from it.
type Test struct {
	ID       testid.ID
	Location finding.Location // of its declaration if that was found, else the reported file
	Verdict  Verdict
	Reason   string

	Passed, Failed      int // without skips and environment failures
	PassedOnRetry       int // among Passed
	EnvironmentFailures int
	Skipped             int
	BuildsBroken        int // runs in which it failed, other than a hunt's
	CleanStreak         int // passes since it last failed

	Messages []Message // most frequent first
	Seeds    []int64   // of the shuffled runs in which it failed
	Group    int       // from 1; 0 if it fails alone
	Causes   []finding.Finding
	Trail

	cells []cell
}

// Trail is what a hunt found out about a failure.
type Trail struct {
	Polluter  *Test    // the test after which it fails; only ID and Location are set
	DependsOn *Test    // the test without which it fails; likewise
	Order     string   // what the search for either showed
	Reproduce string   // a shell command
	Trigger   *Trigger // what a probe has shown to make it fail
}

// Message is a failure message, and how many failures gave it apart from ports, times and the like.
type Message struct {
	Text  string
	Count int
	shape string
}

// PassRate returns the share of passes in percent, and false if the test neither passed nor failed.
func (t *Test) PassRate() (percent float64, judged bool) {
	if t.Passed+t.Failed == 0 {
		return 0, false
	}
	return 100 * float64(t.Passed) / float64(t.Passed+t.Failed), true
}

// Strip returns a letter for each of the test's last results, oldest first.
func (t *Test) Strip(count int) string {
	var strip strings.Builder
	for _, c := range t.cells[max(0, len(t.cells)-count):] {
		strip.WriteByte(letters[c.outcome()])
	}
	return strip.String()
}

// Row returns a letter for each of count runs from first on: the test's worst result in it, or a space.
func (t *Test) Row(first, count int) string {
	row := []byte(strings.Repeat(" ", count))
	for _, c := range t.cells {
		if at := c.run() - first; at >= 0 && at < count && strings.IndexByte(letters, row[at]) < int(c.outcome()) {
			row[at] = letters[c.outcome()]
		}
	}
	return string(row)
}

// RuledOut returns the lowest failure rate, in percent, that so many clean runs rule out with 95%
// confidence: at that rate, one series in twenty would be clean.
func RuledOut(cleanRuns int) float64 {
	return math.Ceil(1000*(1-math.Pow(0.05, 1/float64(cleanRuns)))-1e-9) / 10
}

// outcome orders results from least to most telling.
type outcome uint8

const (
	skipped outcome = iota
	passed
	environment
	retried
	failed
)

const letters = "s.ERF"

// cell is a run's index and an outcome in four bytes, since there may be ten million.
type cell uint32

func newCell(run int, o outcome) cell { return cell(run)<<3 | cell(o) }
func (c cell) run() int               { return int(c >> 3) }
func (c cell) outcome() outcome       { return outcome(c & 7) }
