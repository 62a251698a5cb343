package cli

import (
	"context"
	"io"
	"maps"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/report/html"
)

// writeDocument is write for a command that has a document. build is called for each of the
// formats "text", "markdown" and "html" that was chosen; others holds the rest.
func (o *outputFlags) writeDocument(command *cobra.Command, build func(format string) report.Document, others writers) error {
	renderers := map[string]func(io.Writer, report.Document) error{"text": report.WriteText, "markdown": report.WriteComment, "html": html.Write}
	formats := writers{}
	for _, chosen := range o.destinations() {
		if render := renderers[chosen.format]; render != nil {
			d := build(chosen.format)
			if chosen.format != "text" && d.Origin.At.IsZero() {
				d.Origin = o.origin(command.Context(), d.Sources.Root)
			}
			formats[chosen.format] = func(w io.Writer) error { return render(w, d) }
		}
	}
	maps.Copy(formats, others)
	return o.write(command, formats)
}

// origin describes the checkout at root, to which the reports themselves are no change.
func (o *outputFlags) origin(ctx context.Context, root string) report.Origin {
	var reports []string
	for _, chosen := range o.destinations() {
		if file, err := realPath(chosen.file); err == nil && chosen.file != "" {
			if relative, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(relative) {
				reports = append(reports, filepath.ToSlash(relative))
			}
		}
	}
	commit, dirty := gitrepo.State(context.WithoutCancel(ctx), root, reports...)
	return report.Origin{Project: filepath.Base(root), Commit: commit, Dirty: dirty && commit != "", At: time.Now()}
}
