package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/baseline"
	"github.com/testvet/testvet/internal/cache"
	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/gitrepo"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/report/html"
	"github.com/testvet/testvet/internal/terminal"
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
	noCache, passWithNoTests            bool
}

func newLintCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Find flaky, misleading and bloated tests by reading them (the default command)",
		Long: `Lint reads the tests under each PATH, or under the working folder, and runs none of the project's code.
It exits with 0 if it is content, 1 for findings, and 2 if it could not do the job.`,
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
		output: addOutputFlags(command, "text", "json", "sarif", "github", "gitlab", "checkstyle", "junit", "html"),
		failOn: addFailOnFlag(command),
		preset: addPresetFlag(command),
	}
	addConfigFlag(command)
	flags := command.Flags()
	flags.StringSliceVar(&f.enableOnly, "enable-only", nil, "run only these `RULES`: ids, aliases or family/*, separated by commas")
	flags.BoolVar(&f.notes, "notes", false, "list each note, instead of one count for each rule")
	flags.BoolVar(&f.statistics, "statistics", false, "print one count for each rule, instead of the findings")
	flags.BoolVar(&f.fix, "fix", false, "apply the fixes that cannot change a test's result")
	flags.BoolVar(&f.unsafeFixes, "unsafe-fixes", false, "apply all fixes, also those that can change a test's result")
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
	defer collectLessOften()()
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

// lintJob is one use of the command.
type lintJob struct {
	*lintFlags
	command *cobra.Command
	options lint.Options
	paths   []string

	linter *lint.Linter
	result *lint.Result
	fixed  int
}

func (f *lintFlags) prepare(command *cobra.Command, arguments []string) (*lintJob, error) {
	if f.stdinFilename != "" {
		arguments = []string{f.stdinFilename}
	}
	place, err := locatePaths(command, arguments, f.stdinFilename == "")
	if err != nil {
		return nil, err
	}
	job := &lintJob{lintFlags: f, command: command, paths: place.paths}
	job.options = lint.Options{Root: place.root, Preset: *f.preset, EnableOnly: f.enableOnly, ReportUnusedIgnores: f.unusedIgnores}
	if !f.noCache {
		job.options.Cache = cache.Folder()
	}
	if job.options.Config, err = loadConfig(command, place.root, place.configDir); err != nil {
		return nil, err
	}
	if f.stdinFilename != "" {
		if job.options.Overlay, err = readInput(command.InOrStdin(), place.paths[0]); err != nil {
			return nil, err
		}
	}
	switch {
	case f.updateBaseline || f.noBaseline:
	case f.baseline != "":
		job.options.Baseline, err = baseline.Load(f.baseline)
	default:
		job.options.Baseline, err = lint.LoadBaseline(place.root, job.options.Config)
	}
	return job, err
}

// lint looks at the files as they are now.
func (j *lintJob) lint() (err error) {
	ctx := j.command.Context()
	j.options.Progress = terminal.StartProgress(j.command.ErrOrStderr(), "finding files", 0)
	defer j.options.Progress.Stop()
	if j.newFromRev != "" {
		if j.options.NewSince, err = gitrepo.ChangesSince(ctx, j.options.Root, j.newFromRev); err != nil {
			return err
		}
	}
	if j.linter, err = lint.New(j.options); err != nil {
		return err
	}
	j.result, err = j.linter.Run(ctx, j.paths...)
	return err
}

func (j *lintJob) report() error {
	result := j.result.Report
	for _, path := range j.result.Passed {
		if !j.passWithNoTests {
			result.Notices = append(result.Notices, finding.Notice{File: path, Message: j.whyPassed(path)})
		}
	}
	outcome := report.Outcome{Ignored: j.result.Ignored, Baselined: j.result.Baselined, Unchanged: j.result.Unchanged, Fixed: j.fixed}
	sources := report.Sources{Root: j.options.Root, Overlay: map[string]string{}}
	for path, file := range j.options.Overlay {
		sources.Overlay[path] = file.Text
	}
	text := report.TextOptions{Sources: sources, Outcome: outcome, Statistics: j.statistics,
		ShowNotes: j.notes || j.failOn.level == finding.Note || len(j.enableOnly) > 0}
	nothingLinted := j.checkSomethingWasLinted()
	result.Incomplete = nothingLinted != nil
	if nothingLinted != nil && len(result.Notices) == 0 && len(j.output.chosen) == 0 {
		return nothingLinted
	}
	err := j.output.write(j.command, writers{
		"text":       func(w io.Writer) error { return report.Text(w, result, text) },
		"json":       func(w io.Writer) error { return report.JSON(w, result, outcome) },
		"sarif":      func(w io.Writer) error { return j.output.writeSARIF(j.command, w, sources, result) },
		"github":     func(w io.Writer) error { return report.GitHub(w, result) },
		"gitlab":     func(w io.Writer) error { return report.GitLab(w, result) },
		"checkstyle": func(w io.Writer) error { return report.Checkstyle(w, result) },
		"junit":      func(w io.Writer) error { return report.JUnit(w, result) },
		"html": func(w io.Writer) error {
			return html.Write(w, html.Page{Command: "lint", Reports: []finding.Report{result}}, sources)
		},
	})
	if err = errors.Join(err, nothingLinted); err != nil {
		return err
	}
	return j.failOn.outcome(result.Findings)
}

func (j *lintJob) whyPassed(path string) string {
	if j.options.Config.Exclude.Match(path) {
		return fmt.Sprintf("not analysed: %s excludes it; remove its pattern from `exclude` to lint it", j.options.Config.File)
	}
	return "not analysed: it is generated, or no runner takes it for a test; if it is one, list it under `tests` in .testvet.yml"
}

func (j *lintJob) checkSomethingWasLinted() error {
	switch result := j.result.Report; {
	case result.Files > 0 || len(result.Findings) > 0 || j.passWithNoTests && len(result.Notices) == 0:
		return nil
	case len(result.Notices) > 0:
		return errors.New("no test file could be analysed; the notices say why")
	}
	return fmt.Errorf("no test file found in %s; name the folder that holds the tests, list them under `tests` in .testvet.yml, "+
		"or allow this with --pass-with-no-tests", describePaths(j.options.Root, j.paths))
}

func (j *lintJob) updateBaseline() error {
	j.printNotices(j.result.Report.Notices)
	if err := j.checkSomethingWasLinted(); err != nil {
		return err
	}
	file := j.baseline
	if file == "" {
		file = lint.BaselinePath(j.options.Root, j.options.Config)
	}
	count, err := j.result.UpdateBaseline(j.command.Context(), file, j.paths)
	if err == nil {
		j.log("%s now holds %s. Commit it: only new findings will be reported.", file, report.Count(count, "finding"))
	}
	return err
}
