package adapters

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// planned plans for a project in which no runner is installed, so nothing is started.
func planned(t *testing.T, request runner.Request, archive string) []*runner.Job {
	t.Helper()
	t.Setenv("PATH", "")
	t.Setenv("GODOT_BIN", "")
	t.Setenv("GOFLAGS", "")
	request.Root = testenv.Project(t, archive)
	jobs, _, err := Plan(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return jobs
}

// empty returns an archive of files without content.
func empty(names ...string) string { return "-- " + strings.Join(names, " --\n-- ") + " --\n" }

func checkCommands(t *testing.T, jobs []*runner.Job, want ...string) {
	t.Helper()
	var got []string
	for _, job := range jobs {
		got = append(got, fmt.Sprintf("%s: %s", job.Tier, job.Reproduce(runner.Trial{})))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSeveralNodeRunnersShareNoFile(t *testing.T) {
	jobs := planned(t, runner.Request{}, `
-- package.json --
{"devDependencies": {"vitest": "4", "@playwright/test": "1"}}
-- smoke.spec.ts --
import { test } from '@playwright/test'
-- api/package.json --
{"scripts": {"test": "cross-env TZ=UTC jest --runInBand --watch", "test:e2e": "jest --config ./test/jest-e2e.json"}}
`+empty("playwright.config.ts", "src/a.test.ts", "src/-b.integration.test.ts", "api/src/c.spec.ts", "api/test/jest-e2e.json",
		"api/jest.config.js", "api/test/d.e2e-spec.ts", "shop/cypress.config.js", "shop/cypress/e2e/e.cy.js", "fixtures/x/vitest.config.ts"))
	checkCommands(t, jobs,
		"unit: cd api && TZ=UTC node_modules/.bin/jest --runInBand --ci",
		"unit: CI=true node_modules/.bin/vitest run src/a.test.ts",
		"integration: CI=true node_modules/.bin/vitest run src/-b.integration.test.ts",
		"e2e: cd api && node_modules/.bin/jest --config ./test/jest-e2e.json --ci",
		"e2e: node_modules/.bin/playwright test --update-snapshots=none",
		"e2e: cd shop && node_modules/.bin/cypress run")
	if want := "vitest is not installed; run `npm install` in the project's root"; jobs[1].Missing != want {
		t.Errorf("Missing = %q", jobs[1].Missing)
	}
}

const phpunitConfig = `
-- phpunit.xml --
<phpunit><testsuites>
<testsuite name="Unit"><directory>./tests/Unit</directory><exclude>tests/Unit/Old</exclude></testsuite>
<testsuite name="Feature"><directory>modules/*/Checks</directory></testsuite>
<testsuite name="All"><directory>tests/Unit/Cart</directory></testsuite>
</testsuites></phpunit>
-- tests/Unit/Cart/ATest.php --
<?php
namespace Shop\Cart;
-- tests/Unit/Cart/BTest.php --
-- tests/Unit/CTest.php --
-- tests/Unit/Old/DTest.php --
-- modules/pay/Checks/ETest.php --
`

func TestPHPRunners(t *testing.T) {
	const env = "CREATE_SNAPSHOTS=false "
	with := func(names ...string) string {
		return phpunitConfig + "-- composer.json --\n{\"require-dev\": {\"" + strings.Join(names, `": "*", "`) + "\": \"*\"}}\n"
	}
	checkCommands(t, planned(t, runner.Request{}, with("pestphp/pest", "laravel/dusk")+empty("vendor/bin/pest", "artisan", "tests/Browser/FTest.php")),
		"unit: "+env+"php vendor/bin/pest --ci --parallel --testsuite=Unit",
		"integration: "+env+"php vendor/bin/pest --ci --testsuite=Feature",
		"e2e: "+env+"php artisan dusk --without-tty")
	checkCommands(t, planned(t, runner.Request{}, with("brianium/paratest")+empty("vendor/bin/phpunit")),
		"unit: "+env+"php vendor/bin/paratest --testsuite=Unit",
		"integration: "+env+"php vendor/bin/phpunit --testsuite=Feature")
	checkCommands(t, planned(t, runner.Request{Paths: []string{"tests/Unit/Cart", "tests/Unit/Old"}}, phpunitConfig),
		"unit: "+env+`phpunit '--filter=/(?:^|specified for )(?:BTest|Shop\\Cart\\ATest)::/' --testsuite=Unit`,
		"unit: "+env+"phpunit tests/Unit/Old/DTest.php")
	checkCommands(t, planned(t, runner.Request{}, empty("codeception.yml", "vendor/bin/codecept", "tests/Unit.suite.yml", "tests/Unit/ATest.php",
		"tests/Acceptance.suite.yml", "tests/Acceptance/BCest.php")),
		"unit: php vendor/bin/codecept run Unit", "e2e: php vendor/bin/codecept run Acceptance")
}

func TestGodotRunners(t *testing.T) {
	const gutScript, gdUnitScript = "addons/gut/gut_cmdln.gd", "addons/gdUnit4/bin/GdUnitCmdTool.gd"
	const godot = "godot --headless --path . -s res://"
	checkCommands(t, planned(t, runner.Request{}, empty("project.godot", gutScript, gdUnitScript, "addons/gut/test_own.gd", "test/unit/test_a.gd")+
		"-- test/integration/test_b.gd --\nextends GdUnitTestSuite\n"),
		"unit: "+godot+gutScript+" -gdir= -gtest=res://test/unit/test_a.gd -gexit",
		"integration: "+godot+gdUnitScript+" --ignoreHeadlessMode -c -a res://test/integration/test_b.gd")
}

const goModules = `
-- go.mod --
-- a/a_test.go --
package a
func TestOne(*T) {}
func TestSame(*T) {}
func Testify() {}
-- a/db_test.go --
//go:build integration && !plan9

package a
func TestTagged(*T) {}
-- b/b_test.go --
package b
func TestTwo(*T) {}
-- b/slow_integration_test.go --
package b
func TestSame(*T) {}
-- tools/go.mod --
-- tools/t_test.go --
package tools
func TestTool(*T) {}
-- a/testdata/x_test.go --
package x
func TestSample(*T) {}
`

func TestEachGoTestRunsOnce(t *testing.T) {
	checkCommands(t, planned(t, runner.Request{}, goModules),
		"unit: go test -count=1 '-run=^(TestTwo)$' ./b",
		"unit: go test -count=1 ./a",
		"unit: cd tools && go test -count=1 ./...",
		"integration: go test -count=1 '-run=^(TestSame)$' ./b",
		"integration: go test -count=1 -tags=integration '-run=^(TestTagged)$' ./a")
}

func TestShardsPartitionTheTests(t *testing.T) {
	tests := func(shard runner.Shard) (all []string) {
		for _, job := range shard.Deal(planned(t, runner.Request{}, goModules+phpunitConfig), func(unit string) int64 { return int64(len(unit)) }) {
			for _, m := range job.Own {
				all = append(all, m.Key())
			}
		}
		return all
	}
	want := slices.Sorted(slices.Values(tests(runner.Shard{})))
	for count := 2; count <= 5; count++ {
		var got []string
		for index := 1; index <= count; index++ {
			got = append(got, tests(runner.Shard{Index: index, Count: count})...)
		}
		if diff := cmp.Diff(want, slices.Sorted(slices.Values(got))); diff != "" {
			t.Errorf("%d shards: %s", count, diff)
		}
	}
}

func TestNamesAreQuotedAndAnchored(t *testing.T) {
	for _, test := range []struct{ project, file, name, want string }{
		{goModules, "a", "TestOne/a+b_(c)", `-run=^TestOne$/^a\+b_\(c\)$`},
		{phpunitConfig, "tests/Unit/Cart/ATest.php", `testA with data set "a/b"`, `--filter=/^Shop\\Cart\\ATest::testA with data set "a\/b"(?: with data set .*)?$/`},
		{empty("jest.config.js", "a.test.js"), "a.test.js", "cart > -costs $5", `--testNamePattern=^cart -costs \$5$`},
	} {
		jobs := planned(t, runner.Request{Paths: []string{test.file}}, test.project)
		command := jobs[0].Reproduce(runner.Trial{Tests: []results.Attempt{{ID: testid.ID{File: test.file, Name: test.name}}}})
		if !slices.Contains(command.Args, test.want) {
			t.Errorf("%s lacks %s", command, test.want)
		}
	}
}

func TestLongListsShrinkToFoldersThatMatchNothingElse(t *testing.T) {
	names := []string{"jest.config.js", "lib/z.test.js", "e2e/lib/a.test.js"}
	for i := range runner.FewFiles {
		names = append(names, fmt.Sprintf("src/part%d/a.test.js", i))
	}
	job := planned(t, runner.Request{}, empty(names...))[0]
	if diff := cmp.Diff([]string{"lib/z.test.js", "src/"}, job.Cover(job.Files)); diff != "" {
		t.Error(diff)
	}
}
