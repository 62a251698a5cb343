package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/snapshot"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang/js/aria"
	"github.com/testvet/testvet/internal/lang/js/settings"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

// What the audit counts beside the lint rules. A count keeps its places, so it is a list of findings too.
const (
	countQuery         = "count/query-by-" // followed by Role, Text and so on
	countNamedRole     = "count/named-role"
	countSelector      = "count/query-selector"
	countUnseenElement = "count/unseen-element" // among the selectors
	countUserEvent     = "count/user-event"
	countFireEvent     = "count/fire-event"
	countRedundantRole = "count/redundant-role"
	countCrowdedWait   = "count/crowded-wait"
	countLoneQuery     = "count/lone-query"
	countEmptyWait     = "count/empty-wait"
	countSnapshot      = "count/snapshot"
	countFileSnapshot  = "count/file-snapshot"
	countCrowdedFile   = "count/crowded-file"
	countUserLocator   = "count/user-locator"
	countRawLocator    = "count/raw-locator"
)

// What the audit counts of a whole file.
const (
	countJestDOM  = "audit/imports-jest-dom"
	countLibrary  = "audit/uses-testing-library"
	countEndToEnd = "audit/end-to-end"
	countMounts   = "audit/mounts" // in a component test of Cypress or Playwright
)

// manySnapshots is the most that one file may store.
const manySnapshots = 10

// counting runs in the lint engine like any rule, on the model that the others use.
func counting() *rule.Rule {
	return &rule.Rule{ID: "audit/counts", Level: finding.Note, Langs: []model.Lang{model.JS}, Check: func(pass *rule.Pass) {
		c := counter{pass, rule.Shared(pass, tl.Decode)}
		if runner := pass.File.Dialect.Runner; runner == settings.Playwright || runner == settings.Cypress {
			pass.Count(countEndToEnd, 1)
			c.locators()
			return
		}
		pass.Count(countLibrary, len(c.uses.Calls))
		c.libraryCalls()
		c.browserMode()
		c.selectors()
		c.roleAssertions()
		c.snapshots()
		for _, module := range pass.File.Imports {
			if strings.HasPrefix(module.Name, jestDOM) {
				pass.Count(countJestDOM, 1)
			}
		}
	}}
}

type counter struct {
	*rule.Pass
	uses *tl.Uses
}

func (c counter) add(kind string, span source.Span, message string) *finding.Finding {
	found := c.ReportIn(c.File.Source, span, "%s", message)
	found.Rule = kind
	return found
}

// sketch shows --learn what to write. It is never applied, so it may leave blanks.
func (c counter) sketch(found *finding.Finding, span source.Span, format string, arguments ...any) {
	found.Fix = &finding.Fix{Edits: []finding.Edit{c.Edit(span, fmt.Sprintf(format, arguments...))}}
}

func (c counter) libraryCalls() {
	for _, calls := range [][]tl.Call{c.uses.Calls, c.uses.Presumed} {
		for _, call := range calls {
			switch {
			case call.Kind == tl.Query && call.BuiltIn():
				c.query(call)
			case call.Kind == tl.UserEvent:
				c.add(countUserEvent, call.Focus(), "")
			case call.Kind == tl.FireEvent:
				c.fireEvent(call)
			case call.Kind == tl.WaitFor && call.Arg(0).Is(model.Func):
				c.waitFor(call, call.Args[0].Block)
			}
		}
	}
}

func (c counter) query(call tl.Call) {
	found, args := c.add(countQuery+call.By, call.Focus(), "this query goes by "+call.By), call.QueryArgs()
	if len(args) == 0 {
		return
	}
	byRole, rest := call.Method[:strings.Index(call.Method, "By")]+"ByRole", source.Span{Lo: call.X.NameSpan().Lo, Hi: call.Span.Hi}
	switch user := call.PassedTo(); {
	case call.By == "Role" && len(args) > 1 && c.File.Field(args[1], "name") != nil:
		c.add(countNamedRole, call.Focus(), "")
	case call.By == "TestId":
		c.sketch(found, rest, "%s('<its role>', { name: '<its label>' })", byRole)
	case call.By != "Role" && user != nil && user.CalleeName() == "click":
		c.sketch(found, rest, "%s('<its role>', { name: %s })", byRole, args[0].Source())
	}
}

func (c counter) fireEvent(call tl.Call) {
	found := c.add(countFireEvent, call.Focus(), "`fireEvent` sends one event where a user causes several")
	action := map[string]string{"click": "click", "doubleClick": "dblClick", "mouseEnter": "hover", "mouseOver": "hover", "mouseLeave": "unhover"}[call.Method]
	if action != "" && len(call.Args) == 1 && call.Parent == nil {
		c.sketch(found, call.X.Span, "await userEvent.%s", action)
	}
}

func (c counter) waitFor(call tl.Call, callback *model.Block) {
	asserts := callback.Asserts()
	switch body := callback.Value.Node().Field("body"); {
	case body.Kind() == "statement_block" && !body.First().Exists():
		c.sketch(c.add(countEmptyWait, call.Focus(), "`waitFor` waits for nothing"), body.Span(), "expect(<what changes>).toBeVisible()")
	case body.Kind() == "statement_block" && len(callback.Calls) == 1 && c.uses.Of(callback.Calls[0]).Variant == tl.Get && !body.First().Next().Exists():
		query := c.uses.Of(callback.Calls[0]) // the lint rule, like the plugin's, sees only a callback without braces
		found := c.add(countLoneQuery, call.Focus(), "`waitFor` around a lone query is a longer way to write `"+query.As(tl.Find)+"`")
		c.sketch(found, call.Span, "%s", strings.Replace(query.Source(), query.Method, query.As(tl.Find), 1))
	case len(asserts) > 1:
		found := c.add(countCrowdedWait, call.Focus(), fmt.Sprintf("`waitFor` holds %d assertions", len(asserts)))
		if first := body.First(); len(asserts) == 2 && first.Next().Exists() && !first.Next().Next().Exists() {
			c.sketch(found, source.Span{Lo: body.Span().Lo, Hi: call.Span.Hi}, "%s);\n%s",
				strings.TrimSuffix(first.Text(), ";"), strings.TrimSuffix(first.Next().Text(), ";"))
		}
	}
}

func (c counter) selectors() {
	if !c.uses.Used && len(c.uses.Presumed) == 0 {
		return // a test of DOM code has no queries to prefer
	}
	for _, call := range c.File.Calls() {
		if all, ok := strings.CutPrefix(call.CalleeName(), "querySelector"); ok && call.Receiver() != nil && len(call.Args) == 1 {
			found := c.add(countSelector, call.Focus(), "`querySelector` ties the test to the markup")
			selector := c.File.Text(call.Args[0])
			switch role := cmp.Or(aria.NativeRole(selector), explicitRole(selector)); {
			case selectsUnseen(selector):
				c.add(countUnseenElement, call.Focus(), "")
			case role != "":
				c.sketch(found, call.Span, "%s.get%sByRole('%s')", scopeOf(call.Receiver()), all, role)
			default:
				c.sketch(found, call.Span, "%s.get%sByRole('<its role>', { name: '<its label>' })", scopeOf(call.Receiver()), all)
			}
		}
	}
}

// scopeOf returns what has the queries that search as much as an element does.
func scopeOf(element *model.Value) string {
	if slices.Contains([]string{"container", "baseElement", "document", "body"}, element.Name) {
		return "screen"
	}
	return "within(" + element.Source() + ")"
}

// explicitRole returns the role of a selector such as [role="row"], or "".
func explicitRole(selector string) string {
	value, isRole := strings.CutPrefix(selector, "[role=")
	if role := strings.Trim(value, `"']`); isRole && !strings.ContainsFunc(role, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return role
	}
	return ""
}

// selectsUnseen reports whether a selector is for an element that is never shown, and so has no role or text.
func selectsUnseen(selector string) bool {
	tag := selector[:strings.IndexAny(selector+" ", " [.#:>")]
	return slices.Contains([]string{"head", "meta", "link", "title", "base", "script", "style"}, tag)
}

func (c counter) roleAssertions() {
	for _, assertion := range c.File.Asserts {
		if assertion.Matcher != "toHaveAttribute" || assertion.Negated || len(assertion.Expected) != 2 || c.File.Text(assertion.Expected[0]) != "role" {
			continue
		}
		if role := c.File.Text(assertion.Expected[1]); role != model.Unknown && c.roleOf(assertion.Subject) == role {
			found := c.add(countRedundantRole, assertion.Focus(), "the way this element was found already proves its role")
			c.sketch(found, source.Span{Lo: assertion.Call.X.NameSpan().Lo, Hi: assertion.Call.Span.Hi}, "toBeVisible()")
		}
	}
}

// roleOf returns the role that an element must have to be found as it was.
func (c counter) roleOf(element *model.Value) string {
	if query := c.uses.NodeOf(element).Query; query.By == "Role" && len(query.QueryArgs()) > 0 {
		return c.File.Text(query.QueryArgs()[0])
	}
	if element.Is(model.Ref) {
		element = element.Var.Only()
	}
	if name := element.CalleeName(); (name == "querySelector" || name == "closest") && len(element.Args) == 1 {
		return aria.NativeRole(c.File.Text(element.Args[0]))
	}
	return ""
}

func (c counter) snapshots() {
	set, apart := rule.Shared(c.Pass, snapshot.Of), 0
	add := func(span source.Span, lines int) {
		c.add(countSnapshot, span, "a snapshot stands in for explicit assertions").Properties = map[string]any{"lines": lines}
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
			apart++
		}
	}
	for _, taken := range set.Taken {
		if taken.Inline() || len(set.Stored) == 0 {
			if add(taken.Span(), taken.Lines); !taken.Inline() {
				apart++
			}
		}
	}
	for _, assertion := range c.File.Asserts {
		if assertion.Matcher == "toMatchFileSnapshot" {
			c.add(countFileSnapshot, assertion.Focus(), "a snapshot in a file of its own stands in for explicit assertions")
		}
	}
	if apart > manySnapshots {
		var first source.Span
		if len(set.Taken) > 0 {
			first = set.Taken[0].Span()
		}
		c.add(countCrowdedFile, first, fmt.Sprintf("this file stores %d snapshots", apart))
	}
}

func (c counter) locators() {
	for _, call := range c.File.Calls() {
		switch name := call.CalleeName(); {
		case name == "mount":
			c.Count(countMounts, 1)
		case call.Receiver() == nil:
		case strings.HasSuffix(name, "ByTestId") || name == "locator" || name == "get" && call.Receiver().Name == "cy":
			c.add(countRawLocator, call.Focus(), "")
		case strings.HasPrefix(name, "getBy") && c.File.Dialect.Runner == settings.Playwright || strings.HasPrefix(name, "findBy") || name == "contains":
			c.add(countUserLocator, call.Focus(), "")
		}
	}
}
