package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/suite/flaky"
	"github.com/testvet/testvet/internal/suite/flaky/flakyreport"
	"github.com/testvet/testvet/internal/suite/flaky/hunt"
	"github.com/testvet/testvet/internal/suite/history"
	"github.com/testvet/testvet/internal/suite/locate"
	"github.com/testvet/testvet/internal/suite/probe"
)

type flakyFlags struct {
	output    *outputFlags
	failOn    verdictFlag
	threshold percentFlag

	folders, names                 []string
	conditions                     conditionsFlag
	report, shuffle, stress, probe bool
	budget, timeout                time.Duration
	runs                           int
	seed                           int64
	newFromRev                     string
}

func newFlakyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "flaky [PATH...] [-- RUNNER_ARGS]",
		Short: "Prove which tests are flaky, and find out why",
		Long: `Flaky judges each test by the history that "testvet run" records, by production/qa/test-history, and by
any reports given with --history. Without history it scans the source for risks. With --runs it makes
the evidence itself, and with --probe it runs the tests under conditions that bring latent flakes out:
late timers, other orders, clocks, zones, locales and draws. It never edits a test.
It exits with 0 unless --fail-on says otherwise; a probe with --new-from-rev or --condition exits
with 1 for a flaky test.`,
		Example: `  testvet flaky
  testvet flaky --history ci-reports --format html --output flaky.html
  testvet flaky --runs 20 --shuffle src/cart        # and find the test that pollutes another
  testvet flaky --runs 50 --stress --test 'takes 10% off'
  testvet flaky --probe --budget 2m                 # and name what makes each test fail
  testvet flaky --probe --new-from-rev origin/main  # keep new flaky tests out`,
	}
	f := &flakyFlags{output: addOutputFlags(command, "text", "json", "sarif", "html", "markdown", "github", "junit"), failOn: "never", threshold: flaky.DefaultThreshold}
	addConfigFlag(command)
	flags := command.Flags()
	flags.StringArrayVar(&f.folders, "history", nil, "also read the JUnit or runner JSON reports in this `DIR`; may be repeated")
	flags.Var(&f.threshold, "threshold", "a test that passes less than this `PERCENT` of its runs is suspect")
	flags.Var(&f.failOn, "fail-on", "exit with 1 for this `VERDICT` or worse: suspect, confirmed, never")
	completeWith(command, "fail-on", "suspect", "confirmed", "never")
	flags.BoolVar(&f.report, "report", false, "write flakiness-report-DATE.md, in production/qa if that exists")
	flags.StringArrayVar(&f.names, "test", nil, "only the test of this `NAME`, or else those whose name holds it; may be repeated")
	flags.IntVar(&f.runs, "runs", 0, "hunt: run the tests `N` times, record the runs, and judge by them")
	flags.StringVar(&f.newFromRev, "new-from-rev", "", "hunt or probe only the tests that were added or edited since the git `REVISION`")
	flags.BoolVar(&f.shuffle, "shuffle", false, "hunt in a different order each time")
	flags.Int64Var(&f.seed, "seed", 0, "shuffle as the hunt did whose first run had this `SEED`")
	flags.BoolVar(&f.stress, "stress", false, "hunt while the CPUs are kept busy, and in Go with the race detector")
	flags.BoolVar(&f.probe, "probe", false, "run the tests under conditions that make latent flakes fail, and name each trigger")
	flags.DurationVar(&f.budget, "budget", 5*time.Minute, "stop the probe after this `DURATION`")
	flags.Var(&f.conditions, "condition", "probe under this one only, as a report spells it: `KIND=VALUE`; may be repeated")
	flags.DurationVar(&f.timeout, "timeout", 0, "end a runner that takes longer than `DURATION` (default 30m), and name the test that hangs")
	command.RunE = f.run
	return command
}

func (f *flakyFlags) check(command *cobra.Command, runnerArgs []string) error {
	switch hunting := command.Flags().Changed("runs"); {
	case hunting && (f.runs < 1 || f.runs > history.MaxRuns):
		return fmt.Errorf("--runs takes a number from 1 to %d, which is all that the history keeps", history.MaxRuns)
	case command.Flags().Changed("seed") && (f.seed < 1 || f.seed > hunt.MaxSeed):
		return fmt.Errorf("--seed takes a number from 1 to %d", hunt.MaxSeed)
	case f.probe && (hunting || f.shuffle || f.stress || f.seed != 0):
		return errors.New("--runs, --shuffle, --seed and --stress belong to a hunt; a probe chooses its own orders and repetitions, within --budget")
	case !f.probe && (command.Flags().Changed("budget") || len(f.conditions) > 0):
		return errors.New("--budget and --condition belong to a probe; add --probe")
	case f.budget <= 0 || f.timeout < 0:
		return errors.New("--budget and --timeout take a time above zero, such as 90s")
	case !hunting && !f.probe && (f.shuffle || f.stress || f.seed != 0 || f.newFromRev != "" || f.timeout != 0 || len(runnerArgs) > 0):
		return errors.New("--shuffle, --seed, --stress, --timeout, --new-from-rev and runner arguments belong to a hunt; add --runs N, such as --runs 20")
	case f.probe && (f.newFromRev != "" || len(f.conditions) > 0) && !command.Flags().Changed("fail-on"):
		f.failOn = "confirmed"
	}
	return nil
}

func (f *flakyFlags) run(command *cobra.Command, arguments []string) error {
	var runnerArgs []string
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		arguments, runnerArgs = arguments[:dash], arguments[dash:]
	}
	if err := f.check(command, runnerArgs); err != nil {
		return err
	}
	request, err := f.request(command, arguments)
	if err != nil {
		return err
	}
	ctx := command.Context()
	if f.runs > 0 || f.probe {
		if request.Hunt, err = f.hunt(command, request, runnerArgs); err != nil {
			return err
		}
		ctx = context.WithoutCancel(ctx) // the runs that finished before Ctrl-C are still reported
	}
	analysis, err := flaky.Examine(ctx, request)
	if err != nil {
		return err
	}
	secret.Load(request.Root).Apply(analysis)
	switch err := f.write(command, request.Root, analysis); {
	case err != nil:
		return err
	case command.Context().Err() != nil:
		return errors.New("the hunt was interrupted; the runs that had finished are recorded")
	case analysis.Doubt() != nil:
		return analysis.Doubt()
	case f.failOn.reachedBy(analysis.Verdict()):
		return errFindings
	case f.newFromRev != "" && f.failOn != "never" && analysis.Probe != nil && analysis.Probe.FilesProbed < analysis.Probe.Files && !analysis.Probe.Finished:
		return errors.New("the budget ended before all the changed tests were probed; raise --budget")
	}
	return nil
}

func (f *flakyFlags) request(command *cobra.Command, arguments []string) (request flaky.Request, err error) {
	place, err := locatePaths(command, arguments, true)
	if err != nil {
		return request, err
	}
	request = flaky.Request{Root: place.root, Names: f.names, Threshold: float64(f.threshold)}
	if len(arguments) > 0 {
		request.Paths = place.paths
	}
	for _, folder := range f.folders {
		absolute, err := resolveArgument(command, folder, true)
		if err != nil {
			return request, fmt.Errorf("--history: %w", err)
		}
		request.Folders = append(request.Folders, absolute)
	}
	request.Config, err = loadConfig(command, place.root, place.configDir)
	return request, err
}

func (f *flakyFlags) hunt(command *cobra.Command, request flaky.Request, runnerArgs []string) (_ *flaky.Hunt, err error) {
	selection := hunt.Selection{Index: locate.New(request.Root), Names: f.names}
	if f.newFromRev != "" {
		if selection.Changes, err = gitrepo.ChangesSince(command.Context(), request.Root, f.newFromRev); err != nil {
			return nil, err
		}
	}
	if f.shuffle && f.seed == 0 {
		f.seed = rand.Int64N(hunt.MaxSeed) + 1
	}
	debtFile, _ := filepath.Rel(request.Root, debtPath(request.Root, request.Config)) // on another drive, it is not in the tree
	plan := runner.Request{Root: request.Root, Paths: request.Paths, Args: runnerArgs, Tiers: request.Config.Run.Tiers}
	timeout, outputs := cmp.Or(f.timeout, runnerTimeout(request.Config)), []string{debtFile, debtFile + ".lock"}
	say := func(step string) { fmt.Fprintln(command.ErrOrStderr(), escape.Terminal(step)) }
	if f.probe {
		return probe.Run(command.Context(), probe.Request{
			Plan: plan, Selection: selection, Budget: f.budget, Conditions: f.conditions, Program: ownName(), Timeout: timeout, Outputs: outputs, Say: say,
		})
	}
	return hunt.Run(command.Context(), hunt.Request{
		Plan: plan, Selection: selection, Repeats: f.runs, Seed: f.seed, Stress: f.stress, Timeout: timeout, Outputs: outputs, Say: say,
	})
}

// ownName is what starts this program again, from any folder.
func ownName() string {
	own, err := os.Executable()
	if _, missing := exec.LookPath("testvet"); missing == nil || err != nil {
		return "testvet"
	}
	return own
}

func (f *flakyFlags) write(command *cobra.Command, root string, analysis *flaky.Analysis) error {
	d := flakyreport.Document(analysis, root)
	err := f.output.writeDocument(command, func(string) report.Document { return d }, writers{
		"json":  func(w io.Writer) error { return flakyreport.JSON(w, analysis) },
		"sarif": f.output.sarif(command, flakyreport.Findings(analysis)),
		"junit": func(w io.Writer) error { return flakyreport.JUnit(w, analysis) },
		"github": func(w io.Writer) error {
			return errors.Join(report.GitHub(w, flakyreport.Findings(analysis)), report.WriteText(w, report.Document{Title: d.Title, Summary: d.Summary}))
		},
	})
	if !f.report {
		return err
	}
	d.Origin = f.output.origin(command.Context(), root)
	file := filepath.Join(flaky.ReportFolder(root), "flakiness-report-"+d.Origin.At.Format(time.DateOnly)+".md")
	if failed := atomicfile.Stream(file, func(w io.Writer) error { return report.WriteMarkdown(w, d) }); failed != nil {
		return errors.Join(err, failed)
	}
	fmt.Fprintln(command.ErrOrStderr(), "wrote", escape.Terminal(file))
	return err
}
