package vitest

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/rule"
	"github.com/testvet/testvet/internal/source"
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
	const name = "node:test"
	for _, module := range pass.File.Imports {
		if module.Name != name {
			continue
		}
		found := pass.Reportf(module.Focus(), "Vitest does not see the tests and hooks that `node:test` declares")
		found.Help = "import them from `vitest`"
		if at := strings.Index(module.Source(), name); at >= 0 {
			lo := module.Span.Lo + uint32(at)
			found.Fix = rewrite.Unsafe("Import from vitest", pass.Edit(source.Span{Lo: lo, Hi: lo + uint32(len(name))}, "vitest"))
		}
	}
}
