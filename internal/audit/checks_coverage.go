package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

var coverageMeasures = [...]string{"lines", "statements", "branches", "functions"}

func coverageThresholds(s *subject) verdict {
	v := eachPackage(packageThresholds)(s)
	if s.run != nil && s.run.Coverage != nil {
		v.evidence = append(v.evidence, "Measured: "+s.run.Coverage.String()+".")
	}
	return v
}

func packageThresholds(s *subject, p *tools) verdict {
	config := p.config
	file, figures := cmp.Or(config.file, p.File), make([]string, len(coverageMeasures))
	for i, measure := range coverageMeasures {
		figures[i] = measure + ": <today's>"
		if s.run != nil && s.run.Coverage != nil && s.run.Coverage.measures()[i] != nil {
			figures[i] = fmt.Sprintf("%s: %d", measure, int(*s.run.Coverage.measures()[i]))
		}
	}
	snippet := "coverageThreshold: { global: { " + strings.Join(figures, ", ") + " } }"
	if p.runner == vitest {
		snippet = "test: { coverage: { thresholds: { " + strings.Join(figures, ", ") + " } } }"
	}
	unset := slices.DeleteFunc(slices.Clone(coverageMeasures[:]), func(measure string) bool { return slices.Contains(config.thresholds, measure) })
	switch {
	case p.runner == "":
		return verdict{reason: reasonNoRunner}
	case len(unset) == 0:
		return holds("`%s` sets all four thresholds.", file)
	case config.thresholdsUnknown:
		return unreadable("`%s` computes its coverage settings.", file)
	case len(config.thresholds) > 0:
		return lacks(Partial, file, "`%s` sets no threshold for %s.", file, strings.Join(unset, ", ")).adding(snippet).minor()
	case p.ci.Codecov != "":
		return lacks(Partial, file, "`%s` sets a target for lines; `%s` sets no threshold.", p.ci.Codecov, file).adding(snippet).minor()
	}
	return lacks(Missing, file, "`%s` sets no coverage threshold.", file).adding(snippet)
}

func coverageInCI(_ *subject, p *tools) verdict {
	ci := p.ci
	snippet := "- run: npx jest --coverage"
	if p.runner == vitest {
		snippet = "- run: npx vitest run --coverage"
	}
	switch {
	case p.runner == "":
		return verdict{reason: reasonNoRunner}
	case ci.Codecov != "":
		return holds("`%s` uploads coverage, and `%s` fails a drop.", ci.Coverage, ci.Codecov)
	case ci.Coverage != "" && ci.Tolerated:
		v := lacks(Partial, ci.Coverage, "`%s` measures coverage, but passes when that step fails.", ci.Coverage).adding(snippet)
		v.remedy = "Let the coverage step fail the build"
		return v
	case ci.Coverage != "" && (ci.Threshold || len(p.config.thresholds) > 0):
		return holds("`%s` runs the tests with coverage and thresholds.", ci.Coverage)
	case p.config.thresholdsUnknown && ci.Tests != "":
		return unreadable("`%s` computes its coverage settings.", p.config.file)
	case ci.Coverage != "":
		v := lacks(Partial, ci.Coverage, "`%s` measures coverage, but no threshold can fail it.", ci.Coverage)
		v.remedy = "Give the coverage step in CI thresholds to enforce"
		return v
	case len(ci.Unread) > 0:
		return unreadable("`%s` could not be read.", ci.Unread[0])
	case ci.Tests == "" && len(ci.Workflows) > 0 && p.isWrapped():
		return unreadable("The build scripts of `%s` may run the tests in CI.", p.runnerOwner.File)
	case ci.Tests != "":
		return lacks(Missing, ci.Tests, "`%s` runs the tests without coverage.", ci.Tests).adding(snippet)
	case len(ci.Workflows) > 0:
		return lacks(Missing, ci.Main(), "No workflow was seen to run the tests of `%s`.", p.File).adding(snippet)
	}
	return lacks(Missing, p.File, "There is no CI workflow.").adding(snippet)
}

func (c *Coverage) measures() [len(coverageMeasures)]*float64 {
	return [...]*float64{c.Lines, c.Statements, c.Branches, c.Functions}
}

func (c *Coverage) String() string {
	var figures []string
	for i, percent := range c.measures() {
		if percent != nil {
			figures = append(figures, fmt.Sprintf("%.1f%% of %s", *percent, coverageMeasures[i]))
		}
	}
	return strings.Join(figures, ", ")
}
