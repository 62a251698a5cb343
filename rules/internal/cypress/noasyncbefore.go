package cypress

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed noasyncbefore.md
var noAsyncBeforePage string

var noAsyncBefore = &rule.Rule{
	ID:         "cypress/no-async-before",
	Summary:    "Hook that runs commands is async",
	Page:       noAsyncBeforePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      []model.Lang{model.JS},
	Check:      checkNoAsyncBefore,
}

func checkNoAsyncBefore(pass *rule.Pass) {
	reportAsync(pass, "hook", model.BeforeAll, model.BeforeEach)
}
