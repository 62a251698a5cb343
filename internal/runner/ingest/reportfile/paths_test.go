package reportfile

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func project(t *testing.T, dir string) (*Project, string) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"go.mod":                {Data: []byte("module example.org/fleet\n")},
		"tools/go.mod":          {Data: []byte("module example.org/tools\n")},
		"web/test/door.test.ts": {},
		"web/e2e/gate.spec.ts":  {},
		"web/e2e/twin.spec.ts":  {},
		"api/e2e/twin.spec.ts":  {},
		"net.js":                {},
	})
	if err != nil {
		t.Fatal(err)
	}
	return NewProject(root, filepath.Join(root, dir)), root
}

func TestPathsFromAnotherMachine(t *testing.T) {
	p, root := project(t, ".")
	paths := p.Paths([]string{`D:\a\fleet\web\test\door.test.ts`, "/builds/77/web/test/door.test.ts"})
	for reported, want := range map[string]string{
		`D:\a\fleet\web\src\gone.ts`:                "web/src/gone.ts",
		"file:///builds/77/web/my%20door.ts?t=1":    "web/my door.ts",
		filepath.Join(root, "web/e2e/gate.spec.ts"): "web/e2e/gate.spec.ts",
		"/usr/lib/node/net.js":                      "/usr/lib/node/net.js",
		"node:net":                                  "node:net",
		"gate.spec.ts":                              "web/e2e/gate.spec.ts",
		"webpack://fleet/./e2e/gate.spec.ts":        "web/e2e/gate.spec.ts",
		"twin.spec.ts":                              "twin.spec.ts",
	} {
		if got := paths.File(reported); got != want {
			t.Errorf("%s: got %s, want %s", reported, got, want)
		}
	}
}

func TestRelativePathsStartWhereTheToolRan(t *testing.T) {
	p, _ := project(t, "api")
	if got := p.Paths(nil).File("res://e2e/twin.spec.ts"); got != "api/e2e/twin.spec.ts" {
		t.Errorf("got %s", got)
	}
}

func TestFilesThatAreNotHereKeepOneName(t *testing.T) {
	p, _ := project(t, ".")
	for _, file := range []string{"/ci/build-1/tests/Unit/OldTest.php", "/app/tests/Unit/OldTest.php"} {
		if got := p.Paths([]string{file}).File(file); got != "tests/Unit/OldTest.php" {
			t.Errorf("%s: got %s", file, got)
		}
	}
}

func TestGoPath(t *testing.T) {
	p, _ := project(t, ".")
	for importPath, want := range map[string]string{
		"example.org/fleet":          ".",
		"example.org/fleet/door":     "door",
		"example.org/tools/gen/a.go": "tools/gen/a.go",
		"example.org/fleetwood":      "example.org/fleetwood",
	} {
		if got := p.GoPath(importPath); got != want {
			t.Errorf("%s: got %s, want %s", importPath, got, want)
		}
	}
}
