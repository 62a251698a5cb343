package apis

import (
	"slices"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

func builtinRow(symbol model.Symbol) *model.API {
	root, method, _ := strings.Cut(symbol.Name, ".")
	switch root {
	case "console":
		return effect(model.Log)
	case "String":
		return effect(model.Format | model.Pure)
	case "Number", "BigInt", "parseInt", "parseFloat", "Boolean":
		return effect(model.Pure)
	case "Math":
		return effect(model.Pure)
	case "Set":
		if method == "" {
			return effect(model.Sort)
		}
	case "Promise":
		if method == "race" || method == "any" {
			return effect(model.Retries)
		}
		if method == "all" || method == "allSettled" {
			return effect(model.Pure)
		}
	case "Array":
		if method == "from" {
			return &model.API{Effects: model.Pure, Role: model.Repeated}
		}
	case "URL", "Request":
		if method == "" {
			return refined(address)
		}
	}
	return nil
}

func libraryRow(symbol model.Symbol) *model.API {
	switch symbol.Module {
	case "react", "react-dom/test-utils", "react-test-renderer", "preact/test-utils":
		if symbol.Name == "act" {
			return runs(model.Inline)
		}
	case "wait-for-expect":
		return retriesWhileThrown()
	case "p-wait-for", "p-retry", "async-retry":
		return &model.API{Effects: model.Retries | model.MayAssert, Role: model.Retried}
	case "sinon":
		if strings.HasPrefix(symbol.Name, "assert.") {
			return effect(model.MayAssert)
		}
		if symbol.Name == "stub" {
			return refined(sinonStub)
		}
		if strings.HasSuffix(symbol.Name, "estore") {
			return restores(sinonFakes)
		}
	case "rxjs":
		if strings.HasSuffix(symbol.Name, "ValueFrom") {
			return refined(awaitedObservable)
		}
	case "expect-type", "tsd", "ts-expect", "fast-check", "@fast-check/vitest", "@fast-check/jest":
		return effect(model.MayAssert)
	case "child_process", "execa", "tinyexec": // they throw when the program fails
		return refined(func(r model.Resolver, call *model.Value) *model.API {
			waits := strings.HasSuffix(symbol.Name, "Sync") && call.Parent == nil || symbol.Module != "child_process" && call.Parent.Is(model.Await) && call.Parent.Parent == nil
			api := lang.Command(r, call, waits, call.Args...)
			if !api.Has(model.Sleep) {
				api.Effects |= model.MayAssert
			}
			return api
		})
	case "path":
		if symbol.Name == "join" {
			return new(lang.Joins("/"))
		}
	case "os":
		if symbol.Name == "homedir" {
			return refined(func(_ model.Resolver, call *model.Value) *model.API { return lang.Home(call) })
		}
	case "util":
		if symbol.Name == "promisify()" {
			return effect(model.MayAssert)
		}
	case "glob", "fast-glob", "globby", "tinyglobby":
		if !strings.Contains(symbol.Name, "()") {
			return effect(model.Unordered)
		}
	case "lodash":
		if symbol.Name == "sortBy" || symbol.Name == "orderBy" {
			return effect(model.Sort)
		}
	}
	return nil
}

// Guess is model.Dialect.Guess. It goes by a method's name only where one library uses the name, or
// where a wrong guess can only keep a rule silent.
func (t *Table) Guess(r model.Resolver, call *model.Value) *model.API {
	name := call.CalleeName()
	if call.Receiver() != nil {
		if api := t.guessMethod(r, call, name); api != nil {
			return api
		}
	}
	if api := queryRow(name); api != nil {
		if r.Origin(call.X).Symbol.Module == Playwright {
			return nil // a locator is only a description
		}
		return api
	}
	if name == "act" {
		return runs(model.Inline)
	}
	if mayAssert(r, call, name) {
		if strings.HasPrefix(name, "wait") {
			return &model.API{Effects: model.MayAssert | model.Retries, Role: model.Retried}
		}
		return effect(model.MayAssert)
	}
	return t.Product(r, call)
}

func (t *Table) guessMethod(r model.Resolver, call *model.Value, name string) *model.API {
	switch name {
	case "waitForTimeout":
		return pageSleep()
	case "click", "fill":
		if t.Runner == "playwright" && call.Awaited() { // the page comes from a fixture that cannot be followed
			return effect(model.Retries)
		}
	case "wait":
		if t.Runner == "cypress" && startsAtCy(call) {
			return refined(cypressWait)
		}
	case "then", "finally":
		if onSuccess := call.Arg(0); len(call.Args) == 2 && (onSuccess.Is(model.Null) || onSuccess.Is(model.Func) && len(onSuccess.Block.Calls)+len(onSuccess.Block.Exits) == 0) {
			return runs(model.OnFailure)
		}
		if call.Awaited() {
			return runs(model.Inline)
		}
	case "catch":
		return runs(model.OnFailure)
	case "map", "flatMap", "filter":
		if each := call.Arg(0); each.Is(model.Func) || each.Is(model.Global) {
			if isOptional(call) {
				return &model.API{Effects: model.KeepsOrder, Role: model.Repeated}
			}
			return &model.API{Effects: model.NeverNull | model.KeepsOrder, Role: model.Repeated}
		}
	case "join":
		return effect(model.KeepsOrder)
	case "emit", "dispatchEvent", "postMessage":
		return &model.API{Effects: model.Signals, Arg: model.ReceiverArg}
	case "forEach", "reduce", "some", "every", "find":
		return runs(model.Repeated)
	case "push", "unshift":
		return &model.API{Effects: model.Appends, Arg: model.ReceiverArg}
	case "add", "set":
		return addsToCollection(call)
	case "querySelector", "getElementById", "closest", "getAttribute":
		return unlessOptional(call, model.OrNull)
	case "querySelectorAll", "getElementsByClassName", "getElementsByTagName":
		return unlessOptional(call, model.NeverNull)
	case "sort", "toSorted":
		return &model.API{Effects: model.Sort, Arg: model.ReceiverArg, Role: model.Repeated}
	case "toString", "toFixed", "padStart", "concat":
		return effect(model.Format | model.Pure)
	case "slice", "substring", "substr", "split", "getTime":
		return effect(model.Pure)
	case "mockRestore", "mockReset":
		return restores(Spies)
	case "restore":
		return restores(sinonFakes, Spies)
	case "listen":
		if r.Origin(call.Receiver()).Value.Is(model.Record) {
			return nil // a stand-in that the test made
		}
		if _, isNumber := r.Number(call.Arg(0)); isNumber || r.Field(call.Arg(0), "port") != nil {
			return refined(listens)
		}
		if call.In.Owner().Role != model.Test && (len(call.Args) == 0 || r.Field(call.Arg(0), "onUnhandledRequest") != nil) {
			return intercepts("*") // the way in which an msw server starts, wherever it comes from
		}
	case "should", "and":
		return refined(cypressShould)
	}
	return queryBuilderRow(r, call, name)
}

// unlessOptional gives no row to a chain with ?., which can end early with undefined.
func unlessOptional(call *model.Value, effects model.Effect) *model.API {
	if isOptional(call) {
		return nil
	}
	return effect(effects)
}

func isOptional(call *model.Value) bool {
	for link := call; link != nil; link = link.X {
		if link.Node().Child("optional_chain").Exists() {
			return true
		}
	}
	return false
}

func startsAtCy(call *model.Value) bool {
	for call.X != nil {
		call = call.X
	}
	return call.Is(model.Global) && call.Name == "cy"
}

// holdsExpectation recognises options such as { expectedOutput: 'ok' }.
func holdsExpectation(options *model.Value) bool {
	return options.Is(model.Record) && slices.ContainsFunc(options.Args, func(field *model.Value) bool { return strings.HasPrefix(field.Name, "expect") })
}

var sentenceWords = []string{
	"to", "be", "is", "isnt", "has", "have", "does", "must", "not", "deep", "eql", "eqls", "equal", "equals", "exists",
	"contains", "includes", "matches", "throw", "throws", "instanceOf", "instanceof", "property", "length", "lengthOf", "true", "false", "truthy", "falsy",
}

// readsAsAssertion recognises the chain of an assertion library that has no table, such as assume(total).is.above(3).
func readsAsAssertion(r model.Resolver, call *model.Value) bool {
	if call.Parent != nil && !call.Parent.Is(model.Await) && !call.Parent.Is(model.Return) {
		return false // its answer is used
	}
	link, isSentence := call.X, false
	for ; link.Is(model.Member); link = link.X {
		isSentence = isSentence || slices.Contains(sentenceWords, link.Name)
	}
	return isSentence && link.Is(model.Call) && !link.New && len(link.Args) > 0 && r.Origin(link.X).Symbol.Module != ""
}

func mayAssert(r model.Resolver, call *model.Value, name string) bool {
	if origin := r.Origin(call.X).Symbol; origin.Module == "" {
		root, _, _ := strings.Cut(origin.Name, ".")
		switch {
		case root == "expect()", root == "expect", root == "should()":
			return false
		case root == "should", root == "test(0)", root == "it(0)": // done, or the assertions on the context in node:test, AVA and tape
			return true
		case call.X.Is(model.Ref) && strings.Contains(origin.Name, "()("):
			return true // a function from a table of cases
		}
	} else if strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests") || slices.ContainsFunc(call.Args, holdsExpectation) {
		return true // a package's own harness
	}
	if readsAsAssertion(r, call) {
		return true
	}
	for _, argument := range call.Args {
		if !argument.Is(model.Ref) || argument.Var.Param != 1 {
			continue
		}
		if test := r.API(argument.Var.In.Value.PassedTo()); test.Role == model.Test && !test.Has(model.Parameterised) {
			return true // it is handed done or the context
		}
	}
	prefixes := []string{"expect", "assert", "verify", "should", "waitFor", "waitUntil", "test", "check"}
	if r.Origin(call.X).Value.Is(model.Opaque) {
		prefixes = prefixes[:len(prefixes)-2] // in product code, these two return an answer
	}
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(name, "$_"), prefix); ok && (rest == "" || rest == "s" || !unicode.IsLower(rune(rest[0]))) {
			return true
		}
	}
	receiver := call.Receiver()
	return name == "run" && receiver != nil && strings.Contains(strings.ToLower(receiver.Label()), "tester") ||
		name == "done" && receiver != nil || strings.Contains(strings.ToLower(name), "snapshot")
}

// addsToCollection describes add and set. One that is awaited, or on a class of the project, is the code under test and no Map or Set.
func addsToCollection(call *model.Value) *model.API {
	made := flow.LastWrite(call.Receiver()).Value
	if call.Parent.Is(model.Await) || made.Is(model.Call) && made.New && !made.X.Is(model.Global) {
		return nil
	}
	return &model.API{Effects: model.Appends | model.Sort, Arg: model.ReceiverArg}
}
