// Package wait finds a file's fixed waits, and tells what each is for from the steps around it.
package wait

import (
	"slices"
	"time"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// Purpose is what a test waits for.
type Purpose uint8

// The purposes. A wait is for a Condition unless the code around it shows another.
const (
	Condition Purpose = iota // something is to happen, and polling could see it
	Absence                  // something gets time not to happen, so polling would pass at once
	Elapse                   // time itself is to pass: between two stamps, up to an expiry, or in a game
	Load                     // it sets how long other work runs, or how fast
	Spacing                  // it keeps two actions apart, and nothing shows what is to happen between them
	Ending                   // it follows its test's last check
	Skipped                  // its test never runs
)

// Follower is the kind of step that comes after a wait, which decides what can take the wait's place.
type Follower uint8

// The followers.
const (
	Looks   Follower = iota // a check that looks once, and could be polled
	Retries                 // a step that waits by itself
	Uses                    // an action, or a call of which only the success is checked
)

// Wait is a step of a test or hook that sleeps for a fixed time.
type Wait struct {
	Sleep    *model.Event  // the step's first sleep: At is the step, and Site the sleep itself
	Duration time.Duration // of all the step's sleeps whose length is known
	Purpose  Purpose
	Doubt    string // why a Condition may be none
	Follower Follower
	Next     *model.Value // the step that follows, if one is in sight
	// Checks are the first assertions after the wait, up to the next action or wait. ActsFirst is set if the
	// test acts before them, and Unread if there is also a check whose operands cannot be read.
	Checks            []*model.Assertion
	ActsFirst, Unread bool
	Checked           bool // a check of any kind follows soon
	InTable           bool // it is in a function of a table of cases
	MayBeFaked        bool // the clock is fake on some of the paths to it
}

// In returns the fixed waits of a linked file, in the order of evaluation.
func In(file *model.File) []*Wait {
	var waits []*Wait
	s := &survey{file: file}
	for sleep := range file.With(model.Sleep) {
		if !s.isFixed(sleep) {
			continue
		}
		faked := flow.Under(sleep, model.FakeClock)
		if faked == flow.Must {
			continue
		}
		if len(waits) == 0 || waits[len(waits)-1].Sleep.At != sleep.At {
			waits = append(waits, &Wait{Sleep: sleep, MayBeFaked: faked == flow.May, InTable: s.cases[sleep.In.Owner()] && delayed(sleep) == nil})
			s.explain(waits[len(waits)-1])
		}
		if sleep.Measured {
			waits[len(waits)-1].Duration += sleep.Amount
		}
	}
	return waits
}

func (s *survey) isFixed(sleep *model.Event) bool {
	switch {
	case s.file.Dialect.TypesOnly || sleep.In.Enclosing(model.Benchmark) != nil:
		return false
	case sleep.Measured && sleep.Amount <= 0:
		return false // it yields to the scheduler; there is no race against a clock
	case sleep.Async && sleep.At.Is(model.Call) && !isWaitedFor(sleep.At):
		return false
	case sleep.Async && !sleep.AmongSteps && deliversValue(sleep.At):
		return false // it stands in for a slow request
	case s.polling.of(sleep.In, (*model.Block).InPollingLoop) || isTimeLimit(sleep):
		return false
	}
	// In any other function it simulates latency, or defines a helper that is judged where it is called.
	return sleep.In.IsStep() || onlyKeepsAlive(sleep) || s.cases.of(sleep.In.Owner(), isRunAsCase) || delayed(sleep) != nil && sleep.In.Enclosing(model.Test) != nil
}

// isTimeLimit reports whether a sleep is in a function that is raced against the awaited work.
func isTimeLimit(sleep *model.Event) bool {
	started := sleep.In.Func().Value.CalledBy()
	return started != nil && started.Parent.Is(model.List) && sleep.In.File.API(started.Parent.PassedTo()).Has(model.Retries)
}

// delayed returns the callback that a timer puts off, in a test that is written with callbacks, or nil.
func delayed(sleep *model.Event) *model.Block {
	if sleep.Async || sleep.Site != sleep.At || !sleep.At.Arg(0).Is(model.Func) {
		return nil
	}
	return sleep.At.Arg(0).Block
}

func deliversValue(promise *model.Value) bool {
	awaited := promise.Parent
	return awaited.Is(model.Await) && (awaited.Parent.Is(model.Assign) || awaited.PassedTo() != nil)
}

// isWaitedFor reports whether a promise is awaited: itself, among others, or through a variable that has no other use.
func isWaitedFor(promise *model.Value) bool {
	switch holder := promise.Parent; {
	case holder.Is(model.List):
		return holder.PassedTo() != nil && holder.Parent.Awaited() && promise.File().API(holder.Parent).Has(model.Pure)
	case holder.Is(model.Assign) && holder.X.Var != nil:
		reads := holder.X.Var.Reads
		return len(reads) == 1 && reads[0].Parent.Is(model.Await) && reads[0].In.Owner() == promise.In.Owner()
	}
	return promise.Awaited()
}

// onlyKeepsAlive reports whether a sleep is all that a background task does, so that it must outlast the test's checks.
func onlyKeepsAlive(sleep *model.Event) bool {
	task := sleep.In
	return task.Role == model.Background && task.Parent.IsStep() && len(task.Inner) == 0 &&
		!slices.ContainsFunc(task.Steps, func(step *model.Value) bool { return step != sleep.At })
}

// memo keeps what is worked out once for each block.
type memo[T any] map[*model.Block]T

func (m *memo[T]) of(block *model.Block, compute func(*model.Block) T) T {
	known, found := (*m)[block]
	if !found {
		if known = compute(block); *m == nil {
			*m = memo[T]{}
		}
		(*m)[block] = known
	}
	return known
}

// survey holds what a file's waits share, so that each takes constant time.
type survey struct {
	file                    *model.File
	polling, trapped, forks memo[bool]
	cases                   memo[bool]
	stories                 memo[*story]
	inputs                  memo[*inputs]
	successors              memo[map[*model.Event]*model.Event] // each sleep's next
	loads                   memo[[]*model.Block]
	inHelpers               map[*model.Value]*model.Event       // the sleeps outside tests and hooks, by their steps
	assertions              map[*model.Value][]*model.Assertion // by Start
	asserting               map[*model.Value]bool               // the statements that hold them
	previous                map[*model.Assertion]*model.Assertion
}
