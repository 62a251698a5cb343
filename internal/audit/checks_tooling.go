package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/source"
)

// eachPackage grades every package that has tests. Where they differ, the check is partial,
// unless one of them is in violation.
func eachPackage(grade func(*subject, *tools) verdict) func(*subject) verdict {
	return func(s *subject) verdict {
		var all verdict
		packages, failed, reach := s.tested(), 0, 0.0
		for _, p := range packages {
			one := grade(s, p)
			for _, line := range one.evidence {
				if !slices.Contains(all.evidence, line) {
					all.evidence = append(all.evidence, line)
				}
			}
			all.degraded, all.reason, all.hint = all.degraded || one.degraded, cmp.Or(all.reason, one.reason), cmp.Or(all.hint, one.hint)
			all.status = combine(all.status, one.status)
			if one.status == "" || one.status == Present {
				continue
			}
			failed, reach = failed+1, reach+one.reach
			all.gap, all.remedy, all.snippet = cmp.Or(all.gap, one.gap), cmp.Or(all.remedy, one.remedy), cmp.Or(all.snippet, one.snippet)
			if place := one.places[0]; !slices.ContainsFunc(all.places, func(f finding.Finding) bool { return f.Location == place.Location }) {
				all.places = append(all.places, place)
			}
		}
		all.degraded = all.degraded || all.status != "" && all.reason != ""
		if all.reach = reach / float64(len(packages)); len(all.places) > 1 {
			all.gap += fmt.Sprintf(" In all, %d of %d packages with tests fall short.", failed, len(packages))
		}
		return all
	}
}

func combine(a, b Text) Text {
	switch {
	case a == "" || b == "" || a == b:
		return cmp.Or(a, b)
	case a == Violation || b == Violation:
		return Violation
	}
	return Partial
}

func holds(format string, arguments ...any) verdict {
	return verdict{status: Present, evidence: []string{fmt.Sprintf(format, arguments...)}}
}

// lacks is the verdict on a gap that is mended in a configuration file.
func lacks(status Text, file, format string, arguments ...any) verdict {
	v := verdict{status: status, reach: 1}.stating(format, arguments...)
	top := source.Position{Line: 1, Column: 1}
	v.places = []finding.Finding{{Message: v.gap, Location: finding.Location{File: file, Start: top, End: top}}}
	return v
}

func (v verdict) adding(snippet string) verdict {
	v.snippet = snippet
	return v
}

// minor marks a gap that something else mostly covers.
func (v verdict) minor() verdict {
	v.reach = 0.02
	return v
}

func unreadable(format string, arguments ...any) verdict {
	return verdict{
		reason: "configuration-not-readable", degraded: true, evidence: []string{fmt.Sprintf(format, arguments...)},
		hint: "The audit reads literals and executes nothing; state the value literally, or check it by hand.",
	}
}

func singleRunner(_ *subject, p *tools) verdict {
	switch {
	case p.runner == "":
		v := lacks(Missing, p.Manifest(), "`%s` has neither Vitest nor Jest.", p.Manifest()).adding(p.Installer() + " vitest jsdom")
		v.remedy = "Install Vitest"
		return v
	case p.bothRunners:
		return lacks(Violation, p.runnerOwner.Manifest(), "`%s` lists both Vitest and Jest; %s was audited.", p.runnerOwner.Manifest(), p.runner)
	}
	return holds("`%s` lists %s only.", p.runnerOwner.Manifest(), p.runner)
}

func installed(names ...string) func(*subject, *tools) verdict {
	return func(s *subject, p *tools) verdict {
		if owner, name := p.Sees(names...); owner != nil {
			return holds("`%s` lists `%s`.", owner.Manifest(), name)
		}
		// Packages that share a runner share its development dependencies too.
		manifest := cmp.Or(p.runnerOwner, p.Package).Manifest()
		v := lacks(Missing, manifest, "`%s` does not list `%s`.", manifest, names[0]).adding(p.Installer() + " " + names[0])
		hoisted := p.Version(names[0]) != "" || s.any(func(other *tools) bool { return other.runnerOwner == p.runnerOwner && other.Declares(names...) != "" })
		if hoisted && p.runnerOwner != p.Package && p.usesQueries {
			v.remedy = fmt.Sprintf("Declare `%s`, which only another package brings in", names[0])
			return v.minor()
		}
		return v
	}
}

func linted(family string) func(*subject, *tools) verdict {
	return func(_ *subject, p *tools) verdict {
		if by := p.testvetRuns(family); by != "" {
			return holds("testvet runs the %s rules, by `%s`.", family, by)
		}
		plugin, module := p.plugin(family), "eslint-plugin-"+family
		file := cmp.Or(plugin.Config, p.Manifest())
		preset := map[string]string{"testing-library": "testingLibrary.configs['flat/react']", "jest-dom": "jestDom.configs['flat/recommended']"}[family]
		snippet := fmt.Sprintf("// eslint.config.js, with %s\n{ files: ['**/*.{test,spec}.*'], ...%s }", module, preset)
		switch {
		case plugin.Installed && plugin.EnabledIn != "":
			return holds("`%s` enables `%s`.", plugin.EnabledIn, module)
		case plugin.EnabledIn != "":
			return lacks(Partial, p.Manifest(), "`%s` enables `%s`, which is not a dependency.", plugin.EnabledIn, module).adding(p.Installer() + " " + module)
		case len(plugin.Unread) > 0:
			return unreadable("`%s` may enable `%s`, but could not be read.", plugin.Unread[0], module)
		case plugin.Installed:
			v := lacks(Partial, file, "`%s` is installed, but no configuration enables it.", module).adding(snippet)
			v.remedy = fmt.Sprintf("Enable `%s`, which is installed already", module)
			return v
		case plugin.Config == "":
			snippet = "testvet init  # then, in CI:\ntestvet lint"
			if family == "jest-dom" {
				snippet = "# .testvet.yml\npreset: compat"
			}
		}
		return lacks(Missing, file, "Neither `%s` nor testvet checks the tests.", module).adding(snippet)
	}
}

func jestDOMInSetup(s *subject, p *tools) verdict {
	config, module := p.config, "@testing-library/jest-dom"
	if p.runner == vitest {
		module += "/vitest"
	}
	snippet := fmt.Sprintf("// in the setup file\nimport '%s'", module)
	switch {
	case p.runner == "":
		return verdict{reason: reasonNoRunner}
	case config.loadsJestDOM != "":
		return holds("`%s` loads jest-dom.", config.loadsJestDOM)
	case config.setupUnknown:
		return unreadable("The setup files that `%s` names could not all be read.", config.file)
	case p.importsJestDOM:
		return lacks(Partial, cmp.Or(config.file, p.Manifest()), "Tests import jest-dom one by one; no setup file does.").adding(snippet)
	case len(config.setup) > 0:
		return lacks(Missing, config.setup[0], "`%s` does not import jest-dom.", config.setup[0]).adding(snippet)
	}
	return lacks(Missing, cmp.Or(config.file, p.Manifest()), "%s has no setup file in `%s`.", p.runner, cmp.Or(config.file, p.Manifest())).adding(snippet)
}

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
	file, figures := cmp.Or(config.file, p.Manifest()), make([]string, len(coverageMeasures))
	for i, measure := range coverageMeasures {
		figures[i] = measure + ": 80"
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
	case ci.Tests != "":
		return lacks(Missing, ci.Tests, "`%s` runs the tests without coverage.", ci.Tests).adding(snippet)
	case len(ci.Workflows) > 0:
		return lacks(Missing, ci.Workflows[0], "No workflow was seen to run these tests.").adding(snippet)
	}
	return lacks(Missing, p.Manifest(), "There is no CI workflow.").adding(snippet)
}

func endToEndFramework(s *subject) verdict {
	if s.endToEnd != "" {
		return holds("%s is installed.", s.endToEnd)
	}
	p := s.tested()[0]
	return lacks(Missing, p.Manifest(), "Neither Playwright nor Cypress is installed.").adding(p.Installer() + " @playwright/test")
}

func endToEndSpecs(s *subject) verdict {
	if s.suite.EndToEndSpecs == 0 {
		return lacks(Missing, s.tested()[0].Manifest(), "There is no end-to-end spec.").
			adding("test('the home page loads', async ({ page }) => {\n  await page.goto('/')\n  await expect(page.getByRole('main')).toBeVisible()\n})")
	}
	v := holds("%s, such as `%s`.", counted(s.suite.EndToEndSpecs, "end-to-end spec"), s.specs[0])
	if raw, facing := len(s.found[countRawLocator]), len(s.found[countUserLocator]); raw+facing > 0 {
		v.evidence = append(v.evidence, fmt.Sprintf("%d of their %s (%.0f%%) go by role, label or text.", facing, counted(raw+facing, "locator"), Percent(facing, raw+facing)))
	}
	return v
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
