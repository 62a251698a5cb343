package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

func TestColor(t *testing.T) {
	for _, c := range []struct {
		force, no string
		w         io.Writer
		want      string
	}{
		{"", "", io.Discard, "x"},
		{"1", "", NewBuffer(os.Stdout), "\x1b[1mx\x1b[22m"},
		{"1", "", io.Discard, "x"},
		{"0", "", os.Stdout, "x"},
		{"1", "1", os.Stdout, "x"},
	} {
		t.Setenv("FORCE_COLOR", c.force)
		t.Setenv("NO_COLOR", c.no)
		if got := StyleFor(c.w).Bold("x"); got != c.want {
			t.Errorf("FORCE_COLOR=%s NO_COLOR=%s to %T: got %q, want %q", c.force, c.no, c.w, got, c.want)
		}
	}
}

func TestProgress(t *testing.T) {
	var pipe strings.Builder
	progress := StartProgress(&pipe, "work", 2)
	progress.Step()
	progress.Stop()
	if progress != nil || pipe.Len() > 0 {
		t.Errorf("a pipe got %q", pipe.String())
	}
	if got, want := progressLine("a\x1b", 1, 4, 2500*time.Millisecond), `[=====               ] 1/4 2s a\x1b`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPromptsAskAgainUntilTheAnswerFits(t *testing.T) {
	prompter := NewPrompter(strings.NewReader("maybe\r\n YES\r\n\n9\ns\nsk"), io.Discard)
	first, _ := prompter.Confirm(t.Context(), "Go on?", false)
	second, _ := prompter.Confirm(t.Context(), "Go on?", false)
	choice, _ := prompter.Choose(t.Context(), "Then?", "stop", "skip")
	_, err := prompter.Line(t.Context(), "Name:")
	if !first || second || choice != 1 || !errors.Is(err, ErrNoAnswer) {
		t.Errorf("got %v, %v, %v, %v", first, second, choice, err)
	}
}

func TestCancellingEndsAPrompt(t *testing.T) {
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewPrompter(silent, io.Discard).Confirm(ctx, "Go on?", true); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
