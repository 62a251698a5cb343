package testinglibrary

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed noawaitsyncevents.md
var noAwaitSyncEventsPage string

var noAwaitSyncEvents = &rule.Rule{
	ID:         "testing-library/no-await-sync-events",
	Summary:    "Synchronous event is awaited",
	Page:       noAwaitSyncEventsPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Options:    func() any { return &syncEventOptions{EventModules: []string{"fire-event"}} },
	Check:      checkNoAwaitSyncEvents,
}

type syncEventOptions struct {
	EventModules []string `yaml:"event-modules" json:"eventModules" enum:"fire-event,user-event" doc:"The events that count as synchronous."`
}

func checkNoAwaitSyncEvents(pass *rule.Pass) {
	chosen := rule.Options[syncEventOptions](pass).EventModules
	for event := range calls(pass, tl.FireEvent, tl.UserEvent) {
		if !event.Parent.Is(model.Await) || !isSyncEvent(pass.File, event, chosen) {
			continue
		}
		found := pass.Reportf(event.Focus(), "`%s` returns no promise, so `await` does not wait for its effects", event.Label())
		found.Help = "remove `await`, and wait for the effect with `findBy*` or `waitFor`"
		found.Fix = rewrite.RemoveAwait(pass, event.Parent)
		rule.Weigh(found, !pass.Compat, sameOutcome)
	}
}

func isSyncEvent(file *model.File, event tl.Call, chosen []string) bool {
	if event.Kind == tl.FireEvent {
		mayNeedAwait := slices.Contains([]string{"svelte", "storybook", "react-native"}, tl.Framework(event.Module)) // in some versions
		return slices.Contains(chosen, "fire-event") && !firesAsync(event) && !mayNeedAwait
	}
	delayed := len(event.Args) > 1 && file.Field(event.Args[len(event.Args)-1], "delay") != nil
	return slices.Contains(chosen, "user-event") && event.Via != tl.Session && !delayed
}
