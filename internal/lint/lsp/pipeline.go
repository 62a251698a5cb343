package lsp

import (
	"path/filepath"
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

// lint takes a fresh look at the project, in which the open buffers hide the saved files.
func (s *server) lint(doc *document) (result, error) {
	root := s.rootOf(doc.path)
	options := lint.Options{Root: root, Overlay: map[string]*source.File{}}
	for _, open := range s.documents {
		if path, inside := relativeTo(root, open.path); inside {
			options.Overlay[path] = &source.File{Path: path, Text: strings.TrimPrefix(open.text, "\uFEFF")}
		}
	}
	configFile, err := config.Find(root, filepath.Dir(doc.path))
	if err != nil {
		return result{}, err
	}
	if options.Config, err = config.Load(root, configFile); err != nil {
		return result{}, err
	}
	if options.Baseline, err = lint.LoadBaseline(root, options.Config); err != nil {
		return result{}, err
	}
	linter, err := lint.New(options)
	if err != nil {
		return result{}, err
	}
	path, _ := relativeTo(root, doc.path)
	file := linter.File(path)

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
