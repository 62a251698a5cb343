package debt

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var now = time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture() string { return string(must(os.ReadFile("testdata/v1.json"))) }

func stored(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "debt.json")
	must(0, os.WriteFile(path, []byte(content), 0o666))
	return path
}

func sighting(name string) Sighting {
	return Sighting{Prerequisite: "auth-login", Kind: "timeout", Type: Application, Test: Test{"e2e/a.spec.ts", name}}
}

func TestUpdateChangesNothingElse(t *testing.T) {
	for _, content := range []string{fixture(), "\ufeff" + strings.ReplaceAll(fixture(), "\n", "\r\n")} {
		path := stored(t, content)
		must(0, Update(t.Context(), path, now, func(f *File) error {
			f.Blockers[0].Status = WontFix
			return nil
		}))
		want := strings.NewReplacer(`"open"`, `"wont_fix"`, `"openBlockers": 1`, `"openBlockers": 0`).Replace(fixture())
		if diff := cmp.Diff(want, string(must(os.ReadFile(path)))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestUpdateLeavesAFileThatItCannotRead(t *testing.T) {
	for content, want := range map[string]string{
		"{\n\"stats\": {},\n}":             "line 3 is not JSON",
		`[]`:                               "not a JSON object",
		`null`:                             "not a JSON object",
		`{"schemaVersion": 2}`:             "upgrade testvet",
		`{"prerequisiteBlockers": {}}`:     "prerequisiteBlockers must not be a JSON object",
		`{"prerequisiteBlockers": [null]}`: "null blocker",
		"{\"note\": \"caf\xe9\"}":          "save it as UTF-8",
	} {
		path := stored(t, content)
		err := Update(t.Context(), path, now, func(*File) error { return nil })
		if err == nil || !strings.Contains(err.Error(), want) || string(must(os.ReadFile(path))) != content {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func TestUpdateNeverWritesWhatItCouldNotRead(t *testing.T) {
	path := stored(t, fixture())
	err := Update(t.Context(), path, now, func(f *File) error {
		f.Stats.saved.members = append(f.Stats.saved.members, member{"note", []byte(`"` + strings.Repeat("x", maxSize) + `"`)})
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "past 16 MB") || string(must(os.ReadFile(path))) != fixture() {
		t.Errorf("got %v", err)
	}
}

func TestOtherToolsSpellings(t *testing.T) {
	file := must(parse(`{"prerequisiteBlockers": [{"status": "in progress", "firstSeen": "2026-01-02 03:04:05Z"}, {"status": " RESOLVED"}, {"status": "won't fix"}, {}]}`))
	if file.Recount(); file.Stats.OpenBlockers != 2 || file.Stats.ResolvedBlockers != 1 || file.Blockers[0].Since() != "2026-01-02" {
		t.Errorf("got %+v and %q", file.Stats, file.Blockers[0].Since())
	}
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "debt.json")
	var writers sync.WaitGroup
	for i := range 12 {
		writers.Go(func() {
			must(0, Update(t.Context(), path, now, func(f *File) error {
				f.Block(sighting(fmt.Sprint("test ", i)), now)
				return nil
			}))
		})
	}
	writers.Wait()
	if file := must(Load(path)); len(file.Blockers) != 1 || len(file.Blockers[0].Features) != 12 || file.Blockers[0].ID != "auth-login-timeout" {
		t.Errorf("got %s", must(marshal(file, "")))
	}
}

func TestABlockerIsKnownFromAnEarlierRun(t *testing.T) {
	fresh := &File{}
	fresh.Block(sighting("one"), now)
	if _, known := fresh.Block(sighting("two"), now); known {
		t.Error("a blocker of this run counts as known")
	}
	file := must(parse(fixture()))
	file.Block(sighting("one"), now)
	blocker, known := file.Block(sighting("one"), now)
	if got := blocker.Known(); !known || got != "known blocker auth-login-timeout, first seen 2026-01-02, blocks 2 features" {
		t.Errorf("got %t, %s", known, got)
	}
}

func TestABlockersLife(t *testing.T) {
	file := &File{}
	file.Block(sighting("one"), now)
	blocker, _ := file.Block(sighting("two"), now)
	all := func(*Feature) bool { return true }
	for _, step := range []struct {
		do   func()
		want string
	}{
		{func() { blocker.Attempted(false, all, now) }, "open 1 [one two]"},
		{func() { blocker.Attempted(true, func(f *Feature) bool { return f.Name == "one" }, now) }, "open 2 [two]"},
		{func() { blocker.Attempted(true, all, now) }, "resolved 3 [two]"},
		{func() { file.Block(sighting("one"), now) }, "open 3 [one]"},
		{func() { blocker.Status = "Won't Fix"; file.Block(sighting("one"), now) }, "Won't Fix 3 [one]"},
		{blocker.Reopen, "open 3 [one two]"},
	} {
		step.do()
		var blocked []string
		for _, feature := range blocker.Features {
			blocked = append(blocked, feature.Feature)
		}
		if got := fmt.Sprintf("%s %d %v", blocker.Status, blocker.FixAttempts, blocked); got != step.want {
			t.Fatalf("got %s, want %s", got, step.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(fixture())
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := parse(text); err == nil {
			file.Block(sighting("one"), now)
			file.Recount()
			if _, err := parse(string(must(marshal(file, "")))); err != nil {
				t.Errorf("what was written does not parse: %v", err)
			}
		}
	})
}
