package lint

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/gitrepo"
	"github.com/testvet/testvet/internal/source"
)

// KeepNew drops the findings that were there before some changes. One on a changed line is new.
// So is one on an unchanged line that the old code does not give: a helper has begun to sleep,
// or a test has lost its last assertion. Notices stay.
func (l *Linter) KeepNew(ctx context.Context, result *Result, changes *gitrepo.Changes) {
	old := &oldRevision{linter: l, changes: changes}
	old.load(ctx, result)
	dropped := iter.Map(result.Files, func(file **FileResult) int { return old.dropFrom(*file) })
	for _, count := range dropped {
		result.Unchanged += count
	}
	result.gather()
}

// dataExtensions are those of the settings and snapshots that an analysis reads besides code.
var dataExtensions = []string{".json", ".snap", ".mod", ".xml", ".dist", ".godot", ".cfg"}

// oldRevision is the project with the old text in each changed file.
type oldRevision struct {
	linter  *Linter
	changes *gitrepo.Changes
	changed int // files that an analysis can have read
}

func (old *oldRevision) load(ctx context.Context, result *Result) {
	if len(result.Report.Findings) == 0 {
		return
	}
	paths := slices.DeleteFunc(old.changes.Files(), func(path string) bool {
		return !old.linter.Project.Handles(path) && !slices.Contains(dataExtensions, filepath.Ext(path))
	})
	texts := iter.Map(paths, func(path *string) *source.File {
		text, err := source.Decode(*path, old.changes.OldContent(ctx, *path))
		if err != nil {
			return &source.File{Path: *path}
		}
		return text
	})
	options := old.linter.options
	options.Overlay, options.Baseline, options.Visit = map[string]*source.File{}, nil, nil
	for _, text := range texts {
		options.Overlay[text.Path] = text
	}
	old.linter, old.changed = newLinter(options, old.linter.selection), len(paths)
}

type oldPlace struct {
	rule, file string
	line       int
}

func (old *oldRevision) dropFrom(file *FileResult) int {
	var before map[oldPlace]bool
	return file.drop(func(found *finding.Finding) bool {
		at := found.Location
		if old.changes.Touches(at.File, at.Start.Line, at.End.Line) {
			return false
		}
		if before == nil && old.changed > 0 {
			before = old.places(file.Path)
		}
		known := old.changed == 0 || before[oldPlace{found.Rule, at.File, old.changes.OldLine(at.File, at.Start.Line)}]
		if known {
			file.hiddenRules = append(file.hiddenRules, found.Rule)
		}
		return known
	})
}

func (old *oldRevision) places(path string) map[oldPlace]bool {
	places := map[oldPlace]bool{}
	if src, err := old.linter.read(path); err == nil {
		for _, found := range old.linter.analyze(old.linter.Project.Tree.View(), src).Findings {
			places[oldPlace{found.Rule, found.Location.File, found.Location.Start.Line}] = true
		}
	}
	return places
}
