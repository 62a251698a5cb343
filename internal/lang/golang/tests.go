package golang

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/golang/apis"
)

// unmarkNonSuites takes back the roles that syntax alone gave to the methods of types that are no suites.
func unmarkNonSuites(file *model.File, resolver func() model.Resolver) {
	for _, method := range file.Blocks {
		if method.Role != model.Test || len(method.Params) > 0 {
			continue
		}
		suite := method.Parent
		switch inherited := resolver().Origin(model.Select(suite.Bases[0], "T")); {
		case apis.IsSuite(inherited.Symbol):
		case strings.Contains(inherited.Symbol.Module, ".") || inherited.Value.Is(model.Opaque):
			method.Marks |= model.MayAssert // its base is out of sight, and so are the checks that it inherits
		default:
			method.Role, suite.Role = model.NoRole, model.NoRole
		}
	}
}

// markRuntimeChecks marks the tests that are written for the runtime to fail: with a panic, a
// deadlock, a timeout or the race detector.
func markRuntimeChecks(file *model.File, resolver func() model.Resolver) {
	for _, test := range file.Blocks {
		if test.Role == model.Test && !slices.ContainsFunc(test.Calls, failsOutright) && reliesOnRuntime(resolver(), test) {
			test.Marks |= model.MayAssert
		}
	}
}

// failsOutright spares most tests the search of their text.
func failsOutright(call *model.Value) bool {
	name := call.CalleeName()
	fails := strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Error") || name == "NoError" || name == "Equal"
	return fails && (apis.IsT(call.Receiver()) || apis.IsT(call.Arg(0)))
}

var (
	namesACrash = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`Panic|Crash|Hang|Leak|Concurren|Stress|(Issue|Bug|Test)_?\d`)
	})
	waitsOrRaces = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<-|\.Wait\(\)|\.Go\(|\bgo [\w.]+\(|\bfor (\{|!)|\bvar _ |` +
			`//.*(?i:\b(panic|crash|rac[ey]|deadlock|hang|compil|leak|segfault|issues?[ /#]*\d|without (an )?error))`)
	})
)

func reliesOnRuntime(r model.Resolver, test *model.Block) bool {
	if namesACrash().MatchString(test.Name) {
		return true
	}
	const maxHelpers = 8
	functions := []*model.Block{test}
	for next := 0; next < len(functions); next++ {
		for _, call := range functions[next].Calls {
			body := r.Body(call)
			// A test that only hands its T on says no more than the function that it calls.
			delegates := body != nil && len(test.Calls) == 1 && slices.ContainsFunc(call.Args, apis.IsT)
			if delegates || r.API(call).Has(model.Checks) {
				return delegates
			}
			if body != nil && len(functions) < maxHelpers && !slices.Contains(functions, body) {
				functions = append(functions, body)
			}
		}
	}
	return slices.ContainsFunc(functions, func(function *model.Block) bool { return waitsOrRaces().MatchString(withComment(function)) })
}

// withComment returns a function's text from the start of the comment above it.
func withComment(function *model.Block) string {
	text := function.File.Source.Text
	start := strings.LastIndexByte(text[:function.Span.Lo], '\n') + 1
	for start > 0 {
		above := strings.LastIndexByte(text[:start-1], '\n') + 1
		if !strings.HasPrefix(text[above:], "//") {
			break
		}
		start = above
	}
	return text[start:function.Span.Hi]
}
