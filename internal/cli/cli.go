// Package cli maps flags to the commands' logic, and their outcomes to exit codes.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/process"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/lint/lsp"
)

const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2
)

// errFindings ends a command that did its job and has reported findings or failed tests.
var errFindings = errors.New("findings were reported")

// releaseVersion is set by the linker in release builds.
var releaseVersion string

// Main runs the command that the process's arguments name, and returns the exit code.
func Main() int {
	ctx := process.OnSignals(func(cause error) {
		fmt.Fprintln(os.Stderr, "testvet:", cause)
		os.Exit(exitTrouble)
	})
	err := newRootCommand().ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	}
	message := err.Error()
	if root, _, err := projectRoot(); err == nil {
		message = secret.Load(root).Mask(message)
	}
	for line := range strings.SplitSeq("testvet: "+message, "\n") {
		fmt.Fprintln(os.Stderr, escape.Terminal(line))
	}
	if errors.Is(err, lsp.ErrNoShutdown) {
		return exitFindings // the protocol asks for 1
	}
	return exitTrouble
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "testvet [PATH...]",
		Short: "Find the tests that will flake, mislead or rot",
		Long:  "testvet finds the tests that will flake, mislead or rot. Without a command, it lints.",
		Example: `  testvet                        # lint the tests under this folder
  testvet --fix
  testvet explain flaky/fixed-wait
  testvet run                    # run the tests, and classify each failure`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(flagError)
	makeLint(root)
	root.AddCommand(
		newLintCommand(),
		newRulesCommand(),
		newExplainCommand(),
		newAuditCommand(),
		newRunCommand(),
		newFlakyCommand(),
		newQuarantineCommand(),
		newFixCommand(),
		newDebtCommand(),
		newBatchCommand(),
		newInitCommand(),
		newLSPCommand(),
	)
	return root
}

func version() string {
	if releaseVersion != "" {
		return releaseVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
