package shell

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/base/escape"
)

func TestSplitUndoesQuotingAndExpandsNothing(t *testing.T) {
	got, err := Split(`TZ=UTC EMPTY= check {report} "say \"hi\" $USER" two\ words '*.py' ~ # why`)
	want := Command{Env: []string{"TZ=UTC", "EMPTY="}, Words: []string{"check", "{report}", `say "hi" $USER`, "two words", "*.py", "~"}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestSplitRefusesWhatNeedsAShell(t *testing.T) {
	for line, want := range map[string]string{
		"a | b": "no shell", "a; b": "no shell", "a &": "no shell", "a >log": "no shell", "DB=$PWD/x a": "no shell", "a `b`": "no shell",
		"a 'b": "quotes", " ": "empty", "A=1": "empty",
	} {
		if _, err := Split(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Split(%q) gave %v, want %q", line, err, want)
		}
	}
}

func TestCommandsKnowCommentsAndToleratedFailures(t *testing.T) {
	got, err := Commands("check run # --coverage\nlint || true\nif ready; then build || { echo no; exit 1; }; fi")
	want := []Command{
		{Words: []string{"check", "run"}}, {Words: []string{"lint"}, Tolerated: true}, {Words: []string{"true"}},
		{Words: []string{"ready"}}, {Words: []string{"build"}}, {Words: []string{"echo", "no"}}, {Words: []string{"exit", "1"}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func FuzzPrintedCommandsSplitAsBefore(f *testing.F) {
	f.Add(`check -k 'a and b' "x y" it\'s`)
	f.Fuzz(func(t *testing.T, line string) {
		command, err := Split(line)
		if err != nil || strings.ContainsAny(strings.Join(command.Words, ""), "\r\x00") {
			return
		}
		again, err := Split("run " + escape.Shell(command.Words...))
		if err != nil || !cmp.Equal(command.Words, again.Words[1:]) {
			t.Errorf("%q became %q: %v", command.Words, again.Words, err)
		}
	})
}
