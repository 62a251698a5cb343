package auditreport

import (
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/audit"
)

// statuses holds, for each status but present, what makes the healthy project take it.
type statuses map[audit.Text][]change

// breach is for a check that one place violates, and that is partial if the place is an exception.
func breach(c change) statuses { return statuses{audit.Violation: {c}, audit.Partial: {c, amongMany}} }

// absence is for a check that is missing, and partial if only one of two packages lacks it.
func absence(changes ...change) statuses {
	return statuses{audit.Missing: changes, audit.Partial: {besideSibling(changes...)}}
}

func soft(changes ...change) statuses { return statuses{audit.Partial: changes} }

// mix adds a test with some good and some bad statements.
func mix(good string, goods int, bad string, bads int) []change {
	return []change{doing(slices.Concat(slices.Repeat([]string{good}, goods), slices.Repeat([]string{bad}, bads))...)}
}

const (
	byRole   = "expect(screen.getByRole('button')).toBeVisible()"
	byText   = "expect(screen.getByText('Order')).toBeVisible()"
	byTestID = "expect(screen.getByTestId('order')).toBeVisible()"
	byUser   = "await userEvent.click(document.body)"
	byEvent  = "fireEvent.click(document.body)"
)

var fixtures = map[string]statuses{
	"single-test-runner": {
		audit.Missing:   {noRunner},
		audit.Partial:   {besideSibling(noRunner)},
		audit.Violation: {replace("package.json", `"typescript"`, `"jest": "*", "typescript"`)},
	},
	"react-testing-library-installed": absence(uninstall("@testing-library/react")),
	"user-event-installed":            absence(uninstall("@testing-library/user-event")),
	"jest-dom-installed":              absence(uninstall("@testing-library/jest-dom")),
	"testing-library-lint-configured": {
		audit.Missing: {uninstall("eslint-plugin-testing-library"), remove("eslint.config.js")},
		audit.Partial: {replace("eslint.config.js", "testingLibrary.configs['flat/react'], ", "")},
	},
	"jest-dom-lint-configured": {
		audit.Missing: {uninstall("eslint-plugin-jest-dom"), remove("eslint.config.js")},
		audit.Partial: {uninstall("eslint-plugin-jest-dom")},
	},
	"jest-dom-loaded-in-setup": {
		audit.Missing: {put("setup.ts", "// import '@testing-library/jest-dom'\n")},
		audit.Partial: {put("setup.ts", ""), replace("src/order.test.tsx", "import", "import '@testing-library/jest-dom'\nimport")},
	},
	"coverage-thresholds-configured": {
		audit.Missing: {replace("vitest.config.ts", "coverage: { thresholds }", "")},
		audit.Partial: {replace("vitest.config.ts", "branches: 70,", "")},
	},
	"end-to-end-framework-present": soft(uninstall("@playwright/test")),

	"priority-one-queries":     {audit.Partial: mix(byRole, 0, byTestID, 1), audit.Violation: mix(byRole, 0, byTestID, 2)},
	"test-id-queries-rare":     {audit.Partial: mix(byRole, 4, byTestID, 1), audit.Violation: mix(byRole, 1, byTestID, 1)},
	"no-query-selector":        breach(doing("expect(view.container.querySelector('button')).toBeVisible()")),
	"queries-via-screen":       breach(doing("const { getByRole } = render(<Order />)", "expect(getByRole('button')).toBeVisible()")),
	"render-result-named-view": soft(doing("const wrapper = render(<Order />)", "wrapper.unmount()")),
	"by-role-dominant":         {audit.Partial: mix(byRole, 0, byText, 9)},
	"no-redundant-aria-roles":  breach(doing("expect(screen.getByRole('button')).toHaveAttribute('role', 'button')")),

	"user-event-preferred":      {audit.Partial: mix(byUser, 2, byEvent, 1), audit.Violation: mix(byUser, 0, byEvent, 1)},
	"find-by-for-appearance":    breach(doing("await waitFor(() => { screen.getByRole('button') })")),
	"query-by-for-absence-only": breach(doing("expect(screen.queryByRole('button')).toBeInTheDocument()")),
	"wait-for-single-assertion": breach(doing("await waitFor(() => {", byRole, byText, "})")),
	"wait-for-not-empty":        breach(doing("await waitFor(() => {})")),
	"wait-for-no-side-effects":  breach(doing("await waitFor(() => {", byEvent, byRole, "})")),
	"no-unnecessary-act":        breach(doing("act(() => { " + byEvent + " })")),
	"no-manual-cleanup":         breach(replace("src/order.test.tsx", "render,", "cleanup, render,")),
	"explicit-assertions":       breach(doing("screen.getByRole('button')")),

	"tests-describe-behaviour":               soft(replace("src/order.test.tsx", "stays available after an order", "calls setState")),
	"no-hard-coded-utility-class-assertions": breach(doing("expect(screen.getByRole('button')).toHaveClass('bg-gray-100')")),
	"snapshots-bounded": {
		audit.Partial:   {doing("expect(view.container.textContent).toMatchInlineSnapshot(`Order`)")},
		audit.Violation: {doing("expect(view.container).toMatchSnapshot()")},
	},
	"coverage-enforced-in-ci":  soft(replace("package.json", " --coverage", "")),
	"critical-path-end-to-end": soft(remove("e2e/order.spec.ts")),
	"no-flaky-patterns":        breach(doing("await new Promise((resolve) => setTimeout(resolve, 200))", byRole)),
	"mocks-at-boundaries": soft(
		put("src/price.ts", "export const price = () => 3\n"),
		replace("src/order.tsx", "export", "import { price } from './price'\nexport"),
		put("src/added.test.tsx", imports+"vi.mock('./price')\ntest('is added', () => {\n  render(<Order />)\n"+byRole+"\n})\n")),
	"components-have-tests": soft(put("src/menu.tsx", "export const Menu = () => <ul />\n")),
}

func TestEveryCheckHoldsForTheHealthyProject(t *testing.T) {
	report := run(t, healthy(t))
	for _, check := range report.Checks {
		if check.Status != audit.Present || check.EvidenceQuality != "complete" {
			t.Errorf("%s is %q: %v", check.ID, check.Status, check.Evidence)
		}
		if len(fixtures[strings.TrimPrefix(check.ID, audit.IDPrefix)]) == 0 {
			t.Errorf("%s has no fixture that breaks it", check.ID)
		}
	}
	if len(report.Recommendations) > 0 || *report.Runner != (audit.Tool{Name: "vitest", Version: "4.1.2"}) || report.ComponentLibrary != "@testing-library/react" {
		t.Errorf("got %v, %v and %q", report.Recommendations, report.Runner, report.ComponentLibrary)
	}
}

func TestEachCheckTakesEachOfItsStatuses(t *testing.T) {
	for id, all := range fixtures {
		for want, changes := range all {
			t.Run(id+"/"+string(want), func(t *testing.T) {
				t.Parallel()
				report := run(t, healthy(t, changes...))
				check := checkOf(t, report, id)
				if check.Status != want || len(check.Samples) == 0 || check.TotalCount == 0 {
					t.Errorf("got %q with %d samples: %v", check.Status, len(check.Samples), check.Evidence)
				}
				for _, recommendation := range report.Recommendations {
					for _, action := range recommendation.Actions {
						if example := action.Example; example == nil || example.After == "" || example.After == example.Before {
							t.Errorf("%s has no example to learn from: %+v", action.Check.ID, example)
						}
					}
				}
			})
		}
	}
}
