package cli

import (
	"io"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/report/html"
)

// htmlWriter returns the writer of the "html" format.
func htmlWriter(root string, page html.Page) func(io.Writer) error {
	return func(w io.Writer) error { return html.Write(w, page, report.Sources{Root: root}) }
}
