package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestPagesInChromium writes each command's HTML report, and uses it in a browser. With -artifacts, the screenshots are kept.
func TestPagesInChromium(t *testing.T) {
	params := withRealRunners(t, "../../testdata/pages")
	check, err := filepath.Abs("../../testdata/pages/check.cjs")
	if err != nil {
		t.Fatal(err)
	}
	setup, screenshots := params.Setup, t.ArtifactDir()
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("CHECK", check)
		env.Setenv("SCREENSHOTS", screenshots)
		return setup(env)
	}
	testscript.Run(t, params)
}
