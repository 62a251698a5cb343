package workspace

import (
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
)

type files = map[string]string

func treeOf(t *testing.T, contents files) *Tree {
	t.Helper()
	root := t.TempDir()
	for name, text := range contents {
		testenv.WriteFile(t, root, name, text)
	}
	tree, _ := ReadTree(t.Context(), root)
	return tree
}

func recordOf(t *testing.T, contents files) *View { return treeOf(t, contents).Record() }

func packagesOf(t *testing.T, contents files) Packages {
	tree := treeOf(t, contents)
	return tree.Packages(tree.Record())
}

func TestVersionComesFromTheLockFile(t *testing.T) {
	for name, lock := range map[string][2]string{
		"npm 3":   {"package-lock.json", `{"packages": {"node_modules/jest": {"version": "27.0.0"}, "web/node_modules/jest": {"version": "29.7.0"}}}`},
		"npm 1":   {"package-lock.json", `{"dependencies": {"jest": {"version": "29.7.0"}}}`},
		"pnpm 9":  {"pnpm-lock.yaml", "importers:\n  web:\n    devDependencies:\n      jest:\n        specifier: ^29.1.0\n        version: 29.7.0(a@1.0.0)\npackages:\n  x: {}\n"},
		"pnpm 11": {"pnpm-lock.yaml", "---\nimporters: {}\npackages: {}\n---\nimporters:\n  web:\n    devDependencies:\n      jest: {version: 29.7.0}\n"},
		"pnpm 5":  {"pnpm-lock.yaml", "importers:\n  web:\n    devDependencies:\n      jest: 29.7.0_a@1.0.0\n"},
		"bun":     {"bun.lock", `{"workspaces": {"web": {"name": "web",},}, "packages": {"jest": ["jest@27.0.0"], "web/jest": ["jest@29.7.0", "", {}],}}`},
		"yarn 1":  {"yarn.lock", "jest@^27:\n  version \"27.0.0\"\n\njest@^29.0.0, jest@^29.1.0:\n  version \"29.7.0\"\n"},
		"yarn 4":  {"yarn.lock", "\"jest@npm:^29.0.0, jest@npm:^29.1.0\":\n  version: 29.7.0\n\n\"jest@npm:^30\":\n  version: 30.0.0\n"},
	} {
		for _, saved := range []string{lock[1], "\ufeff" + strings.ReplaceAll(lock[1], "\n", "\r\n")} {
			r := recordOf(t, files{"package.json": "{}", "web/package.json": `{"devDependencies": {"jest": "^29.1.0"}}`, lock[0]: saved})
			if got := r.Locked("web/src", "jest"); got != "29.7.0" || len(r.Problems()) > 0 {
				t.Errorf("%s: got %q, %v", name, got, r.Problems())
			}
		}
	}
}

func TestBrokenLockFileGivesANotice(t *testing.T) {
	r := recordOf(t, files{"package.json": `{"devDependencies": {"jest": "29"}}`, "package-lock.json": "<<<<<<< HEAD"})
	if got := r.Locked(".", "jest"); got != "" || len(r.Problems()) != 1 {
		t.Errorf("got %q, %v", got, r.Problems())
	}
}

func TestStray(t *testing.T) {
	for _, root := range []files{
		{"package.json": `{"workspaces": ["./apps/*", "!apps/old"]}`},
		{"package.json": `{"workspaces": {"packages": ["apps/web/"]}}`},
		{"package.json": "{}", "pnpm-workspace.yaml": "packages:\n  - apps/**\n  - '!apps/old'\n"},
	} {
		root["apps/web/package.json"], root["apps/old/package.json"] = "{}", "{}"
		if r := packagesOf(t, root); r.At("apps/web").Stray() || !r.At("apps/old").Stray() || r.At(".").Stray() {
			t.Errorf("wrong members for %v", root)
		}
	}
}

func TestTheTreeSeesChangesAndARecordDoesNot(t *testing.T) {
	tree := treeOf(t, files{"package.json": `{"name": "old"}`, "a/b.ts": "", "a.ts": "", "a0/c.ts": ""})
	record := tree.Record()
	record.ManifestIn(".")
	testenv.WriteFile(t, tree.Root, "package.json", `{"name": "new"}`)
	if live, kept := tree.ManifestIn(".").Name, record.ManifestIn(".").Name; live != "new" || kept != "old" {
		t.Errorf("got %q and %q", live, kept)
	}
	if under := tree.Under("a"); !slices.Equal(under, []string{"a/b.ts"}) || tree.Exists("") || record.Exists("") {
		t.Errorf("got %v", under)
	}
}

func TestVersionIsTheInstalledThenTheLockedThenTheLowest(t *testing.T) {
	tree := treeOf(t, files{
		"package.json":                `{"devDependencies": {"a": "^1", "b": "^2", "c": ">= 3.1", "d": "workspace:*", "odd": 5}}`,
		"node_modules/a/package.json": `{"version": "1.9.0"}`,
		"node_modules/e/package.json": `{"version": "5.0.0"}`,
		"package-lock.json":           `{"packages": {"node_modules/a": {"version": "1.2.0"}, "node_modules/b": {"version": "2.2.0"}}}`,
		"composer.json":               `{"require": {"x/y": "^10.1", "x/z": "^2"}, "require-dev": []}`,
		"composer.lock":               `{"packages-dev": [{"name": "x/y", "version": "v10.5.1"}]}`,
	})
	for _, view := range []*View{tree.View, tree.Record()} {
		for name, want := range map[string]string{"a": "1.9.0", "b": "2.2.0", "c": "3.1.0", "d": "", "e": "", "odd": "", "x/y": "10.5.1", "x/z": "2.0.0"} {
			if got := view.Version("src", name) + view.ComposerVersion("src", name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
	if !AtLeast("14.0.0-beta.1", "14") || AtLeast("1.9.0", "1.45") || AtLeast("", "0") {
		t.Error("versions compare wrongly")
	}
}

func TestPackageManager(t *testing.T) {
	for want, contents := range map[string]files{
		"npm":  {"package.json": `{"packageManager": "rm -rf@1"}`},
		"pnpm": {"package.json": `{"packageManager": "pnpm@10.0.0"}`, "web/package.json": "{}"},
		"yarn": {"pnpm-lock.yaml": "", "web/yarn.lock": ""},
		"bun":  {"bun.lockb": "\x00\x00"},
	} {
		if got := recordOf(t, contents).PackageManager("web"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestConfigsAreFoundByNameAndInScripts(t *testing.T) {
	view := recordOf(t, files{
		"jest-e2e.json": "", "jest.config.cjs": "", "jest.config.test.js": "", "jest.setup.js": "", "jest.unit.config.ts": "", "jester.config.js": "",
		"package.json": `{"scripts": {"test": "eslint -c a.js && A=1 jest -c 'my tests/b.js'; npx jest --config=c.js # --config d.js"}}`,
	})
	if got := view.Configs(".", "jest"); !slices.Equal(got, []string{"jest-e2e.json", "jest.config.cjs", "jest.unit.config.ts"}) || view.MainConfig(".", "jest") != "jest.config.cjs" {
		t.Errorf("got %v", got)
	}
	if got := view.ManifestIn(".").ScriptConfigs("test", "jest"); !slices.Equal(got, []string{"my tests/b.js", "c.js"}) {
		t.Errorf("got %v", got)
	}
}

func TestPHPUnitSuites(t *testing.T) {
	settings := recordOf(t, files{"api/phpunit.xml.dist": `<?xml version="1.0" encoding="ISO-8859-1"?><phpunit><testsuites>
		<testsuite name="unit"><directory> ./mods/*/tests </directory><exclude>mods/old</exclude><file>mods/old/Kept.php</file></testsuite>
		<testsuite name="legacy"><directory prefix="test-" suffix=".php">legacy\wp</directory></testsuite></testsuites></phpunit>`}).PHPUnitAround("api/mods")
	for file, want := range map[string]string{
		"mods/a/tests/x/ATest.php": "unit", "mods/old/tests/ATest.php": "", "mods/old/Kept.php": "unit", "mods/a/tests/Helper.php": "",
		"legacy/wp/test-a.php": "legacy", "legacy/wp/a.php": "",
	} {
		got := ""
		if suite := settings.SuiteOf("api/" + file); suite != nil {
			got = suite.Name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

func FuzzLockFiles(f *testing.F) {
	f.Add("a@^1, \"a@npm:2\":\n  version \"1.0.0\"\n")
	f.Add(`{"packages": {"a": ["a@1.0.0"]}}`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, format := range lockFormats {
			if format.parse == nil {
				continue
			}
			if versions, err := format.parse(content); err == nil && len(versions("web", "a", "^1")) > 3*len(content) {
				t.Errorf("%s makes a version up", format.name)
			}
		}
	})
}
