package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/lint"
	"github.com/testvet/testvet/internal/workspace"
)

// result is what the lint pipeline says about one buffer.
type result struct {
	root      string
	findings  []finding.Finding
	notices   []finding.Notice
	consulted []string // absolute paths of files and folders, of missing ones too
}

// look is a view of the project for one buffer. It knows the helpers, so it is kept while only that buffer changes.
type look struct {
	options lint.Options
	linter  *lint.Linter
}

func bufferFile(path string, doc *document) *source.File {
	return &source.File{Path: path, Text: strings.TrimPrefix(doc.text, "\uFEFF")}
}

// newLook takes a fresh look at the project, in which the open buffers hide the saved files.
func (s *server) newLook(doc *document) (*look, error) {
	root := s.rootOf(doc.path)
	options := lint.Options{Root: root, Overlay: map[string]*source.File{}}
	for _, open := range s.documents {
		if path, inside := relativeTo(root, open.path); inside {
			options.Overlay[path] = bufferFile(path, open)
		}
	}
	configFile, err := config.Find(root, filepath.Dir(doc.path))
	if err != nil {
		return nil, err
	}
	if options.Config, err = config.Load(root, configFile); err != nil {
		return nil, err
	}
	if options.Baseline, err = lint.LoadBaseline(root, options.Config); err != nil {
		return nil, err
	}
	linter, err := lint.New(options)
	if err != nil {
		return nil, err
	}
	return &look{options, linter}, nil
}

func (s *server) lint(doc *document) (_ result, err error) {
	if doc.look == nil {
		doc.consulted = map[string]stamp{}
		if doc.look, err = s.newLook(doc); err != nil {
			return result{}, err
		}
	}
	options, root := doc.look.options, doc.look.options.Root
	path, _ := relativeTo(root, doc.path)
	options.Overlay[path] = bufferFile(path, doc)
	file := doc.look.linter.File(path)
	if slices.Contains(file.Asked, workspace.Question{Path: path}) {
		doc.look = nil // it has learnt from this text, as from each file of a Go package
	}

	linted := result{root: root, notices: file.Notices, consulted: []string{lint.BaselinePath(root, options.Config)}}
	for _, found := range file.Findings {
		if found.Location.File == path { // one in a stored snapshot shows when that file is open
			linted.findings = append(linted.findings, found)
		}
	}
	for _, question := range file.Asked {
		linted.consulted = append(linted.consulted, filepath.Join(root, filepath.FromSlash(question.Path)))
	}
	for _, folder := range workspace.Upwards(path)[1:] {
		for _, name := range config.FileNames() {
			linted.consulted = append(linted.consulted, filepath.Join(root, filepath.FromSlash(folder), name))
		}
	}
	return linted, nil
}

func relativeTo(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}
