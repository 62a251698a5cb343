package vitest

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed noimportnodetest.md
var noImportNodeTestPage string

var noImportNodeTest = &rule.Rule{
	ID:         "vitest/no-import-node-test",
	Summary:    "Vitest file imports node:test",
	Page:       noImportNodeTestPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Check:      checkNoImportNodeTest,
}

func checkNoImportNodeTest(pass *rule.Pass) {
	// Without an import of Vitest, the file may be meant for Node's own runner.
	if !slices.ContainsFunc(pass.File.Imports, func(module *model.Value) bool { return module.Name == "vitest" }) {
		return
	}
	for _, module := range pass.File.Imports {
		if module.Name != "node:test" {
			continue
		}
		found := pass.Reportf(module.Focus(), "Vitest does not see the tests and hooks that `node:test` declares")
		found.Help = "import them from `vitest`"
		if worksInVitest(pass.File, module) {
			found.Fix = rewrite.Module(pass, module, "vitest")
		}
	}
}

// worksInVitest reports whether Vitest has every name that is imported, and no test uses Node's own context.
func worksInVitest(file *model.File, module *model.Value) bool {
	clause := module.Node().Parent().Child("import_clause")
	if clause.First().Kind() != "named_imports" {
		return false
	}
	for imported := range clause.First().Children() {
		if !slices.Contains([]string{"test", "it", "describe", "suite", "beforeEach", "afterEach"}, imported.First().Text()) {
			return false
		}
	}
	return !slices.ContainsFunc(file.Tests, func(test *model.Block) bool { return len(test.Params) > 0 })
}
