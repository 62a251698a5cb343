// Package process runs a program in a process group of its own, and leaves none of that group behind:
// not after a normal exit, a timeout or Ctrl-C, nor when testvet itself is killed.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Command is a program and its arguments. No shell reads them.
type Command struct {
	Args           []string
	Dir            string
	Env            []string // NAME=VALUE, added to our own environment
	Unset          []string // names, taken out of it
	Stdin          io.Reader
	Stdout, Stderr io.Writer     // nil discards
	Timeout        time.Duration // 0 means none
	Grace          time.Duration // between the interrupt and the kill; 0 kills at once
	// Outlast lets what the program leaves running go on after a normal exit, until this context ends.
	Outlast context.Context
}

// Result says how a program ended.
type Result struct {
	ExitCode    int // -1 if a signal ended it
	TimedOut    bool
	Interrupted bool // the context was cancelled
	Duration    time.Duration
}

// Succeeded reports whether the program ran to its end and exited with 0.
func (r Result) Succeeded() bool { return r.ExitCode == 0 && !r.TimedOut && !r.Interrupted }

// outputDelay bounds the wait for output pipes that a child of the program still holds open.
const outputDelay = 2 * time.Second

// Run waits for the command to end. It returns an error only if the program could not be started.
func Run(ctx context.Context, command Command) (Result, error) {
	if len(command.Args) == 0 {
		return Result{}, errors.New("the command is empty; name a program")
	}
	if ctx.Err() != nil {
		return Result{ExitCode: -1, Interrupted: true}, nil
	}
	program := exec.Command(command.Args[0], command.Args[1:]...)
	program.Dir = command.Dir
	program.Env = append(slices.DeleteFunc(program.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(command.Unset, name)
	}), command.Env...)
	program.Stdin, program.Stdout, program.Stderr = command.Stdin, command.Stdout, command.Stderr
	program.WaitDelay = outputDelay

	end := endingOf(ctx)
	end.programs.RLock()
	defer end.programs.RUnlock()
	started := time.Now()
	group, err := startGroup(program)
	if err != nil {
		return Result{}, fmt.Errorf("cannot start %s: %w; check that it is installed and executable", command.Args[0], cause(err))
	}

	exited := make(chan struct{})
	go func() {
		_ = program.Wait() // the exit code below says it all
		close(exited)
	}()
	var limit <-chan time.Time
	if command.Timeout > 0 {
		limit = time.After(command.Timeout)
	}
	var result Result
	select {
	case <-exited:
	case <-limit:
		result.TimedOut = true
	case <-ctx.Done():
		result.Interrupted = true
	}
	if result.TimedOut || result.Interrupted {
		strays := descendants(program.Process)
		if command.Grace > 0 {
			group.interrupt()
			if !await(exited, command.Grace, end.terminated) {
				await(exited, terminationGrace, nil)
			}
			strays = append(strays, descendants(append(strays, program.Process)...)...) // those that they have started meanwhile
		}
		for _, stray := range strays {
			_ = stray.Kill() // an error means that it has ended
			_ = stray.Release()
		}
	}
	if command.Outlast != nil && !result.TimedOut && !result.Interrupted {
		context.AfterFunc(command.Outlast, func() { group.kill(); group.release() })
	} else {
		defer group.release()
		group.kill()
	}
	_ = program.Process.Kill() // it may have left the group; an error means that it has ended
	<-exited
	result.ExitCode = program.ProcessState.ExitCode()
	result.Duration = time.Since(started)
	return result, nil
}

// await returns once a program has exited or a time has passed, and false if it was hurried before that.
func await(exited <-chan struct{}, limit time.Duration, hurried <-chan struct{}) bool {
	select {
	case <-exited:
	case <-time.After(limit):
	case <-hurried:
		return false
	}
	return true
}

// cause drops the program's name from an error, since the caller's message has it.
func cause(err error) error {
	if notFound, ok := errors.AsType[*exec.Error](err); ok {
		return notFound.Err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Op == "fork/exec" {
		return pathErr.Err
	}
	return err
}
