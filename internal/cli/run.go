package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/lint/cache"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/suite/flaky/flakyreport"
	"github.com/testvet/testvet/internal/suite/history"
	"github.com/testvet/testvet/internal/suite/run"
	"github.com/testvet/testvet/internal/suite/run/runreport"
)

type runFlags struct {
	run.Options
	tiers            map[runner.Tier]*bool
	all, dryRun, yes bool
	shard            string
	from             []string
	timeout          time.Duration
	output           *outputFlags
}

func newRunCommand() *cobra.Command {
	f := &runFlags{tiers: map[runner.Tier]*bool{}}
	command := &cobra.Command{
		Use:   "run [PATH...] [-- RUNNER_ARGS]",
		Short: "Run the tests tier by tier, and say why each one failed",
		Long: "Run the project's own test runners tier by tier, classify each failure, and report failures,\n" +
			"coverage and lint findings together. Without a tier flag, unit, integration and e2e run.\n\n" +
			"Exit codes: 0 passed, 1 tests failed or a threshold was missed, 2 the tests could not all be run.",
		Example: `  testvet run --dry-run
  testvet run --unit src/cart -- --bail=1
  testvet run --yes --keep-going --format sarif:testvet.sarif
  testvet run --retry 2 --changed origin/main
  testvet run --shard 2/4 --timings timings.json --save-reports reports
  testvet run --from reports --timings timings.json`,
		RunE: f.execute,
	}
	flags := command.Flags()
	for _, tier := range runner.Tiers() {
		f.tiers[tier] = flags.Bool(string(tier), false, "run the "+string(tier)+" tier")
	}
	flags.BoolVar(&f.all, "all", false, "run all five tiers")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the plan and stop")
	flags.BoolVarP(&f.yes, "yes", "y", false, "approve the plan without asking; this approves no fix")
	flags.BoolVar(&f.Fix, "fix", false, "apply the fixes that the health checks and failures call for, and rerun")
	flags.BoolVar(&f.KeepGoing, "keep-going", false, "run the later tiers even if over 80% of one fails")
	flags.IntVar(&f.Workers, "workers", 0, "let each runner use `N` workers")
	flags.StringVar(&f.shard, "shard", "", "run only part `I/N` of the tests")
	flags.StringVar(&f.Timings, "timings", "", "balance shards by the durations in `FILE`, which --from and unsharded runs renew")
	flags.IntVar(&f.Retry, "retry", 0, "run a failed test up to `N` more times; one that then passes gives a warning")
	flags.StringVar(&f.ChangedRev, "changed", "", "run only the tests that the changes since `REV` can reach")
	flags.DurationVar(&f.timeout, "timeout", 0, "end a runner that takes longer than `DURATION` (default 30m)")
	flags.BoolVar(&f.NoCoverage, "no-coverage", false, "do not measure coverage")
	flags.StringVar(&f.NewFromRev, "new-from-rev", "", "list the lines changed since `REV` that no test reaches")
	flags.StringVar(&f.SaveTo, "save-reports", "", "keep the runners' own reports in `DIR`, for --from")
	flags.StringArrayVar(&f.from, "from", nil, "read existing `REPORT` files or folders instead of running tests")
	f.output = addOutputFlags(command, "text", "json", "sarif", "html", "markdown", "github", "junit")
	addConfigFlag(command)
	for _, name := range []string{"dry-run", "fix", "shard", "save-reports", "workers", "retry", "changed"} {
		command.MarkFlagsMutuallyExclusive("from", name)
	}
	return command
}

func (f *runFlags) execute(command *cobra.Command, arguments []string) error {
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		arguments, f.Args = arguments[:dash], arguments[dash:]
	}
	if len(f.from) > 0 {
		f.from, arguments = append(f.from, arguments...), nil
	}
	if err := f.resolve(command, arguments); err != nil {
		return err
	}
	if len(f.from) > 0 {
		result, err := run.FromReports(command.Context(), f.Options, f.from)
		if err != nil {
			return err
		}
		return f.report(command, result)
	}
	session, err := run.Prepare(command.Context(), f.Options)
	if err != nil {
		return err
	}
	if f.dryRun {
		return f.writePlan(command, session)
	}
	if err := f.approve(command, session); err != nil {
		return err
	}
	return f.report(command, session.Execute(command.Context()))
}

// resolve completes the options from the flags, the config and the terminal.
func (f *runFlags) resolve(command *cobra.Command, paths []string) error {
	place, err := locatePaths(command, paths, true)
	if err != nil {
		return err
	}
	if f.Config, err = loadConfig(command, place.root, place.configDir); err != nil {
		return err
	}
	f.Root, f.Log, f.LintCache = place.root, command.ErrOrStderr(), cache.Folder()
	f.Timeout, f.DebtFile = cmp.Or(f.timeout, runnerTimeout(f.Config)), debtPath(f.Root, f.Config)
	if !slices.Contains(place.paths, ".") && len(f.from) == 0 {
		f.Paths = place.paths
	}
	f.Tiers = slices.DeleteFunc(runner.Tiers(), func(tier runner.Tier) bool { return !f.all && !*f.tiers[tier] })
	if terminal.Is(command.InOrStdin()) && terminal.Is(f.Log) {
		f.Prompter = terminal.NewPrompter(command.InOrStdin(), f.Log)
	}
	if !command.Flags().Changed("retry") {
		f.Retry = f.Config.Run.Retry
	}
	if f.Workers < 0 || f.Timeout < 0 || f.Retry < 0 {
		return errors.New("--workers, --timeout and --retry cannot be negative")
	}
	if command.Flags().Changed("changed") && f.ChangedRev == "" {
		return errors.New("--changed needs a revision, such as origin/main")
	}
	if f.shard != "" {
		if f.Shard, err = runner.ParseShard(f.shard); err != nil {
			return err
		}
	}
	return f.resolvePaths()
}

func (f *runFlags) resolvePaths() (err error) {
	for i := range f.from {
		if f.from[i], err = realPath(f.from[i]); err != nil {
			return err
		}
	}
	written := []string{f.DebtFile, f.DebtFile + ".lock", f.reportFolder()}
	for _, file := range []*string{&f.SaveTo, &f.Timings} {
		if *file != "" {
			if *file, err = realPath(*file); err != nil {
				return err
			}
			written = append(written, *file)
		}
	}
	for _, destination := range f.output.destinations() {
		if file, err := realPath(destination.file); err == nil && destination.file != "" {
			written = append(written, file)
		}
	}
	for _, file := range written {
		if relative, err := filepath.Rel(f.Root, file); err == nil && filepath.IsLocal(relative) {
			f.Outputs = append(f.Outputs, filepath.ToSlash(relative))
		}
	}
	return nil
}

func (f *runFlags) reportFolder() string {
	folder := filepath.FromSlash(cmp.Or(f.Config.Run.ReportDir, history.Folder+"/reports"))
	if filepath.IsAbs(folder) {
		return folder
	}
	return filepath.Join(f.Root, folder)
}

func (f *runFlags) writePlan(command *cobra.Command, session *run.Session) error {
	plan, notices := session.Plan()
	refuse := func(io.Writer) error { return errors.New("a dry run has no findings; use --format text or json") }
	return f.output.write(command, writers{
		"text":  func(w io.Writer) error { return runreport.Plan(w, plan, notices) },
		"json":  func(w io.Writer) error { return runreport.PlanJSON(w, plan, notices) },
		"sarif": refuse, "html": refuse, "markdown": refuse, "github": refuse, "junit": refuse,
	})
}

func (f *runFlags) report(command *cobra.Command, result *run.Result) error {
	saved, err := f.saveMarkdown(result)
	if err != nil {
		result.Notices = append(result.Notices, finding.Notice{File: ".", Message: fmt.Sprintf("the Markdown report is incomplete: %v", err)})
	}
	document := func(format string) report.Document {
		if format == "text" {
			return runreport.Document(result, f.Root, saved)
		}
		d := runreport.Document(result, f.Root, "")
		if format == "html" {
			d.Body = append(append(d.Body, flakyreport.History(context.WithoutCancel(command.Context()), f.Root)...), runreport.LintFindings(result))
		}
		return d
	}
	err = f.output.writeDocument(command, document, writers{
		"json":   func(w io.Writer) error { return runreport.JSON(w, result) },
		"sarif":  f.output.sarif(command, result.Reports()...),
		"github": func(w io.Writer) error { return runreport.GitHub(w, result) },
		"junit":  func(w io.Writer) error { return runreport.JUnit(w, result) },
	})
	switch {
	case err != nil:
		return err
	case command.Context().Err() != nil:
		return errors.New("the run was interrupted; the report has the tests that had finished")
	case result.Status == run.Fail:
		return errFindings
	case result.Status == run.Incomplete:
		return errors.New("not all that was asked for was tested: " + runreport.Shortfall(result))
	}
	return nil
}

// saveMarkdown returns the report's path from the working folder.
func (f *runFlags) saveMarkdown(result *run.Result) (string, error) {
	// A run without a single test has no history record, which would have written this.
	ignore := filepath.Join(f.Root, history.Folder, ".gitignore")
	if _, err := os.Stat(ignore); err != nil && f.Config.Run.ReportDir == "" {
		if err := atomicfile.Write(ignore, []byte("*\n")); err != nil {
			return "", err
		}
	}
	file, err := runreport.Save(f.reportFolder(), f.Root, result)
	if workingDir, wdErr := os.Getwd(); wdErr == nil && file != "" {
		if relative, relErr := filepath.Rel(workingDir, file); relErr == nil {
			return relative, err
		}
	}
	return file, err
}
