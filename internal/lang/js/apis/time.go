package apis

import (
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/model"
)

const day = 24 * time.Hour

func timerSleep() *model.API {
	return &model.API{Effects: model.Sleep, Unit: time.Millisecond, Async: true, Key: "timers"}
}

// pageSleep waits in the driver, where no fake timer reaches.
func pageSleep() *model.API {
	return &model.API{Effects: model.Sleep, Unit: time.Millisecond, Async: true, Key: "driver"}
}

func dateReading() *model.API {
	return &model.API{Effects: model.Clock, Key: "date", Unit: time.Millisecond}
}

func readsWithoutArguments(_ model.Resolver, call *model.Value) *model.API {
	if len(call.Args) == 0 {
		return dateReading()
	}
	return effect(model.Pure)
}

func timeRow(symbol model.Symbol) *model.API {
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
	case model.Symbol{Name: "Date.now"}, model.Symbol{Module: "luxon", Name: "DateTime.now"}:
		return dateReading()
	case model.Symbol{Name: "Date"}, model.Symbol{Module: "dayjs"}, model.Symbol{Module: "moment"}, model.Symbol{Module: "moment", Name: "utc"},
		model.Symbol{Module: "luxon", Name: "DateTime.local"}, model.Symbol{Module: "luxon", Name: "DateTime.utc"}:
		return refined(readsWithoutArguments)
	case model.Symbol{Name: "performance.now"}, model.Symbol{Name: "process.hrtime.bigint"}, model.Symbol{Name: "process.hrtime"}:
		return &model.API{Effects: model.Clock, Key: "timers", Unit: time.Millisecond}
	case model.Symbol{Module: "mockdate", Name: "set"}, model.Symbol{Module: "timekeeper", Name: "freeze"},
		model.Symbol{Module: "jest-date-mock", Name: "advanceTo"}:
		return &model.API{Effects: model.FakeClock | model.SetGlobal, Covers: []string{"date"}, Key: symbol.Module, Arg: model.NoArg}
	case model.Symbol{Module: "mockdate", Name: "reset"}, model.Symbol{Module: "timekeeper", Name: "reset"},
		model.Symbol{Module: "jest-date-mock", Name: "clear"}:
		return restores(symbol.Module)
	case model.Symbol{Module: "sinon", Name: "useFakeTimers"}:
		return &model.API{Effects: model.FakeClock | model.SetGlobal, Covers: []string{"*"}, Key: sinonFakes + ":clock", Arg: model.NoArg, Instead: restoreSinon}
	case model.Symbol{Name: "Intl.DateTimeFormat.format"}, model.Symbol{Name: "Intl.DateTimeFormat().format"}:
		return effect(model.Calendar)
	case model.Symbol{Name: "Temporal.Now.instant"}, model.Symbol{Name: "Temporal.Now.zonedDateTimeISO"}:
		return dateReading()
	case model.Symbol{Name: "Temporal.Now.plainDateISO"}:
		return &model.API{Effects: model.Clock | model.Calendar, Key: "date", Unit: day}
	case model.Symbol{Module: "@sinonjs/fake-timers", Name: "install"},
		model.Symbol{Name: "mock.timers.enable"}, model.Symbol{Name: "test(0).mock.timers.enable"}, model.Symbol{Name: "it(0).mock.timers.enable"}:
		return &model.API{Effects: model.FakeClock, Covers: []string{"*"}}
	}
	switch {
	case symbol.Module == "" && strings.HasPrefix(symbol.Name, "Date."), symbol.Module == "dayjs", symbol.Module == "moment", symbol.Module == "luxon":
		return dateMethodRow(lastName(symbol.Name))
	case symbol.Module == "date-fns":
		return dateFunctionRow(symbol.Name)
	}
	return nil
}

func dateMethodRow(method string) *model.API {
	calendar := func(unit time.Duration) *model.API { return &model.API{Effects: model.Calendar, Unit: unit} }
	switch strings.Replace(method, "UTC", "", 1) {
	case "getFullYear", "getMonth", "getDate", "getDay", "toDateString", "toLocaleDateString", "year", "month", "date", "day", "toISODate":
		return calendar(day)
	case "getHours", "getMinutes", "hour", "minute":
		return calendar(time.Minute)
	case "toISOString", "toISO", "toJSON", "toString", "toLocaleString", "toLocaleTimeString", "getSeconds", "format", "toFormat":
		return calendar(0)
	case "getTime", "valueOf", "toDate", "toMillis", "toJSDate":
		return effect(model.Pure)
	case "unix", "toSeconds":
		return &model.API{Effects: model.Truncate, Unit: time.Second}
	case "add", "subtract", "plus", "minus":
		return &model.API{Effects: model.Shift, Arg: model.ReceiverArg} // the unit is an argument, so the amount stays unknown
	}
	return nil
}

func dateFunctionRow(name string) *model.API {
	for suffix, unit := range map[string]time.Duration{
		"Milliseconds": time.Millisecond, "Seconds": time.Second, "Minutes": time.Minute, "Hours": time.Hour,
		"Days": day, "Weeks": 7 * day, "Months": 30 * day, "Years": 365 * day,
	} {
		switch name {
		case "add" + suffix:
			return &model.API{Effects: model.Shift, Arg: 1, Unit: unit}
		case "sub" + suffix:
			return &model.API{Effects: model.Shift, Arg: 1, Unit: -unit}
		}
	}
	if name == "format" || name == "formatISO" {
		return effect(model.Calendar)
	}
	return nil
}

// promisedTimeout recognises new Promise((resolve) => setTimeout(resolve, ms)).
func promisedTimeout(r model.Resolver, promise *model.Value) *model.API {
	executor := promise.Arg(0)
	if !executor.Is(model.Func) || len(executor.Block.Params) == 0 {
		return nil
	}
	resolve := executor.Block.Params[0]
	for _, call := range executor.Block.Calls {
		if call.In == executor.Block && call.Arg(0) != nil && isTimeout(r, call) && isOnlyReachedFrom(call.Arg(0), resolve, 0) {
			sleep := timerSleep()
			sleep.Arg, sleep.Operand = model.NoArg, call.Arg(1)
			return sleep
		}
	}
	if isAwaitedSometime(promise) {
		return effect(model.MayAssert) // the test fails unless something resolves it
	}
	return nil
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
		return slices.ContainsFunc(stored.X.Var.Reads, func(use *model.Value) bool {
			return use.Awaited() || use.Parent.Is(model.List) && use.Parent.PassedTo() != nil && use.Parent.Parent.Awaited()
		})
	}
	return promise.Awaited()
}

func isTimeout(r model.Resolver, call *model.Value) bool {
	return r.Origin(call.X).Symbol == model.Symbol{Name: "setTimeout"}
}

// delayedCheck recognises the callback style: setTimeout(() => { expect(x); done() }, ms).
func delayedCheck(r model.Resolver, call *model.Value) *model.API {
	function := call.In.Func()
	if call.Arg(0) == nil || len(function.Params) == 0 || function.Value.PassedTo() == nil || function.Value.Parent.New {
		return nil
	}
	for _, use := range function.Params[0].Reads {
		isDone := use.CalledBy() != nil || use == call.Arg(0)
		if role := r.API(function.Value.Parent).Role; isDone && call.Arg(0).Span.Contains(use.Span) && (role == model.Test || role.IsHook()) {
			return &model.API{Effects: model.Sleep, Arg: 1, Unit: time.Millisecond, Key: "timers"}
		}
	}
	return nil
}

// cypressWait tells cy.wait(500) from cy.wait('@alias'). What cannot be evaluated may be an alias.
func cypressWait(r model.Resolver, call *model.Value) *model.API {
	operand := call.Arg(0)
	_, isNumber := r.Number(operand)
	if !isNumber && operand.Is(model.Ref) && operand.Var.Param > 0 && len(operand.Var.Writes) > 0 {
		_, isNumber = r.Number(operand.Var.Writes[0].Value) // the parameter's default
	}
	if isNumber || operand.Is(model.Op) && operand.Name == "*" || operand.Is(model.Ref) && namesDuration(operand.Name) {
		return &model.API{Effects: model.Sleep, Unit: time.Millisecond, Key: "driver"}
	}
	return effect(model.MayAssert | model.Retries)
}

func namesDuration(name string) bool {
	return slices.Contains([]string{"ms", "millis", "milliseconds", "delay", "duration", "time", "timeout"}, name)
}
