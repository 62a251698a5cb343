package testinglibrary

import (
	_ "embed"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed awaitasyncevents.md
var awaitAsyncEventsPage string

var awaitAsyncEvents = &rule.Rule{
	ID:         "testing-library/await-async-events",
	Summary:    "User action is not awaited",
	Page:       awaitAsyncEventsPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Options:    func() any { return &asyncEventOptions{} },
	Check:      checkAwaitAsyncEvents,
}

type asyncEventOptions struct {
	EventModule []string `yaml:"event-module" json:"eventModule" enum:"userEvent,fireEvent" doc:"The events that count as asynchronous; by default the installed packages decide."`
}

func checkAwaitAsyncEvents(pass *rule.Pass) {
	chosen := rule.Options[asyncEventOptions](pass).EventModule
	isAsync := func(call tl.Call) bool {
		switch call.Kind {
		case tl.UserEvent:
			return slices.Contains(chosen, "userEvent") || len(chosen) == 0 && (call.Via == tl.Session || !hasSyncUserEvent(pass.File))
		case tl.FireEvent:
			return slices.Contains(chosen, "fireEvent") || len(chosen) == 0 && firesAsync(call)
		}
		return false
	}
	for _, event := range floatingPromises(pass, isAsync) {
		switch {
		case event.source.Kind == tl.UserEvent:
			event.report(pass, "the test goes on before the action has happened")
		case len(chosen) > 0 || !followedByAwait(event.at):
			event.report(pass, "the test goes on before the component has updated")
		}
	}
}

// followedByAwait spares a fireEvent whose promise, which only stands for the next update, is made up for at once.
func followedByAwait(call *model.Value) bool {
	return rewrite.Alone(call).Next().First().Kind() == "await_expression"
}

// hasSyncUserEvent reports whether the project asks for a user-event from before version 14.
func hasSyncUserEvent(file *model.File) bool {
	version, _ := file.Outside.Dependency(path.Dir(file.Path()), tl.UserEventPackage)
	major, _, _ := strings.Cut(strings.TrimLeft(version, "^~=v "), ".")
	number, err := strconv.Atoi(major)
	return err == nil && number < 14
}
