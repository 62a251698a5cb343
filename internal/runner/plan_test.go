package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// planned plans for a project in which no runner is installed, so nothing is started.
func planned(t *testing.T, request Request, archive string) []*Job {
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

func checkCommands(t *testing.T, jobs []*Job, want ...string) {
	t.Helper()
	var got []string
	for _, job := range jobs {
		got = append(got, fmt.Sprintf("%s: %s", job.Tier, job.Reproduce(Options{})))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTierOfPath(t *testing.T) {
	for file, want := range map[string]Tier{
		"src/cart.test.ts": "", "src/features/cart/a.test.ts": "", "src/feature/a.test.ts": "", "src/integrations/slack.test.ts": "",
		"src/integration-list.test.ts": "", "src/units/unit-price.test.ts": "", "pkg/feature_test.go": "",
		"test/unit/a.test.ts": Unit, "e2e/helpers/unit/a.test.ts": Unit,
		"tests/Feature/ATest.php": Integration, "integration-tests/a.test.ts": Integration, "src/db.int.test.ts": Integration,
		"db/db_integration_test.go": Integration, "tests/OrderIntegrationTest.php": Integration, "src/__tests__/functional/a.js": Integration,
		"test/app.e2e-spec.ts": E2E, "apps/shop-e2e/a.spec.ts": E2E, "tests/Browser/ATest.php": E2E, "tests/EndToEnd/ATest.php": E2E,
	} {
		if got := tierOfPath(file); got != want {
			t.Errorf("tierOfPath(%q) = %q, want %q", file, got, want)
		}
	}
}

func TestSeveralNodeRunnersShareNoFile(t *testing.T) {
	jobs := planned(t, Request{}, `
-- package.json --
{"devDependencies": {"vitest": "4", "@playwright/test": "1"}}
-- smoke.spec.ts --
import { test } from '@playwright/test'
-- api/package.json --
{"scripts": {"test": "cross-env TZ=UTC jest --runInBand --watch", "test:e2e": "jest --config ./test/jest-e2e.json"}}
`+empty("playwright.config.ts", "src/a.test.ts", "src/-b.integration.test.ts", "api/src/c.spec.ts", "api/test/jest-e2e.json",
		"api/jest.config.js", "api/test/d.e2e-spec.ts", "shop/cypress.config.js", "shop/cypress/e2e/e.cy.js", "fixtures/x/vitest.config.ts"))
	checkCommands(t, jobs,
		"unit: CI=true node_modules/.bin/vitest run src/a.test.ts",
		"unit: cd api && TZ=UTC node_modules/.bin/jest --runInBand --ci",
		"integration: CI=true node_modules/.bin/vitest run src/-b.integration.test.ts",
		"e2e: node_modules/.bin/playwright test --update-snapshots=none",
		"e2e: cd api && node_modules/.bin/jest --config=test/jest-e2e.json --ci",
		"e2e: cd shop && node_modules/.bin/cypress run")
	if want := "vitest is not installed; run `npm install` in the project's root"; jobs[0].Missing != want {
		t.Errorf("Missing = %q", jobs[0].Missing)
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
	checkCommands(t, planned(t, Request{}, with("pestphp/pest", "laravel/dusk")+empty("vendor/bin/pest", "artisan", "tests/Browser/FTest.php")),
		"unit: "+env+"php vendor/bin/pest --ci --parallel --testsuite=Unit",
		"integration: "+env+"php vendor/bin/pest --ci --testsuite=Feature",
		"e2e: "+env+"php artisan dusk --without-tty")
	checkCommands(t, planned(t, Request{}, with("brianium/paratest")+empty("vendor/bin/phpunit")),
		"unit: "+env+"php vendor/bin/paratest --testsuite=Unit",
		"integration: "+env+"php vendor/bin/phpunit --testsuite=Feature")
	checkCommands(t, planned(t, Request{Paths: []string{"tests/Unit/Cart", "tests/Unit/Old"}}, phpunitConfig),
		"unit: "+env+`phpunit '--filter=/(?:^|specified for )(?:BTest|Shop\\Cart\\ATest)::/' --testsuite=Unit`,
		"unit: "+env+"phpunit tests/Unit/Old/DTest.php")
	checkCommands(t, planned(t, Request{}, empty("codeception.yml", "vendor/bin/codecept", "tests/Unit.suite.yml", "tests/Unit/ATest.php",
		"tests/Acceptance.suite.yml", "tests/Acceptance/BCest.php")),
		"unit: php vendor/bin/codecept run Unit", "e2e: php vendor/bin/codecept run Acceptance")
}

func TestGodotRunners(t *testing.T) {
	const godot = "godot --headless --path . -s res://"
	checkCommands(t, planned(t, Request{}, empty("project.godot", gutScript, gdUnitScript, "addons/gut/test_own.gd", "test/unit/test_a.gd")+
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
	checkCommands(t, planned(t, Request{}, goModules),
		"unit: go test -count=1 '-run=^(TestTwo)$' ./b",
		"unit: go test -count=1 ./a",
		"unit: cd tools && go test -count=1 ./...",
		"integration: go test -count=1 '-run=^(TestSame)$' ./b",
		"integration: go test -count=1 -tags=integration '-run=^(TestTagged)$' ./a")
}

func TestShardsPartitionTheTests(t *testing.T) {
	tests := func(shard Shard) (all []string) {
		for _, job := range planned(t, Request{Shard: shard}, goModules+phpunitConfig) {
			for _, m := range job.own {
				all = append(all, m.key())
			}
		}
		return all
	}
	want := slices.Sorted(slices.Values(tests(Shard{})))
	for count := 2; count <= 5; count++ {
		var got []string
		for index := 1; index <= count; index++ {
			got = append(got, tests(Shard{index, count})...)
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
		jobs := planned(t, Request{Paths: []string{test.file}}, test.project)
		command := jobs[0].Reproduce(Options{Tests: []results.Attempt{{ID: testid.ID{File: test.file, Name: test.name}}}})
		if !slices.Contains(command.Args, test.want) {
			t.Errorf("%s lacks %s", command, test.want)
		}
	}
}

func TestLongListsShrinkToFoldersThatMatchNothingElse(t *testing.T) {
	names := []string{"jest.config.js", "lib/z.test.js", "e2e/lib/a.test.js"}
	for i := range fewFiles {
		names = append(names, fmt.Sprintf("src/part%d/a.test.js", i))
	}
	job := planned(t, Request{}, empty(names...))[0]
	if diff := cmp.Diff([]string{"lib/z.test.js", "src/"}, job.cover(job.Files)); diff != "" {
		t.Error(diff)
	}
}

func FuzzParseCommand(f *testing.F) {
	f.Add(`TZ=UTC pytest -k 'a and b' "x y"`)
	f.Add(`a 'b`)
	f.Fuzz(func(t *testing.T, line string) {
		command, err := ParseCommand(line)
		if err != nil || strings.Contains(strings.Join(slices.Concat(command.Args, command.Env), ""), "'") {
			return // a quote inside a word is printed with a backslash, which only a shell reads
		}
		again, err := ParseCommand(command.String())
		if diff := cmp.Diff(command, again); err != nil || diff != "" {
			t.Errorf("%q does not survive being printed: %v %s", line, err, diff)
		}
	})
}

func FuzzTeamcityLogGivesAReadableReport(f *testing.F) {
	f.Add("##teamcity[testStarted name='a|'b' locationHint='php_qn:///p/T.php::\\T::a']\n##teamcity[testFailed message='no|n' details=' /p/T.php:3']\n##teamcity[testFinished ]\n")
	f.Fuzz(func(t *testing.T, log string) {
		var lines [][]byte
		for line := range strings.Lines(log) {
			lines = append(lines, []byte(line))
		}
		if _, err := results.Parse(teamcityToJUnit(lines), results.Options{Root: t.TempDir()}); err != nil {
			t.Error(err)
		}
	})
}
