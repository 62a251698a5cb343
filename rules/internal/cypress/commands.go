package cypress

import (
	"iter"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

// commands yields the calls in chains that start at cy: those with some names, or without names all.
func commands(pass *rule.Pass, names ...string) iter.Seq[*model.Value] {
	return func(yield func(*model.Value) bool) {
		if pass.File.Dialect.Runner != "cypress" {
			return
		}
		for _, call := range pass.File.Calls() {
			if (len(names) == 0 || slices.Contains(names, call.CalleeName())) && firstCommand(call) != nil && !yield(call) {
				return
			}
		}
	}
}

// firstCommand returns the call on cy that a chain starts with, or nil.
func firstCommand(call *model.Value) *model.Value {
	for call.Receiver().Is(model.Call) {
		call = call.Receiver()
	}
	if cy := call.Receiver(); cy.Is(model.Global) && cy.Name == "cy" {
		return call
	}
	return nil
}

// isQueued tells commands from the few functions of cy that run at once.
func isQueued(command *model.Value) bool {
	switch firstCommand(command).CalleeName() {
	case "spy", "stub", "state", "now", "on", "once", "off", "$$":
		return false
	}
	return true
}

// reportAsync reports the async functions of some roles that queue a command, themselves or in a helper.
func reportAsync(pass *rule.Pass, what string, roles ...model.Role) {
	if pass.File.Dialect.Runner != "cypress" {
		return
	}
	queues := func(call *model.Value) bool { return firstCommand(call) != nil && isQueued(call) }
	for _, function := range pass.File.Blocks {
		if !slices.Contains(roles, function.Role) || function.Value == nil || !rewrite.IsAsync(function) {
			continue
		}
		if slices.ContainsFunc(function.Calls, func(call *model.Value) bool {
			helper := pass.File.Body(call)
			return queues(call) || helper != nil && slices.ContainsFunc(helper.Calls, queues)
		}) {
			found := pass.Reportf(function.Value.Node().Child("async").Span(), "Cypress commands are queued, not awaited, so this async %s can end before they run", what)
			found.Help = "remove `async`, and wait for a promise with `cy.wrap(promise).then(...)`"
		}
	}
}
