package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules"
)

// hover shows the page of each rule that has a finding under the cursor.
func (s *server) hover(ctx context.Context, params documentParams) any {
	doc := s.current(ctx, params.TextDocument.URI)
	if doc == nil {
		return nil
	}
	under := doc.findingsAt(textRange{params.Position, params.Position})
	var pages []string
	for _, r := range rules.All() {
		if slices.ContainsFunc(under, func(found finding.Finding) bool { return found.Rule == r.ID }) {
			pages = append(pages, strings.TrimSpace(s.Page(r)))
		}
	}
	if len(pages) == 0 {
		return nil
	}
	format := "plaintext"
	if slices.Contains(s.editor.Hover.Formats, "markdown") {
		format = "markdown"
	}
	return hover{markupContent{format, strings.Join(pages, "\n\n---\n\n")}, rangeOf(under[0].Location)}
}

func (d *document) findingsAt(selection textRange) []finding.Finding {
	var touched []finding.Finding
	for _, found := range d.result.findings {
		if rangeOf(found.Location).touches(selection) {
			touched = append(touched, found)
		}
	}
	return touched
}
