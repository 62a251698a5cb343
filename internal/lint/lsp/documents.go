package lsp

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/source"
)

// document is a buffer that the editor has open, with its latest result.
type document struct {
	uri     string // as the editor spells it
	path    string
	version int
	text    string

	stale     bool
	result    result
	look      *look
	consulted map[string]stamp // the files and folders that the result or the look depends on
	failed    bool             // there is no result, so what it depends on is unknown
	published publishParams
}

func (s *server) open(_ context.Context, params documentParams) any {
	opened := params.TextDocument
	if path := pathOf(opened.URI); path != "" {
		s.documents[path] = &document{uri: opened.URI, path: path, version: opened.Version, text: opened.Text}
		s.invalidate(path)
	}
	return nil
}

func (s *server) change(_ context.Context, params documentParams) any {
	doc := s.documents[pathOf(params.TextDocument.URI)]
	if doc == nil {
		return nil
	}
	for _, change := range params.ContentChanges {
		if change.Range == nil {
			doc.text = change.Text
			continue
		}
		old := &source.File{Text: doc.text}
		lo := offsetOf(old, change.Range.Start)
		doc.text = old.Text[:lo] + change.Text + old.Text[max(lo, offsetOf(old, change.Range.End)):]
	}
	doc.version = params.TextDocument.Version
	s.invalidate(doc.path)
	return nil
}

func offsetOf(file *source.File, at position) uint32 {
	if at.Line >= file.LineCount() {
		return uint32(len(file.Text))
	}
	return file.Offset(source.Position{Line: at.Line + 1, Column: at.Character + 1})
}

func (s *server) close(ctx context.Context, params documentParams) any {
	if doc := s.documents[pathOf(params.TextDocument.URI)]; doc != nil {
		delete(s.documents, doc.path)
		s.invalidate(doc.path) // its readers go back to the saved text
		s.notify(ctx, "textDocument/publishDiagnostics", publishParams{URI: doc.uri, Diagnostics: []diagnostic{}})
	}
	return nil
}

// invalidate marks the results that depend on a buffer.
func (s *server) invalidate(path string) {
	for _, doc := range s.documents {
		if _, read := doc.consulted[path]; read || doc.failed || doc.path == path {
			doc.stale = true
		}
		if doc.path != path {
			doc.look = nil // it holds every buffer's text
		}
	}
}

func (s *server) noticeDiskChanges() {
	for _, doc := range s.documents {
		doc.stale = doc.stale || doc.failed
		for path, then := range doc.consulted {
			if stampOf(path) != then {
				doc.stale, doc.look = true, nil
				break
			}
		}
	}
}

// stamp changes when a file is written, made or removed, or a folder gains or loses an entry.
type stamp struct{ modified, size int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

// stampAll stamps files that were read after started. One written about then may have changed
// since it was read, so it gets a stamp that matches nothing, and is read once more.
func stampAll(paths []string, started time.Time) map[string]stamp {
	const coarsestFileClock = 2 * time.Second
	from, to := started.Add(-coarsestFileClock).UnixNano(), time.Now().Add(coarsestFileClock).UnixNano()
	stamps := make(map[string]stamp, len(paths))
	for _, path := range paths {
		now := stampOf(path)
		if from <= now.modified && now.modified <= to {
			now.size = -1
		}
		stamps[path] = now
	}
	return stamps
}

// rootOf finds a file's project: its git work tree, else the nearest workspace folder, else its own folder.
func (s *server) rootOf(path string) string {
	root, inGit := gitrepo.Root(filepath.Dir(path))
	if inGit {
		return root
	}
	nearest := ""
	for _, folder := range s.folders {
		if _, inside := relativeTo(folder, path); inside && len(folder) > len(nearest) {
			nearest = folder
		}
	}
	if nearest == "" {
		return root
	}
	return nearest
}
