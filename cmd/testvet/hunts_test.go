package main

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestHunts runs testdata/hunts/*.txtar, which plant faults in projects for real runners.
// `reproduces` runs the first reproduce command that the last command printed, and wants it to fail.
func TestHunts(t *testing.T) {
	params := withRealRunners(t, "../../testdata/hunts")
	params.Cmds["reproduces"] = reproduces
	testscript.Run(t, params)
}

func reproduces(script *testscript.TestScript, _ bool, _ []string) {
	_, rest, found := strings.Cut(script.ReadFile("stdout"), "  reproduce ")
	command, _, _ := strings.Cut(rest, "\n")
	if !found || script.Exec("sh", "-c", command) == nil {
		script.Fatalf("the command %q does not fail", command)
	}
}
