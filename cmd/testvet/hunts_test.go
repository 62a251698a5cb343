package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/testvet/testvet/internal/testenv"
)

// TestHunts runs testdata/hunts/*.txtar, which plant faults in projects for real runners.
// `reproduces` runs the first reproduce command that the last command printed, and wants it to fail.
func TestHunts(t *testing.T) {
	modules, chromium := testenv.NodeModules(t, "runners"), testenv.Program(t, "chromium")
	phpunit := testenv.Program(t, "phpunit")
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/hunts",
		Setup: func(env *testscript.Env) error {
			for name, value := range map[string]string{
				"MODULES": modules, "CHROMIUM": chromium, "PHPUNIT": phpunit, "GOCACHE": strings.TrimSpace(string(goCache)),
				"HOME": t.TempDir(), "TMPDIR": os.TempDir(), "TESTVET_CACHE": filepath.Join(t.TempDir(), "cache"),
			} {
				env.Setenv(name, value)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "reproduces": reproduces},
	})
}

func reproduces(script *testscript.TestScript, _ bool, _ []string) {
	_, rest, found := strings.Cut(script.ReadFile("stdout"), "  reproduce ")
	command, _, _ := strings.Cut(rest, "\n")
	if !found || script.Exec("sh", "-c", command) == nil {
		script.Fatalf("the command %q does not fail", command)
	}
}
