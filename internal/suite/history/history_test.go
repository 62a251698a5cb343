package history

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

var start = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compressed(text string) *bytes.Buffer {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	must(writer.Write([]byte(text)))
	must(0, writer.Close())
	return &out
}

func TestVersion1OpensWhole(t *testing.T) {
	want := &Run{
		Started: start, Code: Code{"abc123", true, "feed"}, Hunt: "h1", Seed: 7, Stress: true, Scope: "unit",
		Coverage: &coverage.Totals{Lines: &coverage.Ratio{Covered: 1, Total: 2, Percent: 50}}, Mutation: new(75.0),
		Tests: []Test{
			{ID: testid.ID{File: "e2e/gate.spec.ts", Name: "gate > opens", Variant: "chromium"}, Status: results.Passed},
			{testid.ID{File: "e2e/gate.spec.ts", Name: "gate > <shuts>", Variant: "chromium"}, results.Failed, 1, true, "refused", 0, nil},
		},
	}
	opensWhole(t, "testdata/v1.jsonl", want)
}

func TestVersion2OpensWhole(t *testing.T) {
	zone := Condition{"zone", "Asia/Tokyo"}
	opensWhole(t, "testdata/v2.jsonl", &Run{
		Started: start, Code: Code{Commit: "abc123"}, Hunt: "h2", Conditions: []Condition{zone, {"cpus", "1"}}, Forced: true,
		Tests: []Test{
			{ID: testid.ID{File: "due.test.ts", Name: "is late"}, Status: results.Passed, Duration: 1500 * time.Microsecond},
			{ID: testid.ID{File: "due.test.ts", Name: "is today"}, Status: results.Failed, Message: "a day off", Duration: 2 * time.Second, Trigger: []Condition{zone}},
		},
	})
}

func opensWhole(t *testing.T, fixture string, want *Run) {
	t.Helper()
	if diff := cmp.Diff(want, must(decode(compressed(string(must(os.ReadFile(fixture)))), true))); diff != "" {
		t.Errorf("the fixture: %s", diff)
	}
	store := Open(t.TempDir())
	must(0, store.Record(want))
	if diff := cmp.Diff(want, must(store.Load(want.ID))); diff != "" {
		t.Errorf("stored and loaded: %s", diff)
	}
}

func TestUnreadableRunsSayWhatToDo(t *testing.T) {
	whole := compressed(string(must(os.ReadFile("testdata/v1.jsonl")))).Bytes()
	for want, stored := range map[string]*bytes.Buffer{"upgrade": compressed(`{"version":3}`), "delete": bytes.NewBuffer(whole[:len(whole)-30])} {
		if _, err := decode(stored, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestConcurrentRunsKeepTheNewest(t *testing.T) {
	root := t.TempDir()
	store := Open(root)
	store.maxRuns = 5
	var runs sync.WaitGroup
	for range 5 {
		runs.Go(func() { must(0, store.Record(&Run{Started: start})) })
	}
	runs.Wait()
	if ids := must(store.IDs()); len(ids) != 5 {
		t.Fatalf("runs that started together left %v", ids)
	}
	newest := &Run{Started: start.Add(time.Hour)}
	must(0, store.Record(newest))
	if ids := must(store.IDs()); len(ids) != 5 || ids[4] != newest.ID {
		t.Errorf("pruning by number left %v", ids)
	}
	leftover := filepath.Join(store.folder, ".testvet-killed.tmp")
	must(0, os.WriteFile(leftover, nil, 0o666))
	must(0, os.Chtimes(leftover, time.Unix(0, 0), time.Unix(0, 0)))
	store.maxBytes, newest.Started = 1, start.Add(2*time.Hour)
	must(0, store.Record(newest))
	if ids := must(store.IDs()); len(ids) != 1 || ids[0] != newest.ID {
		t.Errorf("pruning by size left %v", ids)
	}
	if _, err := os.Stat(leftover); err == nil {
		t.Error("a killed process's file is still there")
	}
	if ignored := must(os.ReadFile(filepath.Join(root, Folder, ".gitignore"))); string(ignored) != "*\n" {
		t.Errorf("got .gitignore %q", ignored)
	}
}

func TestCoverageTrendKeepsToOneScope(t *testing.T) {
	store := Open(t.TempDir())
	for i, scope := range []string{"all", "unit", "all", "unmeasured"} {
		run := &Run{Started: start.Add(time.Duration(i) * time.Hour), Scope: scope}
		if scope != "unmeasured" {
			run.Coverage = &coverage.Totals{Lines: &coverage.Ratio{Covered: i}}
		}
		must(0, store.Record(run))
	}
	trend := store.CoverageTrend("", 10)
	if len(trend) != 2 || trend[0].Coverage.Lines.Covered != 0 || trend[1].Coverage.Lines.Covered != 2 || len(store.CoverageTrend("unit", 10)) != 1 {
		t.Errorf("got %v", trend)
	}
}

func TestCurrentCodeFollowsTheContent(t *testing.T) {
	root := t.TempDir()
	if got := CurrentCode(t.Context(), root); got != (Code{}) {
		t.Errorf("outside git: %v", got)
	}
	must(gitrepo.Git(t.Context(), root, "init"))
	must(gitrepo.Git(t.Context(), root, "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--no-gpg-sign", "--allow-empty", "-m", "Start"))
	after := func(file, content string) Code {
		must(0, os.WriteFile(filepath.Join(root, file), []byte(content), 0o666))
		return CurrentCode(t.Context(), root, "debt.json")
	}
	if got := after("debt.json", "{}"); got.Commit == "" || got.Dirty {
		t.Errorf("with only an output: %v", got)
	}
	if one, two, again := after("a b.js", "1"), after("a b.js", "2"), after("a b.js", "1"); !one.Dirty || one == two || one != again {
		t.Errorf("got %v, %v, %v", one, two, again)
	}
}

func TestNamesakesAreDifferentTests(t *testing.T) {
	for repeatable, want := range map[bool]string{false: "#2", true: ""} {
		one := results.Attempt{ID: testid.ID{Name: "opens"}, Repeatable: repeatable}
		if got := Tests(&results.Report{Attempts: []results.Attempt{one, one}}, nil)[1].ID.Variant; got != want {
			t.Errorf("repeatable %t: got the variant %q", repeatable, got)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(string(must(os.ReadFile("testdata/v2.jsonl"))))
	f.Add(string(must(os.ReadFile("testdata/v1.jsonl"))))
	f.Fuzz(func(t *testing.T, text string) {
		run, err := decodeLines(json.NewDecoder(strings.NewReader(text)), true)
		var stored bytes.Buffer
		if err != nil || encode(&stored, run) != nil {
			return
		}
		if again, err := decode(&stored, true); err != nil || len(again.Tests) != len(run.Tests) {
			t.Errorf("what was stored does not open whole: %v", err)
		}
	})
}
