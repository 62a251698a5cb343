// Package coverage reads and merges coverage reports. What was not measured is nil, never zero.
package coverage

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Ratio counts what the tests reached. Total is never 0.
type Ratio struct {
	Covered int     `json:"covered"`
	Total   int     `json:"total"`
	Percent float64 `json:"percent"` // to two places
}

func newRatio(covered, total int) *Ratio {
	if total <= 0 {
		return nil
	}
	covered = max(0, min(covered, total))
	// Rounding down keeps 100 for full coverage.
	return &Ratio{covered, total, math.Floor(float64(covered)*10000/float64(total)) / 100}
}

func (r *Ratio) plus(other *Ratio) *Ratio {
	if r == nil || other == nil {
		return cmp.Or(r, other)
	}
	return newRatio(r.Covered+other.Covered, r.Total+other.Total)
}

func (r *Ratio) best(other *Ratio) *Ratio {
	if r == nil || other != nil && other.Covered > r.Covered {
		return other
	}
	return r
}

// Totals are the figures of a file or of a whole profile.
type Totals struct {
	Lines      *Ratio `json:"lines"`
	Statements *Ratio `json:"statements"` // the figure that `go test -cover` prints
	Branches   *Ratio `json:"branches"`
	Functions  *Ratio `json:"functions"`
}

func (t Totals) combine(other Totals, with func(a, b *Ratio) *Ratio) Totals {
	return Totals{with(t.Lines, other.Lines), with(t.Statements, other.Statements), with(t.Branches, other.Branches), with(t.Functions, other.Functions)}
}

// Function is a function's name and first line.
type Function struct {
	Name string
	Line int
}

// item is the nth branch or statement that starts on a line.
type item struct{ line, nth int }

// reached says of each thing whether any test reached it.
type reached[K comparable] map[K]bool

func (r reached[K]) add(key K, hit bool) { r[key] = r[key] || hit }

func (r reached[K]) merge(other reached[K]) {
	for key, hit := range other {
		r.add(key, hit)
	}
}

func (r reached[K]) missed() []K {
	var keys []K
	for key, hit := range r {
		if !hit {
			keys = append(keys, key)
		}
	}
	return keys
}

func (r reached[K]) ratio() *Ratio { return newRatio(len(r)-len(r.missed()), len(r)) }

// File is the coverage of one source file.
type File struct {
	Path       string // relative to the project root if it lies there
	lines      reached[int]
	statements reached[item]
	branches   reached[item]
	functions  reached[Function]
	summary    Totals // from a report that has no lines
}

// Totals returns the file's figures.
func (f *File) Totals() Totals {
	detailed := Totals{f.lines.ratio(), f.statements.ratio(), f.branches.ratio(), f.functions.ratio()}
	return detailed.combine(f.summary, func(a, b *Ratio) *Ratio { return cmp.Or(a, b) })
}

// UncoveredLines returns, in order, the lines with code that no test reached.
func (f *File) UncoveredLines() []int { return slices.Sorted(slices.Values(f.lines.missed())) }

// Line reports whether a test reached a line, and whether it holds measured code at all.
func (f *File) Line(number int) (covered, measured bool) {
	covered, measured = f.lines[number]
	return covered, measured
}

// UncoveredFunctions returns, in order, the functions that no test entered.
func (f *File) UncoveredFunctions() []Function {
	return slices.SortedFunc(slices.Values(f.functions.missed()), func(a, b Function) int {
		return cmp.Or(a.Line-b.Line, cmp.Compare(a.Name, b.Name))
	})
}

// Profile is the coverage of a set of files. Its methods accept nil, which means not measured.
type Profile struct {
	files map[string]*File
}

func newProfile() *Profile { return &Profile{files: map[string]*File{}} }

func (p *Profile) file(path string) *File {
	if p.files[path] == nil {
		p.files[path] = &File{Path: path, lines: reached[int]{}, statements: reached[item]{}, branches: reached[item]{}, functions: reached[Function]{}}
	}
	return p.files[path]
}

func (p *Profile) add(path string, other *File) {
	file := p.file(path)
	file.lines.merge(other.lines)
	file.statements.merge(other.statements)
	file.branches.merge(other.branches)
	file.functions.merge(other.functions)
	file.summary = file.summary.combine(other.summary, (*Ratio).best)
}

// Files returns the measured files by path.
func (p *Profile) Files() []*File {
	if p == nil {
		return nil
	}
	return slices.SortedFunc(maps.Values(p.files), func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
}

// Totals adds up the files' figures.
func (p *Profile) Totals() Totals {
	var totals Totals
	for _, file := range p.Files() {
		totals = totals.combine(file.Totals(), (*Ratio).plus)
	}
	return totals
}

// Merge joins tiers or shards: code is covered if any of them reached it. Where reports give only
// counts (Istanbul's summary; branches in Clover and Cobertura) the result is a lower bound.
// It returns nil if all are nil.
func Merge(profiles ...*Profile) *Profile {
	var merged *Profile
	for _, profile := range profiles {
		if profile != nil && merged == nil {
			merged = newProfile()
		}
		for _, file := range profile.Files() {
			merged.add(file.Path, file)
		}
	}
	return merged
}
