package settings_test

import (
	"path"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/lang/js/settings"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/treesitter"
)

func TestReadSeesLiteralsAndMarksTheRest(t *testing.T) {
	files := workspace.NewTree(testenv.Project(t, `
-- base.js --
module.exports = { test: { setupFiles: ['a.ts'], isolate: false } };
-- app/vitest.config.ts --
import path from 'node:path';
import plugin from 'some-plugin';
import { defineConfig, mergeConfig } from 'vitest/config';
import base from '../base';
const loop = { loop };
const own = { setupFiles: [path.resolve(__dirname, 'b' + '.ts')], retry: process.env.CI ? 2 : 0, name: /x+/ };
export default defineConfig(() => mergeConfig(base, { test: { ...own, ...plugin.presets['strict'] } }));
`), nil).Record()
	got := settings.Read(&modules.Loader{Files: files, Parse: treesitter.Parse}, "app/vitest.config.ts")
	want := map[string]any{"test": map[string]any{
		"setupFiles":     []any{"a.ts", settings.RootMark + "app/b.ts"},
		"isolate":        false,
		"retry":          settings.Computed{},
		"name":           settings.Regexp("x+"),
		settings.Spreads: []any{settings.Computed{Module: "some-plugin", Name: "presets.strict"}},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSuitesListTheirFiles(t *testing.T) {
	files := workspace.NewTree(testenv.Project(t, `
-- package.json --
{"jest": {"testMatch": ["<rootDir>/unit/**/?(*.)+(case|check).[jt]s?(x)"], "testPathIgnorePatterns": ["<rootDir>/unit/old/"]}}
-- api/jest.config.json --
{"testRegex": "\\.it\\.js$"}
-- vitest.config.mts --
export default { test: { projects: [{ test: { root: './web', include: ['checks/*.ts'] } }] } };
-- playwright.config.ts --
export default { testDir: './flows', projects: [{ testMatch: /\.setup\.ts/ }, { testMatch: '*.flow.ts' }] };
-- cypress.config.js --
module.exports = { e2e: { specPattern: 'journeys/**/*.js' } };
`), nil).Record()
	for file, want := range map[string]string{
		"unit/a/cart.check.tsx":  settings.Jest,
		"unit/case.js":           settings.Jest,
		"unit/old/cart.check.ts": "",
		"api/cart.it.js":         settings.Jest,
		"web/checks/cart.ts":     settings.Vitest,
		"checks/cart.ts":         "",
		"flows/login.setup.ts":   settings.Playwright,
		"flows/deep/buy.flow.ts": settings.Playwright,
		"src/login.setup.ts":     "",
		"journeys/buy.js":        settings.Cypress,
	} {
		suites, got := settings.Around(files, treesitter.Parse, path.Dir(file)), ""
		if index := slices.IndexFunc(suites, func(suite *settings.Suite) bool { return suite.Lists(file) }); index >= 0 {
			got = suites[index].Runner
		}
		if got != want {
			t.Errorf("%s: got runner %q, want %q", file, got, want)
		}
	}
}
