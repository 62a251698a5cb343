package golang

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/lang/golang/apis"
	"github.com/testvet/testvet/internal/link"
	"github.com/testvet/testvet/internal/model"
)

// unmarkNonSuites takes back the roles that syntax alone gave to the methods of types that are no suites.
func unmarkNonSuites(file *model.File) {
	var resolver model.Resolver
	for _, method := range file.Blocks {
		if method.Role != model.Test || len(method.Params) > 0 {
			continue
		}
		if resolver == nil {
			resolver = link.NewResolver(file)
		}
		if suite := method.Parent; !apis.IsSuite(resolver.Origin(model.Select(suite.Bases[0], "T")).Symbol) {
			method.Role, suite.Role = model.NoRole, model.NoRole
		}
	}
}

// markRuntimeChecks marks the tests that are written for the runtime to fail: with a panic, a
// deadlock, a timeout or the race detector.
func markRuntimeChecks(file *model.File) {
	for _, test := range file.Blocks {
		if test.Role == model.Test && !slices.ContainsFunc(test.Calls, failsOutright) && reliesOnRuntime(test) {
			test.Marks |= model.MayAssert
		}
	}
}

// failsOutright spares most tests the search of their text.
func failsOutright(call *model.Value) bool {
	name := call.CalleeName()
	return strings.HasPrefix(name, "Fatal") || strings.HasPrefix(name, "Error") || name == "NoError" || name == "Equal"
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

func reliesOnRuntime(test *model.Block) bool {
	// A test that only hands its T on says no more than the function that it calls.
	delegates := len(test.Calls) == 1 && (test.Calls[0].X.Is(model.Ref) || test.Calls[0].Receiver().Is(model.Import))
	if delegates && slices.ContainsFunc(test.Calls[0].Args, apis.IsT) || namesACrash().MatchString(test.Name) {
		return true
	}
	text := test.File.Source.Text
	start := strings.LastIndexByte(text[:test.Span.Lo], '\n') + 1
	for start > 0 { // take in the comment above
		above := strings.LastIndexByte(text[:start-1], '\n') + 1
		if !strings.HasPrefix(text[above:], "//") {
			break
		}
		start = above
	}
	return waitsOrRaces().MatchString(text[start:test.Span.Hi])
}
