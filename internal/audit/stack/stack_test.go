package stack

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type files = map[string]string

func open(t *testing.T, contents files) *Repository {
	t.Helper()
	root := t.TempDir()
	for name, text := range contents {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Open(root, slices.Collect(maps.Keys(contents)))
}

func TestVersionComesFromTheLockFile(t *testing.T) {
	for name, lock := range map[string][2]string{
		"npm 3":   {"package-lock.json", `{"packages": {"node_modules/jest": {"version": "27.0.0"}, "web/node_modules/jest": {"version": "29.7.0"}}}`},
		"npm 1":   {"package-lock.json", `{"dependencies": {"jest": {"version": "29.7.0"}}}`},
		"pnpm 9":  {"pnpm-lock.yaml", "importers:\n  web:\n    devDependencies:\n      jest:\n        specifier: ^29.1.0\n        version: 29.7.0(a@1.0.0)\npackages:\n  x: {}\n"},
		"pnpm 11": {"pnpm-lock.yaml", "---\nimporters: {}\npackages: {}\n---\nimporters:\n  web:\n    devDependencies:\n      jest: {version: 29.7.0}\n"},
		"pnpm 5":  {"pnpm-lock.yaml", "importers:\n  web:\n    devDependencies:\n      jest: 29.7.0_a@1.0.0\n"},
		"yarn 1":  {"yarn.lock", "jest@^27:\n  version \"27.0.0\"\n\njest@^29.0.0, jest@^29.1.0:\n  version \"29.7.0\"\n"},
		"yarn 4":  {"yarn.lock", "\"jest@npm:^29.0.0, jest@npm:^29.1.0\":\n  version: 29.7.0\n\n\"jest@npm:^30\":\n  version: 30.0.0\n"},
	} {
		for _, saved := range []string{lock[1], "\ufeff" + strings.ReplaceAll(lock[1], "\n", "\r\n")} {
			r := open(t, files{"package.json": "{}", "web/package.json": `{"devDependencies": {"jest": "^29.1.0"}}`, lock[0]: saved})
			if got := r.PackageAt("web/src").Version("jest"); got != "29.7.0" || len(r.Notices) > 0 {
				t.Errorf("%s: got %q, %v", name, got, r.Notices)
			}
		}
	}
}

func TestBrokenLockFileGivesANotice(t *testing.T) {
	r := open(t, files{"package.json": `{"devDependencies": {"jest": "29"}}`, "package-lock.json": "<<<<<<< HEAD"})
	if got := r.PackageAt(".").Version("jest"); got != "" || len(r.Notices) != 1 {
		t.Errorf("got %q, %v", got, r.Notices)
	}
}

func TestStray(t *testing.T) {
	for _, root := range []files{
		{"package.json": `{"workspaces": ["./apps/*", "!apps/old"]}`},
		{"package.json": `{"workspaces": {"packages": ["apps/web/"]}}`},
		{"package.json": "{}", "pnpm-workspace.yaml": "packages:\n  - apps/**\n  - '!apps/old'\n"},
	} {
		root["apps/web/package.json"], root["apps/old/package.json"] = "{}", "{}"
		if r := open(t, root); r.PackageAt("apps/web").Stray() || !r.PackageAt("apps/old").Stray() || r.PackageAt(".").Stray() {
			t.Errorf("wrong members for %v", root)
		}
	}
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
		plugin := r.PackageAt("web").LintPlugin("testing-library", func(from, specifier string) (string, bool) {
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
		"run: npm test -w web":                                plain,
		"run: cd web && npm test -- --coverage":               covered,
		"{run: yarn cover, working-directory: ./web}":         covered,
		"{run: yarn cover, working-directory: api}":           absent,
		"run: pnpm --filter api cover":                        absent,
		"run: pnpm --filter=@shop/web cover":                  covered,
		"run: npx nx affected --targets=lint,cover":           covered,
		"run: npx nx run-many -t build,test --codeCoverage":   covered,
		"run: npx nx run-many -t build":                       absent,
		"{uses: 'docker://node', with: {args: npm run all}}":  covered,
		"run: npx vitest --coverage":                          covered,
		"run: npx vitest --coverage && npm test -w web":       plain,
		"run: make check":                                     covered,
		"run: bash ci/test.sh":                                covered,
		"run: npm run all || true":                            tolerated,
		"{run: npx turbo run cover, continue-on-error: true}": tolerated,
		"run: npm install -g jest && echo jest --coverage":    absent,
		"run: npm run loop":                                   absent,
	} {
		r := open(t, files{
			"package.json":             `{"scripts": {"all": "pnpm -r cover", "loop": "npm run loop"}}`,
			"web/package.json":         `{"name": "@shop/web", "scripts": {"test": "cross-env A=1 vitest run", "cover": "yarn test --coverage"}}`,
			"api/package.json":         `{"name": "api", "scripts": {"cover": "jest --coverage"}}`,
			"Makefile":                 "check: unit\n\t@echo done\nunit:\n\tnpm run all\n",
			"ci/test.sh":               "# npm run loop\nnpx vitest \\\n  --coverage\n",
			".github/workflows/ci.yml": "jobs:\n  test:\n    steps:\n      - " + step + "\n",
		})
		ci, got := r.PackageAt("web").CI(Runner{Standalone: true}), absent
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
