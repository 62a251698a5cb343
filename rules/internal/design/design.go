// Package design holds the rules about tests that mislead: they cannot fail, do not run, or check the wrong thing.
package design

import (
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/source"
)

// Rules are the design/* rules.
var Rules = []*rule.Rule{
	noAssertion, tautology, conditionalAssertion, focusedTest, skippedTest, duplicateName,
	utilityClassAssertion, implementationName, internalMock,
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
