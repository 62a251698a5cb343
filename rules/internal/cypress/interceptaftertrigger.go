package cypress

import (
	_ "embed"
	"slices"
	"sort"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed interceptaftertrigger.md
var interceptAfterTriggerPage string

var interceptAfterTrigger = &rule.Rule{
	ID:         "cypress/intercept-after-trigger",
	Summary:    "Request is intercepted after the action that sends it",
	Page:       interceptAfterTriggerPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.JS},
	Check:      checkInterceptAfterTrigger,
}

func checkInterceptAfterTrigger(pass *rule.Pass) {
	for alias := range commands(pass, "as") {
		intercept := alias.Receiver()
		if intercept.CalleeName() != "intercept" {
			continue
		}
		wait := waitWithoutTrigger(pass.File, alias)
		if wait == nil {
			continue
		}
		found := pass.Reportf(intercept.Focus(), "nothing between this intercept and its wait sends the request, so it may have left already")
		found.Help = "move the intercept above the visit or action that sends the request"
		rule.Relate(found, wait, "the test waits for it here")
		if trigger := rule.Shared(pass, triggersOf).lastBefore(intercept); trigger != nil {
			rule.Relate(found, trigger, "this may send it")
		} else {
			rule.Weigh(found, true, rule.Doubt("no action is in sight, and the page may send the request again and again"))
		}
	}
}

// waitWithoutTrigger returns the wait for an alias, if only commands that change nothing come before it.
func waitWithoutTrigger(file *model.File, alias *model.Value) *model.Value {
	name := "@" + file.Text(alias.Arg(0))
	for next := range flow.CallsAfter(alias) {
		if next.CalleeName() == "wait" {
			for waited := range next.Arg(0).Parts() {
				if waited.Is(model.String) && waited.Name == name {
					return next
				}
			}
		}
		if firstCommand(next) == nil || !onlyLooks(next) {
			break
		}
	}
	return nil
}

func onlyLooks(command *model.Value) bool {
	switch command.CalleeName() {
	case "intercept", "as", "get", "find", "contains", "should", "and", "first", "last", "eq", "its", "url", "location", "log":
		return true
	}
	return false
}

// triggers are a file's visits and actions, in the order of evaluation.
type triggers []*model.Value

func triggersOf(file *model.File) (all triggers) {
	for _, call := range file.Calls() {
		switch call.CalleeName() {
		case "visit", "reload", "mount", "click", "dblclick", "type", "submit", "select", "check", "uncheck", "trigger", "selectFile":
			all = append(all, call)
		}
	}
	return all
}

// lastBefore returns the last trigger of its function that surely runs before an intercept, or nil.
func (all triggers) lastBefore(intercept *model.Value) *model.Value {
	from := func(order uint32) int {
		return sort.Search(len(all), func(i int) bool { return all[i].Order >= order })
	}
	for _, call := range slices.Backward(all[from(intercept.In.Owner().Order):from(intercept.Order)]) {
		if flow.Dominates(call, intercept) {
			return call
		}
	}
	return nil
}
