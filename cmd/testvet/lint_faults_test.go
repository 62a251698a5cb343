//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/lint/baseline"
)

// fixableSuite is a project whose files each have one safe fix, and are larger than a disk block.
type fixableSuite struct {
	*testing.T
	root, before, after string
}

const fixableFiles = 24

func newFixableSuite(t *testing.T) fixableSuite {
	t.Parallel()
	before := "import { screen } from '@testing-library/react'\n" + strings.Repeat("// padding\n", 200) +
		"test('greets', () => { expect(screen.queryByText('Hi')).toBeTruthy() })\n"
	s := fixableSuite{t, t.TempDir(), before, strings.Replace(before, "queryBy", "getBy", 1)}
	s.reset()
	return s
}

func (s fixableSuite) reset() {
	for i := range fixableFiles {
		testenv.WriteFile(s, s.root, fmt.Sprintf("%02d.test.js", i), s.before)
	}
}

func (s fixableSuite) start(program string, arguments ...string) (*exec.Cmd, *strings.Builder) {
	command, output := exec.CommandContext(s.Context(), program, append(arguments, "--no-cache")...), &strings.Builder{}
	command.Dir, command.Stdout, command.Stderr = s.root, output, output
	if err := command.Start(); err != nil {
		s.Fatal(err)
	}
	return command, output
}

// fixed counts the fixed files, and fails the test for one that is neither fixed nor as it was.
func (s fixableSuite) fixed() (count int) {
	for i := range fixableFiles {
		switch text, err := os.ReadFile(filepath.Join(s.root, fmt.Sprintf("%02d.test.js", i))); string(text) {
		case s.after:
			count++
		case s.before:
		default:
			s.Fatalf("file %d is damaged: %d bytes, %v", i, len(text), err)
		}
	}
	return count
}

// killWhen kills the command once the condition holds, unless it has ended by then.
func killWhen(command *exec.Cmd, condition func() bool) {
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for poll := time.Tick(100 * time.Microsecond); ; {
		select {
		case <-ended:
			return
		case <-poll:
			if condition() {
				_ = command.Process.Kill()
			}
		}
	}
}

func TestAKilledFixLeavesWholeFilesAndCanBeRepeated(t *testing.T) {
	s, random := newFixableSuite(t), rand.New(rand.NewPCG(1, 2))
	for range 5 {
		s.reset()
		command, _ := s.start("testvet", "--fix")
		moment := 1 + random.IntN(fixableFiles)
		killWhen(command, func() bool { return s.fixed() >= moment })
		s.fixed()
	}
	if command, output := s.start("testvet", "--fix"); command.Wait() != nil || s.fixed() != fixableFiles {
		t.Errorf("the next run did not finish the job:\n%s", output)
	}
}

func TestAKilledUpdateLeavesAWholeBaselineAndNoLock(t *testing.T) {
	s := newFixableSuite(t)
	update := func() string {
		command, output := s.start("testvet", "--update-baseline")
		err := command.Wait()
		text, _ := os.ReadFile(filepath.Join(s.root, baseline.FileName))
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return string(text)
	}
	whole := update()
	for range 5 {
		left, _ := filepath.Glob(filepath.Join(s.root, "*.tmp"))
		command, _ := s.start("testvet", "--update-baseline")
		killWhen(command, func() bool {
			writing, _ := filepath.Glob(filepath.Join(s.root, "*.tmp"))
			return len(writing) > len(left)
		})
		if text, _ := os.ReadFile(filepath.Join(s.root, baseline.FileName)); string(text) != whole {
			t.Fatalf("the baseline is damaged:\n%s", text)
		}
	}
	if update() != whole {
		t.Error("the next update gave another baseline")
	}
}

func TestTwoFixesAtOnceBothSucceed(t *testing.T) {
	s := newFixableSuite(t)
	first, firstOutput := s.start("testvet", "--fix", "--fail-on", "never")
	second, secondOutput := s.start("testvet", "--fix", "--fail-on", "never")
	if a, b := first.Wait(), second.Wait(); a != nil || b != nil || s.fixed() != fixableFiles {
		t.Errorf("%v: %s\n%v: %s", a, firstOutput, b, secondOutput)
	}
}

func TestAFullDiskLosesNoSourceAndNoBaseline(t *testing.T) {
	s := newFixableSuite(t)
	const old = `{"version": 1, "findings": []}`
	testenv.WriteFile(t, s.root, baseline.FileName, old)
	for _, flag := range []string{"--fix", "--update-baseline"} {
		command, output := s.start("sh", "-c", `ulimit -f 1; exec testvet "$@"`, "sh", flag, "--fail-on", "never")
		if _ = command.Wait(); command.ProcessState.ExitCode() != 2 || !strings.Contains(output.String(), "free space") {
			t.Errorf("%s: %v\n%s", flag, command.ProcessState, output)
		}
	}
	text, _ := os.ReadFile(filepath.Join(s.root, baseline.FileName))
	if entries, _ := os.ReadDir(s.root); s.fixed() > 0 || string(text) != old || len(entries) != fixableFiles+1 {
		t.Errorf("left %v, and the baseline %s", entries, text)
	}
}
