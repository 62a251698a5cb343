package cli

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/report"
)

func newInitCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a commented " + config.FileName + " to start from",
		Long: "Init writes " + config.FileName + " in the working folder, with the default settings and examples in comments.\n" +
			"testvet needs no config; write one to change rules, exclude paths or name your own helpers.",
		Example: `  testvet init
  testvet init --schema    # with a JSON schema, for completion and checks in editors`,
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	withSchema := command.Flags().Bool("schema", false, "write or renew "+config.SchemaFileName+" too")
	command.RunE = func(command *cobra.Command, _ []string) error {
		root, workingDir, err := projectRoot()
		if err != nil {
			return err
		}
		existing, err := config.Find(workingDir, workingDir)
		if err != nil {
			return err
		}
		if existing != "" && !*withSchema {
			return fmt.Errorf("%s exists; edit it, or delete it first", filepath.Base(existing))
		}
		if *withSchema {
			if err := checkInside(root, config.SchemaFileName); err != nil {
				return fmt.Errorf("%w; delete the link %s", err, config.SchemaFileName)
			}
			if err := atomicfile.Stream(config.SchemaFileName, func(w io.Writer) error { return report.WriteJSON(w, config.Schema()) }); err != nil {
				return err
			}
			fmt.Fprintf(command.ErrOrStderr(), "Wrote %s. Editors find it through this first line of the config:\n  %s\n", config.SchemaFileName, config.SchemaComment)
		}
		if existing == "" {
			if err := atomicfile.Write(config.FileName, []byte(config.Template(*withSchema))); err != nil {
				return err
			}
			fmt.Fprintf(command.ErrOrStderr(), "Wrote %s. Next: `testvet` lints, and `testvet rules` lists the rules.\n", config.FileName)
			if workingDir != root {
				fmt.Fprintln(command.ErrOrStderr(), "It applies when testvet starts in this folder or below, in place of the config and the baseline of any folder above.")
			}
		}
		return nil
	}
	return command
}
