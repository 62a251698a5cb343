package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/testvet/testvet/internal/base/testenv"
)

// TestRealRunners runs testdata/runners/*.txtar, one script for each runner that CI installs.
func TestRealRunners(t *testing.T) {
	testscript.Run(t, withRealRunners(t, "../../testdata/runners"))
}

// withRealRunners gives the scripts in a folder $MODULES to link as node_modules, $CHROMIUM and $PHPUNIT,
// and for newer runners $NEW_MODULES, and the folders $NEW_NODE, $NEW_PHPUNIT and $PYTEST to put on the PATH.
func withRealRunners(t *testing.T, folder string) testscript.Params {
	settings := map[string]string{
		"MODULES": testenv.NodeModules(t, "runners"), "CHROMIUM": testenv.Program(t, "chromium"), "PHPUNIT": testenv.Program(t, "phpunit"),
		"NEW_MODULES": testenv.NodeModules(t, "newest"), "NEW_NODE": filepath.Join(testenv.Tools(t), "conda/nodejs/bin"),
		"NEW_PHPUNIT": filepath.Join(testenv.Tools(t), "phpunit11/bin"), "PYTEST": filepath.Join(testenv.Tools(t), "conda/pytest/bin"),
		"HOME": t.TempDir(), "TMPDIR": os.TempDir(), "TESTVET_CACHE": filepath.Join(t.TempDir(), "cache"), "COMPOSER_ALLOW_SUPERUSER": "1",
	}
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	settings["GOCACHE"] = strings.TrimSpace(string(goCache))
	return testscript.Params{
		Dir: folder,
		Setup: func(env *testscript.Env) error {
			for name, value := range settings {
				env.Setenv(name, value)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	}
}
