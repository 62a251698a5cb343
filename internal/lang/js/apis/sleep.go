package apis

import (
	"slices"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
)

func timerSleep() *model.API {
	return &model.API{Effects: model.Sleep, Unit: time.Millisecond, Async: true, Key: "timers"}
}

// pageSleep waits in the driver, where no fake timer reaches.
func pageSleep() *model.API {
	return &model.API{Effects: model.Sleep, Unit: time.Millisecond, Async: true, Key: model.DriverClock}
}

func sleepRow(symbol model.Symbol) *model.API {
	switch symbol {
	case model.Symbol{Name: "Promise"}:
		return refined(promisedTimeout)
	case model.Symbol{Name: "setTimeout"}:
		return refined(delayedCheck)
	case model.Symbol{Module: "timers/promises", Name: "setTimeout"}, model.Symbol{Module: "timers/promises", Name: "scheduler.wait"},
		model.Symbol{Name: "Bun.sleep"}, model.Symbol{Name: "Cypress.Promise.delay"}, model.Symbol{Module: "bluebird", Name: "delay"}:
		return &model.API{Effects: model.Sleep, Unit: time.Millisecond, Async: true, Key: "node timers"}
	case model.Symbol{Module: "delay"}, model.Symbol{Module: "sleep-promise"}, model.Symbol{Module: "msw", Name: "delay"},
		model.Symbol{Module: "es-toolkit", Name: "delay"}, model.Symbol{Module: "radash", Name: "sleep"}:
		return timerSleep()
	case model.Symbol{Module: "util", Name: "promisify"}:
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			if r.Origin(call.Arg(0)).Symbol != (model.Symbol{Name: "setTimeout"}) {
				return nil
			}
			return &model.API{Returns: model.Symbol{Module: "timers/promises", Name: "setTimeout"}}
		})
	case model.Symbol{Name: "Promise.withResolvers"}:
		return refined(withResolvers)
	case model.Symbol{Name: "Atomics.wait"}:
		return refined(func(_ model.Resolver, call *model.Value) *model.API {
			if !call.Arg(0).Is(model.Call) || call.Arg(3) == nil {
				return nil // another thread may hold the array, and wake it
			}
			return &model.API{Effects: model.Sleep, Arg: 3, Unit: time.Millisecond, Key: "node timers"}
		})
	}
	return nil
}

// promisedTimeout recognises new Promise((resolve) => setTimeout(resolve, ms)).
func promisedTimeout(r model.Resolver, promise *model.Value) *model.API {
	executor := promise.Arg(0)
	if !executor.Is(model.Func) || len(executor.Block.Params) == 0 {
		return nil
	}
	if sleep := onlyTimerResolves(r, executor.Block, executor.Block.Params[0]); sleep != nil {
		return sleep
	}
	if isAwaitedSometime(promise) {
		return effect(model.MayAssert) // the test fails unless something resolves it
	}
	return nil
}

// withResolvers recognises the same, written with Promise.withResolvers().
func withResolvers(r model.Resolver, call *model.Value) *model.API {
	if !call.Parent.Is(model.Assign) {
		return nil
	}
	isAwaited := false
	for target := range call.Parent.Targets() {
		if !target.Is(model.Ref) {
			continue
		}
		if target.Name == "resolve" && len(call.In.Returns) == 1 && call.In.Returns[0].Name == "promise" {
			if sleep := onlyTimerResolves(r, call.In, target.Var); sleep != nil {
				return sleep
			}
		}
		isAwaited = isAwaited || slices.ContainsFunc(target.Var.Reads, isWaitedFor)
	}
	if isAwaited {
		return effect(model.MayAssert)
	}
	return nil
}

func onlyTimerResolves(r model.Resolver, block *model.Block, resolve *model.Var) *model.API {
	for _, call := range block.Calls {
		if call.In == block && call.Arg(0) != nil && isTimeout(r, call) && !asserts(r, call.Arg(0)) && isOnlyReachedFrom(call.Arg(0), resolve, 0) {
			sleep := timerSleep()
			sleep.Arg, sleep.Operand = model.NoArg, call.Arg(1)
			return sleep
		}
	}
	return nil
}

// awaitedObservable covers firstValueFrom, which fails unless something is emitted.
func awaitedObservable(r model.Resolver, call *model.Value) *model.API {
	if timer := call.Arg(0); timer.Is(model.Call) && len(timer.Args) == 1 && r.Origin(timer.X).Symbol == (model.Symbol{Module: "rxjs", Name: "timer"}) {
		sleep := timerSleep()
		sleep.Operand = timer.Arg(0)
		return sleep
	}
	return effect(model.MayAssert)
}

// isOnlyReachedFrom reports whether a timer's callback is the only way to a function, but for
// cancelling. With another way to resolve, the timer is a time limit.
func isOnlyReachedFrom(callback *model.Value, function *model.Var, depth int) bool {
	const maxDepth = 2
	reached := false
	for _, use := range function.Reads {
		if isForAbort(use) {
			continue
		}
		if reached = callback.Span.Contains(use.Span); !reached && depth < maxDepth {
			wrapper := variableHolding(use.In.Func())
			reached = wrapper != nil && wrapper.In.Within(function.In) && isOnlyReachedFrom(callback, wrapper, depth+1)
		}
		if !reached {
			return false
		}
	}
	return reached
}

// variableHolding returns the variable that names a function, or nil.
func variableHolding(function *model.Block) *model.Var {
	for _, variable := range function.File.Vars {
		if held := variable.Only(); held.Is(model.Func) && held.Block == function {
			return variable
		}
	}
	return nil
}

// isForAbort reports whether a value is, or is in, a listener for an AbortSignal.
func isForAbort(use *model.Value) bool {
	return slices.ContainsFunc([]*model.Value{use, use.In.Func().Value}, func(listener *model.Value) bool {
		event := listener.PassedTo().Arg(0)
		return event.Is(model.String) && event.Name == "abort"
	})
}

func isAwaitedSometime(promise *model.Value) bool {
	if stored := promise.Parent; stored.Is(model.Assign) && stored.X.Is(model.Ref) {
		return slices.ContainsFunc(stored.X.Var.Reads, isWaitedFor)
	}
	return promise.Awaited()
}

func isWaitedFor(use *model.Value) bool {
	return use.Awaited() || use.Parent.Is(model.List) && use.Parent.PassedTo() != nil && use.Parent.Parent.Awaited()
}

func isTimeout(r model.Resolver, call *model.Value) bool {
	return r.Origin(call.X).Symbol == model.Symbol{Name: "setTimeout"}
}

// delayedCheck recognises the callback style: setTimeout(() => { expect(x); done() }, ms).
// A timer that puts off an action may wait for something to be ready, or only stand in for a slow peer.
func delayedCheck(r model.Resolver, timer *model.Value) *model.API {
	checks := asserts(r, timer.Arg(0)) || endsTest(r, timer)
	if isCancelled(timer) || !checks && !putsOffAction(r, timer) {
		return nil
	}
	row := &model.API{Effects: model.Sleep, Arg: 1, Unit: time.Millisecond, Key: "timers", MayBeHarmless: !checks}
	if !endsTest(r, timer) && !slices.ContainsFunc(timer.Arg(0).Block.Calls, func(call *model.Value) bool { return isPlainAssertion(r, call) }) {
		row.Series = " timer" // version 1 baselines number only the other timers
	}
	return row
}

// isPlainAssertion leaves out those of should.js and expect.js.
func isPlainAssertion(r model.Resolver, call *model.Value) bool {
	library := call.X.Base().Var.Only().Base()
	return r.API(call).Has(model.Expect|model.Assert) && call.CalleeName() != "should" && (!library.Is(model.Import) || library.Name != "expect.js")
}

// putsOffAction reports whether a test's own timer calls a method of something that the test has made or imported.
func putsOffAction(r model.Resolver, timer *model.Value) bool {
	callback, function := timer.Arg(0), timer.In.Func()
	if !callback.Is(model.Func) || timer.Parent != nil {
		return false
	}
	// Callbacks nest, as in server.listen(() => { … }), but what a stub does later is its latency.
	for ; function.Shape == model.Function && r.API(function.Value.PassedTo()).Role != model.Test; function = function.Parent.Func() {
		given := function.Value.PassedTo()
		if isExecutor := given.CalleeName() == "Promise" && given.Awaited(); !isExecutor && (given == nil || len(function.Params) > 0 || given.Parent != nil) {
			return false
		}
	}
	return function.Shape == model.Function && slices.ContainsFunc(callback.Block.Calls, func(call *model.Value) bool {
		return call.In == callback.Block && call.Receiver().Base().Is(model.Ref) && !r.API(call).Has(model.Checks|model.Log|model.Appends|model.Restore)
	})
}

// isCancelled reports whether a timer's handle is kept, as that of a time limit is.
func isCancelled(timer *model.Value) bool { return timer.Parent.Is(model.Assign) }

// asserts reports whether a value is a function that asserts on something, and does not just fail.
func asserts(r model.Resolver, callback *model.Value) bool {
	return callback.Is(model.Func) && slices.ContainsFunc(callback.Block.Calls, func(call *model.Value) bool {
		return call.In.Func() == callback.Block && r.API(call).Has(model.Expect|model.Assert) && !call.Arg(0).IsLiteral()
	})
}

// endsTest reports whether a timer passes the test or hook around it by calling its `done`.
func endsTest(r model.Resolver, timer *model.Value) bool {
	callback := timer.Arg(0)
	for function := timer.In.Func(); callback != nil && function.Shape == model.Function; function = function.Parent.Func() {
		if role := r.API(function.Value.PassedTo()).Role; len(function.Params) > 0 && (role == model.Test || role.IsHook()) {
			return slices.ContainsFunc(function.LastParam().Reads, func(done *model.Value) bool {
				return callback.Span.Contains(done.Span) && (done == callback || done.CalledBy() != nil && len(done.Parent.Args) == 0)
			})
		}
	}
	return false
}

// cypressWait tells cy.wait(500) from cy.wait('@alias'). What cannot be evaluated may be an alias.
func cypressWait(r model.Resolver, call *model.Value) *model.API {
	operand := call.Arg(0)
	if operand.Is(model.Op) && (operand.Name == "||" || operand.Name == "??") {
		operand = operand.Arg(1) // the fallback shows what kind of value it is
	}
	_, isNumber := r.Number(operand)
	if !isNumber && operand.Is(model.Ref) && operand.Var.Param > 0 && len(operand.Var.Writes) > 0 {
		_, isNumber = r.Number(operand.Var.Writes[0].Value) // the parameter's default
	}
	if isNumber || operand.Is(model.Op) && operand.Name == "*" || operand.Is(model.Ref) && namesDuration(operand.Name) {
		return &model.API{Effects: model.Sleep, Unit: time.Millisecond, Key: model.DriverClock}
	}
	return effect(model.MayAssert | model.Retries)
}

func namesDuration(name string) bool {
	return slices.Contains([]string{"ms", "millis", "milliseconds", "delay", "duration", "time", "timeout"}, name)
}
