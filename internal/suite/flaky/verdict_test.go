package flaky

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/history"
)

func result(name string, letter byte, message string) history.Test {
	test := history.Test{ID: testid.ID{File: "door.test.js", Name: name}, Status: results.Passed, Message: message}
	switch letter {
	case 'F', 'E':
		test.Status, test.Environment = results.Failed, letter == 'E'
	case 'R', 'r': // r: the first try failed for the environment
		test.Retries, test.Environment = 1, letter == 'r'
	case 's':
		test.Status = results.Skipped
	}
	return test
}

// judged reads runs such as "F@a .@a+x .#h": an outcome for each test, then a commit, the content
// of a dirty tree, or a hunt.
func judged(runs string) *Analysis {
	all := newTally(nil)
	for _, word := range strings.Fields(runs) {
		var run history.Run
		word, run.Hunt, _ = strings.Cut(word, "#")
		word, run.Changes, run.Dirty = strings.Cut(word, "+")
		word, run.Commit, _ = strings.Cut(word, "@")
		all.startRun(run)
		for i := range len(word) {
			all.addTests([]history.Test{result(fmt.Sprint("test ", i), word[i], "stuck")})
		}
	}
	return all.judge(DefaultThreshold)
}

func TestVerdicts(t *testing.T) {
	for runs, want := range map[string]Verdict{
		". . s .":                       Stable,
		"s s":                           Skipped,
		".#h E#h":                       Flaky,
		"E#h E#h":                       Environment,
		".#g E#h":                       Environment,
		".#h r#h":                       Flaky,
		"F.#h s.#h":                     Flaky,
		"F.#h F.#h":                     Broken,
		"F " + strings.Repeat(". ", 19): Stable,
		"F " + strings.Repeat(". ", 18): Suspect,
		". F . . F . . F . .":           Suspect,
		"F F . F . F . F . F":           Flaky,
		". F":                           Flaky,
		". . R":                         Flaky,
		". . r":                         Environment,
		"E . E":                         Environment,
		"E E F . . .":                   Suspect,
		"F E F":                         Broken,
		".@a F@b .@b .@c":               Flaky,
		".#h F#h .#h":                   Flaky,
		".#g F#h .#g":                   Suspect,
		".@a F@b F@c .@d":               Fixed,
		"F@a F@a F@a .@b":               Fixed,
		".@a F@a+x .@b":                 Fixed,
		".@a F@b .@c F@d .@e":           Suspect,
		"F@a F@b .@c F@d F@d .@e":       Fixed,
		"F@a F@b .@c F@d F@d":           Flaky,
		"F F . . .":                     Suspect,
		"F@a+x F@a+y .@a+z":             Suspect,
		"F@a+ F@a+ .@a+":                Suspect,
		".@a F@a+x F@a+y":               Suspect,
		".@a+x .@a+x F@a+x":             Flaky,
	} {
		if got := judged(runs).Tests[0]; got.Verdict != want {
			t.Errorf("%s: got %s (%s), want %s", runs, got.Verdict, got.Reason, want)
		}
	}
}

func TestRankAndGroups(t *testing.T) {
	analysis := judged("R.FF. RF... R.FF. R.... R.... R....")
	var got []string
	for _, test := range analysis.Tests {
		got = append(got, fmt.Sprintf("%s %s %d %d", test.ID.Name, test.Strip(4), test.BuildsBroken, test.Group))
	}
	want := []string{"test 2 F... 2 1", "test 3 F... 2 1", "test 1 .... 1 0", "test 0 RRRR 0 0", "test 4 .... 0 0"}
	if !slices.Equal(got, want) || analysis.Verdict() != ConfirmedFlaky {
		t.Errorf("got %s: %q", analysis.Verdict(), got)
	}
}

func TestMessagesDifferOnlyInSubstance(t *testing.T) {
	test := &Test{}
	for _, message := range []string{"GET 127.0.0.1:4001 took 12ms", "GET 127.0.0.1:51234 took 1.5 s", "got 3, want 1", "got 4, want 1"} {
		test.add(0, new(result("", 'F', message)))
	}
	if len(test.Messages) != 3 || test.Messages[0].Count != 2 {
		t.Errorf("got %v", test.Messages)
	}
}

func TestRunsAreOrderedByTime(t *testing.T) {
	all := newTally(nil)
	for i, letter := range []byte("..F") {
		all.addHunt(&Hunt{Runs: []history.Run{{Started: time.Unix(int64(100-i), 0), Tests: []history.Test{result("opens", letter, "")}}}})
	}
	if got := all.judge(DefaultThreshold).Tests[0].Row(0, 4); got != "F.. " {
		t.Errorf("got %q", got)
	}
}

func TestAdvicePointsAtARegression(t *testing.T) {
	analysis := judged(".@a .@b .@c F@d F@e")
	if got := analysis.Advise(analysis.Tests[0]).Steps[0]; !strings.Contains(got, "every run since commit d") {
		t.Errorf("got %q", got)
	}
}

func TestRuledOut(t *testing.T) {
	for runs, want := range map[int]float64{1: 95, 10: 25.9, 20: 14, 300: 1} {
		if got := RuledOut(runs); got != want {
			t.Errorf("%d runs: got %v, want %v", runs, got, want)
		}
	}
}

func TestNaturalOrder(t *testing.T) {
	want := []string{"a", "run-2.xml", "run-09.xml", "run-10.xml", "run-10b.xml", "run-x"}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, naturalOrder); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAFailureOutsideTheTestsCountsInAHunt(t *testing.T) {
	outside := history.Errors([]results.Failure{{Message: "a goroutine leaked"}})
	for hunt, want := range map[string]string{"h": ConfirmedFlaky, "": NoFlakiness} {
		all, green := newTally(nil), []history.Test{result("opens", '.', "")}
		all.addHunt(&Hunt{Runs: []history.Run{{Hunt: hunt, Tests: green}, {Hunt: hunt, Tests: slices.Concat(green, outside)}, {Hunt: hunt, Tests: green}}})
		analysis := all.judge(DefaultThreshold)
		if first := analysis.Tests[0]; analysis.Verdict() != want || hunt != "" && (first.ID.Name != OutsideTests || first.Strip(3) != ".F.") {
			t.Errorf("hunt %q: got %s, and %s %s", hunt, analysis.Verdict(), first.ID.Name, first.Strip(3))
		}
	}
}

func TestADataRaceIsFlakyThoughItAlwaysShows(t *testing.T) {
	all := newTally(nil)
	all.addHunt(&Hunt{Runs: []history.Run{{Hunt: "h", Tests: []history.Test{result("opens", 'F', "race detected during execution of test")}}}})
	if got := all.judge(DefaultThreshold).Tests[0].Verdict; got != Flaky {
		t.Errorf("got %s", got)
	}
}

func TestAForcedFailureBreaksNoBuild(t *testing.T) {
	all := newTally(nil)
	all.addHunt(&Hunt{Runs: []history.Run{{Forced: true, Tests: []history.Test{result("opens", 'F', "")}}}})
	if got := all.judge(DefaultThreshold).Tests[0].BuildsBroken; got != 0 {
		t.Errorf("got %d", got)
	}
}

func TestOnlyOtherCodeMayHaveFixedATest(t *testing.T) {
	for later, want := range map[string]bool{".#h ": false, ".#g ": true} {
		analysis := judged("F#h .#h " + strings.Repeat(later, 25))
		if got := analysis.Advise(analysis.Tests[0]).Steps[0]; strings.Contains(got, "may have been fixed") != want {
			t.Errorf("after %s: got %q", later, got)
		}
	}
}

func TestHistoryThatCannotBeReadClearsNothing(t *testing.T) {
	const green = `<testsuite><testcase classname="a.test.js" name="opens"/></testsuite>` + "\n"
	for files, lost := range map[string]string{
		"-- ci/run-1.log --\n3 examples, 1 failure\n":                            "ci/run-1.log",
		"-- ci/run-1.xml --\n" + green + "-- ci/run-2.xml --\n502 Bad Gateway\n": "ci/run-2.xml",
		"-- ci/run-1.xml --\n" + green + "-- ci/other.json --\n{\"testResults\n": "ci/other.json",
		"-- ci/runs.zip --\nPK\n":                                                "ci: it holds no report",
		"-- ci/run-1.xml --\n" + green + "-- ci/notes.txt --\nnightly\n":         "",
	} {
		root := testenv.Project(t, files)
		analysis, err := Examine(t.Context(), Request{Root: root, Folders: []string{filepath.Join(root, "ci")}})
		if err == nil {
			err = analysis.Doubt()
		}
		if (err == nil) != (lost == "") || err != nil && !strings.Contains(err.Error(), lost) {
			t.Errorf("%sgot %v", files, err)
		}
	}
}
