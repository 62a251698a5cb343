package audit

import (
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/snapshot"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang/js/settings"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

// What the audit counts for its shares; faults come from lint rules. A count keeps its places, so it is a list of findings too.
const (
	countQuery        = "count/query-by-" // followed by Role, Text and so on
	countNamedRole    = "count/named-role"
	countUserEvent    = "count/user-event"
	countFireEvent    = "count/fire-event"
	countSnapshot     = "count/snapshot"
	countFileSnapshot = "count/file-snapshot"
	countUserLocator  = "count/user-locator"
	countRawLocator   = "count/raw-locator"
)

// What the audit counts of a whole file.
const (
	countJestDOM  = "audit/imports-jest-dom"
	countLibrary  = "audit/uses-testing-library"
	countEndToEnd = "audit/end-to-end"
	countMounts   = "audit/mounts" // in a component test of Cypress or Playwright
)

// counting runs in the lint engine like any rule, on the model that the others use.
func counting() *rule.Rule {
	return &rule.Rule{ID: "audit/counts", Level: finding.Note, Langs: []model.Lang{model.JS}, Check: func(pass *rule.Pass) {
		c, runner := counter{pass}, pass.File.Dialect.Runner
		if runner == settings.Playwright || runner == settings.Cypress {
			pass.Count(countEndToEnd, 1)
			for _, call := range usedCalls(pass.File) {
				c.locator(call)
			}
			return
		}
		for _, call := range usedCalls(pass.File) {
			c.libraryCall(tl.ClassifyAny(pass.File, call))
			c.browserMode(call)
		}
		c.snapshots()
		for _, module := range pass.File.Imports {
			if strings.HasPrefix(module.Name, jestDOM) {
				pass.Count(countJestDOM, 1)
			}
		}
	}}
}

type counter struct{ *rule.Pass }

// add counts a call for the test file, at the place where it is written.
func (c counter) add(kind string, call *model.Value, message string) *finding.Finding {
	found := c.ReportIn(call.File().Source, call.Focus(), "%s", message)
	found.Rule, found.Test.File = kind, c.File.Path()
	return found
}

// sketch shows --learn what to write in place of a part of a call. It is never applied, so it may leave blanks.
func sketch(found *finding.Finding, call tl.Call, span source.Span, format string, arguments ...any) {
	found.Fix = &finding.Fix{Edits: []finding.Edit{{Location: finding.Locate(call.File().Source, span), Text: fmt.Sprintf(format, arguments...)}}}
}

func (c counter) libraryCall(call tl.Call) {
	if call.Kind != tl.None && !call.Presumed() {
		c.Count(countLibrary, 1)
	}
	switch {
	case call.Kind == tl.Query && call.BuiltIn():
		c.query(call)
	case call.Kind == tl.UserEvent:
		c.add(countUserEvent, call.Value, "")
	case call.Kind == tl.FireEvent:
		c.fireEvent(call)
	}
}

func (c counter) query(call tl.Call) {
	found, args := c.add(countQuery+call.By, call.Value, "this query goes by "+call.By), call.QueryArgs()
	if len(args) == 0 {
		return
	}
	byRole, rest := call.Method[:strings.Index(call.Method, "By")]+"ByRole", source.Span{Lo: call.X.NameSpan().Lo, Hi: call.Span.Hi}
	switch user := call.PassedTo(); {
	case call.By == "Role" && len(args) > 1 && c.File.Field(args[1], "name") != nil:
		c.add(countNamedRole, call.Value, "")
	case call.By == "TestId":
		sketch(found, call, rest, "%s('<its role>', { name: '<its label>' })", byRole)
	case call.By != "Role" && user != nil && user.CalleeName() == "click":
		sketch(found, call, rest, "%s('<its role>', { name: %s })", byRole, args[0].Source())
	}
}

func (c counter) fireEvent(call tl.Call) {
	found := c.add(countFireEvent, call.Value, "`fireEvent` sends one event where a user causes several")
	action := map[string]string{"click": "click", "doubleClick": "dblClick", "mouseEnter": "hover", "mouseOver": "hover", "mouseLeave": "unhover"}[call.Method]
	if action != "" && len(call.Args) == 1 && call.Parent == nil {
		sketch(found, call, call.X.Span, "await userEvent.%s", action)
	}
}

func (c counter) snapshots() {
	set := rule.Shared(c.Pass, snapshot.Of)
	add := func(span source.Span, lines int) {
		found := c.Reportf(span, "a snapshot stands in for explicit assertions")
		found.Rule, found.Properties = countSnapshot, map[string]any{"lines": lines}
	}
	for _, stored := range set.Stored {
		var span source.Span
		if stored.Taken != nil {
			span = stored.Taken.Span()
		} else if stored.Test != nil {
			span = stored.Test.NameSpan
		}
		if !stored.Obsolete {
			add(span, stored.Lines)
		}
	}
	for _, taken := range set.Taken {
		if taken.Inline() || len(set.Stored) == 0 {
			add(taken.Span(), taken.Lines)
		}
	}
	for _, assertion := range c.File.Asserts {
		if assertion.Matcher == "toMatchFileSnapshot" {
			c.Reportf(assertion.Focus(), "a snapshot in a file of its own stands in for explicit assertions").Rule = countFileSnapshot
		}
	}
}

func (c counter) locator(call *model.Value) {
	switch name := call.CalleeName(); {
	case name == "mount":
		c.Count(countMounts, 1)
	case call.Receiver() == nil:
	case strings.HasSuffix(name, "ByTestId") || name == "locator" || name == "get" && call.Receiver().Name == "cy":
		c.add(countRawLocator, call, "")
	case strings.HasPrefix(name, "getBy") && c.File.Dialect.Runner == settings.Playwright || strings.HasPrefix(name, "findBy") || name == "contains":
		c.add(countUserLocator, call, "")
	}
}
