package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/report/ruledoc"
	"github.com/testvet/testvet/rules"
)

func newRulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rules",
		Short: "List the rules, with their levels in this project",
		Example: `  testvet rules
  testvet rules --preset compat
  testvet rules --format json`,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	output, preset := addOutputFlags(command, "text", "json"), addPresetFlag(command)
	addConfigFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		root, workingDir, err := projectRoot()
		if err != nil {
			return err
		}
		settings, err := loadConfig(command, root, workingDir)
		if err != nil {
			return err
		}
		selection, err := settings.Select(*preset, nil)
		if err != nil {
			return err
		}
		return output.write(command, writers{
			"text": func(w io.Writer) error { return ruledoc.List(w, rules.All(), selection.For("")) },
			"json": func(w io.Writer) error { return ruledoc.ListJSON(w, rules.All(), selection.For("")) },
		})
	}
	return command
}

func newExplainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain RULE",
		Short: "Print what a rule finds and why, with examples",
		Example: `  testvet explain flaky/fixed-wait
  testvet explain jest/no-focused-tests    # ESLint's ids work too`,
		ValidArgsFunction: completeRules,
		RunE: func(command *cobra.Command, names []string) error {
			if len(names) == 0 {
				return fmt.Errorf("name a rule, as in `%s flaky/fixed-wait`; `testvet rules` lists them", command.CommandPath())
			}
			pages, err := pagesOf(names)
			if err != nil {
				return err
			}
			text := strings.Join(pages, "\n")
			if terminal.Is(command.OutOrStdout()) {
				text = ruledoc.ForTerminal(text, terminal.StyleFor(command.OutOrStdout()))
			}
			_, err = io.WriteString(command.OutOrStdout(), text)
			return err
		},
	}
}

func pagesOf(names []string) (pages []string, err error) {
	for _, name := range names {
		if unused := lint.UnusedIgnore(); name == unused.ID {
			pages = append(pages, "# "+unused.ID+"\n\n"+unused.Page)
			continue
		}
		named, err := config.LookUp(name)
		if err != nil {
			return nil, err
		}
		for _, r := range named {
			pages = append(pages, ruledoc.Page(r))
		}
	}
	return pages, nil
}

// completeRules completes the last id of a comma-separated list.
func completeRules(_ *cobra.Command, _ []string, typed string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	for _, r := range rules.All() {
		if strings.HasPrefix(earlier+r.ID, typed) {
			ids = append(ids, cobra.CompletionWithDesc(earlier+r.ID, r.Summary))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func addPresetFlag(command *cobra.Command) *string {
	preset := command.Flags().String("preset", "", "start from this `SET` of rules: recommended (the default), compat, all")
	completeWith(command, "preset", config.Presets()...)
	return preset
}
