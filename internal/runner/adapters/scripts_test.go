package adapters

import (
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/runner"
)

func withScripts(scripts string) string {
	return "-- package.json --\n{\"scripts\": {" + scripts + "}}\n" + empty("src/a.test.js", "node_modules/.bin/jest", "node_modules/.bin/dotenv")
}

func TestWhatAScriptGivesItsRunnerIsKept(t *testing.T) {
	const jest = "node_modules/.bin/jest"
	for scripts, want := range map[string]string{
		`"test": "export DB=test && jest --setupFiles ./a.js ./b.js --watch"`:          "DB=test " + jest + " --setupFiles ./a.js ./b.js --ci",
		`"test": "dotenv -e .env.test -- jest --coverage src"`:                         "node_modules/.bin/dotenv -e .env.test -- " + jest + " src --ci",
		`"test": "node --env-file=.env.test node_modules/.bin/jest"`:                   "node --env-file=.env.test " + jest + " --ci",
		`"test": "DB=test yarn inner -i", "inner": "MODE=\"$DB db\" npx jest"`:         "DB=test MODE='test db' " + jest + " -i --ci",
		`"test": "run-s lint test:*", "lint": "eslint jest", "test:js": "jest -u"`:     jest + " --ci",
		`"test": "sh -c 'cd src; jest' # jest --bail"`:                                 "cd src && ../" + jest + " --ci",
		`"test": "DB=test concurrently -n a,b 'tsc -b' npm:test:*", "test:js": "jest"`: "DB=test " + jest + " --ci",
		`"test": "jest --version && jest -i -- src"`:                                   jest + " src -i --ci",
		`"test": "DB=test npm run inner & echo started", "inner": "jest"`:              "DB=test " + jest + " --ci",
		`"test": "timeout 60 dotenv -e a.env -- npx jest"`:                             "timeout 60 dotenv -e a.env -- npx " + jest + " --ci",
		`"unit": "jest", "test:unit": "DB=test npm run unit"`:                          "DB=test " + jest + " --ci",
		`"test:unit": "DB=test jest", "deploy:integration": "jest && publish"`:         "DB=test " + jest + " --ci",
	} {
		t.Run(scripts, func(t *testing.T) {
			checkCommands(t, planned(t, runner.Request{}, withScripts(scripts)), "unit: "+want)
		})
	}
}

func TestCoverageStaysOffWhereTheScriptTurnsItOff(t *testing.T) {
	for flag, want := range map[string]string{"--no-coverage": "", "--coverage false": "", "--coverage": "babel", "--coverageProvider=v8": "v8"} {
		if jobs := planned(t, runner.Request{}, withScripts(`"test": "jest `+flag+`"`)); jobs[0].CoverageTool != want {
			t.Errorf("with %s, coverage is measured by %q", flag, jobs[0].CoverageTool)
		}
	}
}

func TestNoThresholdOfACoverageToolIsDropped(t *testing.T) {
	project := withScripts(`"test": "nyc mocha"`)
	job := planned(t, runner.Request{}, project+"-- .nycrc.yml --\ncheck-coverage: true\nlines: 95\n")[0]
	reading := &runner.Reading{Invocation: runner.Invocation{Coverage: "coverage.json"}}
	if job.Adapter.Read(job, reading); len(reading.Thresholds) != 1 || reading.Thresholds[0].Minimum != 95 {
		t.Errorf("got %+v", reading.Thresholds)
	}
	job = planned(t, runner.Request{}, project+empty("nyc.config.js"))[0]
	if command, _ := job.Invoke(runner.Trial{Coverage: true}, "OUT"); strings.Contains(command.String(), "--check-coverage=false") {
		t.Errorf("nothing judges the thresholds of a config that is code: %s", command)
	}
}

func TestWrappersAreToldFromOtherPrograms(t *testing.T) {
	checkCommands(t, planned(t, runner.Request{}, withScripts(`"test": "node tools/seed.js && node tools/start.js"`)+`
-- tools/seed.js --
// Seeds the database for jest.
fill(process.argv)
-- tools/start.js --
require('jest').run(process.argv.slice(2))
`), "unit: CI=true node tools/start.js --ci")
	checkCommands(t, planned(t, runner.Request{}, `
-- package.json --
{"scripts": {"test": "kit build && kit test"}, "devDependencies": {"@acme/kit": "1"}}
-- node_modules/@acme/kit/package.json --
{"bin": {"kit": "cli.js"}, "dependencies": {"jest": "29"}}
`+empty("a.test.js", "node_modules/.bin/kit")), "unit: CI=true node_modules/.bin/kit test --ci")
}

const monorepo = `
-- pnpm-workspace.yaml --
packages: [packages/*]
-- packages/app/package.json --
{"name": "app", "scripts": {"test": "jest"}, "dependencies": {"core": "*"}}
-- packages/core/package.json --
{"name": "core", "scripts": {"test": "PART=core jest"}}
-- packages/app/a.test.js --
-- packages/core/b.test.js --
-- examples/shop/package.json --
{"scripts": {"test": "jest"}}
-- examples/shop/c.test.js --
`

func TestAMonorepoScriptReachesItsPackages(t *testing.T) {
	root := func(script string) string {
		return monorepo + "-- package.json --\n{\"scripts\": {\"test\": \"" + script + "\"}}\n"
	}
	const core, app = "unit: cd packages/core && DB=test PART=core node_modules/.bin/jest --ci", "unit: cd packages/app && DB=test node_modules/.bin/jest --ci"
	for _, script := range []string{"pnpm -r test", "npm test --workspaces", "yarn workspaces foreach -Apt run test", "turbo run test", "lerna run test --stream"} {
		checkCommands(t, planned(t, runner.Request{}, root("DB=test "+script)), core, app)
	}
	checkCommands(t, planned(t, runner.Request{}, root("DB=test pnpm --filter '!core' test")), app)
	checkCommands(t, planned(t, runner.Request{Paths: []string{"packages/app"}}, root("DB=test pnpm -r test")), app)
	if err := runner.Refusal(planned(t, runner.Request{}, root("DB=test nx run-many -t test"))); err == nil {
		t.Error("the packages' tests would run without what the root's script sets")
	}
}

func TestAScriptThatCannotBeFollowedIsRefused(t *testing.T) {
	for _, scripts := range []string{`"test": "docker compose run app jest"`, `"test": "jest 'unclosed"`, `"test": "npm test"`, `"test": "ava"`} {
		err := runner.Refusal(planned(t, runner.Request{}, withScripts(scripts)+empty("jest.config.js")))
		if err == nil || !strings.Contains(err.Error(), `"test" script of package.json`) || !strings.Contains(err.Error(), "run.tiers[].command") {
			t.Errorf("%s: %v", scripts, err)
		}
	}
	checkCommands(t, planned(t, runner.Request{}, withScripts(`"test": "echo none yet && exit 1"`)+empty("jest.config.js")), "unit: node_modules/.bin/jest --ci")
}

func TestNoRunnerStartsPastWhatAScriptSets(t *testing.T) {
	for _, scripts := range []string{
		`"test": "DB=test concurrently -k npm:api npm:test:*", "test:unit": "jest"`,
		`"test": "node tools/with-database.js", "test:unit": "jest"`,
		`"test": "echo starting && . ./absent.env && jest"`,
		`"test": ". ./absent.env; jest"`,
		`"test": "dotenv -- docker compose run app jest"`,
		`"test": "jest", "test:e2e": "DB=test start-server-and-test dev 3000 cy:run", "cy:run": "cypress run"`,
		`"test": "jest && DB=test start-test 3000 'cypress run'"`,
		`"test": "jest", "test:e2e": "node tools/with-database.js"`,
		`"test": "jest", "e2e:local": "DB=test cypress run"`,
		`"test": "DB=test jest" "a comma": "is missing"`,
	} {
		jobs := planned(t, runner.Request{}, withScripts(scripts)+empty("jest.config.js", "cypress.config.js", "cypress/e2e/a.cy.js"))
		if err := runner.Refusal(jobs); err == nil || !strings.Contains(err.Error(), "run.tiers[].command") {
			t.Errorf("%s: %v", scripts, err)
		}
	}
	const jest, cypress = "node_modules/.bin/jest --ci", "e2e: node_modules/.bin/cypress run"
	checkCommands(t, planned(t, runner.Request{}, withScripts(`"test": "eslint e2e cypress && jest", "e2e": "cypress run"`)+empty("e2e/a.js", "cypress/e2e/a.cy.js")), "unit: "+jest, cypress)
	checkCommands(t, planned(t, runner.Request{}, withScripts(`"test": "jest", "e2e": "cypress open"`)+empty("cypress.config.js", "cypress/e2e/a.cy.js")), "unit: "+jest, cypress)
	checkCommands(t, planned(t, runner.Request{}, withScripts(`"test": "DB=test jest"`)+empty("jest.integration.config.js")), "unit: DB=test "+jest)
}

func TestPackagesWithoutANameAreMembersToo(t *testing.T) {
	const member = "/package.json --\n{\"scripts\": {\"test\": \"jest\"}}\n"
	jobs := planned(t, runner.Request{}, "-- a"+member+"-- b"+member+`-- package.json --
{"workspaces": ["a", "b"], "scripts": {"test": "npm test --workspaces"}}
`)
	checkCommands(t, jobs, "unit: cd a && node_modules/.bin/jest --ci", "unit: cd b && node_modules/.bin/jest --ci")
}

func TestComposerScriptsAreFollowed(t *testing.T) {
	checkCommands(t, planned(t, runner.Request{}, phpunitConfig+empty("vendor/bin/phpunit")+`-- composer.json --
{"scripts": {"test": ["@settings", "@php artisan config:clear", "@unit"], "settings": "@putenv DB=test", "unit": "phpunit --testsuite Unit --colors"}}
`), "unit: DB=test CREATE_SNAPSHOTS=false php vendor/bin/phpunit --colors --testsuite=Unit")
}

func TestRunnersOwnConfigsDecideWhichTestsThereAre(t *testing.T) {
	for project, want := range map[string]string{
		empty("project.godot", "addons/gut/gut_cmdln.gd", "spec/a_spec.gd", "spec/deep/b_spec.gd", "test/test_c.gd") +
			"-- .gutconfig.json --\n{\"dirs\": [\"res://spec/\"], \"prefix\": \"\", \"suffix\": \"_spec.gd\"}\n": "spec/a_spec.gd",
		empty("project.godot", "addons/gdUnit4/bin/GdUnitCmdTool.gd") + "-- addons/kit/base.gd --\nclass_name Base extends GdUnitTestSuite\n" +
			"-- test/mid.gd --\nextends Base\n-- test/leaf.gd --\nextends \"mid.gd\"\n-- test/other.gd --\nextends Node\n": "test/leaf.gd test/mid.gd",
		empty("checks/a.js", "checks/skip.js", "cypress/e2e/b.cy.js") +
			"-- cypress.config.js --\nmodule.exports = {e2e: {specPattern: 'checks/*.js', excludeSpecPattern: 'skip.js'}}\n": "checks/a.js",
		empty("qa/web/ACest.php", "tests/BCest.php") + "-- codeception.yml --\npaths: {tests: qa}\nsuites: {Site: {path: web}}\n": "qa/web/ACest.php",
	} {
		if jobs := planned(t, runner.Request{}, project); len(jobs) != 1 || strings.Join(jobs[0].Files, " ") != want {
			t.Errorf("want one job with %s, got %+v", want, jobs)
		}
	}
}

func TestGoTagsAddUp(t *testing.T) {
	checkCommands(t, planned(t, runner.Request{Paths: []string{"a/db_test.go"}, Args: []string{"-tags", "sqlite", "-v"}}, goModules),
		"integration: go test -count=1 -tags=integration,sqlite '-run=^(TestTagged)$' ./a -v")
}
