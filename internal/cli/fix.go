package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/suite/prove"
	"github.com/testvet/testvet/internal/suite/prove/provereport"
)

type fixFlags struct {
	output     *outputFlags
	diff, yes  bool
	runs       int
	enableOnly []string
}

func newFixCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "fix [PATH...] [-- RUNNER_ARGS]",
		Short: "Remove the causes of flakes, and prove each change by running it",
		Long: `Fix rewrites fixed waits, leaked state and lint's other findings, runs each change without saving it, and keeps
those after which the test passes and can still fail. On a terminal it shows the patch and asks; elsewhere it
writes only with --yes. It exits with 1 if there are proven changes that it has not written.`,
		Example: `  testvet fix
  testvet fix --yes src/cart
  testvet fix --diff > fixes.patch
  testvet fix --enable-only flaky/fixed-wait --runs 20`,
	}
	f := &fixFlags{output: addOutputFlags(command, "text", "json", "sarif", "markdown", "html")}
	addConfigFlag(command)
	flags := command.Flags()
	flags.BoolVar(&f.diff, "diff", false, "print the proven changes as a patch, in place of the report, and do not ask")
	flags.BoolVarP(&f.yes, "yes", "y", false, "write the proven changes without asking")
	flags.IntVar(&f.runs, "runs", prove.DefaultRuns, "a changed test must pass `N` times")
	flags.StringSliceVar(&f.enableOnly, "enable-only", nil, "fix only the findings of these `RULES`")
	command.RunE = f.run
	return command
}

func (f *fixFlags) request(command *cobra.Command, arguments []string) (request prove.Request, err error) {
	var runnerArgs []string
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		arguments, runnerArgs = arguments[:dash], arguments[dash:]
	}
	if f.runs < 2 {
		return request, errors.New("--runs takes 2 or more: one pass proves little")
	}
	if format := f.output.onStdout(); f.diff && format != "" && format != "text" {
		return request, fmt.Errorf("--diff and --format %s would both print; give the report a file, as in --format %[1]s:fixes.%[1]s", format)
	}
	place, err := locatePaths(command, arguments, true)
	if err != nil {
		return request, err
	}
	settings, err := loadConfig(command, place.root, place.configDir)
	if err != nil {
		return request, err
	}
	return prove.Request{
		Lint: lint.Options{Root: place.root, Config: settings, EnableOnly: f.enableOnly},
		Plan: runner.Request{Root: place.root, Paths: place.paths, Args: runnerArgs, Tiers: settings.Run.Tiers},
		Runs: f.runs, Timeout: runnerTimeout(settings),
		Say: func(step string) { fmt.Fprintln(command.ErrOrStderr(), escape.Terminal(step)) },
	}, nil
}

func (f *fixFlags) run(command *cobra.Command, arguments []string) error {
	request, err := f.request(command, arguments)
	if err != nil {
		return err
	}
	result, err := prove.Run(command.Context(), request)
	if err != nil {
		return err
	}
	if result.Report.Files == 0 {
		return fmt.Errorf("no test files in %s", describePaths(result.Root, request.Plan.Paths))
	}
	if err := f.write(command, result, request.Say); err != nil {
		return err
	}
	if len(result.Files) > 0 {
		err = f.save(command, result, request.Say)
	}
	if result.Trouble != "" && (err == nil || errors.Is(err, errFindings)) {
		return fmt.Errorf("not all tests could be run: %s", result.Trouble)
	}
	return err
}

// write comes before any file is saved, since reports show the code as it was.
func (f *fixFlags) write(command *cobra.Command, result *prove.Result, say func(string)) error {
	secrets := secret.Load(result.Root)
	formats := writers{
		"json":  func(w io.Writer) error { return provereport.JSON(w, result, secrets) },
		"sarif": f.output.sarif(command, provereport.Findings(result, secrets)),
	}
	if f.diff {
		defer say(provereport.Summary(result))
		formats["text"] = func(w io.Writer) error {
			for _, file := range result.Files {
				writePatch(w, file.Diff())
			}
			return nil
		}
	}
	return f.output.writeDocument(command, func(string) report.Document { return provereport.Document(result, secrets) }, formats)
}

func (f *fixFlags) save(command *cobra.Command, result *prove.Result, say func(string)) (err error) {
	wanted := f.yes
	if !wanted && !f.diff && f.output.onStdout() == "text" && terminal.Is(command.InOrStdin()) && terminal.Is(command.OutOrStdout()) {
		question := "Write the changes to " + report.Count(len(result.Files), "file") + "?"
		if wanted, err = terminal.NewPrompter(command.InOrStdin(), command.ErrOrStderr()).Confirm(command.Context(), question, false); err != nil {
			return fmt.Errorf("no file has changed: %w", err)
		}
	}
	if !wanted {
		say("No file has changed. Add --yes to write the changes.")
		return errFindings
	}
	var problems []error
	for _, file := range result.Files { // Ctrl-C does not stop this, as the files were proven together
		if err := file.Save(result.Root); err != nil {
			problems = append(problems, fmt.Errorf("%s was not fixed: %w", file.Before.Path, err))
		}
	}
	say("Wrote " + report.Count(len(result.Files)-len(problems), "file") + ".")
	return errors.Join(problems...)
}
