package process

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// After SIGTERM, a program has this long to end by itself, and then the command has the rest to save what it knows.
const (
	terminationGrace = 500 * time.Millisecond
	terminationLimit = 1500 * time.Millisecond
)

type endingKey struct{}

// ending travels in a context, so that it also reaches the programs that clean up after a cancellation.
type ending struct {
	terminated chan struct{}
	programs   sync.RWMutex // read-locked while a program runs
}

func endingOf(ctx context.Context) *ending {
	if known, found := ctx.Value(endingKey{}).(*ending); found {
		return known
	}
	return &ending{}
}

// ErrTerminated is what abort is called with.
var ErrTerminated = errors.New("it was terminated before it had finished")

// OnSignals returns a context that Ctrl-C cancels, after which the command ends in its own time.
// SIGTERM, SIGHUP or a second Ctrl-C also hurry the programs that Run started, and then call abort,
// whatever the command is doing. Only a program that was started to clean up is waited for.
func OnSignals(abort func(error)) context.Context {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	return endOn(signals, abort)
}

func endOn(signals <-chan os.Signal, abort func(error)) context.Context {
	end := &ending{terminated: make(chan struct{})}
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), endingKey{}, end))
	go func() {
		first := <-signals
		if cancel(); first == os.Interrupt {
			<-signals
		}
		close(end.terminated)
		time.Sleep(terminationLimit)
		end.programs.Lock()
		defer end.programs.Unlock()
		abort(ErrTerminated)
	}()
	return ctx
}
