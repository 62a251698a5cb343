package vitest

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/expectation"
)

//go:embed requirelocaltestcontextforconcurrentsnapshots.md
var requireLocalTestContextForConcurrentSnapshotsPage string

var requireLocalTestContextForConcurrentSnapshots = &rule.Rule{
	ID:         "vitest/require-local-test-context-for-concurrent-snapshots",
	Summary:    "Concurrent test takes a snapshot with the global expect",
	Page:       requireLocalTestContextForConcurrentSnapshotsPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkRequireLocalTestContextForConcurrentSnapshots,
}

func checkRequireLocalTestContextForConcurrentSnapshots(pass *rule.Pass) {
	if !isVitest(pass) {
		return
	}
	for _, chain := range expectation.All(pass) {
		if !chain.TakesSnapshot() {
			continue
		}
		test, expect := chain.Start.In.Enclosing(model.Test), chain.Start.X.Base()
		if test == nil || !isConcurrent(test) || expect.Var != nil && expect.Var.In != pass.File.Root {
			continue
		}
		found := pass.Reportf(chain.MatcherSpan(), "the global `expect` cannot tell which concurrent test this snapshot belongs to")
		found.Help = "take `expect` from the test's context: `async ({ expect }) => ...`"
	}
}

// isConcurrent takes the word of the innermost declaration that says either.
func isConcurrent(block *model.Block) bool {
	for ; block != nil; block = block.Parent {
		if block.Decl == nil {
			continue
		}
		for part := range block.Decl.X.Parts() {
			if part.Is(model.Member) && (part.Name == "concurrent" || part.Name == "sequential") {
				return part.Name == "concurrent"
			}
		}
		if options := block.Decl.Arg(1); options.Is(model.Record) {
			if concurrent := block.File.Field(options, "concurrent"); concurrent.Is(model.Bool) {
				return concurrent.Num == 1
			}
		}
	}
	return false
}
