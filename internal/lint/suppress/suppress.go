// Package suppress honours the comments that switch findings off: testvet's own, ESLint's and
// golangci-lint's.
package suppress

import (
	"math"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// Comments is one file's directives, with a record of which have hidden something.
// It is not safe for concurrent use.
type Comments struct {
	file       *source.File
	directives []*directive
	byLine     map[int][]*directive // those for a few lines; the others are under 0
}

// directive switches one rule, one family or everything off for some lines.
type directive struct {
	name        string // "" for every rule
	first, last int    // a finding must start on these lines
	overlap     bool   // or reach into the first
	except      []reenabled
	ours        bool
	at          source.Span // of the name; of the comment if it names no rule
	used        bool
}

// reenabled is a rule that `eslint-enable` takes out of a blanket `eslint-disable` from a line on.
type reenabled struct {
	name string
	line int
}

const lastLine = math.MaxInt

// Parse finds a file's directives. Go files need no tree.
func Parse(file *source.File, tree *syntax.Tree) *Comments {
	c := &Comments{file: file}
	if strings.HasSuffix(file.Path, ".go") {
		if mentions(file.Text, ownMarker, "nolint") {
			for _, comment := range goComments(file) {
				c.readOwn(comment)
				c.readNolint(comment)
			}
		}
	} else if tree != nil && mentions(file.Text, ownMarker, "lint-disable", "* eslint ", "*eslint ") {
		for _, comment := range treeComments(file, tree) {
			c.readOwn(comment)
			c.readESLint(comment)
		}
	}
	return c
}

func mentions(text string, markers ...string) bool {
	return slices.ContainsFunc(markers, func(marker string) bool { return strings.Contains(text, marker) })
}

// Own returns testvet's own directives alone, for a host that applies //nolint itself.
func (c *Comments) Own() *Comments {
	return &Comments{file: c.file, directives: slices.DeleteFunc(slices.Clone(c.directives), func(d *directive) bool { return !d.ours })}
}

// Empty reports whether the file has no directive.
func (c *Comments) Empty() bool { return len(c.directives) == 0 }

// Hides reports whether a comment switches a finding off, under its rule's id or an alias.
// A finding in another file, such as a stored snapshot, is hidden by the directives for the whole file.
func (c *Comments) Hides(found *finding.Finding, aliases []string) (hidden bool) {
	names := func(name string) bool {
		return Names(name, found.Rule) || slices.ContainsFunc(aliases, func(alias string) bool { return Names(name, alias) })
	}
	start, end := found.Location.Start.Line, found.Location.End.Line
	for _, d := range c.near(start, end) {
		covers := d.first <= start && start <= d.last || d.overlap && start <= d.first && d.first <= end
		if found.Location.File != c.file.Path {
			covers = d.first == 0 && d.last == lastLine
		}
		if !covers || d.name == "" && d.ours || d.name != "" && !names(d.name) {
			continue
		}
		if !slices.ContainsFunc(d.except, func(r reenabled) bool { return r.line <= start && names(r.name) }) {
			d.used, hidden = true, true
		}
	}
	return hidden
}

// near returns the directives that may cover one of some lines, perhaps more than once.
func (c *Comments) near(first, last int) []*directive {
	const few = 32
	if c.byLine == nil {
		c.byLine = map[int][]*directive{}
		for _, d := range c.directives {
			from, to := d.first, max(d.first, d.last)
			if to-from > few {
				from, to = 0, 0
			}
			for line := from; line <= to; line++ {
				c.byLine[line] = append(c.byLine[line], d)
			}
		}
	}
	near := slices.Clip(c.byLine[0])
	for line := first; line <= max(first, last); line++ {
		near = append(near, c.byLine[line]...)
	}
	return near
}

// Names reports whether a name, as a user wrote it, is a rule's id or its family's `family/*`.
func Names(name, id string) bool {
	name = strings.TrimPrefix(name, "@") // Vitest's plugin is registered both ways
	if family, isFamily := strings.CutSuffix(name, "/*"); isFamily {
		return len(id) > len(family) && id[len(family)] == '/' && strings.EqualFold(id[:len(family)], family)
	}
	return strings.EqualFold(name, id)
}

// Unused is a rule that a testvet:ignore comment names in vain.
type Unused struct {
	Name string // "" if the comment names none
	Span source.Span
}

// Unused returns testvet's own directives that have hidden nothing so far.
func (c *Comments) Unused() (unused []Unused) {
	for _, d := range c.directives {
		if d.ours && !d.used {
			unused = append(unused, Unused{d.name, d.at})
		}
	}
	return unused
}
