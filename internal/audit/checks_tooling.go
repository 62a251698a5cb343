package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/testvet/testvet/internal/audit/stack"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// eachPackage grades every package that has tests. Where they differ, the check is partial,
// unless one of them is in violation.
func eachPackage(grade func(*subject, *tools) verdict) func(*subject) verdict {
	return func(s *subject) verdict {
		var all verdict
		packages, failed := s.tested(), 0
		var reach, files float64 // a package weighs as much as it has tests
		for _, p := range packages {
			one, weight := grade(s, p), float64(max(1, p.testFiles))
			files += weight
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
			if failed, reach = failed+1, reach+one.reach*weight; failed == 1 || one.otherTheme == nil {
				all.otherTheme = one.otherTheme
			}
			all.gap, all.remedy, all.snippet = cmp.Or(all.gap, one.gap), cmp.Or(all.remedy, one.remedy), cmp.Or(all.snippet, one.snippet)
			if place := one.places[0]; !slices.ContainsFunc(all.places, func(f finding.Finding) bool { return f.Location == place.Location }) {
				all.places = append(all.places, place)
			}
		}
		all.degraded = all.degraded || all.status != "" && all.reason != ""
		if all.reach = reach / files; len(all.places) > 1 {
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

// lacks is the verdict on a gap that is fixed in a configuration file.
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

const minorReach = 0.02

// minor marks a gap that something else mostly covers.
func (v verdict) minor() verdict {
	v.reach = minorReach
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
		v := lacks(Missing, p.File, "`%s` has neither Vitest nor Jest.", p.File).adding(p.installer() + " vitest jsdom")
		v.remedy = "Install Vitest"
		if _, other := p.Sees("mocha", "jasmine", "karma", "ava", "tap", "uvu"); other != "" && p.testFiles > 0 {
			v.remedy = fmt.Sprintf("Move the tests from `%s` to Vitest", other)
			return v.minor()
		}
		return v
	case p.isWrapped():
		return holds("A dependency of `%s` brings in %s.", p.runnerOwner.File, p.runner)
	case p.bothRunners:
		return lacks(Violation, p.runnerOwner.File, "`%s` lists both Vitest and Jest; %s was audited.", p.runnerOwner.File, p.runner)
	}
	return holds("`%s` lists %s only.", p.runnerOwner.File, p.runner)
}

func installed(names ...string) func(*subject, *tools) verdict {
	return func(_ *subject, p *tools) verdict {
		if owner, name := p.Sees(names...); owner != nil {
			return holds("`%s` lists `%s`.", owner.File, name)
		}
		// Packages that share a runner share its development dependencies too.
		manifest := cmp.Or(p.runnerOwner, p.Package).File
		v := lacks(Missing, manifest, "`%s` does not list `%s`.", manifest, names[0]).adding(p.installer() + " " + names[0])
		if p.runnerOwner == p.Package || !p.usesQueries {
			return v
		}
		if lender := p.Sibling(names...); lender != nil {
			v = lacks(Partial, manifest, "`%s` does not list `%s`; the tests get it only because `%s` does.", manifest, names[0], lender.File).adding(v.snippet)
			v.remedy = fmt.Sprintf("Declare `%s`, which only another package brings in", names[0])
			return v.minor()
		}
		return v
	}
}

func userEventInstalled(s *subject, p *tools) verdict {
	v := installed("@testing-library/user-event")(s, p)
	if !p.firesEvents {
		v.otherTheme = &foundations // there is no interaction to rewrite
		return v.minor()
	}
	return v
}

func linted(family string) func(*subject, *tools) verdict {
	return func(_ *subject, p *tools) verdict {
		if by := p.testvetRuns(family); by != "" {
			return holds("testvet runs the %s rules, by `%s`.", family, by)
		}
		plugin, module := p.plugin(family), "eslint-plugin-"+family
		file, snippet := cmp.Or(plugin.Config, p.File), lintSnippet(family, plugin)
		switch {
		case plugin.Installed && plugin.EnabledIn != "":
			return holds("`%s` enables `%s`.", plugin.EnabledIn, module)
		case plugin.EnabledIn != "":
			return lacks(Partial, p.File, "`%s` enables `%s`, which is not a dependency.", plugin.EnabledIn, module).adding(p.installer() + " " + module)
		case len(plugin.Unread) > 0:
			return unreadable("`%s` may enable `%s`, but could not be read.", plugin.Unread[0], module)
		case plugin.Installed:
			v := lacks(Partial, file, "`%s` is installed, but no configuration enables it.", module).adding(snippet)
			v.remedy = fmt.Sprintf("Enable `%s`, which is installed already", module)
			return v
		}
		return lacks(Missing, file, "Neither `%s` nor testvet checks the tests.", module).adding(snippet)
	}
}

// lintSnippet turns on a family of rules in the kind of ESLint configuration that a package has, or else in testvet.
func lintSnippet(family string, plugin stack.Plugin) string {
	binding, preset, inTestvet := "testingLibrary", "react", "testvet init  # then, in CI:\ntestvet lint"
	if family == "jest-dom" {
		binding, preset, inTestvet = "jestDom", "recommended", "# .testvet.yml\nrules:\n  jest-dom/*: on"
	}
	switch {
	case plugin.Config == "" && !plugin.Installed:
		return inTestvet
	case plugin.Legacy:
		return fmt.Sprintf(`"overrides": [{ "files": ["**/*.{test,spec}.*"], "extends": ["plugin:%s/%s"] }]`, family, preset)
	}
	return fmt.Sprintf("import %s from 'eslint-plugin-%s'\n{ files: ['**/*.{test,spec}.*'], ...%[1]s.configs['flat/%[3]s'] }", binding, family, preset)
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
		return lacks(Partial, cmp.Or(config.file, p.File), "Tests import jest-dom one by one; no setup file does.").adding(snippet)
	case len(config.setup) > 0:
		file := cmp.Or(config.domSetup, config.setup[len(config.setup)-1]) // Jest's first ones run before there is an expect
		return lacks(Missing, file, "`%s` does not import jest-dom.", file).adding(snippet)
	}
	return lacks(Missing, cmp.Or(config.file, p.File), "%s has no setup file in `%s`.", p.runner, cmp.Or(config.file, p.File)).adding(snippet)
}

func endToEndFramework(s *subject) verdict {
	if s.endToEnd != "" {
		return holds("%s is installed.", s.endToEnd)
	}
	p := s.tested()[0]
	return s.besideOuterSuite(lacks(Missing, p.File, "Neither Playwright nor Cypress is installed.").adding(p.installer() + " @playwright/test"))
}

// besideOuterSuite withholds advice where the end-to-end tests of a package may be next door.
func (s *subject) besideOuterSuite(v verdict) verdict {
	if s.outerSuite != "" {
		v.evidence = append(v.evidence, fmt.Sprintf("`%s` configures end-to-end tests outside the audited folder.", s.outerSuite))
		v.unavoidable, v.remedy = true, fmt.Sprintf("See whether the tests of `%s` cover this package", s.outerSuite)
	}
	return v
}

func endToEndSpecs(s *subject) verdict {
	if s.suite.EndToEndSpecs == 0 {
		return s.besideOuterSuite(lacks(Missing, s.tested()[0].File, "There is no end-to-end spec.").
			adding("test('the home page loads', async ({ page }) => {\n  await page.goto('/')\n  await expect(page.getByRole('main')).toBeVisible()\n})"))
	}
	v := holds("%s, such as `%s`.", counted(s.suite.EndToEndSpecs, "end-to-end spec"), s.specs[0])
	if raw, facing := len(s.found[countRawLocator]), len(s.found[countUserLocator]); raw+facing > 0 {
		v.evidence = append(v.evidence, fmt.Sprintf("%d of their %s (%.0f%%) go by role, label or text.", facing, counted(raw+facing, "locator"), Percent(facing, raw+facing)))
	}
	return v
}
