//go:build unix

package process

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(script string) []string { return []string{"/bin/sh", "-c", script} }

// pipe returns an output for a program. Reading it reaches the end only when every process
// that inherited it is gone, which is how these tests see that nothing is left behind.
func pipe(t *testing.T) (*bufio.Reader, *os.File) {
	t.Helper()
	read, write, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { read.Close() })
	if err := read.SetDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	return bufio.NewReader(read), write
}

func rest(t *testing.T, read io.Reader, write *os.File) string {
	t.Helper()
	write.Close()
	text, err := io.ReadAll(read)
	if err != nil {
		t.Fatalf("a process is left behind: %v", err)
	}
	return string(text)
}

func TestExitEndsTheChildrenToo(t *testing.T) {
	read, write := pipe(t)
	result, err := Run(t.Context(), Command{Args: shell(`sleep 300 & echo $WORD; exit 3`), Env: []string{"WORD=hello"}, Stdout: write})
	if output := rest(t, read, write); err != nil || result.ExitCode != 3 || output != "hello\n" {
		t.Errorf("got %+v, %v and output %q", result, err, output)
	}
}

func TestTimeoutKillsWhatIgnoresTheInterrupt(t *testing.T) {
	read, write := pipe(t)
	result, err := Run(t.Context(), Command{
		Args: shell(`trap '' INT; sleep 300 & sleep 300`), Stdout: write, Timeout: 50 * time.Millisecond, Grace: time.Millisecond,
	})
	rest(t, read, write)
	if err != nil || !result.TimedOut || result.Succeeded() {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestCancelLetsTheProgramFinishItsReport(t *testing.T) {
	read, write := pipe(t)
	ctx, cancel := context.WithCancel(t.Context())
	ready := make(chan struct{})
	go func() {
		_, _ = read.ReadString('\n')
		cancel()
		close(ready)
	}()
	result, err := Run(ctx, Command{
		Args: shell(`trap 'echo saved; exit 0' INT; sleep 300 & echo ready; wait`), Stdout: write, Grace: time.Minute,
	})
	<-ready
	if output := rest(t, read, write); err != nil || !result.Interrupted || result.Succeeded() || output != "saved\n" {
		t.Errorf("got %+v, %v and output %q", result, err, output)
	}
}

func TestKillingTheParentEndsTheGroup(t *testing.T) {
	if os.Getenv("PROCESS_TEST_PARENT") != "" {
		_, _ = Run(t.Context(), Command{Args: shell(`sleep 300 & echo ready; wait`), Stdout: os.Stdout})
		return
	}
	read, write := pipe(t)
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env, parent.Stdout = append(os.Environ(), "PROCESS_TEST_PARENT=1"), write
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	if line, err := read.ReadString('\n'); line != "ready\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	_ = parent.Process.Kill()
	_ = parent.Wait()
	rest(t, read, write)
}

func TestMissingProgramIsNamed(t *testing.T) {
	_, err := Run(t.Context(), Command{Args: []string{"no-such-program"}})
	if err == nil || !strings.HasPrefix(err.Error(), "cannot start no-such-program: executable file not found") {
		t.Errorf("got %v", err)
	}
}

func TestTerminationEndsWhatTakesItsTime(t *testing.T) {
	script := `trap '' INT; echo ready; sleep 300`
	if _, err := exec.LookPath("setsid"); err == nil && runtime.GOOS == "linux" {
		script = `trap '' INT; setsid sh -c 'echo ready; sleep 0.1; sleep 300' & sleep 300`
	}
	signals, aborted := make(chan os.Signal, 1), make(chan error, 1)
	ctx := endOn(signals, func(err error) { aborted <- err })
	read, write := pipe(t)
	ready := make(chan struct{})
	go func() {
		_, _ = read.ReadString('\n')
		close(ready)
		signals <- syscall.SIGTERM
	}()
	result, err := Run(ctx, Command{Args: shell(script), Stdout: write, Grace: time.Hour})
	<-ready
	rest(t, read, write)
	if cause := <-aborted; err != nil || !result.Interrupted || !errors.Is(cause, ErrTerminated) {
		t.Errorf("got %+v, %v and %v", result, err, cause)
	}
}
