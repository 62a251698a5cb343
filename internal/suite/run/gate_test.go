package run

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/quarantine"
)

func putInQuarantine(t *testing.T, root, until string, tests ...string) {
	t.Helper()
	var list quarantine.List
	for _, test := range tests {
		file, name, _ := strings.Cut(test, " ")
		list = list.With(&quarantine.Entry{File: file, Name: name, Until: until})
	}
	if err := list.Save(root); err != nil {
		t.Fatal(err)
	}
}

// Each case runs, and is then merged from what it saved: the two must agree.
func TestNoRetryOrQuarantinePassesARegression(t *testing.T) {
	today, yesterday := quarantine.Day(time.Now().Add(time.Hour)), quarantine.Day(time.Now().AddDate(0, 0, -1))
	for name, c := range map[string]struct {
		tests  []string
		retry  int
		until  string // of the entry for "a one"
		bail   bool
		opaque bool
		want   Status
		ran    string // how often each test did
	}{
		"no retry by default":        {tests: []string{"a one: fail,", "a two"}, want: Fail, ran: "11"},
		"a flake":                    {tests: []string{"a one: fail,fail,", "a two", "b three"}, retry: 3, want: Pass, ran: "311"},
		"a regression":               {tests: []string{"a one: fail,", "a two: fail", "a three"}, retry: 2, want: Fail, ran: "231"},
		"skipped in the retry":       {tests: []string{"a one: fail,skip", "a two: fail,"}, retry: 1, want: Fail, ran: "22"},
		"absent from the retry":      {tests: []string{"a one: fail,vanish"}, retry: 1, want: Fail, ran: "2"},
		"only a namesake passes":     {tests: []string{"a one x: fail,vanish", "a one y"}, retry: 1, want: Fail, ran: "22"},
		"namesakes both pass":        {tests: []string{"a one x: fail,", "a one y"}, retry: 1, want: Pass, ran: "22"},
		"files behind a crash":       {tests: []string{"a one: halt,", "b two"}, retry: 1, want: Pass, ran: "21"},
		"a regression behind it":     {tests: []string{"a one: halt,", "b two: fail"}, retry: 2, want: Fail, ran: "22"},
		"a file that never comes":    {tests: []string{"a one: halt,", "b two: vanish"}, retry: 2, want: Incomplete, ran: "21"},
		"a regression behind a bail": {tests: []string{"a one: halt,", "a two: fail"}, retry: 1, bail: true, want: Fail, ran: "21"},
		"a bail that moves up":       {tests: []string{"a zero: ,halt", "a one: halt,", "a two: fail"}, retry: 1, bail: true, want: Fail, ran: "210"},
		"a build error":              {tests: []string{"a one: fail,", "b two: unload,"}, retry: 2, want: Fail, ran: "11"},
		"most of the tier":           {tests: []string{"a one: fail,", "a two: fail,", "a three: fail,", "a four"}, retry: 2, want: Fail, ran: "1111"},
		"a runner without filters":   {tests: []string{"a one: fail,", "a two: ,fail"}, retry: 1, opaque: true, want: Pass, ran: "22"},

		"quarantined":              {tests: []string{"a one: fail", "a two"}, until: today, retry: 2, want: Pass, ran: "11"},
		"quarantined and alone":    {tests: []string{"a one: fail"}, until: today, want: Pass, ran: "1"},
		"expired":                  {tests: []string{"a one: fail", "a two"}, until: yesterday, want: Fail, ran: "11"},
		"its name in another file": {tests: []string{"a one", "b one: fail"}, until: today, want: Fail, ran: "11"},
		"a longer name":            {tests: []string{"a one", "a one/more: fail"}, until: today, want: Fail, ran: "11"},
		"quarantined, and crashes": {tests: []string{"a one: halt", "b two"}, until: today, want: Fail, ran: "10"},
		"quarantined, and bails":   {tests: []string{"a one: halt", "a two: fail"}, until: today, bail: true, want: Fail, ran: "10"},
		"its file does not load":   {tests: []string{"a one: unload"}, until: today, want: Fail, ran: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			suite := scripted(c.tests...)
			if suite.opaque = c.opaque; c.bail {
				suite.args = []string{"--bail=1"}
			}
			options := optionsFor(suite.project(t))
			options.Retry, options.SaveTo = c.retry, filepath.Join(options.Root, "ci")
			if c.until != "" {
				putInQuarantine(t, options.Root, c.until, "a one")
			}
			result, ran := suite.build(t, options), ""
			for _, test := range suite.tests {
				ran += fmt.Sprint(suite.ran[test])
			}
			if result.Status != c.want || ran != c.ran {
				t.Errorf("got %s (%s) after %s executions, want %s after %s", result.Status, result.Summary, ran, c.want, c.ran)
			}
			merged := readFrom(t, options.Root)
			if (merged.Status == Pass) != (c.want == Pass) || merged.Summary.Retried != result.Summary.Retried {
				t.Errorf("the merge is %s (%s)", merged.Status, merged.Summary)
			}
		})
	}
}

func TestQuarantineInBareGoReports(t *testing.T) {
	const crash = `panic: no berth\n\ngoroutine 7 [running]:\n`
	for events, want := range map[string]Status{
		"run TestMoor|run TestMoor/aft|fail TestMoor/aft|fail TestMoor":                                                Pass,
		"run TestMoor|run TestMoor/aft|fail TestMoor/aft|output TestMoor     dock_test.go:4: slack\\n|fail TestMoor":   Pass,
		"run TestMoor|run TestMoor/aft|fail TestMoor/aft|output TestMoor     dock_test.go:5: adrift\\n|fail TestMoor":  Fail,
		"run TestMoor|run TestMoor/aft|fail TestMoor/aft|output TestMoor " + crash + "|fail TestMoor":                  Fail,
		"run TestMoor|run TestMoor/aft|fail TestMoor/aft|run TestMoor/aftermost|fail TestMoor/aftermost|fail TestMoor": Fail,
	} {
		root := testenv.Project(t, "-- go.mod --\nmodule dock\n-- dock_test.go --\npackage dock\n\nfunc TestMoor(t *testing.T) {\n\tt.Log(\"slack\")\n\tt.Error(\"adrift\")\n}\n")
		var log string
		for event := range strings.SplitSeq(events, "|") {
			words := append(strings.SplitN(event, " ", 3), "")
			log += fmt.Sprintf(`{"Action":%q,"Package":"dock","Test":%q,"Output":"%s"}`+"\n", words[0], words[1], words[2])
		}
		testenv.WriteFile(t, root, "ci/go.json", log+`{"Action":"fail","Package":"dock"}`+"\n")
		putInQuarantine(t, root, "9999-01-01", "dock_test.go TestMoor/aft")
		if got := readFrom(t, root); got.Status != want || got.Tests[0].Reproduce != "testvet run ./dock_test.go" {
			t.Errorf("%s: got %s and %q, want %s", events, got.Status, got.Tests[0].Reproduce, want)
		}
	}
}

func TestHistoryTellsAKnownFlakeFromANewFailure(t *testing.T) {
	options := optionsFor(scripted("a one").project(t))
	options.Retry = 1
	for _, outcomes := range []string{"fail,", "", "", ""} {
		scripted("a one: "+outcomes, "a two").build(t, options)
	}
	options.Retry = 0
	for _, c := range []struct {
		one, two, says string
		suggests       int
	}{
		{"fail", "", "known to be flaky: it failed 1 of the last 4 runs (25%); this message is not new", 1},
		{"sank", "", "this message is new", 0},
		{"", "fail", "two failed: fail: expected 1 to be 2\n", 0},
		{"", "fail", "it failed in the last run too", 0},
	} {
		result := scripted("a one: "+c.one, "a two: "+c.two).build(t, options)
		if said := result.Causes[0].Finding().Message + "\n"; result.Status != Fail || !strings.Contains(said, c.says) || len(result.Quarantine) != c.suggests {
			t.Errorf("got %s, %q and %v; want %q", result.Status, said, result.Quarantine, c.says)
		}
	}
}

func TestShardsAreBalancedAndTheMergeChecksThem(t *testing.T) {
	var lines []string
	for size := range 20 {
		lines = append(lines, strings.Repeat("f", 1+size)+" one") // it takes the square of that
	}
	suite := scripted(lines...)
	options := optionsFor(suite.project(t))
	options.Timings = filepath.Join(options.Root, "timings.json")
	suite.build(t, options)
	options.SaveTo = filepath.Join(options.Root, "ci")
	var loads []int64
	var total int64
	for index := range 4 {
		options.Shard, loads = runner.Shard{Index: index + 1, Count: 4}, append(loads, 0)
		for _, test := range suite.build(t, options).Tests {
			loads[index], total = loads[index]+test.DurationMS, total+test.DurationMS
		}
	}
	if merged := readFrom(t, options.Root); merged.Status != Pass || merged.Summary.Passed != 20 || 4*100*slices.Max(loads) > 105*total {
		t.Errorf("got %s (%s) from shards of %v", merged.Status, merged.Summary, loads)
	}
	for says, spoil := range map[string]func(){
		"ran in no shard":           func() { options.Timings = "" },
		"different tests to divide": func() { suite.tests = suite.tests[1:] },
	} {
		kept, tests := options, suite.tests
		spoil()
		suite.build(t, options)
		merged := readFrom(t, options.Root)
		if merged.Status == Pass || !slices.ContainsFunc(merged.Tests, func(test *Test) bool { return strings.Contains(test.Message, says) }) {
			t.Errorf("got %s, and nothing says %q", merged.Status, says)
		}
		options, suite.tests = kept, tests
	}
}

func TestSavedShardsOfVersion1AreMerged(t *testing.T) {
	root := testenv.Project(t, "")
	if err := os.CopyFS(filepath.Join(root, "ci"), os.DirFS("testdata/shards-v1")); err != nil {
		t.Fatal(err)
	}
	merged := readFrom(t, root)
	at := slices.IndexFunc(merged.Tests, (*Test).PassedOnRetry)
	if merged.Status != Pass || merged.Summary != (Counts{Passed: 3, Retried: 1}) || at < 0 {
		t.Fatalf("got %s: %s", merged.Status, merged.Summary)
	}
	if test := merged.Tests[at]; test.Status != results.Passed || !strings.Contains(test.Message, "the tide is out") || !strings.HasPrefix(test.Reproduce, "go test") {
		t.Errorf("got %+v", test)
	}
}
