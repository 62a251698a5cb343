package runner

import (
	_ "embed"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules/internal/expectation"
)

var (
	//go:embed nointerpolationinsnapshots.jest.md
	jestNoInterpolationInSnapshotsPage string
	//go:embed nointerpolationinsnapshots.vitest.md
	vitestNoInterpolationInSnapshotsPage string
)

var noInterpolationInSnapshots = rule.Rule{
	ID:         "no-interpolation-in-snapshots",
	Summary:    "Inline snapshot is interpolated",
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      checkInterpolation,
}

func checkInterpolation(pass *rule.Pass) {
	for _, chain := range expectation.All(pass) {
		if !chain.Called() || !strings.HasSuffix(chain.Matcher, "InlineSnapshot") {
			continue
		}
		for _, arg := range chain.End.Args {
			if arg.Node().Child("template_substitution").Exists() {
				found := pass.Reportf(arg.Focus(), "an inline snapshot with `${...}` in it cannot be updated")
				found.Help = "use a property matcher, such as `expect.any(Number)`, for the part that varies"
			}
		}
	}
}
