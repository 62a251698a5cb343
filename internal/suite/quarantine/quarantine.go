// Package quarantine keeps the list of tests whose failures do not fail a build for a while.
package quarantine

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
)

// DefaultDays is how long an entry holds.
const DefaultDays = 30

// Entry is one test, in all its variants. A function stands for its subtests or data sets too.
type Entry struct {
	File   string   `json:"file"`
	Name   string   `json:"test"`
	Reason string   `json:"reason"`
	Owners []string `json:"owners"`
	Added  string   `json:"added"`
	Until  string   `json:"until"` // its last day, in UTC
}

// Day spells a time as entries do.
func Day(at time.Time) string { return at.UTC().Format(time.DateOnly) }

// Holds reports whether the entry has not ended.
func (e *Entry) Holds(now time.Time) bool { return Day(now) <= e.Until }

// Is reports whether the entry is for just this test.
func (e *Entry) Is(file, name string) bool {
	return e.File == file && testid.Fold(e.Name) == testid.Fold(name)
}

// Covers reports whether the entry is for this test, or for one that it is part of.
func (e *Entry) Covers(file, name string) bool {
	joint := map[string]string{".go": "/", ".php": " with data set ", ".py": "["}[path.Ext(file)]
	return e.Is(file, name) || e.File == file && joint != "" && strings.HasPrefix(name, e.Name+joint)
}

// List is sorted by file and name, and has a test once.
type List []*Entry

// sorted keeps the later of two entries for one test, which a merge of two branches can leave.
func (l List) sorted() List {
	slices.SortStableFunc(l, func(a, b *Entry) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(testid.Fold(a.Name), testid.Fold(b.Name)),
			strings.Compare(b.Added, a.Added), strings.Compare(a.Until, b.Until))
	})
	return slices.CompactFunc(l, func(a, b *Entry) bool { return a.Is(b.File, b.Name) })
}

// With returns the list with an entry, in place of any for the same test.
func (l List) With(entry *Entry) List {
	return append(l.Without(entry), entry).sorted()
}

// Without returns the list without the test of an entry.
func (l List) Without(entry *Entry) List {
	return slices.DeleteFunc(slices.Clone(l), func(other *Entry) bool { return other.Is(entry.File, entry.Name) })
}

// For returns the entry that covers a test the longest, or nil.
func (l List) For(file, name string) (found *Entry) {
	first, _ := slices.BinarySearchFunc(l, file, func(e *Entry, file string) int { return strings.Compare(e.File, file) })
	for _, entry := range l[first:] {
		if entry.File != file {
			break
		}
		if entry.Covers(file, name) && (found == nil || entry.Until > found.Until) {
			found = entry
		}
	}
	return found
}
