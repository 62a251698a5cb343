package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
)

//go:embed nowaitforsnapshot.md
var noWaitForSnapshotPage string

var noWaitForSnapshot = &rule.Rule{
	ID:         "testing-library/no-wait-for-snapshot",
	Summary:    "waitFor takes a snapshot",
	Page:       noWaitForSnapshotPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoWaitForSnapshot,
}

func checkNoWaitForSnapshot(pass *rule.Pass) {
	for _, chain := range expectation.All(pass) {
		if !chain.TakesSnapshot() {
			continue
		}
		if wait := uses(pass).Of(chain.Start.In.Func().Value.PassedTo()); wait.Kind == tl.WaitFor || wait.Kind == tl.WaitForRemoval {
			found := pass.Reportf(chain.MatcherSpan(), "`%s` inside `%s` takes a snapshot on every retry, and an update records the first", chain.Matcher, wait.Method)
			found.Help = "wait for a sign of the final state, then take the snapshot"
		}
	}
}
