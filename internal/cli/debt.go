package cli

import "github.com/spf13/cobra"

func newDebtCommand() *cobra.Command { return &cobra.Command{Use: "debt", Hidden: true} }
