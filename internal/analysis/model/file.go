// Package model is the test model: what a test file declares, does and checks, in terms that
// hold for every language.
//
// A frontend lowers a file's own bytes to blocks, values and variables with a Builder. Package link
// then resolves names, across files too, and adds tests, events and assertions. Rules read the result.
package model

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/workspace"
)

// Lang names a frontend.
type Lang string

// The languages. JS includes TypeScript and JSX.
const (
	JS       Lang = "js"
	Go       Lang = "go"
	PHP      Lang = "php"
	GDScript Lang = "gdscript"
	// Snapshots are files that hold stored snapshots and no code.
	Snapshots Lang = "snapshot"
)

// File is one lowered file. Only the file being analysed is linked; a helper file is shared
// between workers and never changes.
type File struct {
	Source   *source.File
	Lang     Lang
	Tree     *syntax.Tree // nil in Go
	Root     *Block
	Blocks   []*Block // outer before inner, in source order
	Members  []*Value
	Vars     []*Var
	Imports  []*Value
	Comments []source.Span
	Unparsed []source.Span
	// Named holds the arguments that name their parameter, with that name as the parameter spells it.
	Named map[*Value]string

	// Exports and ReExports are what other files can import. Only the file's own frontend reads them.
	Exports   map[string]*Value
	ReExports []*Value
	// Product marks code under test, as opposed to tests and their helpers.
	Product bool

	// Linking fills the rest.
	Linked bool // all of it is there
	Resolver
	Dialect *Dialect
	Outside *workspace.View
	Tests   []*Block
	Events  []*Event     // in the order of evaluation
	Asserts []*Assertion // in source order

	slabs []*[slabSize]Value
}

// Path returns the file's path from the project root.
func (f *File) Path() string { return f.Source.Path }

// Calls returns every call in the order of evaluation: arguments and receivers come first.
func (f *File) Calls() []*Value { return f.Root.Calls }

// With yields the events that have any of the effects.
func (f *File) With(effects Effect) iter.Seq[*Event] { return filter(f.Events, effects) }

// Symbol names something outside the project, after aliases, re-exports and shadowing.
// Name is a dotted path in which "()" stands for a call's result, "(0)" for the first parameter of
// a callback given to it, and a final "=" for an assignment: "screen.getByRole", "render().container".
// A global has no Module. The row of a class's name followed by "(base)" is a hook of the suites that extend it.
type Symbol struct{ Module, Name string }

// ProductObjects is the module of an assignment to an object that is imported from the code under test.
const ProductObjects = "(product)"

// Origin is where a value comes from. When it is unknown, both fields are zero.
type Origin struct {
	Symbol Symbol
	// Value is a literal, function or class in the project, perhaps in another file. It is Opaque,
	// with the exported name, for anything that comes out of product code that was not parsed.
	Value *Value
}

// Unknown stands for each part of a text that is computed at run time.
const Unknown = "\x00"

// Resolver answers questions about values, in the linked file or in any helper that it leads to.
type Resolver interface {
	// Origin follows a value through variables, parameters, imports and the results of helpers.
	Origin(*Value) Origin
	// API returns the table row of a call or assignment. It is never nil: an unknown one has no effects.
	API(*Value) *API
	// Body returns the project's function that a call runs, or nil.
	Body(call *Value) *Block
	// Reached returns the symbols that a call runs: its callee, or all those called inside the helper.
	Reached(call *Value) []Symbol
	// Number evaluates a constant expression.
	Number(*Value) (float64, bool)
	// Text evaluates a string expression, with Unknown for each part that is not constant.
	Text(*Value) string
	// Field returns the expression that an object literal, however it is reached, gives a field, or nil.
	Field(object *Value, name string) *Value
	// Varies reports whether a value is computed from the clock or from a random draw.
	Varies(*Value) bool
}

// CommentsAbout returns the comments that stand right above a span, and those in it or after it on its last line.
func (f *File) CommentsAbout(span source.Span) (above, inside []string) {
	first, _ := slices.BinarySearchFunc(f.Comments, span.Lo, func(comment source.Span, lo uint32) int { return cmp.Compare(comment.Lo, lo) })
	end := f.Source.Line(f.Source.LineOf(span.Hi)).Hi
	for _, comment := range f.Comments[first:] {
		if comment.Lo >= max(end, span.Hi) {
			break
		}
		inside = append(inside, f.Source.Slice(comment))
	}
	line := f.Source.LineOf(span.Lo)
	for _, comment := range slices.Backward(f.Comments[:first]) {
		start := f.Source.LineOf(comment.Lo)
		if f.Source.LineOf(comment.Hi-1) != line-1 || strings.TrimSpace(f.Source.Text[f.Source.Line(start).Lo:comment.Lo]) != "" {
			break
		}
		above, line = append(above, f.Source.Slice(comment)), start
	}
	return above, inside
}
