// Package flaky holds the rules about tests that pass or fail by chance.
package flaky

import (
	"iter"
	"path"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

// Rules are the flaky/* rules.
var Rules = []*rule.Rule{
	fixedWait, unseededRandom, wallClock, externalIO, fixedPort, sharedState, leakedState, unorderedResult,
	fatalInGoroutine, deferBeforeParallel, racingSelect, checkAfterAction,
}

// executed yields the events of a file that can make a test flaky, because the runner runs them.
func executed(file *model.File, effects model.Effect) iter.Seq[*model.Event] {
	return func(yield func(*model.Event) bool) {
		for event := range file.With(effects) {
			if !file.Dialect.TypesOnly && event.In.Enclosing(model.Benchmark) == nil && !yield(event) {
				return
			}
		}
	}
}

// advice returns what to write in place of an event's call.
func advice(pass *rule.Pass, event *model.Event, effect model.Effect) string {
	if event.Instead != "" {
		return event.Instead
	}
	return pass.File.Dialect.Advice(effect)
}

// relateSite points at the place in a helper where the effect happens.
func relateSite(found *finding.Finding, event *model.Event, message string) {
	if event.Site != event.At {
		rule.Relate(found, event.Site, message)
	}
}

// isSubjectOfFile reports whether an event is a call of what the file tests: Sleep::for in SleepTest, sleep in sleep.test.ts.
func isSubjectOfFile(event *model.Event) bool {
	class, name := event.At.Receiver(), path.Base(event.In.File.Path())
	if !class.Is(model.Import) {
		return class == nil && !event.AmongSteps && strings.HasPrefix(name, event.At.CalleeName()+".")
	}
	return strings.Contains(name, class.Name[strings.LastIndexByte(class.Name, '\\')+1:]+"Test.")
}
