package testinglibrary

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed norenderinlifecycle.md
var noRenderInLifecyclePage string

var noRenderInLifecycle = &rule.Rule{
	ID:         "testing-library/no-render-in-lifecycle",
	Summary:    "Component is rendered in a hook",
	Page:       noRenderInLifecyclePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Compat,
	Langs:      []model.Lang{model.JS},
	Options:    func() any { return &lifecycleOptions{} },
	Check:      checkNoRenderInLifecycle,
}

type lifecycleOptions struct {
	AllowedHook string `yaml:"allow-testing-framework-setup-hook" json:"allowTestingFrameworkSetupHook" enum:"beforeEach,beforeAll" doc:"The hook that may render."`
}

func checkNoRenderInLifecycle(pass *rule.Pass) {
	allowed := rule.Options[lifecycleOptions](pass).AllowedHook
	for _, hook := range pass.File.Blocks {
		if hook.Role != model.BeforeEach && hook.Role != model.BeforeAll || allowed != "" && (allowed == "beforeEach") == (hook.Role == model.BeforeEach) {
			continue
		}
		for _, call := range hook.Calls {
			if uses(pass).Renders(call) {
				found := pass.Reportf(call.X.NameSpan(), "`%s` in a hook hides from each test what it shows", call.Label())
				found.Help = "render in the test, through a setup function if several tests share the steps"
			}
		}
	}
}
