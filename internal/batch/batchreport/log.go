package batchreport

import (
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/batch/outcome"
)

// Log writes 4_execution_log.txt: every case, with each command and what it printed.
func Log(w io.Writer, r *outcome.Report) error {
	var out strings.Builder
	for _, c := range r.Cases {
		entry := fmt.Sprintf("=== %s %s %s\n%s%s%s", c.ID, c.Status, strings.ReplaceAll(c.Name, "\n", " "), c.Log, c.Diff, c.Error)
		for line := range strings.Lines(entry) {
			out.WriteString(escape.Terminal(strings.TrimRight(line, "\r\n")) + "\n")
		}
		out.WriteString("\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
