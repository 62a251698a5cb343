package audit

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

// browserMode counts the locators and actions of Vitest's Browser Mode. They stand on the same
// ladder as Testing Library's queries, and the browser plays each action as a user would.
func (c counter) browserMode(call *model.Value) {
	name := call.CalleeName()
	by, isLocator := strings.CutPrefix(name, "getBy")
	isAction := slices.Contains([]string{"click", "dblClick", "tripleClick", "fill", "type", "keyboard", "clear", "hover", "unhover", "selectOptions", "tab", "upload"}, name)
	if !isLocator && !isAction || !isBrowserMode(c.File.Origin(call.X).Symbol.Module) {
		return
	}
	if by == "Placeholder" {
		by += "Text"
	}
	if query := (tl.Call{Value: call, Kind: tl.Query, Via: tl.Unknown, Method: name, By: by}); isAction {
		c.add(countUserEvent, call, "")
	} else if query.BuiltIn() {
		c.query(query)
	}
}

func isBrowserMode(module string) bool {
	return strings.HasPrefix(module, "vitest-browser-") || module == "vitest/browser" || module == "@vitest/browser/context"
}

// inBrowserMode reports whether components are tested in Browser Mode alone, which brings its own
// queries, events and matchers.
func (s *subject) inBrowserMode() bool {
	return !s.any(func(p *tools) bool { return p.usesQueries }) && s.any(func(p *tools) bool {
		return p.has("vitest-browser-react", "vitest-browser-vue", "vitest-browser-svelte")
	})
}
