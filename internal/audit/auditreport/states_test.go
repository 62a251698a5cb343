package auditreport

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/base/testenv"
	reports "github.com/testvet/testvet/internal/report"
)

func javaScriptOnly(p project) {
	uninstall("typescript")(p)
	for name, text := range p {
		if strings.Contains(filepath.Ext(name), ".ts") {
			delete(p, name)
			p[strings.Replace(name, ".ts", ".js", 1)] = strings.ReplaceAll(text, "setup.ts", "setup.js")
		}
	}
}

func noRunner(p project) {
	uninstall("vitest")(p)
	remove("package-lock.json")(p)
}

// jestWithPreset replaces Vitest with Jest, configured by a preset in the project.
func jestWithPreset(preset string) change {
	return func(p project) {
		replace("package.json", `"vitest"`, `"jest"`)(p)
		remove("vitest.config.ts")(p)
		p["jest.config.js"], p["base.js"] = "module.exports = { preset: './base.js' }", preset
	}
}

func anyProject(o *audit.Options) { o.AnyProject = true }

func withRun(o *audit.Options) { o.WithRun = true }

func TestStates(t *testing.T) {
	type want = map[string]string // by check: its status, quality and reason
	const onlyEndToEnd = "not applicable complete end-to-end-tests-only"
	const notDetected = "not applicable complete typescript-react-project-not-detected"
	for name, test := range map[string]struct {
		changes []change
		adjust  []func(*audit.Options)
		want    want
	}{
		"no TypeScript":             {[]change{javaScriptOnly}, nil, want{"single-test-runner": notDetected, "no-flaky-patterns": notDetected}},
		"no React":                  {[]change{uninstall("react")}, nil, want{"single-test-runner": notDetected}},
		"React through Next.js":     {[]change{replace("package.json", `"react"`, `"next"`)}, nil, want{"components-have-tests": "present complete"}},
		"Preact":                    {[]change{uninstall("react"), replace("package.json", "library/react", "library/preact")}, nil, want{"react-testing-library-installed": "present complete"}},
		"any project in JavaScript": {[]change{javaScriptOnly}, options(anyProject), want{"jest-dom-loaded-in-setup": "present complete"}},
		"any project without React": {[]change{uninstall("react"), remove("src/order.test.tsx"), amongMany}, options(anyProject), want{
			"single-test-runner": "present complete", "components-have-tests": "not applicable complete react-not-detected",
			"no-query-selector": "not applicable complete dom-tests-not-detected",
		}},
		"no runner": {[]change{noRunner}, nil, want{
			"coverage-thresholds-configured": "not evaluated complete test-runner-not-detected", "no-query-selector": "present complete",
		}},
		"both runners, one configured": {
			[]change{replace("package.json", `"typescript"`, `"jest": "*", "typescript"`), remove("vitest.config.ts"), put("jest.config.js",
				"module.exports = { setupFilesAfterEnv: ['@testing-library/jest-dom'], coverageThreshold: { global: { lines: 1 } } }")},
			nil, want{"jest-dom-loaded-in-setup": "present complete", "coverage-thresholds-configured": "partial complete"},
		},
		"a configuration that the script names": {[]change{
			replace("package.json", "vitest run", "vitest run --config=tools/vitest.config.ts"), remove("vitest.config.ts"),
			put("tools/vitest.config.ts", "export default { root: '..', test: { setupFiles: './setup.ts' } }"),
		}, nil, want{"jest-dom-loaded-in-setup": "present complete", "coverage-thresholds-configured": "missing complete"}},
		"a shared lint configuration": {[]change{put("eslint.config.js", "export { default } from '@acme/eslint-config'"), uninstall("eslint-plugin-jest-dom")}, nil, want{
			"testing-library-lint-configured": "not evaluated degraded configuration-not-readable", "jest-dom-lint-configured": "missing complete",
		}},
		"no tests": {[]change{remove("src/order.test.tsx", "e2e/order.spec.ts")}, nil, want{
			"no-flaky-patterns": "not evaluated complete test-files-not-detected", "components-have-tests": "partial complete",
		}},
		"a ratio of nothing": {[]change{remove("src/order.test.tsx"), amongMany}, nil, want{
			"priority-one-queries": "not evaluated complete no-queries-found", "user-event-preferred": "not evaluated complete no-interactions-found",
		}},
		"filters": {nil, options(func(o *audit.Options) {
			o.Include, o.Exclude = []string{"test-runner-and-tooling"}, []string{"testing-audit.jest-dom-installed"}
		}), want{
			"user-event-installed": "present complete", "jest-dom-installed": "not evaluated complete excluded-by-filter",
			"no-query-selector": "not evaluated complete excluded-by-filter",
		}},
		"thresholds": {mix(byRole, 0, byTestID, 2), options(func(o *audit.Options) { o.Thresholds.PriorityOne, o.Thresholds.TestID = 50, 50 }),
			want{"priority-one-queries": "present complete", "test-id-queries-rare": "present complete"}},
		"computed configuration": {[]change{put("vitest.config.ts", "import { base } from 'company-config'\nexport default { test: { ...base } }")}, nil, want{
			"jest-dom-loaded-in-setup":       "not evaluated degraded configuration-not-readable",
			"coverage-thresholds-configured": "not evaluated degraded configuration-not-readable",
		}},
		"configuration built on a package's": {[]change{put("vitest.config.ts",
			"import base from 'company-config'\nimport { mergeConfig } from 'vitest/config'\nexport default mergeConfig(base, { test: { globals: true } })")},
			nil, want{"coverage-thresholds-configured": "not evaluated degraded configuration-not-readable"}},
		"a test that does not parse": {[]change{put("src/broken.test.tsx", "test('a', () => {{{")}, nil, want{
			"no-query-selector": "present degraded test-files-not-fully-analysed", "single-test-runner": "present complete",
		}},
		"testvet as the linter": {[]change{remove("eslint.config.js"), put(".testvet.yml", "version: 1\n")}, nil, want{
			"testing-library-lint-configured": "present complete", "jest-dom-lint-configured": "partial complete",
		}},
		"a selector for the head": {[]change{doing("expect(document.querySelector('meta[name=robots]')).toBeNull()")}, nil, want{"no-query-selector": "partial complete"}},
		"only a setup project and a component test": {[]change{
			remove("e2e/order.spec.ts"), put("e2e/auth.setup.ts", "import { test } from '@playwright/test'\ntest('logs in', ({ page }) => page.goto('/'))"),
			put("src/order.cy.tsx", "it('shows', () => { cy.mount(<p />) })"),
		}, nil, want{"critical-path-end-to-end": "partial complete"}},
		"a codemod's fixture": {[]change{doing(byEvent), func(p project) {
			p["src/__testfixtures__/a.test.tsx"], p["src/added.test.tsx"] = p["src/added.test.tsx"], p["src/order.test.tsx"]
		}}, nil, want{"user-event-preferred": "present complete"}},
		"a dependency that only a sibling lists": {[]change{
			uninstall("@testing-library/jest-dom"), uninstall("vitest"), besideSibling(),
			replace("package.json", `"scripts"`, `"devDependencies": {"vitest": "*"}, "scripts"`), remove("apps/a/package-lock.json", "apps/b/package-lock.json"),
			put("apps/kit/package.json", `{"name": "kit", "devDependencies": {"@testing-library/jest-dom": "*"}}`),
		}, nil, want{"jest-dom-installed": "partial complete"}},
		"lint rules in the configuration of Vite+": {[]change{
			remove("eslint.config.js"), replace("package.json", `"typescript"`, `"vite-plus": "*", "typescript"`),
			put("vite.config.ts", "export default { lint: { rules: { 'testing-library/no-container': 'error' } } }"),
		}, nil, want{"testing-library-lint-configured": "present complete", "jest-dom-lint-configured": "partial complete"}},
		"no run could show thresholds that are not set": {[]change{replace("vitest.config.ts", "coverage: { thresholds }", "")}, options(withRun), want{
			"coverage-thresholds-configured": "missing complete", "components-have-tests": "partial degraded test-runner-did-not-start",
		}},
		"coverage for the projects of the root": {[]change{
			replace("package.json", " --coverage", ""), besideSibling(), put("vitest.config.ts", "export default { test: { projects: ['apps/*'] } }"),
			replace(".github/workflows/ci.yml", "npm test", "npm test && npx vitest --coverage"),
		}, nil, want{"coverage-enforced-in-ci": "present complete"}},
		"a runner that build scripts bring in": {[]change{uninstall("vitest")}, nil, want{
			"single-test-runner": "present complete", "jest-dom-loaded-in-setup": "present complete",
		}},
		"build scripts that run Jest, without a lock file": {[]change{noRunner, remove("vitest.config.ts"), replace("package.json", `"typescript"`, `"tsdx": "*", "typescript"`)}, nil, want{
			"single-test-runner": "present complete", "coverage-thresholds-configured": "not evaluated degraded configuration-not-readable",
		}},
		"a snapshot in a file of its own": {[]change{doing("await expect(report()).toMatchFileSnapshot(name)")}, nil, want{
			"snapshots-bounded": "partial degraded snapshot-files-not-measured",
		}},
		"Browser Mode": {[]change{
			replace("package.json", "@testing-library/react", "vitest-browser-react"), put("src/order.test.tsx", `import { render } from 'vitest-browser-react'
				test('orders', async () => { const screen = await render(<Order />); await screen.getByRole('form').getByTestId('order').click() })`),
		}, nil, want{
			"react-testing-library-installed": "not applicable complete vitest-browser-mode",
			"by-role-dominant":                "present complete", "test-id-queries-rare": "violation complete", "user-event-preferred": "present complete",
		}},
		"a documentation site, and an app that tries the library out": {[]change{
			put("website/home.tsx", "export const Home = () => <p />"), put("app/src/trial.tsx", "export const Trial = () => <p />"),
			put("app/package.json", `{"name": "app", "dependencies": {"cafe": "file:..", "react": "*"}}`),
		}, nil, want{"components-have-tests": "present complete"}},
		"a preset built on that of Nx": {[]change{jestWithPreset(
			"const nx = require('@nx/jest/preset').default\nmodule.exports = { ...nx, coverageThreshold: { global: { lines: 1 } } }")},
			nil, want{"jest-dom-loaded-in-setup": "missing complete", "coverage-thresholds-configured": "partial complete"}},
		"a preset built on an unknown one": {[]change{jestWithPreset("module.exports = { ...require('acme') }")},
			nil, want{"coverage-thresholds-configured": "not evaluated degraded configuration-not-readable"}},
		"only Playwright": {[]change{noRunner, remove("src/order.test.tsx", "vitest.config.ts"), uninstall("@testing-library/react")}, nil, want{
			"single-test-runner": onlyEndToEnd, "react-testing-library-installed": onlyEndToEnd, "coverage-enforced-in-ci": onlyEndToEnd,
			"critical-path-end-to-end": "present complete", "no-flaky-patterns": "present complete",
		}},
		"a library that only a Playwright package next door tests": {[]change{
			noRunner, remove("src/order.test.tsx", "vitest.config.ts"), put("lib/package.json", `{"name": "lib", "dependencies": {"react": "*"}}`),
			put("lib/src/menu.tsx", "export const Menu = () => <ul />"),
		}, nil, want{"single-test-runner": onlyEndToEnd}},
		"coverage in a comment": {[]change{replace("package.json", " --coverage", " # TODO: add --coverage")}, nil, want{"coverage-enforced-in-ci": "partial complete"}},
		"many snapshots in one file": {[]change{put("src/many.test.ts", strings.Repeat("test('a', () => expect(sum(1)).toMatchSnapshot())\n", 11))}, nil, want{
			"snapshots-bounded": "violation complete",
		}},
		"the runner does not start": {nil, options(withRun), want{
			"coverage-thresholds-configured": "partial degraded test-runner-did-not-start", "no-query-selector": "present complete",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := run(t, healthy(t, test.changes...), test.adjust...)
			for id, want := range test.want {
				check := checkOf(t, report, id)
				got := strings.Join(strings.Fields(statusOf(&check)+" "+check.EvidenceQuality+" "+string(check.ApplicabilityReason+check.EvaluationReason)), " ")
				if got != want {
					t.Errorf("%s: got %q, want %q; %v", id, got, want, check.Evidence)
				}
			}
		})
	}
}

func options(all ...func(*audit.Options)) []func(*audit.Options) { return all }

func TestHelpersCountForEachUseAndAreOnePlaceToFix(t *testing.T) {
	report := run(t, healthy(t, put("src/page.ts", imports+`
		const field = () => screen.getByTestId('dish')
		export const press = (times) => { [1].forEach(() => fireEvent.click(field())); if (times) press(times - 1) }
		export const unused = () => screen.getByTitle('x')
		export class Menu { open(view) { return userEvent.click(view.getByAltText('menu')) } }`),
		put("src/order.test.tsx", imports+`import { Menu, press } from './page'
		const price = () => screen.getByText('3')
		const setUp = () => ({ total: () => screen.getByLabelText('Total') })
		test('orders', async () => {
			const { total } = setUp()
			press(); press(); press(); price(); price(); total()
			await new Menu().open(render(<Order />))
		})`)))
	got := map[string]int{"user": report.Suite.UserEvents, "fire": report.Suite.FireEvents}
	for _, rung := range report.Suite.Queries {
		if rung.Count > 0 {
			got[rung.By] = rung.Count
		}
	}
	if want := map[string]int{"user": 1, "fire": 3, "TestId": 3, "Text": 2, "LabelText": 1, "AltText": 1}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if samples := checkOf(t, report, "test-id-queries-rare").Samples; len(samples) != 1 || samples[0].Path != "src/page.ts" {
		t.Errorf("got %v", samples)
	}
}

func TestMonorepo(t *testing.T) {
	root := healthy(t, besideSibling(doing(byEvent)), put("apps/api/package.json", `{"name": "api"}`), put("apps/api/a.test.ts", "test('a', () => {})"))
	whole := run(t, root)
	if len(whole.Packages) != 2 || whole.Packages[0].Tally.Violation != 0 || whole.Packages[1].Tally.Violation != 1 || whole.Suite.Tests != 3 {
		t.Errorf("got %+v", whole.Packages)
	}
	if !slices.Equal(whole.LeftOut, []string{"apps/api/a.test.ts"}) {
		t.Errorf("left out: %v", whole.LeftOut)
	}
	one := run(t, filepath.Join(root, "apps/b"))
	if sample := checkOf(t, one, "user-event-preferred").Samples; one.Packages != nil || len(sample) != 1 || sample[0].Path != "apps/b/src/added.test.tsx" {
		t.Errorf("got %v and %v", one.Packages, sample)
	}
	if got := checkOf(t, one, "coverage-enforced-in-ci").Status; got != audit.Present {
		t.Errorf("the root's workflow was not inherited: %s", got)
	}
}

func TestEndToEndTestsNextDoorAreNotRecommendedAgain(t *testing.T) {
	root := healthy(t, uninstall("@playwright/test"), remove("e2e/order.spec.ts"), besideSibling(), put("apps/a-e2e/playwright.config.ts", ""))
	report := run(t, filepath.Join(root, "apps/a"))
	if check := checkOf(t, report, "critical-path-end-to-end"); check.Status != audit.Partial || len(report.Recommendations) > 0 {
		t.Errorf("got %+v and %+v", check, report.Recommendations)
	}
}

func TestAShareOfAHandfulIsASmallGap(t *testing.T) {
	changes := []change{amongMany, doing(byEvent), put("src/more.test.tsx", imports+"test('finds', () => { render(<Order />); document.querySelector('b') })"),
		put("src/most.test.tsx", imports+"test('finds', () => { render(<Order />); document.querySelector('i') })")}
	if got := advice(run(t, healthy(t, changes...)), "no-query-selector"); !strings.HasPrefix(got, "1a") {
		t.Errorf("got %q", got)
	}
}

func TestRecommendations(t *testing.T) {
	for want, changes := range map[string][]change{
		"": {doing("expect(document.querySelector('meta')).toBeNull()")},
		"test philosophy: by-role-dominant, risk: components-have-tests": append(mix(byRole, 0, byText, 3), put("src/menu.tsx", "export const Menu = () => <ul />")),
		"test philosophy: user-event-installed":                          {uninstall("@testing-library/user-event"), doing(byEvent)},
		"maintainability: user-event-installed":                          {uninstall("@testing-library/user-event")},
	} {
		var got []string
		for _, recommendation := range run(t, healthy(t, changes...)).Recommendations {
			got = append(got, recommendation.Concern.String()+": "+strings.TrimPrefix(recommendation.Actions[0].Check.ID, audit.IDPrefix))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUntestedComponentsAreRanked(t *testing.T) {
	components := []change{
		put("src/index.ts", "export * from './order'\nexport * from './cup'\nexport { default as Lid } from './lid'\n"),
		replace("src/order.test.tsx", "'./order'", "'./index'"),
		put("src/cup.tsx", "import { Lid } from './index'\nexport const Cup = () => <Lid />\n"),
		put("src/lid.tsx", "import React from 'react'\nconst Lid = () => <i />\nexport default React.memo(Lid)\n"),
		put("src/cup.stories.tsx", "export const Story = () => <i />\n"),
	}
	names := func(report *audit.Report) (all []string) {
		for _, component := range report.Suite.Untested {
			all = append(all, component.Name)
		}
		return all
	}
	if got := names(run(t, healthy(t, components...))); !slices.Equal(got, []string{"Lid", "Cup"}) {
		t.Errorf("by importers: got %v", got)
	}
	report := run(t, healthy(t, append(components, put("graphify-out/graph.json", `{"built_at_commit": "abc",
		"nodes": [{"id": "cup", "source_file": "src/cup.tsx"}, {"id": "x", "source_file": "src/x.ts"}], "links": [{"source": "x", "target": "cup"}]}`))...))
	if got := names(report); !slices.Equal(got, []string{"Cup", "Lid"}) || !strings.Contains(savedText(t, report, "metadata.json"), `"graphRevision": "abc"`) {
		t.Errorf("by centrality: got %v", got)
	}
}

func TestWithRunMeasuresCoverage(t *testing.T) {
	modules := testenv.NodeModules(t, "runners")
	root := healthy(t,
		replace("vitest.config.ts", "test: {", "oxc: { jsx: { runtime: 'automatic' } }, test: { environment: 'jsdom', include: ['src/**/*.test.*'],"),
		replace("src/order.test.tsx", "import { Order }", "import { Idle } from './idle'\nvoid Idle\nimport { Order }"),
		put("src/idle.tsx", "export function Idle() {\n  return <p />\n}\n"),
		put("playwright.config.ts", "throw new Error('the end-to-end runner was started')"))
	if err := os.Symlink(modules, filepath.Join(root, "node_modules")); err != nil {
		t.Fatal(err)
	}
	report := run(t, root, withRun)
	if got := report.Run; got.NotStarted != "" || got.Passed != 1 || got.Coverage == nil || *got.Coverage.Functions != 50 {
		t.Fatalf("got %+v", got)
	}
	if untested := report.Suite.Untested; len(untested) != 1 || untested[0].Name != "Idle" {
		t.Errorf("a component that was only imported counts as tested: %v", untested)
	}
	if _, err := os.Stat(filepath.Join(root, "coverage")); err == nil {
		t.Error("the run left its coverage in the project")
	}
}

func TestProjectTextStaysText(t *testing.T) {
	report := run(t, healthy(t, doing("view.container.querySelector('``<img src=x>\x1b[2J')"), func(p project) {
		p["src/a`<img src=x>.test.tsx"] = p["src/added.test.tsx"]
	}))
	var terminal strings.Builder
	if err := reports.WriteText(&terminal, Document(report, Options{Learn: true})); err != nil || strings.Contains(terminal.String(), "\x1b") {
		t.Errorf("got %q, %v", terminal.String(), err)
	}
	want := "``` src/a`<img src=x>.test.tsx:7 view.container.querySelector('``<img src=x>\\x1b[2J') ```"
	if page := savedText(t, report, FindingsFile); !strings.Contains(page, want) {
		t.Errorf("no %s in:\n%s", want, page)
	}
}
