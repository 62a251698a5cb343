package script

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"mvdan.cc/sh/v3/interp"
)

// Session runs a script for real, and holds it at a runner's call for as long as tests run there.
// So its set-up and its clean-up happen once, however often the runner starts.
type Session struct {
	*Rehearsal

	mutex  sync.Mutex
	pass   *pass
	broken error // the set-up failed, and is not tried again
	faults []error
}

// pass is the script on its way from start to end.
type pass struct {
	*walk
	arrivals chan arrival
	held     *arrival
	reached  map[Key]arrival
	stop     func()
	done     chan struct{}
	err      error
}

type arrival struct {
	Call
	steps  int // how many had run before it
	status chan error
}

// Session starts nothing yet.
func (r *Rehearsal) Session() *Session { return &Session{Rehearsal: r} }

// Reach runs the script up to a call, and returns that as it really is. prepared says that programs ran before it.
// The calls on the way count as passed.
func (s *Session) Reach(ctx context.Context, key Key) (call Call, prepared bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.pass != nil {
		if earlier, ok := s.pass.reached[key]; ok && (s.pass.held != nil && s.pass.held.Key == key || earlier.steps == s.pass.stepCount()) {
			return earlier.Call, earlier.steps > 0, nil
		} else if ok { // later steps may have undone its set-up
			s.finish(ctx, true)
		}
	}
	if s.pass == nil && s.broken == nil {
		s.broken = s.begin(ctx)
	}
	for s.broken == nil {
		next, err := s.advance(ctx, nil)
		switch {
		case next != nil && next.Key == key:
			return next.Call, next.steps > 0, nil
		case next == nil && err == nil:
			s.broken = fmt.Errorf("%s ended without starting %s", s.Script, key.Runner)
		case next == nil:
			s.broken = err
		}
	}
	return Call{}, false, s.broken
}

func (s *Session) begin(ctx context.Context) error {
	w, err := newWalk(ctx, s.Rehearsal, false)
	if err != nil {
		return err
	}
	p := &pass{walk: w, arrivals: make(chan arrival), reached: map[Key]arrival{}, done: make(chan struct{})}
	ctx, p.stop = context.WithCancel(context.WithoutCancel(ctx)) // the script outlives the trial that began it
	w.onCall = func(ctx context.Context, call Call) error {
		next := arrival{call, p.stepCount(), make(chan error, 1)}
		select {
		case p.arrivals <- next:
		case <-ctx.Done():
			return ctx.Err()
		}
		select {
		case status := <-next.status:
			return status
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	go func() {
		defer close(p.done)
		p.err = w.explain(w.script(ctx, s.Script, nil, w.outermost(s.Script)))
	}()
	s.pass = p
	return nil
}

// advance lets the held call end with a status, and returns the next; or nil and how the script ended.
func (s *Session) advance(ctx context.Context, status error) (*arrival, error) {
	p := s.pass
	if p.held != nil {
		p.held.status <- status
		p.held = nil
	}
	select {
	case next := <-p.arrivals:
		p.held, p.reached[next.Key] = &next, next
		if !slices.ContainsFunc(s.Calls, func(call Call) bool { return call.Key == next.Key }) {
			s.faults = append(s.faults, fmt.Errorf("%s starts %s in %s only after some of its programs have run, so those tests were not planned", s.Script, next.Runner, next.Dir))
		}
		return &next, nil
	case <-p.done:
	case <-ctx.Done():
		p.stop()
		<-p.done
		p.err = fmt.Errorf("%s was stopped: %w", s.Script, ctx.Err())
	}
	p.stop()
	p.close()
	s.pass = nil
	return nil, p.err
}

// cleanUpLimit is what the rest of a script gets once the command has been interrupted.
const cleanUpLimit = 2 * time.Second

// Finish runs the rest of the script, which learns whether the tests passed, and returns what went wrong in it.
func (s *Session) Finish(ctx context.Context, passed bool) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if ctx.Err() != nil {
		brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpLimit)
		defer cancel()
		ctx, passed = brief, false
	}
	s.finish(ctx, passed)
	err := errors.Join(s.faults...)
	s.faults, s.broken = nil, nil
	return err
}

func (s *Session) finish(ctx context.Context, passed bool) {
	var status error
	if !passed {
		status = interp.ExitStatus(1)
	}
	for s.pass != nil {
		if _, err := s.advance(ctx, status); err != nil && passed {
			s.faults = append(s.faults, err)
		}
	}
}
