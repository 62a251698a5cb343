package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"testvet": main})
}

// TestScripts runs testdata/scripts/<command>/*.txtar against the real command line.
// In a script, `exits N ARG...` runs testvet and checks its exit code.
func TestScripts(t *testing.T) {
	folders, err := filepath.Glob("../../testdata/scripts/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir: folder,
				Setup: func(env *testscript.Env) error {
					env.Setenv("TESTVET_CACHE", t.TempDir())
					return nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
			})
		})
	}
}

func exits(script *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := script.Exec("testvet", args[1:]...); err != nil {
		got = err.Error()
	}
	if got != args[0] && got != "exit status "+args[0] {
		script.Fatalf("got %s, want exit status %s", got, args[0])
	}
}
