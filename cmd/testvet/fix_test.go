package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestFix runs testdata/fix/*.txtar. Each fixes a small project, and then plants faults that must still fail it.
func TestFix(t *testing.T) {
	testscript.Run(t, withRealRunners(t, "../../testdata/fix"))
}
