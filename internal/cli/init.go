package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/config/eslint"
	"github.com/testvet/testvet/internal/report"
)

type initFlags struct {
	schema                     bool
	fromESLint, eslintComments []string
}

func newInitCommand() *cobra.Command {
	f := &initFlags{}
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a commented " + config.FileName + " to start from",
		Long: "Init writes " + config.FileName + " in the working folder, with the default settings and examples in comments.\n" +
			"testvet needs no config; write one to change rules, exclude paths or name your own helpers.",
		Example: `  testvet init
  testvet init --schema             # with a JSON schema, for completion and checks in editors
  npx eslint --print-config src/cart.test.ts | testvet init --from-eslint -
  testvet init --eslint-comments    # before you uninstall ESLint's test plugins`,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              f.run,
	}
	flags := command.Flags()
	flags.BoolVar(&f.schema, "schema", false, "write or renew "+config.SchemaFileName+" too")
	flags.StringArrayVar(&f.fromESLint, "from-eslint", nil, "take the test plugins' rules from this `FILE`, an output of eslint --print-config (repeatable)")
	flags.StringSliceVar(&f.eslintComments, "eslint-comments", nil, "turn the eslint-disable comments for these `PLUGINS` into testvet's, in all files under the working folder")
	flags.Lookup("eslint-comments").NoOptDefVal = strings.Join(eslint.Plugins(), ",")
	return command
}

func (f *initFlags) run(command *cobra.Command, _ []string) error {
	log := command.ErrOrStderr()
	root, workingDir, err := projectRoot()
	if err != nil {
		return err
	}
	existing, err := config.Find(workingDir, workingDir)
	if err != nil {
		return err
	}
	importing, rewriting := len(f.fromESLint) > 0, len(f.eslintComments) > 0
	if existing != "" && (importing || !f.schema && !rewriting) {
		return fmt.Errorf("%s exists; edit it, or delete it first", filepath.Base(existing))
	}
	if err := checkPlugins(f.eslintComments); err != nil {
		return err
	}
	settings, err := readESLintSettings(command, f.fromESLint)
	if err != nil {
		return err
	}
	if f.schema {
		if err := writeSchema(log, root); err != nil {
			return err
		}
	}
	if existing == "" && (importing || !rewriting) {
		if err := f.writeConfig(log, settings); err != nil {
			return err
		}
		if workingDir != root {
			fmt.Fprintln(log, "It applies when testvet starts in this folder or below, in place of the config and the baseline of any folder above.")
		}
	}
	if rewriting {
		return rewriteESLintComments(command.Context(), log, workingDir, f.eslintComments)
	}
	return nil
}

func writeSchema(log io.Writer, root string) error {
	if err := checkInside(root, config.SchemaFileName); err != nil {
		return fmt.Errorf("%w; delete the link %s", err, config.SchemaFileName)
	}
	if err := atomicfile.Stream(config.SchemaFileName, func(w io.Writer) error { return report.WriteJSON(w, config.Schema()) }); err != nil {
		return err
	}
	fmt.Fprintf(log, "Wrote %s. Editors find it through this first line of the config:\n  %s\n", config.SchemaFileName, config.SchemaComment)
	return nil
}

func (f *initFlags) writeConfig(log io.Writer, settings *eslint.Settings) error {
	text := config.Template()
	if len(f.fromESLint) > 0 {
		text = settings.Config()
	}
	if f.schema {
		text = config.SchemaComment + "\n" + text
	}
	if err := atomicfile.Write(config.FileName, []byte(text)); err != nil {
		return err
	}
	if len(f.fromESLint) == 0 {
		fmt.Fprintf(log, "Wrote %s. Next: `testvet` lints, and `testvet rules` lists the rules.\n", config.FileName)
		return nil
	}
	fmt.Fprintf(log, "Wrote %s, with %s from ESLint.\n", config.FileName, report.Count(settings.Carried(), "rule"))
	printList(log, "testvet does not have these rules; keep their plugin if you want them:", settings.Missing)
	printList(log, "These options have no counterpart:", settings.Dropped)
	if len(f.eslintComments) == 0 {
		fmt.Fprintln(log, "Next: `testvet init --eslint-comments` rewrites the comments that make ESLint fail once the plugins are gone.")
	}
	return nil
}
