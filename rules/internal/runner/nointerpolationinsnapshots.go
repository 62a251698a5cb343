package runner

import (
	_ "embed"
	"strings"

	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/rule"
	"github.com/testvet/testvet/rules/internal/expectation"
)

//go:embed nointerpolationinsnapshots.jest.md
var jestNoInterpolationInSnapshotsPage string

var jestNoInterpolationInSnapshots = &rule.Rule{
	ID:         "jest/no-interpolation-in-snapshots",
	Summary:    "Inline snapshot is interpolated",
	Page:       jestNoInterpolationInSnapshotsPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      in("jest", checkInterpolation),
}

//go:embed nointerpolationinsnapshots.vitest.md
var vitestNoInterpolationInSnapshotsPage string

var vitestNoInterpolationInSnapshots = &rule.Rule{
	ID:         "vitest/no-interpolation-in-snapshots",
	Summary:    "Inline snapshot is interpolated",
	Page:       vitestNoInterpolationInSnapshotsPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Check:      in("vitest", checkInterpolation),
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
