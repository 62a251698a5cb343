package cli

import (
	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/lint/lsp"
	"github.com/testvet/testvet/internal/report/ruledoc"
)

func newLSPCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve findings, fixes and rule pages to an editor",
		Long: `Speak the Language Server Protocol on standard input and output. The editor starts this
command; it lints test files as you type, with the project's .testvet.yml, and runs none of
the project's code.`,
		Example: `  # Neovim 0.11 or later, in init.lua
  vim.lsp.config('testvet', { cmd = { 'testvet', 'lsp' }, root_markers = { '.git' } })
  vim.lsp.enable('testvet')

  # Helix, in languages.toml
  [language-server.testvet]
  command = "testvet"
  args = ["lsp"]`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			return lsp.Serve(command.Context(), command.InOrStdin(), command.OutOrStdout(), lsp.Options{Version: version(), Page: ruledoc.Page})
		},
	}
	// Clients add these to whatever server they start. The server ends with its input, so it need not watch their process.
	flags := command.Flags()
	flags.Bool("stdio", true, "")
	flags.Int("clientProcessId", 0, "")
	flags.Lookup("stdio").Hidden, flags.Lookup("clientProcessId").Hidden = true, true
	return command
}
