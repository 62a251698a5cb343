package audit

import (
	"cmp"
	"slices"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/workspace"
)

// subject is all that the checks look at: one package, or several together.
type subject struct {
	options    Options
	packages   []*tools
	files      []testFile
	found      map[string][]finding.Finding // by lint rule or count
	components []Component
	unread     []string // test files that were not fully analysed
	endToEnd   string   // the framework
	specs      []string // its tests, in whichever package
	outerSuite string   // the configuration of end-to-end tests outside the audited folder
	run        *TestRun
	suite      Suite
	text       func(path string) *source.File // empty if it cannot be read
}

type testFile struct {
	path     string
	tests    int
	endToEnd bool
}

// only narrows the subject to one of its packages.
func (s *subject) only(p *tools, owner func(file string) *workspace.Package) *subject {
	foreign := func(file string) bool { return owner(file) != p.Package }
	part := *s
	part.packages, part.found = []*tools{p}, map[string][]finding.Finding{}
	part.files = slices.DeleteFunc(slices.Clone(s.files), func(file testFile) bool { return foreign(file.path) })
	part.components = slices.DeleteFunc(slices.Clone(s.components), func(c Component) bool { return foreign(c.Path) })
	part.unread = slices.DeleteFunc(slices.Clone(s.unread), foreign)
	for kind, found := range s.found {
		for i := range found {
			if !foreign(cmp.Or(found[i].Test.File, found[i].Location.File)) { // a helper may be in another package
				part.found[kind] = append(part.found[kind], found[i])
			}
		}
	}
	part.suite = part.describe()
	return &part
}

func (s *subject) any(holds func(*tools) bool) bool { return slices.ContainsFunc(s.packages, holds) }

// tested returns the packages whose tooling is graded: those with tests, the most first. If none has any,
// it is those that would need a runner for them.
func (s *subject) tested() []*tools {
	for _, isLeftOut := range []func(*tools) bool{func(p *tools) bool { return p.testFiles == 0 }, (*tools).isEndToEndOnly} {
		if rest := slices.DeleteFunc(slices.Clone(s.packages), isLeftOut); len(rest) > 0 {
			slices.SortStableFunc(rest, func(a, b *tools) int { return b.testFiles - a.testFiles })
			return rest
		}
	}
	return s.packages
}

func (s *subject) all(kinds ...string) []finding.Finding {
	var found []finding.Finding
	for _, kind := range kinds {
		found = append(found, s.found[kind]...)
	}
	return found
}
