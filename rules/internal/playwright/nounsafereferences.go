package playwright

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed nounsafereferences.md
var noUnsafeReferencesPage string

var noUnsafeReferences = &rule.Rule{
	ID:         "playwright/no-unsafe-references",
	Summary:    "Function sent to the browser uses a variable of the test",
	Page:       noUnsafeReferencesPage,
	Level:      finding.Error,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoUnsafeReferences,
}

func checkNoUnsafeReferences(pass *rule.Pass) {
	sent := map[*model.Block]*model.Value{}
	for call := range methods(pass, "evaluate", "evaluateAll", "evaluateHandle", "addInitScript", "waitForFunction") {
		if function := call.Arg(0); function.Is(model.Func) {
			sent[function.Block] = call
		}
	}
	for call := range methods(pass, "$eval", "$$eval") {
		if function := call.Arg(1); function.Is(model.Func) {
			sent[function.Block] = call
		}
	}
	if len(sent) == 0 {
		return
	}
	for _, variable := range pass.File.Vars {
		if len(variable.Writes) == 0 && variable.Param == 0 || isBrowserGlobal(variable.Name) {
			continue // a `declare` statement, or Node's copy of what the browser has too
		}
		for _, read := range variable.Reads {
			for block := read.In; block != nil && !variable.In.Within(block); block = block.Parent {
				if call := sent[block]; call != nil && read.Is(model.Ref) && read.Node().Kind() != "type_identifier" {
					found := pass.Reportf(read.Span, "`%s` does not exist in the browser, where `%s` runs this function", variable.Name, call.CalleeName())
					found.Help = "pass it as the argument after the function, and take it as a parameter"
					break
				}
			}
		}
	}
}

func isBrowserGlobal(name string) bool {
	switch name {
	case "Blob", "URL", "URLSearchParams", "WebSocket", "console", "crypto", "fetch", "performance", "setTimeout":
		return true
	}
	return false
}
