package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/batch"
	"github.com/testvet/testvet/internal/batch/batchreport"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/starter"
	"github.com/testvet/testvet/internal/batch/wording"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/report"
)

type batchFlags struct {
	batch.Options
	output          *outputFlags
	until, language string
	yes             bool
}

func newBatchCommand() *cobra.Command {
	f := &batchFlags{}
	command := &cobra.Command{
		Use:   "batch SPEC",
		Short: "Test a batch job against its specification",
		Long: `Derive test cases and data from a batch job's specification, run the job on each, and report
which lines of the specification it breaks. Five phases write into test_runs/run_<time>_<id>/:
analysis, cases, data, execution and report.`,
		Example: `  testvet batch init                      # write a specification to edit
  testvet batch SPEC.md                   # ask after each phase
  testvet batch SPEC.md --yes             # unattended, as in CI
  testvet batch SPEC.md --until data      # stop to review the cases and their data
  testvet batch --resume test_runs/run_20260114_093000_k3vq7m2a`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags := command.Flags()
	flags.BoolVarP(&f.yes, "yes", "y", false, "ask nothing: go on after each phase, and leave level 2 cases awaiting a verdict")
	flags.StringVar(&f.until, "until", "report", "stop after `PHASE`: 1 to 5, or analysis, cases, data, execution, report")
	flags.StringVar(&f.Resume, "resume", "", "go on with the run in `DIR`, or give the verdicts that it awaits")
	flags.Uint64Var(&f.Seed, "seed", 1, "the same specification and `NUMBER` give the same cases")
	flags.StringVar(&f.language, "lang", "", "`LANGUAGE` of the reports: en, ja (default: that of the specification)")
	flags.IntVarP(&f.Workers, "jobs", "j", 0, "run `N` cases at once (default: the number of CPUs)")
	flags.DurationVar(&f.Timeout, "timeout", time.Minute, "limit for one run of the job")
	flags.StringVar(&f.DatabaseURL, "database-url", "", "PostgreSQL server `URL` on which to create a scratch database (default: $TESTVET_DATABASE_URL)")
	flags.BoolVar(&f.AllowInterruptions, "allow-interruptions", false, "run the commands of the specification's Interruptions without asking")
	f.output = addOutputFlags(command, "text", "json", "sarif", "junit", "markdown", "html")
	completeWith(command, "until", batch.PhaseNames()...)
	completeWith(command, "lang", "en", "ja")
	command.AddCommand(newBatchInitCommand())
	return command
}

func (f *batchFlags) run(command *cobra.Command, args []string) error {
	if err := f.complete(command, args); err != nil {
		return err
	}
	defer lint.CollectLessOften()() // planning, too, makes much garbage and keeps little
	sarif := func(w io.Writer, r *outcome.Report) error { return f.output.sarif(command, batchreport.Findings(r))(w) }
	f.Pages = batch.Pages{
		Analysis: batchreport.Analysis, Cases: batchreport.Cases,
		Log: batchreport.Log, Final: batchreport.Final, JUnit: batchreport.JUnit, SARIF: sarif,
	}
	result, err := batch.Run(command.Context(), f.Options)
	if err != nil {
		return err
	}
	err = f.output.writeDocument(command, func(format string) report.Document {
		if format == "text" && len(result.Cases) == 0 {
			return report.Document{} // the phases have said all there is
		}
		document := batchreport.Document(result)
		document.Sources.Root = f.Root
		return document
	}, writers{
		"json":  func(w io.Writer) error { return report.WriteJSON(w, result) },
		"sarif": func(w io.Writer) error { return sarif(w, result) },
		"junit": func(w io.Writer) error { return batchreport.JUnit(w, result) },
	})
	if err == nil && result.Totals.Failed > 0 {
		return errFindings
	}
	return err
}

// complete checks the flags and fills in the options that follow from them.
func (f *batchFlags) complete(command *cobra.Command, args []string) (err error) {
	switch changed := command.Flags().Changed; {
	case len(args) == 0 && f.Resume == "":
		return errors.New("name a specification, as in `testvet batch SPEC.md`; `testvet batch init` writes one")
	case f.Resume != "" && (changed("seed") || changed("lang")):
		return errors.New("a resumed run keeps its seed and language; leave out --seed and --lang, or start a new run")
	case f.Workers < 0 || f.Timeout <= 0:
		return errors.New("--jobs and --timeout must be above zero")
	}
	if f.Until, err = batch.ParsePhase(f.until); err != nil {
		return err
	}
	if f.language != "" {
		if f.Language, err = wording.ParseLanguage(f.language); err != nil {
			return err
		}
	}
	if f.Root, f.WorkingDir, err = projectRoot(); err != nil {
		return err
	}
	if len(args) > 0 {
		f.Spec = args[0]
	}
	for _, path := range []*string{&f.Spec, &f.Resume} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(f.WorkingDir, *path)
		}
	}
	f.Workers = cmp.Or(f.Workers, runtime.GOMAXPROCS(0))
	f.DatabaseURL = cmp.Or(f.DatabaseURL, os.Getenv("TESTVET_DATABASE_URL"))
	if f.Summaries, f.Stderr = command.ErrOrStderr(), command.ErrOrStderr(); f.output.onStdout() == "text" {
		f.Summaries = command.OutOrStdout()
	}
	if !f.yes && terminal.Is(command.InOrStdin()) {
		f.Prompter = terminal.NewPrompter(command.InOrStdin(), f.Stderr)
	}
	return nil
}

func newBatchInitCommand() *cobra.Command {
	var languageName, from string
	command := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a specification to edit: an example, or a draft from your design document",
		Example: `  testvet batch init              # SPEC.md and schema.sql
  testvet batch init --lang ja
  testvet batch init --from docs/design.md
  testvet batch init spec.json    # the JSON form, with its schema`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			language, err := wording.ParseLanguage(languageName)
			if err != nil {
				return err
			}
			path := append(args, "SPEC.md")[0]
			if from != "" {
				if !command.Flags().Changed("lang") {
					language = ""
				}
				return starter.Draft(command.OutOrStdout(), path, from, language)
			}
			written, err := starter.Write(path, language)
			for _, file := range written {
				fmt.Fprintln(command.OutOrStdout(), escape.Terminal(language.Say("init.wrote", file)))
			}
			if err == nil {
				fmt.Fprintln(command.OutOrStdout(), escape.Terminal(language.Say("init.next", escape.Shell("testvet", "batch", "--until", "cases", "--", path))))
			}
			return err
		},
	}
	command.Flags().StringVar(&languageName, "lang", "en", "`LANGUAGE` of the specification: en, ja")
	command.Flags().StringVar(&from, "from", "", "draft it from the tables of a design `DOCUMENT` in Markdown, in that document's language")
	completeWith(command, "lang", "en", "ja")
	return command
}
