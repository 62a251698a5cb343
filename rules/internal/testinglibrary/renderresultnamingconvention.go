package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed renderresultnamingconvention.md
var renderResultNamingConventionPage string

var renderResultNamingConvention = &rule.Rule{
	ID:         "testing-library/render-result-naming-convention",
	Summary:    "Result of render has a misleading name",
	Page:       renderResultNamingConventionPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkRenderResultNamingConvention,
}

func checkRenderResultNamingConvention(pass *rule.Pass) {
	if !uses(pass).Used {
		return
	}
	for _, assign := range pass.File.Root.Assigns {
		name, value := assign.X, assign.Arg(0).Unawaited()
		if assign.Name != model.Define || !name.Is(model.Ref) || name.Name == "view" || name.Name == "utils" {
			continue
		}
		if value.Is(model.Call) && uses(pass).IsRendered(value, "") {
			found := pass.Reportf(name.Span, "`%s` holds the helpers that `render` returns, not a component or an element", name.Name)
			found.Help = "destructure what the test needs, or call it `view` or `utils`"
		}
	}
}
