package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/lint/baseline"
)

type lintFlags struct {
	output *outputFlags
	failOn *failOnFlag
	preset *string

	enableOnly                          []string
	baseline, newFromRev, stdinFilename string
	updateBaseline, noBaseline          bool
	fix, unsafeFixes, diff              bool
	notes, statistics, unusedIgnores    bool
	noCache, passWithNoTests, expand    bool
}

func newLintCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find flaky, misleading and bloated tests by reading them (the default command)",
		Long: `Lint reads the tests under each PATH, or under the working folder, and runs none of the project's code.
Exit codes: 0 clean, 1 findings at or above --fail-on, 2 it could not do the job.`,
		Example: `  testvet lint
  testvet lint src/cart e2e/checkout.spec.ts
  testvet lint --enable-only flaky/fixed-wait --notes
  testvet lint --diff                         # preview the fixes; --fix applies them
  testvet lint --update-baseline              # accept today's findings, fail on new ones
  testvet lint --new-from-rev origin/main
  testvet lint --format github --format sarif:testvet.sarif`,
	}
	makeLint(command)
	return command
}

// makeLint gives a command lint's flags and action. The root command has them too.
func makeLint(command *cobra.Command) {
	f := &lintFlags{
		output: addOutputFlags(command, "text", "json", "sarif", "github", "gitlab", "checkstyle", "junit", "html", "markdown"),
		failOn: addFailOnFlag(command),
		preset: addPresetFlag(command),
	}
	addConfigFlag(command)
	flags := command.Flags()
	flags.StringSliceVar(&f.enableOnly, "enable-only", nil, "run only these `RULES`: ids, aliases or family/*, separated by commas")
	flags.BoolVar(&f.notes, "notes", false, "list each note, instead of one count for each rule")
	flags.BoolVar(&f.expand, "expand", false, "list each finding, however many one rule has in a file")
	flags.BoolVar(&f.statistics, "statistics", false, "print one count for each rule, instead of the findings")
	flags.BoolVar(&f.fix, "fix", false, "apply the fixes that cannot change a test's result")
	flags.BoolVar(&f.unsafeFixes, "unsafe-fixes", false, "like --fix, with the fixes that can change a test's result; --diff previews them")
	flags.BoolVar(&f.diff, "diff", false, "print the fixes as a patch, and write nothing")
	flags.StringVar(&f.baseline, "baseline", "", "hide the findings in this `FILE` (default "+baseline.FileName+", if it exists)")
	flags.BoolVar(&f.updateBaseline, "update-baseline", false, "write today's findings to the baseline")
	flags.BoolVar(&f.noBaseline, "no-baseline", false, "show the findings that the baseline hides")
	flags.StringVar(&f.newFromRev, "new-from-rev", "", "show only the findings that changes since the git `REVISION` brought")
	flags.BoolVar(&f.unusedIgnores, "report-unused-ignores", false, "report testvet:ignore comments that hide nothing")
	flags.StringVar(&f.stdinFilename, "stdin-filename", "", "lint standard input as if it were this `FILE`")
	flags.BoolVar(&f.noCache, "no-cache", false, "neither read nor write the result cache")
	flags.BoolVar(&f.passWithNoTests, "pass-with-no-tests", false, "do not fail if no test file is found, as a commit hook needs")
	_ = command.RegisterFlagCompletionFunc("enable-only", completeRules) // see completeWith
	command.Args = cobra.ArbitraryArgs
	command.RunE = f.run
}

func (f *lintFlags) run(command *cobra.Command, arguments []string) error {
	defer lint.CollectLessOften()()
	if err := f.checkCombinations(arguments); err != nil {
		return err
	}
	job, err := f.prepare(command, arguments)
	if err != nil {
		return err
	}
	if err := job.lint(); err != nil {
		return err
	}
	switch {
	case f.updateBaseline:
		return job.updateBaseline()
	case f.diff:
		return job.printDiff()
	case f.stdinFilename != "" && (f.fix || f.unsafeFixes):
		return job.printFixedInput()
	case f.fix || f.unsafeFixes:
		if err := job.applyFixes(); err != nil {
			return err
		}
	}
	return job.report()
}

func (f *lintFlags) checkCombinations(arguments []string) error {
	switch fixing := f.fix || f.unsafeFixes || f.diff; {
	case f.updateBaseline && (fixing || f.noBaseline || f.newFromRev != "" || f.stdinFilename != ""):
		return errors.New("--update-baseline records all findings in the saved files; " +
			"use it without --fix, --diff, --no-baseline, --new-from-rev and --stdin-filename")
	case f.noBaseline && f.baseline != "":
		return errors.New("--baseline and --no-baseline contradict each other; use one")
	case f.stdinFilename != "" && (f.newFromRev != "" || len(arguments) > 1 || len(arguments) == 1 && arguments[0] != "-"):
		return errors.New("--stdin-filename lints standard input alone; use it without paths and --new-from-rev")
	case f.stdinFilename == "" && len(arguments) == 1 && arguments[0] == "-":
		return errors.New("to lint standard input, name its file with --stdin-filename")
	case (f.diff || fixing && f.stdinFilename != "") && (len(f.output.chosen) > 0 || f.output.file != ""):
		return errors.New("--diff, and fixes to standard input, print code and no report; use them without --format and --output")
	}
	return nil
}
