package vitest

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/promise"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed requireawaitedexpectpoll.md
var requireAwaitedExpectPollPage string

var requireAwaitedExpectPoll = &rule.Rule{
	ID:         "vitest/require-awaited-expect-poll",
	Summary:    "expect.poll is not awaited",
	Page:       requireAwaitedExpectPollPage,
	Level:      finding.Error,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkRequireAwaitedExpectPoll,
}

func checkRequireAwaitedExpectPoll(pass *rule.Pass) {
	if !isVitest(pass) {
		return
	}
	for _, chain := range expectation.All(pass) {
		if chain.Retries() && chain.Called() && promise.Floats(chain.End) {
			found := pass.Reportf(chain.Focus(), "nothing waits for `%s`, so its assertion never runs", chain.Start.Label())
			rewrite.AskForAwait(pass, found, chain.End)
		}
	}
}
