package lint

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/gitrepo"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/workspace"
)

// dataExtensions are those of the settings and snapshots that an analysis reads besides code.
var dataExtensions = []string{".json", ".snap", ".mod", ".xml", ".dist", ".godot", ".cfg"}

// oldRevision is the project with the old text in each changed file.
type oldRevision struct {
	linter  *Linter
	changes *gitrepo.Changes
	changed *workspace.FactSearch
}

// before returns nil unless Options.NewSince is set.
func (l *Linter) before(ctx context.Context) (*oldRevision, error) {
	changes := l.options.NewSince
	if changes == nil {
		return nil, nil
	}
	paths := slices.DeleteFunc(changes.Files(), func(path string) bool {
		return !l.Project.Handles(path) && !slices.Contains(dataExtensions, filepath.Ext(path))
	})
	contents, err := changes.OldContents(ctx, paths)
	if err != nil {
		return nil, fmt.Errorf("cannot read the old revision: %w; fetch it again", err)
	}
	options := l.options
	options.Overlay, options.Baseline, options.Visit = map[string]*source.File{}, nil, nil
	for i, path := range paths {
		if options.Overlay[path], err = source.Decode(path, contents[i]); err != nil {
			options.Overlay[path] = &source.File{Path: path}
		}
	}
	changed := &workspace.FactSearch{Wanted: func(fact *workspace.Fact) bool { return options.Overlay[fact.Path] != nil }}
	return &oldRevision{newLinter(options, l.selection), changes, changed}, nil
}

// affects reports whether a file's analysis read anything that has changed.
func (old *oldRevision) affects(file *FileResult) bool {
	return old.linter.options.Overlay[file.Path] != nil || old.changed.Finds(file.basis)
}

type oldPlace struct {
	rule, file string
	line       int
}

// dropFrom leaves the findings that the changes brought. One on a changed line is new. So is one on an
// unchanged line that the old code does not give: a helper has begun to sleep, or a test has lost its last assertion.
func (old *oldRevision) dropFrom(file *FileResult) int {
	affected := len(file.Findings) > 0 && old.affects(file)
	before := sync.OnceValue(func() map[oldPlace]bool { return old.places(file.Path) })
	return file.drop(func(found *finding.Finding) bool {
		at := found.Location
		if old.changes.Touches(at.File, at.Start.Line, at.End.Line) {
			return false
		}
		known := !affected || before()[oldPlace{found.Rule, at.File, old.changes.OldLine(at.File, at.Start.Line)}]
		if known {
			file.hiddenRules = append(file.hiddenRules, found.Rule)
		}
		return known
	})
}

func (old *oldRevision) places(path string) map[oldPlace]bool {
	places := map[oldPlace]bool{}
	if src, err := old.linter.read(path); err == nil {
		for _, found := range old.linter.analyze(old.linter.Project.Tree.Record(), src).Findings {
			places[oldPlace{found.Rule, found.Location.File, found.Location.Start.Line}] = true
		}
	}
	return places
}
