package main

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/testvet/testvet/internal/base/testenv"
)

// TestFixesKeepResults runs a Vitest, React and jsdom suite before and after it is fixed.
func TestFixesKeepResults(t *testing.T) {
	modules, project := testenv.NodeModules(t, "runners"), t.TempDir()
	if err := os.CopyFS(project, os.DirFS("../../testdata/fixsuite")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(modules, filepath.Join(project, "node_modules")); err != nil {
		t.Fatal(err)
	}
	before, sources := vitestResults(t, project), testSources(t, project, "safe.test.jsx")
	for name, passed := range before {
		if passed == strings.HasPrefix(name, "fails: ") {
			t.Errorf("before any fix, %q has passed = %v", name, passed)
		}
	}

	runIn(t, project, "testvet", "lint", "--preset", "compat", "--fix")
	for i, fixed := range testSources(t, project, "safe.test.jsx") {
		if fixed == sources[i] {
			t.Errorf("--fix did not change test(%s", fixed)
		}
	}
	// The traps must hold under unsafe fixes too.
	runIn(t, project, "testvet", "lint", "--preset", "compat", "--fix", "--unsafe-fixes", "traps.test.jsx")
	if after := vitestResults(t, project); !maps.Equal(before, after) {
		t.Errorf("results changed (-before +after):\n%s", cmp.Diff(before, after))
	}
}

// runIn accepts exit code 1, which means findings or failed tests.
func runIn(t *testing.T, folder, program string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = folder, append(os.Environ(), "TESTVET_CACHE="+t.TempDir())
	if output, err := command.CombinedOutput(); err != nil && command.ProcessState.ExitCode() != 1 {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}

// vitestResults returns whether each test passed.
func vitestResults(t *testing.T, project string) map[string]bool {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.json")
	runIn(t, project, testenv.Program(t, "node"), "node_modules/vitest/vitest.mjs", "run", "--no-cache", "--reporter=json", "--outputFile="+path)
	var report struct {
		TestResults []struct {
			Name, Message    string
			AssertionResults []struct{ Title, Status string }
		}
	}
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &report) != nil || len(report.TestResults) != 3 {
		t.Fatalf("Vitest did not report on three files: %v\n%s", err, data)
	}
	passed := map[string]bool{}
	for _, file := range report.TestResults {
		if len(file.AssertionResults) == 0 {
			t.Fatalf("%s did not load: %s", file.Name, file.Message)
		}
		for _, test := range file.AssertionResults {
			passed[test.Title] = test.Status == "passed"
		}
	}
	return passed
}

func testSources(t *testing.T, project, file string) []string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(project, file))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(text), "\ntest(")[1:]
}
