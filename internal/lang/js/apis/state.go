package apis

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

// The keys of global state.
const (
	Timers      = "fake timers"
	Spies       = "spy"
	StubbedEnv  = "stubbed environment"
	StubbedVars = "stubbed global"
	environment = "process.env"
	globalVars  = "global"
	sinonFakes  = "sinon"
)

const restoreSinon = "call `sinon.restore()` in `afterEach`"

func restores(keys ...string) *model.API {
	return &model.API{Effects: model.Restore, Covers: keys, Arg: model.NoArg}
}

// mockRow covers vi and jest, which share their names.
func mockRow(symbol model.Symbol) *model.API {
	root, method, _ := strings.Cut(symbol.Name, ".")
	if root != "vi" && root != "jest" {
		return globalStateRow(root, method)
	}
	switch method {
	case "useFakeTimers":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			api := FakeTimers(keepsTicking(r, call.Arg(0)))
			api.Effects |= model.SetGlobal
			api.Key, api.Instead = Timers, "call `"+root+".useRealTimers()` in `afterEach`"
			return api
		})
	case "setSystemTime":
		api := &model.API{Effects: model.FakeClock, Covers: []string{"date"}}
		if root == "vi" { // without fake timers it still replaces Date
			api.Effects, api.Key, api.Arg, api.Instead = api.Effects|model.SetGlobal, Timers, model.NoArg, "call `vi.useRealTimers()` in `afterEach`"
		}
		return api
	case "useRealTimers":
		return &model.API{Effects: model.RealClock | model.Restore, Covers: []string{"timers", "date", Timers}, Arg: model.NoArg}
	case "stubEnv":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			return &model.API{
				Effects: model.SetGlobal | model.Restore, Key: StubbedEnv, Covers: []string{environment + ":" + r.Text(call.Arg(0))},
				Instead: "call `vi.unstubAllEnvs()` in `afterEach`, or set `unstubEnvs: true`",
			}
		})
	case "stubGlobal":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			api := replaces(r.Text(call.Arg(0)))
			api.Effects |= model.SetGlobal
			api.Key, api.Arg, api.Instead = StubbedVars, 0, "call `vi.unstubAllGlobals()` in `afterEach`, or set `unstubGlobals: true`"
			return api
		})
	case "unstubAllEnvs":
		return restores(StubbedEnv)
	case "unstubAllGlobals":
		return restores(StubbedVars)
	case "restoreAllMocks", "resetAllMocks":
		return restores(Spies)
	case "spyOn":
		return refined(func(r model.Resolver, call *model.Value) *model.API { return spy(r, call, root) })
	case "replaceProperty":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			owner := r.Origin(call.Arg(0)).Symbol
			if !outlivesTest(owner, call.Arg(0)) {
				return nil
			}
			key := Spies + ":" + owner.Module + owner.Name + "." + r.Text(call.Arg(1))
			return &model.API{Effects: model.SetGlobal, Key: key, Arg: model.NoArg, MayBeHarmless: owner.Module != "", Instead: restoreSpies(root)}
		})
	case "mock", "doMock", "unstable_mockModule":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			api, module := &model.API{Effects: model.MockModule | model.FakeNetwork}, call.Arg(0)
			if module.Is(model.Import) { // vi.mock(import('./x'))
				api.Operand = &model.Value{Kind: model.String, Name: module.Name, Span: module.Span, In: module.In}
			}
			mocked := canonicalModule(r.Text(api.OperandOf(call)))
			api.Covers = []string{mocked.Module + mocked.Name}
			api.Effects |= model.FakeFiles | model.Seed
			return api
		})
	case "requireActual", "importActual":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			return &model.API{Returns: canonicalModule(r.Text(call.Arg(0)))}
		})
	}
	return nil
}

// globalStateRow covers the platform's own functions that change what later tests see.
func globalStateRow(root, method string) *model.API {
	switch name := root + "." + method; name {
	case "process.chdir":
		return &model.API{Effects: model.SetGlobal, Key: "working folder", Arg: model.NoArg}
	case "localStorage.setItem", "sessionStorage.setItem":
		return &model.API{Effects: model.SetGlobal, Key: root, Instead: "call `" + root + ".clear()` in `afterEach`"}
	case "localStorage.removeItem", "sessionStorage.removeItem", "localStorage.clear", "sessionStorage.clear":
		return &model.API{Effects: model.Restore, Key: root}
	case "Object.assign":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			switch target := r.Origin(call.Arg(0)).Symbol; {
			case target != model.Symbol{Name: environment}:
				return &model.API{Returns: target}
			case addsEntries(call.Arg(1)):
				return &model.API{Effects: model.SetGlobal, Key: environment, Arg: model.NoArg}
			}
			return restores(environment)
		})
	case "Object.defineProperty", "Reflect.deleteProperty":
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			api := replaces(r.Text(call.Arg(1)))
			switch owner := r.Origin(call.Arg(0)).Symbol; owner {
			case model.Symbol{Name: "globalThis"}:
				api.Key, api.Arg = globalVars, 1
			case model.Symbol{Name: "process"}, model.Symbol{Name: "navigator"}:
				api.Key, api.Arg = owner.Name, 1
			default:
				return nil
			}
			if api.Effects |= model.SetGlobal; root == "Reflect" {
				api.Effects, api.Covers = model.Restore, nil
			}
			return api
		})
	}
	return nil
}

// FakeTimers returns what fake timers do. Ones that keep ticking stop no clock.
func FakeTimers(keepTicking bool) *model.API {
	if keepTicking {
		return &model.API{Effects: model.FakeClock, Covers: []string{"date"}, Arg: model.NoArg}
	}
	return &model.API{Effects: model.FakeClock, Covers: []string{"timers", "date"}, Arg: model.NoArg}
}

func keepsTicking(r model.Resolver, options *model.Value) bool {
	for _, name := range []string{"shouldAdvanceTime", "advanceTimers"} {
		if value := r.Field(options, name); value != nil && value.Num != 0 {
			return true
		}
	}
	faked := r.Field(options, "toFake")
	return faked != nil && !strings.Contains(faked.Source(), "setTimeout")
}

// replaces returns what follows from replacing a global or a library's function with a fake.
func replaces(name string) *model.API {
	api := &model.API{Arg: model.NoArg}
	switch name {
	case "Math.random":
		api.Effects, api.Covers = model.Seed, []string{name}
	case "Date", "Date.now":
		api.Effects, api.Covers = model.FakeClock, []string{"date"}
	case "setTimeout", "performance.now":
		api.Effects, api.Covers = model.FakeClock, []string{"timers"}
	case "fetch", "WebSocket", "EventSource":
		api.Effects, api.Covers = model.FakeNetwork, []string{name}
	case "localStorage", "sessionStorage", "navigator": // what was written to the old one goes with it
		api.Effects, api.Covers = model.Restore, []string{name}
	case "window":
		api.Effects, api.Covers = model.Restore, []string{globalVars}
	}
	return api
}

func spy(r model.Resolver, call *model.Value, root string) *model.API {
	owner, property := r.Origin(call.Arg(0)).Symbol, r.Text(call.Arg(1))
	name := strings.TrimPrefix(owner.Name+"."+property, "globalThis.")
	api := replaces(name)
	if owner.Module != "" {
		// Whether later tests reach the function is out of sight.
		api = &model.API{Effects: model.FakeNetwork | model.FakeFiles | model.Seed, Covers: []string{owner.Module}, Arg: model.NoArg, MayBeHarmless: true}
		name = owner.Module + name
	}
	// A spy that only listens changes nothing for later tests, and a silenced console harms none.
	if outlivesTest(owner, call.Arg(0)) && changesBehaviour(call) {
		api.Effects |= model.SetGlobal
		api.Key = Spies + ":" + name
		api.Instead = restoreSpies(root)
	}
	return api
}

func restoreSpies(root string) string {
	return "call `" + root + ".restoreAllMocks()` in `afterEach`, or set `restoreMocks: true`"
}

// outlivesTest reports whether an object is a global or a library's. A stub on one that the test made goes with it.
func outlivesTest(symbol model.Symbol, object *model.Value) bool {
	made := flow.LastWrite(object).Value.Base()
	return symbol != (model.Symbol{}) && symbol.Name != "console" && !strings.Contains(symbol.Name, "(") && !made.Is(model.Call)
}

func changesBehaviour(spyOn *model.Value) bool {
	if isDisposed(spyOn) {
		return false
	}
	isReplaced := func(spy *model.Value) bool {
		method := spy.Parent
		return method.Is(model.Member) && lang.HasPrefix(method.Name, "mockImpl mockRet mockResolved mockRejected") && !strings.HasSuffix(method.Name, "Once")
	}
	if held := spyOn.Parent; held.Is(model.Assign) && held.X.Var != nil && held.X.Var.In == held.In {
		return slices.ContainsFunc(held.X.Var.Reads, isReplaced)
	}
	return isReplaced(spyOn)
}

func sinonStub(r model.Resolver, call *model.Value) *model.API {
	owner := r.Origin(call.Arg(0)).Symbol
	if !outlivesTest(owner, call.Arg(0)) {
		return nil
	}
	name := strings.TrimPrefix(owner.Name+"."+r.Text(call.Arg(1)), "globalThis.")
	api := replaces(name)
	api.Effects |= model.SetGlobal
	api.Key, api.Instead, api.MayBeHarmless = sinonFakes+":"+owner.Module+name, restoreSinon, true // a root hook often does
	return api
}

// isDisposed reports whether a value is declared with `using`, which undoes a spy at the end of the block.
func isDisposed(v *model.Value) bool {
	statement := v.Statement()
	return statement.Is(model.Assign) && strings.HasPrefix(statement.Node().Parent().Text(), "using ")
}

// assignmentRow covers writes to the environment and to globals.
func assignmentRow(module, name string) *model.API {
	if module != "" {
		if name == "Settings.now" && module == "luxon" {
			return &model.API{Effects: model.FakeClock, Covers: []string{"date"}}
		}
		if module == model.ProductObjects || module == "axios" && strings.HasPrefix(name, "defaults.") {
			return changesSetting(module + ":" + strings.ReplaceAll(name, ".", ":"))
		}
		return nil
	}
	if name == "process.argv" {
		return setsOrUnsets(&model.API{Key: name})
	}
	if entry, ok := strings.CutPrefix(name, environment); ok {
		return setsOrUnsets(&model.API{Key: environment + strings.Replace(entry, ".", ":", 1)})
	}
	return refined(func(r model.Resolver, assign *model.Value) *model.API {
		api := replaces(name)
		throughGlobalObject := r.Origin(assign.X.X).Symbol.Name == "globalThis"
		if api.Effects == 0 && !throughGlobalObject {
			return nil
		}
		api.Key = globalVars + ":" + name
		return setsOrUnsets(api).Refine(r, assign)
	})
}

// changesSetting covers a write to an imported object. Any value but a literal is mostly a mock's, or the old one.
func changesSetting(key string) *model.API {
	return refined(func(_ model.Resolver, assign *model.Value) *model.API {
		if value := assign.Arg(0); !value.IsLiteral() || value.Is(model.Null) {
			return restores(key)
		}
		return &model.API{Effects: model.SetGlobal, Key: key, MayBeHarmless: true}
	})
}

func setsOrUnsets(api *model.API) *model.API {
	return refined(func(_ model.Resolver, assign *model.Value) *model.API {
		if assign.Name == model.Unset && strings.HasPrefix(api.Key, environment) {
			return &model.API{Effects: model.Restore | model.Clears, Key: api.Key, Covers: []string{api.Key}, Arg: model.NoArg}
		}
		if assign.Name == model.Unset || api.Key == environment && !addsEntries(assign.Arg(0)) || putsBackDeleted(assign) {
			return restores(api.Key)
		}
		set := *api
		set.Effects |= model.SetGlobal
		return &set
	})
}

// putsBackDeleted reports whether a variable goes into a place that the same function deleted before.
func putsBackDeleted(assign *model.Value) bool {
	return assign.Arg(0).Is(model.Ref) && slices.ContainsFunc(assign.In.Func().Assigns, func(earlier *model.Value) bool {
		return earlier.Name == model.Unset && flow.Precedes(earlier, assign) && earlier.X.Source() == assign.X.Source()
	})
}

func addsEntries(object *model.Value) bool {
	return object.Is(model.Record) && slices.ContainsFunc(object.Args, func(part *model.Value) bool { return part.Is(model.Field) })
}
