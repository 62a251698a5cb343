package vitest

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed hoistedapisontop.md
var hoistedApisOnTopPage string

var hoistedApisOnTop = &rule.Rule{
	ID:         "vitest/hoisted-apis-on-top",
	Summary:    "Hoisted call is written where it does not run",
	Page:       hoistedApisOnTopPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.JS},
	Check:      checkHoistedApisOnTop,
}

func checkHoistedApisOnTop(pass *rule.Pass) {
	if !isVitest(pass) {
		return
	}
	for _, call := range pass.File.Calls() {
		name := call.CalleeName()
		if name != "mock" && name != "unmock" && name != "hoisted" || call.In == pass.File.Root || isInSourceTest(call.In) {
			continue
		}
		if receiver := call.Receiver(); receiver == nil || receiver.Name != "vi" && receiver.Name != "vitest" {
			continue // Vitest hoists by this spelling
		}
		found := pass.Reportf(call.X.Span, "`%s` is moved to the top of the file, so it applies to every test and not just here", call.Label())
		switch found.Help = "move it to the top level"; name {
		case "mock":
			found.Help += ", or use `vi.doMock` before a dynamic import"
		case "unmock":
			found.Help += ", or use `vi.doUnmock`"
		}
	}
}

func isInSourceTest(block *model.Block) bool {
	return block.Cond != nil && block.Cond.Source() == "import.meta.vitest"
}
