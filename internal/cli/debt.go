package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/suite/debt"
	"github.com/testvet/testvet/internal/suite/debt/debtreport"
	"github.com/testvet/testvet/internal/suite/debt/verify"
)

func newDebtCommand() *cobra.Command {
	command := newDebtListCommand()
	command.Use, command.Short = "debt", "Track the broken prerequisites that keep features from being tested"
	command.Long = "When a test fails in its setup or login, `testvet run` records a blocker in " + debt.DefaultPath + ",\n" +
		"or where run.debt-file says. Without a subcommand, this lists the open blockers."
	command.Example = "  testvet debt\n  testvet debt show auth-login-timeout\n  testvet debt verify auth-login-timeout"
	command.AddCommand(
		newDebtListCommand(),
		newDebtShowCommand(),
		newDebtVerifyCommand(),
		newDebtSkipCommand(),
		newDebtChangeCommand("wont-fix", "Close a blocker that will not be mended", func(_ *debt.File, blocker *debt.Blocker) (string, error) {
			blocker.Status = debt.WontFix
			return "is marked wont_fix", nil
		}),
		newDebtChangeCommand("reopen", "Open a closed blocker again", func(_ *debt.File, blocker *debt.Blocker) (string, error) {
			blocker.Reopen()
			return "is open", nil
		}),
	)
	return command
}

// debtProject is where a debt command works.
type debtProject struct {
	root, path string
	config     *config.Config
	file       *debt.File
}

func openDebt(command *cobra.Command) (project debtProject, err error) {
	root, workingDir, err := projectRoot()
	root = moduleAround(root)
	if err != nil {
		return project, err
	}
	settings, err := loadConfig(command, root, workingDir)
	if err != nil {
		return project, err
	}
	project = debtProject{root: root, path: debtPath(root, settings), config: settings}
	project.file, err = debt.Load(project.path)
	return project, err
}

// debtPath returns the absolute path of the debt file.
func debtPath(root string, settings *config.Config) string {
	path := filepath.FromSlash(cmp.Or(settings.Run.DebtFile, debt.DefaultPath))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, path)
}

func newDebtListCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "list", Short: "List the open blockers", Args: noArguments,
		Example: "  testvet debt list\n  testvet debt list --all --format json",
	}
	all := command.Flags().Bool("all", false, "list resolved and wont_fix blockers too")
	output := addOutputFlags(command, "text", "json")
	addConfigFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		project, err := openDebt(command)
		if err != nil {
			return err
		}
		file := project.file
		file.Recount()
		file.Blockers = slices.DeleteFunc(file.Blockers, func(b *debt.Blocker) bool { return !*all && !b.Is(debt.Open) })
		return output.write(command, writers{
			"text": func(w io.Writer) error { return report.WriteText(w, debtreport.List(file.Blockers, file.Stats)) },
			"json": func(w io.Writer) error { return report.WriteJSON(w, file) },
		})
	}
	return command
}

// newBlockerCommand returns a command that takes a blocker's id.
func newBlockerCommand(name, short string, run func(*cobra.Command, debtProject, *debt.Blocker) error) *cobra.Command {
	command := &cobra.Command{
		Use: name + " ID", Short: short, Example: "  testvet debt " + name + " auth-login-timeout",
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) != 1 {
				return fmt.Errorf("`debt %s` takes the id of one blocker; `testvet debt list --all` shows the ids", name)
			}
			project, err := openDebt(command)
			if err != nil {
				return err
			}
			blocker, err := project.file.Find(arguments[0])
			if err != nil {
				return err
			}
			return run(command, project, blocker)
		},
		ValidArgsFunction: func(command *cobra.Command, _ []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
			if project, err := openDebt(command); err == nil {
				for _, blocker := range project.file.Blockers {
					ids = append(ids, escape.Terminal(blocker.ID))
				}
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
	}
	addConfigFlag(command)
	return command
}

func newDebtShowCommand() *cobra.Command {
	var output *outputFlags
	command := newBlockerCommand("show", "Show a blocker and the features that it blocks",
		func(command *cobra.Command, project debtProject, blocker *debt.Blocker) error {
			return output.write(command, writers{
				"text": func(w io.Writer) error {
					return report.WriteText(w, debtreport.Show(blocker, project.file.Skips(blocker)))
				},
				"json": func(w io.Writer) error { return report.WriteJSON(w, blocker) },
			})
		})
	output = addOutputFlags(command, "text", "json")
	return command
}

func newDebtChangeCommand(name, short string, change func(*debt.File, *debt.Blocker) (outcome string, err error)) *cobra.Command {
	return newBlockerCommand(name, short, func(command *cobra.Command, project debtProject, found *debt.Blocker) error {
		var outcome string
		err := debt.Update(command.Context(), project.path, time.Now(), func(file *debt.File) error {
			blocker, err := file.Find(found.ID)
			if err == nil {
				outcome, err = change(file, blocker)
			}
			return err
		})
		if err == nil {
			fmt.Fprintf(command.OutOrStdout(), "%s %s.\n", escape.Terminal(found.ID), outcome)
		}
		return err
	})
}

func newDebtSkipCommand() *cobra.Command {
	var reason string
	command := newDebtChangeCommand("skip", "Record that a blocker's features go untested for now", func(file *debt.File, blocker *debt.Blocker) (string, error) {
		added, err := file.Skip(blocker, reason, time.Now())
		return fmt.Sprintf("keeps its status, with %s recorded", report.Count(added, "more skipped verification")), err
	})
	command.Example += " --reason 'the staging login is down'"
	command.Flags().StringVar(&reason, "reason", "", "why, as `TEXT` for the debt file")
	return command
}

func newDebtVerifyCommand() *cobra.Command {
	var output *outputFlags
	command := newBlockerCommand("verify", "Run a blocker's tests, and resolve it if they all pass three times",
		func(command *cobra.Command, project debtProject, blocker *debt.Blocker) error {
			result, err := verify.Run(command.Context(), verify.Request{
				Plan:     runner.Request{Root: project.root, Tiers: project.config.Run.Tiers},
				DebtFile: project.path,
				ID:       blocker.ID,
				Timeout:  runnerTimeout(project.config),
				Say:      func(step string) { fmt.Fprintln(command.ErrOrStderr(), step) },
			})
			if err != nil {
				return err
			}
			secret.Load(project.root).Apply(result)
			err = output.write(command, writers{
				"text": func(w io.Writer) error { return report.WriteText(w, debtreport.Verification(result)) },
				"json": func(w io.Writer) error { return report.WriteJSON(w, result.Blocker) },
			})
			if err == nil && !result.Blocker.Is(debt.Resolved) {
				return errFindings
			}
			return err
		})
	output = addOutputFlags(command, "text", "json")
	return command
}

func runnerTimeout(settings *config.Config) time.Duration {
	return cmp.Or(settings.Run.Timeout, 30*time.Minute)
}
