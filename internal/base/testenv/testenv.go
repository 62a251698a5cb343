// Package testenv gives tests their files and tools. Those that need more than Go and a C compiler
// skip under a plain `go test`; with TESTVET_INTEGRATION=1, as in CI, a missing tool fails them instead.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Integration skips the test unless integration tests were asked for.
func Integration(t testing.TB, needs string) {
	t.Helper()
	if os.Getenv("TESTVET_INTEGRATION") != "1" {
		t.Skipf("needs %s; run .ci/run, or set TESTVET_INTEGRATION=1", needs)
	}
}

// Program returns the path of a program that .ci/run installed, or else of the one on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	Integration(t, name)
	if path, err := exec.LookPath(filepath.Join(Tools(t), "bin", name)); err == nil {
		return path
	}
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%s is not installed; run `.ci/run install`", name)
	}
	return path
}

// NodeModules returns the node_modules folder that `npm_install .ci/<tree>` filled.
func NodeModules(t testing.TB, tree string) string {
	t.Helper()
	Program(t, "node")
	folder := filepath.Join(Tools(t), "npm", tree, "node_modules")
	if _, err := os.Stat(folder); err != nil {
		t.Fatalf("the npm packages of .ci/%s are not installed; run `.ci/run install`", tree)
	}
	return folder
}

// Tools returns the folder that .ci/run installs into.
func Tools(t testing.TB) string {
	t.Helper()
	if folder := os.Getenv("TOOLS"); folder != "" {
		return folder
	}
	home, err := os.UserHomeDir()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(home, ".cache", "testvet-ci")
}
