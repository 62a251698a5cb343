package affected

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/adapters"
	"github.com/testvet/testvet/internal/workspace"
)

// selected changes a file, or with a "-" deletes it, and names what is chosen.
func selected(t *testing.T, root, file string) (string, *Selection) {
	t.Helper()
	if deleted, isDeleted := strings.CutPrefix(file, "-"); isDeleted {
		testenv.Git(t, root, "rm", "-q", deleted)
	} else {
		text, _ := os.ReadFile(filepath.Join(root, file))
		testenv.WriteFile(t, root, file, string(text)+"\n")
	}
	tree, _ := workspace.ReadTree(t.Context(), root)
	jobs, _, err := adapters.Plan(t.Context(), runner.Request{Root: root, Tree: tree, Runners: []runner.Name{"vitest", "go", "phpunit"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, job := range jobs {
		job.Guessed = false // as if the runner were there to list them
	}
	jobs, selection, err := Select(t.Context(), tree, jobs, "HEAD", nil)
	if err != nil {
		t.Fatal(err)
	}
	testenv.Git(t, root, "add", "-A")
	testenv.Git(t, root, "reset", "-q", "--hard")
	var names []string
	for _, job := range jobs {
		for _, unit := range job.Units() {
			name, _, _ := strings.Cut(path.Base(unit), ".")
			names = append(names, name)
		}
	}
	if !selection.Narrows() {
		return "all", selection
	}
	return strings.Join(runner.Distinct(names, strings.ToLower), " "), selection
}

func committed(t *testing.T, archive string) string {
	root := testenv.Project(t, archive)
	testenv.Git(t, root, "init", "-q")
	testenv.Git(t, root, "add", "-A")
	testenv.Git(t, root, "commit", "-qm", "Start")
	return root
}

func check(t *testing.T, archive string, cases map[string]string) {
	t.Helper()
	t.Parallel()
	root := committed(t, archive)
	for file, want := range cases {
		if got, selection := selected(t, root, file); got != want {
			t.Errorf("%s: got %q, want %q (%+v)", file, got, want, selection)
		}
	}
}

const ferry = `
-- package.json --
{"name": "ferry", "workspaces": ["libs/*"], "devDependencies": {"vitest": "4", "left": "1"}}
-- vitest.config.ts --
export default {resolve: {alias: {'@': path.resolve(__dirname, 'src')}}, test: {globalSetup: 'tools/boot.ts'}}
-- tools/boot.ts --
import '../src/flags'
-- src/flags.ts --
-- src/fare.ts --
export * from './deep/rate.js'
import left from 'left'
-- src/deep/rate.ts --
const { join } = require('node:path')
-- src/deck.ts --
// was: import(name)
export const open = () => import('@/lights')
-- src/lights.ts --
-- src/lights.web.ts --
-- src/mocked.ts --
-- src/spare.ts --
-- src/page.mdx --
-- src/db.config.ts --
export const entities = __dirname + '/*.ts'
-- src/fare.test.ts --
import { fare } from './fare'
vi.mock('@/mocked')
readFileSync('guide/fares.md')
-- src/__snapshots__/fare.test.ts.snap --
-- src/deck.test.ts --
import {
  open,
} from "./deck"
-- src/map.test.ts --
import 'maps'
-- libs/maps/package.json --
{"name": "maps", "exports": {"browser": "./src/a.js", "node": "./src/b.js"}}
-- libs/maps/src/a.js --
-- libs/maps/src/b.js --
-- guide/fares.md --
-- README.md --
`

func TestScriptsAreTraced(t *testing.T) {
	check(t, ferry, map[string]string{
		"src/deep/rate.ts": "fare", "src/lights.ts": "deck", "src/lights.web.ts": "deck", "src/mocked.ts": "fare", "libs/maps/src/b.js": "map",
		"src/deck.test.ts": "deck", "src/new.test.ts": "new", "src/__snapshots__/fare.test.ts.snap": "fare", "guide/fares.md": "fare",
		"src/spare.ts": "", "README.md": "", "test-results/a.png": "",
		"src/flags.ts": "all", "tools/boot.ts": "all", "package-lock.json": "all", "babel.config.js": "all", "src/__mocks__/left.js": "all",
		"-src/lights.ts": "all", "src/data.csv": "all", "src/globals.d.ts": "all", "test/fixtures/a.js": "all",
	})
}

func TestWhatCannotBeTracedRuns(t *testing.T) {
	t.Parallel()
	root := committed(t, ferry)
	for text, says := range map[string]string{
		"import('./' + name)": "computed name", "import(`./${name}.js`)": "computed name", "import.meta.glob('./*.ts')": "finds files", "import a from '~/a'": "from nowhere",
		"import '../dist/a.js'": "from nowhere", "require('child_process')": "may start", "import 'left'": "only other test code",
		"import './page.mdx'": "not traced", "import './db.config'": "finds files", "vi.importActual('nowhere')": "from nowhere",
	} {
		testenv.WriteFile(t, root, "src/odd.test.ts", text)
		testenv.Git(t, root, "add", "-A")
		testenv.Git(t, root, "commit", "-qm", "Change the odd test")
		if got, selection := selected(t, root, "src/spare.ts"); got != "odd" || !strings.Contains(selection.Chosen[0].Why, says) {
			t.Errorf("%s: got %q and %+v", text, got, selection)
		}
	}
	if _, selection := selected(t, root, "src/deep/rate.ts"); selection.Chosen[0].Why != "it uses src/fare.ts → src/deep/rate.ts, which changed" {
		t.Errorf("got %+v", selection)
	}
}

func TestGoIsTraced(t *testing.T) {
	check(t, `
-- go.mod --
module example.com/port
-- rate/rate.go --
package rate
-- rate/old.go --
package rate
-- rate/rate_test.go --
package rate
func TestRate(t *testing.T) {}
-- fare/fare_windows.go --
package fare
import "example.com/port/rate"
-- fare/fare_test.go --
package fare_test
import "example.com/tools/check"
func TestFare(t *testing.T) {}
-- tools/go.mod --
module example.com/tools
-- tools/check/check.go --
package check
-- help/help.go --
package help
//go:embed pages
var pages embed.FS
-- help/pages/a.md --
-- help/help_test.go --
package help
func TestHelp(t *testing.T) {}
-- README.md --
`, map[string]string{
		"rate/rate.go": "fare rate", "-rate/old.go": "fare rate", "rate/rate_test.go": "rate", "tools/check/check.go": "fare", "help/pages/a.md": "help",
		"README.md": "", "go.sum": "all", "rate/testdata/a.go": "all", "rate/rate.s": "all", "vendor/x/x.go": "all",
	})
}

func TestPHPIsTraced(t *testing.T) {
	check(t, `
-- composer.json --
{"autoload": {"psr-4": {"Port\\": "src"}, "files": ["src/functions.php"]}}
-- phpunit.xml --
<phpunit bootstrap="tests/boot.php"><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>
-- tests/boot.php --
<?php require __DIR__ . '/../vendor/autoload.php'; Clock::freeze();
-- src/functions.php --
<?php function tax() { return Tax::rate(); }
-- src/Tax.php --
<?php class Tax {}
-- src/Clock.php --
<?php class Clock {}
-- src/Fare.php --
<?php
namespace Port;
final readonly class Fare { use Rounds; }
-- src/Rounds.php --
<?php trait Rounds {}
-- src/Deck.php --
<?php class Deck {}
-- src/Loader.php --
<?php class Loader { function make($name) { return new $name(); } }
-- tests/FareTest.php --
<?php class FareTest extends TestCase { function testA() { new \Port\Fare(); } }
-- tests/DeckTest.php --
<?php use Port\Deck as Floor;
class DeckTest extends TestCase { function testA() { new Floor(); } }
-- tests/LoaderTest.php --
<?php class LoaderTest extends TestCase { function testA() { new Loader(); } }
`, map[string]string{
		"src/Rounds.php": "faretest loadertest", "src/Deck.php": "decktest loadertest",
		"src/Tax.php": "all", "src/Clock.php": "all", "config/routes.php": "all", "composer.lock": "all",
	})
}
