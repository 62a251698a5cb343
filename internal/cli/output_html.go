package cli

import (
	"context"
	"io"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/report/html"
	"github.com/testvet/testvet/internal/suite/flaky/flakyreport"
)

// htmlWriter returns the writer of the "html" format.
func htmlWriter(root string, page html.Page) func(io.Writer) error {
	return func(w io.Writer) error { return html.Write(w, page, report.Sources{Root: root}) }
}

// htmlWithHistory is htmlWriter with the heat map and the coverage trend of the recorded runs.
func htmlWithHistory(ctx context.Context, root string, page html.Page) func(io.Writer) error {
	return func(w io.Writer) error {
		page, err := flakyreport.WithHistory(context.WithoutCancel(ctx), page, root)
		if err != nil {
			page.Summary = append(page.Summary, err.Error())
		}
		return htmlWriter(root, page)(w)
	}
}
