package model

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"sync/atomic"

	"github.com/testvet/testvet/internal/base/source"
)

// Shape is what a block is in the language's own terms.
type Shape uint8

// The shapes. Plain braces make no block.
const (
	Module Shape = iota
	Function
	ClassBody
	Loop
	Branch // an arm of if, switch, match, select or a ternary, or the right side of && used as a statement
	Try
	Catch
	Finally
)

// Role is what a function or class means to the runner, or to the call that it is given to.
type Role uint8

// The roles. A frontend sets those that syntax shows; API.Role gives the rest.
const (
	NoRole Role = iota // a helper, or a callback that may run at any time
	Suite
	Test
	BeforeAll
	BeforeEach
	AfterEach
	AfterAll
	Provider   // supplies a test's data
	Benchmark  // also examples and fuzz targets: they run, but are not judged as tests
	Inline     // runs once, where it stands
	Repeated   // runs where it stands, once for each element
	Retried    // runs where it stands until it passes
	OnFailure  // runs only if something fails, as a promise's catch does
	Deferred   // runs when the test or function around it ends
	Background // runs beside the test, as a goroutine does
)

// IsHook reports whether the runner calls the block around tests.
func (r Role) IsHook() bool { return r >= BeforeAll && r <= AfterAll }

// InPlace reports whether a callback runs as a step of the code around it.
func (r Role) InPlace() bool { return r >= Inline && r <= Deferred }

// Block is a region of code that runs as a unit.
type Block struct {
	Shape  Shape
	Role   Role
	Marks  Effect // what attributes or syntax say of it: Parameterised, Isolated, Unordered, MayAssert
	Span   source.Span
	File   *File
	Parent *Block

	// Name is a function's name or a test's title, with Unknown for each computed part.
	Name     string
	NameSpan source.Span // what to underline for the declaration
	Value    *Value      // the Func or Class value
	Holder   *Var        // the variable that is declared to hold the function, if any
	Decl     *Value      // the call that declares the suite, test or hook, if a call does
	Bodiless bool        // the test's function is absent, or is named and written elsewhere

	Params  []*Var
	Returns []*Value // what a function returns
	Fields  map[string]*Var
	Bases   []*Value // a class's traits, then its parent

	Cond         *Value   // what a branch or loop tests; an else arm shares its if's
	Else         bool     // the arm runs when no other does; a Catch takes all that is thrown
	FallsThrough bool     // the next arm runs when this one gets to its end
	Arms         []*Block // all arms of the statement; for Try, Catch and Finally too
	Over         *Value   // the collection that a loop ranges over
	Comm         *Value   // the channel that an arm of select receives from or sends on

	// These include what nested blocks hold, in the order of evaluation.
	Steps, Calls, Assigns, Exits []*Value // a step is any of the other three
	Inner                        []*Block
	Order                        uint32 // that of its first step

	// Linking fills the rest.
	Events  []*Event // those of this function and the callbacks that run in place in it
	effects Effect   // of all the events
	Hooks   []*Block // of a suite or file, with those inherited from base classes and setup files

	Flow atomic.Value // package flow's own
}

// Within reports whether b is outer or lies inside it.
func (b *Block) Within(outer *Block) bool {
	for ; b != nil; b = b.Parent {
		if b == outer {
			return true
		}
	}
	return false
}

// IsParam reports whether a value is a use of one of b's parameters.
func (b *Block) IsParam(v *Value) bool { return v.Is(Ref) && v.Var.Param > 0 && v.Var.In == b }

// LastParam returns the last of b's parameters, which must have one. A test's `done` stands there, after any context.
func (b *Block) LastParam() *Var { return b.Params[len(b.Params)-1] }

// Func returns the innermost function, class or module around b, which may be b.
func (b *Block) Func() *Block {
	for b.Shape > ClassBody {
		b = b.Parent
	}
	return b
}

// Owner returns the block whose steps b's code is among: the nearest function, class or module
// that is not a callback run in place.
func (b *Block) Owner() *Block {
	for b.Shape > ClassBody || b.Role.InPlace() {
		b = b.Parent
	}
	return b
}

// Enclosing returns the innermost block around b, b included, that has one of the roles, or nil.
func (b *Block) Enclosing(roles ...Role) *Block {
	for ; b != nil; b = b.Parent {
		if slices.Contains(roles, b.Role) {
			return b
		}
	}
	return nil
}

// UpToOwner yields b and the blocks around it, without its owner.
func (b *Block) UpToOwner() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for at, owner := b, b.Owner(); at != owner && yield(at); {
			at = at.Parent
		}
	}
}

// Conditional reports whether b's owner can run without running b.
func (b *Block) Conditional() bool {
	for at := range b.UpToOwner() {
		if at.Shape == Branch || at.Shape == Catch || at.Role == OnFailure {
			return true
		}
	}
	return false
}

// IsStep reports whether the runner runs b's code as a step of a test or hook.
func (b *Block) IsStep() bool {
	owner := b.Owner()
	return (owner.Role == Test || owner.Role.IsHook()) && b.Enclosing(Benchmark) == nil
}

// With yields b's events that have any of the effects.
func (b *Block) With(effects Effect) iter.Seq[*Event] { return filter(b.Events, effects) }

// Has reports whether b's marks or events have any of the effects.
func (b *Block) Has(effects Effect) bool {
	return (b.Marks|b.effects)&effects != 0
}

// Add appends an event to b's.
func (b *Block) Add(event *Event) {
	b.Events, b.effects = append(b.Events, event), b.effects|event.Effects
}

// EndsProcess recognises the arm that a forked child takes.
func (b *Block) EndsProcess() bool {
	return slices.ContainsFunc(b.Calls, func(call *Value) bool { return call.In == b && b.File.API(call).Has(Isolated) })
}

// Inherits reports whether b or a block around it has any of the effects.
func (b *Block) Inherits(effects Effect) bool {
	for ; b != nil; b = b.Parent {
		if b.Has(effects) {
			return true
		}
	}
	return false
}

// Extent returns the span of the whole declaration.
func (b *Block) Extent() source.Span {
	if b.Decl != nil {
		return b.Decl.Span
	}
	return b.Span
}

// Titles returns the names of the suites and tests around b and its own, outermost first.
func (b *Block) Titles() []string {
	var titles []string
	for ; b != nil; b = b.Parent {
		if (b.Role == Suite || b.Role == Test) && b.Name != "" {
			titles = append(titles, b.Name)
		}
	}
	slices.Reverse(titles)
	return titles
}

// FullName returns Titles as one line for people to read.
func (b *Block) FullName() string {
	return strings.ReplaceAll(strings.Join(b.Titles(), " > "), Unknown, "…")
}

// Asserts returns the assertions written inside b, in callbacks too.
func (b *Block) Asserts() []*Assertion {
	all := b.File.Asserts
	at := func(offset uint32) int {
		index, _ := slices.BinarySearchFunc(all, offset, func(a *Assertion, offset uint32) int {
			return int(int64(a.Start.Span.Lo) - int64(offset))
		})
		return index
	}
	return all[at(b.Span.Lo):at(b.Span.Hi)]
}

// TestAt returns the innermost test whose declaration holds a byte offset, or nil.
func (f *File) TestAt(offset uint32) *Block {
	return f.testOver(source.Span{Lo: offset, Hi: offset + 1})
}

// testOver returns the innermost test whose declaration overlaps a span, or nil.
func (f *File) testOver(span source.Span) *Block {
	after := sort.Search(len(f.Tests), func(i int) bool { return f.Tests[i].Extent().Lo >= span.Hi })
	if after == 0 {
		return nil
	}
	test := f.Tests[after-1]
	for test != nil && span.Lo >= test.Extent().Hi {
		test = test.Parent.Enclosing(Test)
	}
	return test
}
