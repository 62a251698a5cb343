package cli

import "github.com/spf13/cobra"

func newFlakyCommand() *cobra.Command { return &cobra.Command{Use: "flaky", Hidden: true} }
