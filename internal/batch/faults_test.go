//go:build unix

package batch_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/batch"
)

// asProcess runs the phases in a process of their own, after a line of shell.
func asProcess(t *testing.T, options batch.Options, prelude string) *exec.Cmd {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "sh", "-c", prelude+`; exec "$0"`, program)
	command.Env = append(os.Environ(), "BATCH_IN="+options.Root)
	return command
}

// resumeWhole checks that what an ended process left is whole, and leads to a full report.
func resumeWhole(t *testing.T, options batch.Options) {
	t.Helper()
	folders, _ := filepath.Glob(filepath.Join(options.Root, "test_runs", "run_*"))
	if len(folders) != 1 {
		t.Fatalf("folders: %v", folders)
	}
	stored, _ := filepath.Glob(filepath.Join(folders[0], "[0-9r]*.json"))
	for _, path := range stored {
		if !json.Valid([]byte(readFile(t, path))) {
			t.Errorf("%s is half-written", path)
		}
	}
	options.Spec, options.Resume = "", folders[0]
	if report := run(t, options); report.Phase != int(batch.Report) || report.Levels[0].Passed != report.Levels[0].Cases {
		t.Errorf("phase %d, totals %+v, failures %v", report.Phase, report.Levels[0], causes(report))
	}
}

func TestAKilledRunResumes(t *testing.T) {
	t.Parallel()
	for phase := 2; phase <= 4; phase++ {
		t.Run(fmt.Sprint("after phase ", phase), func(t *testing.T) {
			t.Parallel()
			options := stock(t, "none")
			command := asProcess(t, options, ":")
			output, _ := command.StdoutPipe()
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			for lines := bufio.NewScanner(output); lines.Scan() && !strings.HasPrefix(lines.Text(), fmt.Sprint(phase, "/5")); {
			}
			_ = command.Process.Kill() // it may have ended
			_ = command.Wait()
			resumeWhole(t, options)
		})
	}
}

func TestTheJobEndsWhenTestvetIsKilled(t *testing.T) {
	t.Parallel()
	lock := filepath.Join(t.TempDir(), "lock")
	command := asProcess(t, stock(t, "hangs"), ":")
	command.Env = append(command.Env, "JOB_LOCK="+lock)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the job has not started", func() bool { _, err := os.Stat(lock + ".held"); return err == nil })
	_ = command.Process.Kill()
	_ = command.Wait()
	free := flock.New(lock)
	defer free.Close()
	eventually(t, "the job still runs", func() bool { locked, _ := free.TryLock(); return locked })
}

func eventually(t *testing.T, otherwise string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal(otherwise)
		}
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	options := stock(t, "none", "| Volume | 300", "| Volume | 2000")
	output, err := asProcess(t, options, "ulimit -f 64").Output() // room for the first two phases' pages
	if err == nil || !strings.Contains(string(output), "3_testdata.json") || !strings.Contains(string(output), "--resume") {
		t.Errorf("got %v and %s", err, output)
	}
	resumeWhole(t, options)
}

func TestTwoRunsAtOnce(t *testing.T) {
	t.Parallel()
	options := stock(t, "none")
	options.Until = batch.Analysis
	first := run(t, options)
	if second := run(t, options); second.Folder == first.Folder {
		t.Errorf("both runs are in %s", first.Folder)
	}
	waiting := resumed(options, first)
	answers, answer := io.Pipe()
	waiting.Prompter = terminal.NewPrompter(answers, io.Discard)
	ended := make(chan error)
	go func() {
		_, err := batch.Run(t.Context(), waiting)
		ended <- err
	}()
	_, _ = io.WriteString(answer, "n") // returns once the run holds the folder and reads its answer
	if _, err := batch.Run(t.Context(), resumed(options, first)); err == nil || !strings.Contains(err.Error(), "another testvet") {
		t.Errorf("got %v", err)
	}
	_, _ = io.WriteString(answer, "\n")
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
