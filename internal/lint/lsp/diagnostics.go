package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
)

// refreshOne lints one stale buffer, and reports whether there was one.
func (s *server) refreshOne(ctx context.Context) bool {
	for _, doc := range s.documents {
		if doc.stale {
			s.refresh(ctx, doc)
			return true
		}
	}
	return false
}

// current returns an open document with a result for its present text, or nil.
func (s *server) current(ctx context.Context, uri string) *document {
	doc := s.documents[pathOf(uri)]
	if doc != nil && doc.stale {
		s.refresh(ctx, doc)
	}
	return doc
}

func (s *server) refresh(ctx context.Context, doc *document) {
	started := time.Now()
	linted, err := s.lint(doc)
	if err != nil && err.Error() != s.shownError {
		s.shownError = err.Error()
		s.notify(ctx, "window/showMessage", map[string]any{"type": messageTypeError, "message": "testvet: " + s.shownError})
	} else if err == nil && doc.failed {
		s.shownError = ""
	}
	doc.stale, doc.failed = false, err != nil
	doc.result = linted
	isStamped := func(path string) bool { _, known := doc.consulted[path]; return known }
	maps.Copy(doc.consulted, stampAll(slices.DeleteFunc(slices.Clone(linted.consulted), isStamped), started))

	version := doc.version
	latest := publishParams{URI: doc.uri, Version: &version, Diagnostics: linted.diagnostics()}
	if !reflect.DeepEqual(latest, doc.published) {
		doc.published = latest
		s.notify(ctx, "textDocument/publishDiagnostics", latest)
	}
}

func (r result) diagnostics() []diagnostic {
	diagnostics := make([]diagnostic, 0, len(r.notices)+len(r.findings))
	for _, notice := range r.notices {
		diagnostics = append(diagnostics, diagnostic{
			Severity: severityInformation, Source: "testvet", Message: notice.File + ": " + notice.Message,
		})
	}
	for _, found := range r.findings {
		diagnostics = append(diagnostics, r.diagnosticOf(found))
	}
	return diagnostics
}

func (r result) diagnosticOf(found finding.Finding) diagnostic {
	shown := diagnostic{
		Range: rangeOf(found.Location), Severity: severityInformation,
		Code: found.Rule, Source: "testvet", Message: found.Message,
	}
	switch found.Level {
	case finding.Warning:
		shown.Severity = severityWarning
	case finding.Error:
		shown.Severity = severityError
	}
	if found.Help != "" {
		shown.Message += "\nhelp: " + found.Help
	}
	for _, related := range found.Related {
		uri := uriOf(filepath.Join(r.root, filepath.FromSlash(related.Location.File)))
		shown.RelatedInformation = append(shown.RelatedInformation,
			relatedInformation{location{uri, rangeOf(related.Location)}, related.Message})
	}
	return shown
}
