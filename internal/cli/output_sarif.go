package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/sarif"
)

// sarif returns the writer of the "sarif" format: one log with a run for each report.
func (o *outputFlags) sarif(command *cobra.Command, reports ...finding.Report) func(io.Writer) error {
	return func(w io.Writer) error {
		root, _, err := projectRoot()
		if err != nil {
			return err
		}
		return o.writeSARIF(command, w, report.MaskedSources(root), reports...)
	}
}

func (o *outputFlags) writeSARIF(command *cobra.Command, w io.Writer, sources report.Sources, reports ...finding.Report) error {
	return sarif.Write(w, sarif.Options{
		Version:  version(),
		Category: o.sarifCategory,
		Source:   sources.Text,
		Warn:     func(message string) { fmt.Fprintln(command.ErrOrStderr(), "testvet:", message) },
	}, reports...)
}
