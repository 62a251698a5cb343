package auditreport

import (
	"fmt"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/audit"
)

// advice returns all that is recommended for a check, or "".
func advice(report *audit.Report, id string) string {
	for _, recommendation := range report.Recommendations {
		for _, action := range recommendation.Actions {
			if action.Check.ID == audit.IDPrefix+id {
				return fmt.Sprintf("%s %s. %s In %s: %s => %s",
					action.Label, action.Instruction, action.Check.Gap, action.Files[0].Path, action.Example.Before, action.Example.After)
			}
		}
	}
	return ""
}

func TestAdviceFitsTheProject(t *testing.T) {
	noPlugin := func(p project) {
		uninstall("eslint-plugin-jest-dom")(p)
		remove("eslint.config.js")(p)
	}
	for name, test := range map[string]struct {
		changes     []change
		check, want string // "" for no advice
	}{
		"flat ESLint":   {[]change{noPlugin, put("eslint.config.js", "export default []")}, "jest-dom-lint-configured", "...jestDom.configs['flat/recommended']"},
		"legacy ESLint": {[]change{noPlugin, put(".eslintrc.json", "{}")}, "jest-dom-lint-configured", `"extends": ["plugin:jest-dom/recommended"]`},
		"oxlint":        {[]change{noPlugin, put(".oxlintrc.json", "{}")}, "jest-dom-lint-configured", "# .testvet.yml"},
		"Mocha":         {[]change{noRunner, replace("package.json", `"typescript"`, `"mocha": "*", "typescript"`)}, "single-test-runner", "from `mocha` to Vitest"},
		"the package with most tests first": {[]change{replace("vitest.config.ts", "coverage: { thresholds }", ""), besideSibling(amongMany)},
			"coverage-thresholds-configured", "In apps/b/vitest.config.ts"},
		"an event without a plain counterpart": {[]change{doing("fireEvent.mouseDown(view.container)")}, "user-event-preferred", "await userEvent.<"},
		"no workflow for the tests": {[]change{put(".github/workflows/ci.yml", "jobs: {}"), put(".github/workflows/assign.yml", "jobs: {}")},
			"coverage-enforced-in-ci", "In .github/workflows/ci.yml"},
		"setup files for a server and a DOM": {[]change{put("setup.ts", ""), put("db.ts", ""), put("vitest.config.ts",
			"export default { test: { projects: [{ test: { environment: 'jsdom', setupFiles: ['./db.ts', './setup.ts'] } }, { test: { setupFiles: './db.ts' } }] } }")},
			"jest-dom-loaded-in-setup", "In setup.ts"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := advice(run(t, healthy(t, test.changes...)), test.check); !strings.Contains(got, test.want) || test.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
