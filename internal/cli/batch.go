package cli

import "github.com/spf13/cobra"

func newBatchCommand() *cobra.Command { return &cobra.Command{Use: "batch", Hidden: true} }
