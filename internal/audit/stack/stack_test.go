package stack

import (
	"path"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/workspace"
)

type files = map[string]string

func open(t *testing.T, contents files) *Stack {
	t.Helper()
	root := t.TempDir()
	for name, text := range contents {
		testenv.WriteFile(t, root, name, text)
	}
	tree, _ := workspace.ReadTree(t.Context(), root)
	return Open(tree)
}

func TestLintPlugin(t *testing.T) {
	const on, off, unread = "on", "off", "unread"
	for _, test := range []struct{ file, text, want string }{
		{"eslint.config.mjs", "import tl from 'eslint-plugin-testing-library'\nexport default [tl.configs['flat/react']]", on},
		{"eslint.config.cjs", "module.exports = [require('eslint-plugin-testing-library').configs.react]", on},
		{"eslint.config.js", "export default [...compat.extends('plugin:testing-library/react')]", on},
		{"eslint.config.js", "import shared from './lint/base.js'\nexport default shared", on},
		{"eslint.config.ts", "import tl from 'eslint-plugin-testing-library'\nexport default [{ plugins: { tl } }, js.configs.all]", off},
		{"eslint.config.js", "import acme from '@acme/eslint-config'\nexport default acme", unread},
		{"eslint.config.js", "export default defineConfig([{ extends: ['js/recommended'] }])", off},
		{"eslint.config.js", "export default defineConfig([{ extends: ['testing-library/flat/react'] }])", on},
		{"eslint.config.js", "export { default } from '@acme/style/eslint'", unread},
		{"eslint.config.js", "import { lint } from '@acme/config'\nexport default lint", unread},
		{"eslint.config.js", "import { defineConfig } from 'eslint/config'\nimport js from '@eslint/js'", off},
		{"oxlint.config.ts", "export default { rules: { 'testing-library/no-container': 'error' } }", on},
		{".eslintrc", "// house style\n{\"rules\": {\"testing-library/no-container\": [\"warn\"]}}", on},
		{".eslintrc.json", `{"extends": "prettier", "rules": {"testing-library/no-container": "off"}}`, off},
		{".eslintrc.cjs", "module.exports = { extends: [\n// 'plugin:testing-library/react'\n] }", off},
		{".eslintrc.yml", "overrides:\n  - extends: plugin:testing-library/dom\n", on},
		{".eslintrc.yml", "extends: acme\n", unread},
		{".eslintrc.json", `{"extends": [`, unread},
		{"package.json", `{"eslintConfig": {"extends": ["react-app/jest"]}}`, on},
	} {
		r := open(t, files{
			"package.json": "{}", "web/package.json": "{}",
			"lint/base.js": "export default [{ rules: { 'testing-library/no-container': 2 } }]", test.file: test.text,
		})
		plugin := r.LintPlugin(r.Packages.At("web"), "testing-library", func(from, specifier string) (string, bool) {
			return path.Join(path.Dir(from), specifier), false
		})
		got := off
		if plugin.EnabledIn != "" {
			got = on
		} else if len(plugin.Unread) > 0 {
			got = unread
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestCIFollowsScripts(t *testing.T) {
	const absent, plain, covered, tolerated = "absent", "plain", "covered", "tolerated"
	for step, want := range map[string]string{
		"run: npm test -w web":                                     plain,
		"run: cd web && npm test -- --coverage":                    covered,
		"{run: yarn cover, working-directory: ./web}":              covered,
		"{run: yarn cover, working-directory: api}":                absent,
		"run: pnpm --filter api cover":                             absent,
		"run: pnpm --filter=@shop/web cover":                       covered,
		"run: npx nx affected --targets=lint,cover":                covered,
		"run: npx nx run-many -t build,test --codeCoverage":        covered,
		"run: npx nx run-many -t build":                            absent,
		"{uses: 'docker://node', with: {args: npm run all}}":       covered,
		"run: npx vitest --coverage":                               covered,
		"run: npx vitest --coverage && npm test -w web":            plain,
		"run: make check":                                          covered,
		"run: bash ci/test.sh":                                     covered,
		"run: npm run all || true":                                 tolerated,
		"{run: npx turbo run cover, continue-on-error: true}":      tolerated,
		"run: npm install -g jest && echo jest --coverage":         absent,
		"run: 'npx vitest run # TODO: add --coverage'":             plain,
		"run: npm run someday -w web -- --coverage":                plain,
		"run: npm test -w web --coverage":                          plain,
		"run: echo 'a; npx vitest --coverage'":                     absent,
		"run: \"cat <<E\\nnpx vitest --coverage\\nE\"":             absent,
		"run: npx vitest -t 'adds --coverage up'":                  plain,
		"run: npx vitest --coverage || exit 2":                     covered,
		"run: npx vitest --coverage --shard=${{ matrix.shard }}/2": covered,
		"run: npx vitest ${{ matrix.new && '--coverage' || '' }}":  covered,
		"run: docker run app sh -c 'npm ci && npm run all'":        covered,
		"run: npx concurrently 'tsc -b' 'npm run all'":             covered,
		"run: \"if ($env:A) { dir }\\nnpm run all\"":               covered,
		"run: make lenient":                                        tolerated,
		"run: npm run loop":                                        absent,
	} {
		r := open(t, files{
			"package.json":             `{"scripts": {"all": "pnpm -r cover", "loop": "npm run loop"}}`,
			"web/package.json":         `{"name": "@shop/web", "scripts": {"test": "cross-env A=1 vitest run", "cover": "yarn test --coverage", "someday": "vitest run # TODO: add --coverage"}}`,
			"api/package.json":         `{"name": "api", "scripts": {"cover": "jest --coverage"}}`,
			"Makefile":                 "check: unit\n\t@echo done\nunit:\n\t@npm run all\nlenient:\n\t-npm run all\n",
			"ci/test.sh":               "# npm run loop\nnpx vitest \\\n  --coverage\n",
			".github/workflows/ci.yml": "jobs:\n  test:\n    steps:\n      - " + step + "\n",
		})
		ci, got := r.CI(r.Packages.At("web"), Runner{Standalone: true}), absent
		switch {
		case ci.Tolerated:
			got = tolerated
		case ci.Coverage != "":
			got = covered
		case ci.Tests != "":
			got = plain
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", step, got, want)
		}
	}
}
