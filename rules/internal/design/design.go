// Package design holds the rules about tests that mislead: they cannot fail, do not run, or check the wrong thing.
package design

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/source"
)

// Rules are the design/* rules.
var Rules = []*rule.Rule{
	noAssertion, tautology, conditionalAssertion, focusedTest, skippedTest, duplicateName,
	utilityClassAssertion, implementationName, internalMock,
}

// checksIn returns the events inside a block that can fail a test, those in callbacks too.
func checksIn(block *model.Block, checks []*model.Event) []*model.Event {
	var inside []*model.Event
	for _, check := range checks {
		if check.In.Within(block) {
			inside = append(inside, check)
		}
	}
	return inside
}

// checksByTest holds, for each test, the events in it that can fail it.
type checksByTest map[*model.Block][]*model.Event

func checksOf(file *model.File) checksByTest {
	all := checksByTest{}
	for check := range file.With(model.Checks) {
		if check.Site.Is(model.Throw) && !check.In.IsStep() && !check.In.Conditional() {
			continue // a stub that throws on purpose
		}
		for block := check.In; block != nil; block = block.Parent {
			if block.Role == model.Test {
				all[block] = append(all[block], check)
			}
		}
	}
	return all
}

// markSpan returns what to underline for an event that marks a test: the mark without the test's body.
func markSpan(mark *model.Event) source.Span {
	if mark.In.Decl == mark.At {
		return mark.In.NameSpan
	}
	return mark.At.Focus()
}

// isExplained reports whether a comment ends on the line above a value, so that its author has thought about it.
func isExplained(v *model.Value) bool {
	file := v.File()
	above := file.Source.LineOf(v.Span.Lo) - 1
	return slices.ContainsFunc(file.Comments, func(comment source.Span) bool {
		if file.Source.LineOf(comment.Hi-1) != above {
			return false
		}
		start := strings.LastIndexAny(file.Source.Text[:comment.Lo], "\r\n") + 1
		return strings.TrimSpace(file.Source.Text[start:comment.Lo]) == ""
	})
}
