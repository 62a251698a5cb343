// Package query holds the rule about how tests find elements.
package query

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/lang/js/aria"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

// Rules is the family.
var Rules = []*rule.Rule{priority, redundantRole}

//go:embed priority.md
var priorityPage string

var priority = &rule.Rule{
	ID:         "query/priority",
	Summary:    "Test finds an element by test id where users would find it by role, label or text",
	Page:       priorityPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkPriority,
}

func checkPriority(pass *rule.Pass) {
	all := lookups(pass)
	if len(all) == 0 {
		return
	}
	elements := newFinder(pass.File, all)
	for _, l := range all {
		element := elements.find(l)
		// A title is at least something that users can perceive.
		if element.sight == aria.Nothing || l.byTitle && (element.sight != aria.Certain || element.query.By != "Role") {
			continue
		}
		found := report(pass, l, element)
		if element.query.By == "Text" && checksText(l.call) {
			found.Fix = nil
			rule.Weigh(found, true, rule.Doubt("found by its text, the element would have that text whatever happened"))
		}
		if element.tag != "" {
			found.Related = []finding.Related{{Location: element.at, Message: "the element"}}
		}
	}
}

func checksText(query *model.Value) bool {
	if query.Parent.Is(model.Await) {
		query = query.Parent
	}
	expect := query.PassedTo()
	return expect != nil && expect.Parent.Is(model.Member) && strings.Contains(expect.Parent.Name, "Text")
}

func report(pass *rule.Pass, l lookup, element element) *finding.Finding {
	means, span := "a test id, which users cannot see", l.call.Focus()
	if l.byTitle {
		means = "a title, which few users are shown"
	}
	if element.sight != aria.Certain {
		found := pass.Reportf(span, "`%s` finds an element by %s", l.call.CalleeName(), means)
		rule.Weigh(found, true, rule.Doubt("the source does not show how users find the element"))
		found.Help = fmt.Sprintf("if it has a role, label or text, query that, as with `%sByRole`", l.variant)
		if element.sight == aria.Partial {
			found.Help = fmt.Sprintf("use `%sByRole('%s')`, with a `name` to single it out", l.variant, element.query.Role)
		}
		if lacksQueries(pass, l) {
			found.Help = cypressHelp(element)
		}
		return found
	}
	quote := byte('\'')
	if l.operand.Source()[0] == '"' {
		quote = '"'
	}
	method, arguments := element.query.Method(l.dialect, l.variant), element.query.Arguments(l.dialect, quote)
	found := pass.Reportf(span, "this `<%s>` is found by %s; `%s(%s)` finds it as they do", element.tag, means, method, arguments)
	found.Help = fmt.Sprintf("write `%s(%s)`", method, arguments)
	if lacksQueries(pass, l) {
		found.Message, found.Help = fmt.Sprintf("this `<%s>` is found by %s", element.tag, means), cypressHelp(element)
		return found
	}
	edits, ok := []finding.Edit{pass.Edit(l.call.X.NameSpan(), method)}, l.fixable
	if ok && !l.endToEnd {
		edits, ok = rewrite.QueryName(pass, method, l.library)
	}
	if ok {
		found.Fix = rewrite.Unsafe("Use "+method, append(edits, pass.Edit(rewrite.Operand(l.operand).Span(), arguments))...)
	}
	return found
}

// lacksQueries reports whether a lookup is Cypress's own, in a project without Cypress Testing Library.
func lacksQueries(pass *rule.Pass, l lookup) bool {
	return l.endToEnd && l.dialect != aria.Playwright && !strings.HasSuffix(l.call.CalleeName(), "ByTestId") &&
		!pass.File.Dialect.Provides("@testing-library/cypress", "")
}

func cypressHelp(element element) string {
	switch text := element.query.Text; {
	case element.sight != aria.Certain || text == "":
		return "if it shows a text, find it by that with `cy.contains`"
	case element.query.By == "PlaceholderText":
		return fmt.Sprintf("write `cy.get('[placeholder=%q]')`", text)
	default:
		return fmt.Sprintf("find it by the text or label %q, as with `cy.contains`", text)
	}
}
