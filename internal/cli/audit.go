package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/audit/auditreport"
	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/report"
)

type auditFlags struct {
	options audit.Options
	learn   bool
	plan    []string
	output  *outputFlags
	failOn  failOnStatus
}

const wholePlan = "all"

func newAuditCommand() *cobra.Command {
	a := &auditFlags{options: audit.Options{Thresholds: audit.DefaultThresholds()}}
	command := &cobra.Command{
		Use:   "audit [PATH]",
		Short: "Grade a React project's tests and say what to do first",
		Long: `Grade the tests of a TypeScript and React project on 33 checks, and recommend the five things
most worth doing. The full report goes to ` + audit.Folder + `/. Nothing else is
changed, and nothing of the project is executed without --with-run.

--include and --exclude take these layers, or the ids of checks, which the report shows:
  ` + strings.Join(layerIDs(), "\n  "),
		Example: `  testvet audit
  testvet audit packages/web --learn
  testvet audit --plan=1,2b
  testvet audit --with-run --exclude mocks-at-boundaries
  testvet audit --format sarif --output audit.sarif --fail-on violation`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("audit takes one folder; name the folder above several packages, and write a plan's items as --plan=1,2b")
			}
			return nil
		},
		RunE: a.run,
	}
	flags, thresholds := command.Flags(), &a.options.Thresholds
	flags.BoolVar(&a.learn, "learn", false, "show each recommendation on this project's code, before and after (alias --teach)")
	flags.BoolVar(&a.learn, "teach", false, "")
	flags.Lookup("teach").Hidden = true
	flags.StringSliceVar(&a.plan, "plan", nil, "write "+auditreport.PlanFile+", or limit it to `ITEMS` such as 1,2b")
	flags.Lookup("plan").NoOptDefVal = wholePlan
	flags.StringSliceVar(&a.options.Include, "include", nil, "evaluate only these `CHECKS` or layers")
	flags.StringSliceVar(&a.options.Exclude, "exclude", nil, "do not evaluate these `CHECKS` or layers")
	flags.BoolVar(&a.options.Worktree, "worktree", false, "audit the committed tree, in a temporary git worktree")
	flags.BoolVar(&a.options.AnyProject, "any-project", false, "grade a JavaScript-only or non-React project with the checks that apply")
	flags.BoolVar(&a.options.WithRun, "with-run", false, "run the project's Vitest or Jest, for real coverage and test counts")
	flags.Var((*percentFlag)(&thresholds.PriorityOne), "threshold-priority-one-ratio", "least share of queries that are of priority 1")
	flags.Var((*percentFlag)(&thresholds.TestID), "threshold-testid-ratio", "greatest share of queries that use a test id")
	flags.Var((*percentFlag)(&thresholds.ByRole), "threshold-by-role-ratio", "least share of priority 1 queries that go by role")
	flags.Var((*percentFlag)(&thresholds.UserEvent), "threshold-user-event-ratio", "least share of interactions that use userEvent")
	flags.IntVar(&thresholds.SnapshotLines, "threshold-snapshot-lines", thresholds.SnapshotLines, "most `LINES` that a snapshot may have")
	flags.Var(&a.failOn, "fail-on", "exit with 1 for a check of this `STATUS` or worse: violation, missing, partial, never")
	a.output = addOutputFlags(command, "text", "json", "sarif", "html")
	completeWith(command, "fail-on", "violation", "missing", "partial", "never")
	completeWith(command, "include", audit.Selectors()...)
	completeWith(command, "exclude", audit.Selectors()...)
	return command
}

func layerIDs() []string { return audit.Selectors()[:len(audit.Layers())] }

func (a *auditFlags) run(command *cobra.Command, args []string) error {
	_, workingDir, err := projectRoot()
	if err != nil {
		return err
	}
	if a.options.Dir, err = a.folder(command, workingDir, args); err != nil {
		return err
	}
	a.options.WorkingDir = workingDir
	label := "Auditing"
	if a.options.WithRun {
		label = "Auditing and running the tests"
	}
	progress := terminal.StartProgress(command.ErrOrStderr(), label, 0)
	result, err := audit.Run(command.Context(), a.options)
	if progress.Stop(); err != nil {
		return err
	}
	secret.Load(result.Root).Apply(result)
	if err := auditreport.Save(result); err != nil {
		return err
	}
	shown := func(name string) string { return fromFolder(workingDir, auditreport.Path(result, name)) }
	document := func(format string) report.Document {
		if format == "text" {
			return auditreport.Document(result, auditreport.Options{Learn: a.learn, ReportPath: shown(auditreport.FindingsFile)})
		}
		d := auditreport.Document(result, auditreport.Options{Learn: a.learn})
		d.Body = append(d.Body, auditreport.Places(result))
		return d
	}
	err = a.output.writeDocument(command, document, writers{
		"json":  func(w io.Writer) error { return auditreport.JSON(w, result) },
		"sarif": a.output.sarif(command, auditreport.Findings(result)),
	})
	if err = errors.Join(err, a.writePlan(command, result, shown(auditreport.PlanFile))); err != nil {
		return err
	}
	if a.failOn.level != finding.Off && auditreport.Worst(result) >= a.failOn.level {
		return errFindings
	}
	return nil
}

func (a *auditFlags) folder(command *cobra.Command, workingDir string, args []string) (string, error) {
	if len(args) == 0 {
		return workingDir, nil
	}
	dir, err := filepath.Abs(args[0])
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil && a.plan != nil && strings.IndexAny(args[0], "123456789") == 0 {
		return "", fmt.Errorf("%s is not a folder; for a plan's items, write --plan=%[1]s", args[0])
	}
	if err != nil {
		return "", missingPath(command, args[0])
	}
	if !isFolder(dir) {
		return "", fmt.Errorf("%s is not a folder; name the folder of a package or of a monorepo", args[0])
	}
	return dir, nil
}

func (a *auditFlags) writePlan(command *cobra.Command, result *audit.Report, path string) error {
	if a.plan == nil && !a.offerPlan(command, result) {
		return nil
	}
	if len(a.plan) == 1 && a.plan[0] == wholePlan {
		a.plan = nil
	}
	chosen, err := result.Select(a.plan)
	if err != nil {
		return fmt.Errorf("no plan was written: %w", err)
	}
	if err := auditreport.SavePlan(result, chosen); err != nil {
		return err
	}
	fmt.Fprintln(command.ErrOrStderr(), "Plan:", escape.Terminal(path))
	return nil
}

func (a *auditFlags) offerPlan(command *cobra.Command, result *audit.Report) bool {
	if len(result.Recommendations) == 0 || a.output.onStdout() != "text" || os.Getenv("CI") != "" ||
		!terminal.Is(command.InOrStdin()) || !terminal.Is(command.OutOrStdout()) {
		return false
	}
	question := "Write an implementation plan?"
	if exists(auditreport.Path(result, auditreport.PlanFile)) {
		question = "Replace the existing implementation plan?"
	}
	yes, err := terminal.NewPrompter(command.InOrStdin(), command.ErrOrStderr()).Confirm(command.Context(), question, false)
	return err == nil && yes
}

type percentFlag float64

func (p *percentFlag) Type() string { return "PERCENT" }

func (p *percentFlag) String() string { return strconv.FormatFloat(float64(*p), 'f', -1, 64) }

func (p *percentFlag) Set(value string) error {
	digits, marked := strings.CutSuffix(strings.TrimSpace(value), "%")
	percent, err := strconv.ParseFloat(digits, 64)
	switch {
	case err == nil && percent > 0 && percent < 1 && !marked:
		return fmt.Errorf("it is a percentage; write %.4g, or %s%% if you mean that little", 100*percent, digits)
	case err == nil && percent >= 0 && percent <= 100:
		*p = percentFlag(percent)
		return nil
	}
	return errors.New("use a percentage from 0 to 100")
}

// failOnStatus is --fail-on for the audit. It takes a check's status, or the level that has in SARIF.
type failOnStatus struct{ failOnFlag }

func (f *failOnStatus) String() string { return "never" }

func (f *failOnStatus) Set(value string) error {
	if level := auditreport.LevelOf(audit.Text(strings.ToLower(value))); level != finding.Off {
		value = level.String()
	}
	if f.failOnFlag.Set(value) != nil {
		return errors.New("use violation, missing, partial or never")
	}
	return nil
}
