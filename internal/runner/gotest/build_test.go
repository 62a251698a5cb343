package gotest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

func TestArgumentsAreDivided(t *testing.T) {
	divide := func(inherited, given string) arguments {
		return Adapter{flags: strings.Fields(inherited)}.arguments(&runner.Job{Tool: &runner.Tool{Args: strings.Fields(given)}})
	}
	got := divide("-mod=mod -short", "-race -skip Slow -p 1 -args -update")
	if !slices.Equal(got.build, []string{"-race"}) || !slices.Equal(got.run, []string{"-test.short", "-test.skip=Slow", "-update"}) || !got.serial || !got.understood {
		t.Errorf("got %+v", got)
	}
	if divide("", "-exec wine").understood {
		t.Error("a binary would run without the program that -exec names")
	}
}

func TestEventsReadAsThoseOfGoTest(t *testing.T) {
	printed := strings.ReplaceAll(`^=== RUN   TestA
^=== PAUSE TestA
^=== RUN   TestB
no line break^--- PASS: TestB (0.25s)
^=== CONT  TestA
^=== RUN   TestA/sub
    a_test.go:9: wrong
^--- FAIL: TestA/sub (0.00s)
^=== NAME  TestA
^--- FAIL: TestA (0.00s)
^FAIL
`, "^", frameMark)
	report, err := results.Parse(events("example.org/m", time.Now(), []byte(printed), false), results.Options{Root: t.TempDir()})
	if err != nil || len(report.Attempts) != 2 {
		t.Fatalf("got %+v, %v", report, err)
	}
	passed, failed := report.Attempts[0], report.Attempts[1]
	if passed.Status != results.Passed || passed.Duration != 250*time.Millisecond || failed.ID.Name != "TestA/sub" || failed.Failures[0].Message != "wrong" {
		t.Errorf("got %+v and %+v", passed, failed)
	}
}

func TestOnlyReadingIsContained(t *testing.T) {
	folder := t.TempDir()
	log := filepath.Join(folder, "log")
	for _, c := range []struct {
		line  string
		since time.Duration
		want  bool
	}{
		{"open log", time.Hour, true},
		{"open log", -time.Hour, false},
		{"open removed-again", time.Hour, false},
		{"getenv HOME", -time.Hour, true},
	} {
		if err := os.WriteFile(log, []byte("# test log\n"+c.line+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := onlyRead(log, folder, time.Now().Add(c.since)); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}
