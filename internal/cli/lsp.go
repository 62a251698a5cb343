package cli

import "github.com/spf13/cobra"

func newLSPCommand() *cobra.Command { return &cobra.Command{Use: "lsp", Hidden: true} }
