package process

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

const roleVariable = "TESTVET_TEST_ROLE"

// TestMain lets the test binary play testvet, which starts a runner, which starts a worker.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "testvet":
		_, _ = Run(context.Background(), runner(os.Stdout))
	case "runner":
		worker := exec.Command(os.Args[0])
		worker.Env, worker.Stdout = append(os.Environ(), roleVariable+"=worker"), os.Stdout
		_ = worker.Run()
	case "worker":
		fmt.Println(os.Getpid())
		time.Sleep(5 * time.Minute) // testvet:ignore flaky/fixed-wait the worker only stays alive until it is stopped
	default:
		os.Exit(m.Run())
	}
}

func runner(output io.Writer) Command {
	return Command{Args: []string{os.Args[0]}, Env: []string{roleVariable + "=runner"}, Stdout: output}
}

// endsWorker reports whether the worker that announces itself on output ends after stop.
func endsWorker(t *testing.T, output io.Reader, stop func()) bool {
	var id uint32
	if _, err := fmt.Fscan(bufio.NewReader(output), &id); err != nil {
		t.Fatal(err)
	}
	worker, err := windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_TERMINATE, false, id)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = windows.TerminateProcess(worker, 1), windows.CloseHandle(worker) })
	stop()
	event, _ := windows.WaitForSingleObject(worker, uint32(time.Minute.Milliseconds()))
	return event == windows.WAIT_OBJECT_0
}

func TestCancellingEndsTheRunnersWorkers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	output, input := io.Pipe()
	go func() {
		_, err := Run(ctx, runner(input))
		input.CloseWithError(err)
	}()
	if !endsWorker(t, output, cancel) {
		t.Error("the worker outlived its runner")
	}
}

func TestKillingTestvetEndsTheRunnersWorkers(t *testing.T) {
	testvet := exec.Command(os.Args[0])
	testvet.Env = append(os.Environ(), roleVariable+"=testvet")
	output, _ := testvet.StdoutPipe()
	if err := testvet.Start(); err != nil {
		t.Fatal(err)
	}
	if !endsWorker(t, output, func() { _ = testvet.Process.Kill() }) {
		t.Error("the worker outlived testvet")
	}
}
