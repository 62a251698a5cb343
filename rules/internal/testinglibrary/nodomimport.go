package testinglibrary

import (
	"cmp"
	_ "embed"
	"path"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed nodomimport.md
var noDomImportPage string

var noDomImport = &rule.Rule{
	ID:         "testing-library/no-dom-import",
	Summary:    "DOM Testing Library is imported in place of the framework's package",
	Page:       noDomImportPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Options:    func() any { return &domImportOptions{} },
	Check:      checkNoDomImport,
}

type domImportOptions struct {
	Framework string `yaml:"framework" json:"framework" enum:"react,vue,angular,svelte,preact,marko" doc:"The framework whose package to import; by default the one imported or installed."`
}

func checkNoDomImport(pass *rule.Pass) {
	for _, module := range pass.File.Imports {
		if module.Name != "@testing-library/dom" && module.Name != "dom-testing-library" {
			continue
		}
		wrapper, loaded := frameworkPackage(pass)
		if wrapper == "" {
			continue // a project without a framework has nothing else to import
		}
		statement := rewrite.Statement(module)
		span := cmp.Or(statement.Span(), module.Span)
		found := pass.Reportf(span, "`%s` lacks the adaptations of `%s`, which exports all of it", module.Name, wrapper)
		found.Help = "import from `" + wrapper + "`"
		if found.Fix = rewrite.Module(pass, module, wrapper); found.Fix != nil {
			found.Fix.Safe = loaded && !slices.ContainsFunc(uses(pass).Calls, func(call tl.Call) bool {
				return call.Module == module.Name && call.Kind != tl.Query && call.Kind != tl.Within
			})
		}
	}
}

func frameworkPackage(pass *rule.Pass) (name string, loaded bool) {
	frameworks := []string{"react", "vue", "angular", "svelte", "preact", "marko"}
	chosen := rule.Options[domImportOptions](pass).Framework
	if chosen != "" {
		frameworks = []string{chosen}
	}
	for _, module := range pass.File.Imports {
		if slices.Contains(frameworks, tl.Framework(module.Name)) {
			return module.Name, true
		}
	}
	for _, framework := range frameworks {
		if name = "@testing-library/" + framework; framework == "marko" {
			name = "@marko/testing-library"
		}
		if _, installed := pass.File.Outside.Dependency(path.Dir(pass.File.Path()), name); installed || chosen != "" {
			return name, false
		}
	}
	return "", false
}
