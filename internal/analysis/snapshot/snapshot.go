// Package snapshot joins a test file's snapshot assertions with what is stored for them.
package snapshot

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/snapshot/snapfile"
	"github.com/testvet/testvet/internal/base/source"
)

// Set is the snapshots of one test file.
type Set struct {
	Taken  []*Taken  // in source order
	Stored []*Stored // in the order of their files

	file *model.File
}

// Taken is an assertion against a snapshot.
type Taken struct {
	*model.Assertion
	Test   *model.Block // nil in a helper or hook
	Lines  int          // of the inline snapshot, or of the largest that is stored; 0 if unknown
	Bytes  int          // likewise
	Stored []*Stored    // one for each case of a parameterised test
}

// Stored is a snapshot outside the test file.
type Stored struct {
	snapfile.Entry
	File     *source.File
	Test     *model.Block // the test that it is named after, if one is known
	Taken    *Taken       // the assertion that reads it, if that is known
	Obsolete bool         // no test can read it

	layout snapfile.Layout
}

// Inline reports whether the snapshot is in the test file.
func (t *Taken) Inline() bool { return t.Relation == model.InlineSnapshot }

// Span returns the matcher's name.
func (t *Taken) Span() source.Span {
	if t.Call.Is(model.Call) {
		return t.Call.X.NameSpan()
	}
	return t.Call.NameSpan()
}

// Of reads and matches the snapshots of a linked file.
func Of(file *model.File) *Set {
	set := &Set{file: file}
	if runner := file.Dialect.Runner; runner == "playwright" || runner == "cypress" {
		return set // theirs are pictures
	}
	for _, assertion := range file.Asserts {
		if assertion.Relation != model.Snapshot && assertion.Relation != model.InlineSnapshot {
			continue
		}
		taken := &Taken{Assertion: assertion, Test: assertion.Start.In.Enclosing(model.Test)}
		if taken.Inline() {
			for _, expected := range assertion.Expected {
				if text := file.Text(expected); text != model.Unknown {
					taken.Lines, taken.Bytes = snapfile.CountLines(text), len(text)
				}
			}
		}
		set.Taken = append(set.Taken, taken)
	}
	if set.load(); len(set.Stored) > 0 {
		set.match()
	}
	return set
}

func (s *Set) load() {
	test := s.file.Path()
	if s.file.Lang == model.JS {
		s.loadEntries(snapfile.Jest.Places(test)[0])
		return
	}
	for _, layout := range []snapfile.Layout{snapfile.Pest, snapfile.Spatie} {
		for _, folder := range layout.Places(test) {
			for _, item := range s.file.Outside.List(folder) {
				name := path.Join(folder, item.Name)
				if owner, _, ok := snapfile.Owner(name); !ok || owner != test || item.Folder {
					continue
				}
				// A picture cannot be decoded, and has no lines to count.
				stored, err := s.file.Outside.Read(name)
				if err != nil {
					stored = &source.File{Path: name}
				}
				entry := layout.EntryOf(name, stored.Text)
				entry.Span = stored.Line(1)
				s.Stored = append(s.Stored, &Stored{Entry: entry, File: stored, layout: layout})
			}
		}
	}
}

func (s *Set) loadEntries(name string) {
	files := s.file.Outside
	if !files.IsFolder(path.Dir(name)) {
		return
	}
	stored, err := files.Read(name)
	var entries []snapfile.Entry
	if err == nil {
		entries, err = snapfile.Parse(stored.Text)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !strings.Contains(s.file.Source.Text, path.Base(name)) {
		files.Problem(name, err.Error()) // a test that names the file keeps a format of its own there
	}
	for _, entry := range entries {
		s.Stored = append(s.Stored, &Stored{Entry: entry, File: stored, layout: snapfile.Jest})
	}
}
