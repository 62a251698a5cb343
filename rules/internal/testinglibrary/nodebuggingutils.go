package testinglibrary

import (
	_ "embed"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed nodebuggingutils.md
var noDebuggingUtilsPage string

var noDebuggingUtils = &rule.Rule{
	ID:         "testing-library/no-debugging-utils",
	Summary:    "Debugging call is left in a test",
	Page:       noDebuggingUtilsPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Options:    func() any { return &debuggingOptions{} },
	Check:      checkNoDebuggingUtils,
}

type debuggingOptions struct {
	UtilsToCheckFor map[string]bool `yaml:"utils-to-check-for" json:"utilsToCheckFor" doc:"Set a function's name to false to allow it."`
}

func checkNoDebuggingUtils(pass *rule.Pass) {
	chosen := rule.Options[debuggingOptions](pass).UtilsToCheckFor
	for call := range calls(pass, tl.Debug) {
		if checked, set := chosen[call.Method]; set && !checked {
			continue
		}
		// The pretty functions only return text, which custom matchers and snapshots have a use for.
		logged := call.Parent == nil || call.PassedTo() != nil && pass.File.API(call.PassedTo()).Has(model.Log)
		if strings.HasPrefix(call.Method, "pretty") && !logged && !pass.Compat {
			continue
		}
		pass.Reportf(call.X.NameSpan(), "`%s` is for debugging, and fills the log of every run", call.Method).Help = "remove it"
	}
}
