package execute

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/base/process"
	"github.com/testvet/testvet/internal/batch/compare"
	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
)

const pollInterval = 2 * time.Millisecond

var errUndoFailed = errors.New("the Undo command failed, so the interruption may still be in force; undo it by hand")

// reference is an undisturbed run on the shared records.
type reference struct {
	stored            database.Snapshot
	firstWrite, total time.Duration
	usable            bool
	err               error
}

// moment is a time to strike: a delay after the job's start, or after its first write.
type moment struct {
	afterWrite bool
	delay      time.Duration
}

func (t *trial) interruption() *spec.Interruption {
	if t.Interruption == nil {
		return nil
	}
	return t.spec.Interruptions[slices.IndexFunc(t.spec.Interruptions, func(in *spec.Interruption) bool { return in.ID == t.Interruption.ID })]
}

func (t *trial) measure(ctx context.Context, input []byte) (ref reference) {
	if ref.usable, ref.err = t.prepare(ctx, t.site); !ref.usable {
		return ref
	}
	if ref.err = t.stage(input); ref.err != nil {
		return ref
	}
	started := time.Now()
	result, _, err := t.runUntil(ctx, moment{afterWrite: t.db != nil}, func(context.CancelFunc) { ref.firstWrite = time.Since(started) })
	ref.total, ref.err, ref.usable = result.Duration, err, result.Succeeded()
	if t.db != nil && ref.usable {
		ref.stored, err = t.db.Read(ctx)
		ref.usable = err == nil
	}
	return ref
}

// runUntil runs the job and calls strike at the moment, unless the job has ended by then.
func (t *trial) runUntil(ctx context.Context, at moment, strike func(kill context.CancelFunc)) (result process.Result, struck bool, err error) {
	written := func() bool { return true }
	if at.afterWrite {
		written = t.db.Watch(ctx)
	}
	jobContext, kill := context.WithCancel(ctx)
	defer kill()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		result, err = t.runJob(jobContext)
	}()
	wait := func(delay time.Duration) bool {
		select {
		case <-ended:
			return false
		case <-time.After(delay):
			return true
		}
	}
	running := wait(pollInterval)
	for running && !written() {
		running = wait(pollInterval)
	}
	if struck = running && wait(at.delay) && ctx.Err() == nil; struck {
		strike(kill)
	}
	<-ended
	return result, struck, firstError(ctx, err)
}

// runInterrupted strikes the job, runs it again, and compares the database with an undisturbed run's.
func (t *trial) runInterrupted(ctx context.Context, in *spec.Interruption) error {
	input := t.Plan.Data.Render(t.spec, t.Runs[0])
	t.referenceOnce.Do(func() { t.reference = t.measure(ctx, input) })
	ref := t.reference
	if t.result.Expected = in.Then; ref.err != nil || !ref.usable {
		t.skip(outcome.NotCarriedOut, t.say("skip.no-reference"))
		return ref.err
	}
	delay := (ref.total - ref.firstWrite) * time.Duration(t.Interruption.Percent) / 100
	seen := t.db != nil && ref.firstWrite > 0
	// Runs vary, so the job may end before the moment; each further one is earlier.
	for _, at := range []moment{{seen, delay}, {seen, delay / 2}, {seen, 0}, {false, ref.total / 2}, {false, 0}} {
		t.runs = 0
		if ready, err := t.prepare(ctx, t.site); !ready {
			return err
		}
		if err := t.stage(input); err != nil {
			return err
		}
		result, struck, err := t.strike(ctx, in, at)
		if err != nil || t.result.Status == outcome.Skip {
			return err
		}
		if struck {
			return t.recover(ctx, in, result)
		}
	}
	t.skip(outcome.NotCarriedOut, t.say("skip.too-fast"))
	return nil
}

func (t *trial) strike(ctx context.Context, in *spec.Interruption, at moment) (process.Result, bool, error) {
	if len(in.Command.Args) == 0 {
		result, _, err := t.runUntil(ctx, at, func(kill context.CancelFunc) { kill() })
		return result, result.Interrupted && result.ExitCode != 0, err
	}
	var action process.Result
	var actionErr error
	result, struck, err := t.runUntil(ctx, at, func(context.CancelFunc) { action, actionErr = t.start(ctx, in.Line, in.Command, nil) })
	if struck && len(in.Undo.Args) > 0 { // also after a failure and after Ctrl-C
		undo, undoErr := t.start(context.WithoutCancel(ctx), in.Line, in.Undo, nil)
		if undoErr == nil && !undo.Succeeded() {
			undoErr = &LineError{in.Line, errUndoFailed}
		}
		err = cmp.Or(undoErr, err)
	}
	if struck && !action.Succeeded() {
		t.skip(outcome.NotCarriedOut, t.say("skip.action-failed", action.ExitCode))
	}
	return result, struck, cmp.Or(err, actionErr)
}

func (t *trial) recover(ctx context.Context, in *spec.Interruption, interrupted process.Result) error {
	fail := func(actual string) {
		t.difference = &compare.Difference{Cause: outcome.NotRecovered, Requirement: in.ID, Expected: in.Then, Actual: actual}
	}
	if in.AllOrNothing && t.db != nil {
		if left, err := t.db.Read(ctx); err != nil {
			fail(err.Error())
		} else if t.Comparer.Unlike(t.stored, left) != "" && t.Comparer.Unlike(t.reference.stored, left) != "" {
			fail(t.say("actual.partly", t.Comparer.Unlike(t.stored, left)))
		}
	}
	seen, err := t.observe(ctx) // with the same paths, as an operator would
	if err != nil {
		return err
	}
	t.result.Actual = t.say("actual.recovered", t.Comparer.ShowExit(interrupted.ExitCode), t.Comparer.ShowExit(seen.Exit))
	switch unlike := t.Comparer.Unlike(t.reference.stored, seen.After); {
	case t.difference != nil:
	case seen.TimedOut:
		fail(t.say("actual.timeout"))
	case seen.DatabaseErr != nil:
		fail(seen.DatabaseErr.Error())
	case unlike != "" && (in.SameAfterward || t.Level == spec.Judged):
		t.result.Actual += "; " + unlike
		fail(t.result.Actual)
	case unlike == "" && t.db != nil:
		t.result.Actual += "; " + t.say("actual.same")
	}
	return nil
}
