package model

import (
	"iter"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// Kind says which fields of a Value are set.
type Kind uint8

// The kinds of value. Parentheses and casts are dropped.
const (
	Opaque    Kind = iota // anything else; Args are its parts
	String                // Name is the text
	Number                // Num
	Bool                  // Num is 0 or 1
	Null                  // null, nil or undefined
	Ref                   // Var, and its Name
	Global                // Name, which nothing in the file declares
	Import                // the module Name as a whole
	This                  // the instance or class around it
	Member                // X.Name; Var too if it is a field of the class around it
	Index                 // X[Args[0]]
	Call                  // X(Args)
	Op                    // Name over one or two Args: ! && || == != < <= > >= + - * / % or as written
	Choice                // one of Args, as in a ternary on X
	Template              // Args joined into a string
	List                  // Args
	Record                // Args are Field and Spread values; X is its type, if it names one
	Field                 // Name: X. A computed key is Args[0]
	Spread                // ...X
	Func                  // Block
	Class                 // Block
	Element               // markup with tag Name and component X; Args are attributes (Field) and children
	Await                 // X
	Assign                // X Name Args[0], with the operators below or a compound one such as "+="
	Condition             // X decides whether Block runs
	Return                // X, or nothing
	Throw                 // X
	Break                 // Name is its label, if it has one
	Continue
)

// The operators of Assign that are not spelled as in source.
const (
	Set    = "="
	Define = ":="     // a declaration with a value
	Each   = "in"     // a loop variable takes each element of Args[0]
	Step   = "++"     // increment or decrement; no Args
	Unset  = "delete" // no Args
)

// Value is an expression, or a statement that moves data or control.
type Value struct {
	Kind Kind
	New  bool   // the call constructs an object
	node uint32 // in File.Tree
	// Order is how many steps are evaluated before the value, and so a step's index in File.Root.Steps.
	Order  uint32
	Span   source.Span
	Name   string
	Num    float64
	X      *Value
	Args   []*Value
	Var    *Var
	Block  *Block
	Parent *Value // nil for a statement
	In     *Block
}

// Is reports whether v exists and has a kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// IsLiteral reports whether v is a string, number, boolean or null as written.
func (v *Value) IsLiteral() bool { return v != nil && v.Kind >= String && v.Kind <= Null }

// IsStep reports whether v is a call, an assignment or a jump.
func (v *Value) IsStep() bool { return v.Kind == Call || v.Kind == Assign || v.Kind >= Return }

// File returns the file that v is written in.
func (v *Value) File() *File { return v.In.File }

// Source returns v as it is written.
func (v *Value) Source() string { return v.File().Source.Slice(v.Span) }

// Node returns the syntax node that v was lowered from. Go has none.
func (v *Value) Node() syntax.Node {
	if v.node == 0 {
		return syntax.Node{}
	}
	return v.File().Tree.Node(v.node)
}

// Arg returns an argument, or nil. It accepts ReceiverArg and NoArg.
func (v *Value) Arg(index int) *Value {
	switch {
	case v == nil:
		return nil
	case index == ReceiverArg:
		return v.Receiver()
	case index < 0 || index >= len(v.Args):
		return nil
	}
	return v.Args[index]
}

// ArgFor returns the argument that a call gives a parameter, by name or by place, or nil.
func (v *Value) ArgFor(param *Var) *Value {
	named := v.File().Named
	for _, arg := range v.Args {
		if name, isNamed := named[arg]; isNamed && name == param.Name {
			return arg
		}
	}
	if arg := v.Arg(param.Param - 1); named[arg] == "" {
		return arg
	}
	return nil
}

// Receiver returns the object of a method call, or nil.
func (v *Value) Receiver() *Value {
	if v.Is(Call) && v.X.Is(Member) {
		return v.X.X
	}
	return nil
}

// CalleeName returns the last name of a call's callee as it is written, or "".
func (v *Value) CalleeName() string {
	if v.Is(Call) && (v.X.Is(Member) || v.X.Is(Ref) || v.X.Is(Global)) {
		return v.X.Name
	}
	return ""
}

// Next returns the call that is written to be evaluated after this call, or nil.
func (v *Value) Next() *Value {
	for _, step := range v.File().Root.Steps[v.Order+1:] {
		if step.Is(Call) {
			return step
		}
	}
	return nil
}

// CalledBy returns the call whose callee is v, or nil.
func (v *Value) CalledBy() *Value {
	if v != nil && v.Parent.Is(Call) && v.Parent.X == v {
		return v.Parent
	}
	return nil
}

// PassedTo returns the call that v is an argument of, or nil.
func (v *Value) PassedTo() *Value {
	if v != nil && v.Parent.Is(Call) && v.Parent.X != v {
		return v.Parent
	}
	return nil
}

// Unawaited returns what v awaits, or else v.
func (v *Value) Unawaited() *Value {
	for v.Is(Await) {
		v = v.X
	}
	return v
}

// Awaited reports whether v is awaited or returned, alone or at the head of a chain of calls.
func (v *Value) Awaited() bool {
	for v.Parent.Is(Member) || v.CalledBy() != nil {
		v = v.Parent
	}
	return v.Parent.Is(Await) || v.Parent.Is(Return)
}

// Statement returns the outermost value that v is a part of, or v itself.
func (v *Value) Statement() *Value {
	for v.Parent != nil {
		v = v.Parent
	}
	return v
}

// Base returns the variable or expression at the start of a path such as a.b[c].
func (v *Value) Base() *Value {
	for v.Is(Index) || v.Is(Member) && v.Var == nil {
		v = v.X
	}
	return v
}

// Targets yields what an assignment writes to: its left side, or each part of its pattern.
func (v *Value) Targets() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		if !v.X.Is(List) {
			yield(v.X)
			return
		}
		for _, target := range v.X.Args {
			if !yield(target) {
				return
			}
		}
	}
}

// Parts yields v and every value under it, but not the bodies of functions.
func (v *Value) Parts() iter.Seq[*Value] {
	return func(yield func(*Value) bool) { v.walk(yield) }
}

func (v *Value) walk(yield func(*Value) bool) bool {
	if v == nil {
		return true
	}
	if !yield(v) || !v.X.walk(yield) {
		return false
	}
	for _, arg := range v.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// NameSpan returns the span of a member's name, or else of all of v.
func (v *Value) NameSpan() source.Span {
	if v.Is(Member) && strings.HasSuffix(v.Source(), v.Name) {
		return source.Span{Lo: v.Span.Hi - uint32(len(v.Name)), Hi: v.Span.Hi}
	}
	return v.Span
}

// Focus returns the span to underline for v: one link of a chain, and one line.
func (v *Value) Focus() source.Span {
	span, text := v.Span, v.File().Source.Text
	if receiver := v.Receiver(); receiver != nil {
		if name := v.X.NameSpan(); strings.ContainsAny(text[span.Lo:max(name.Lo, span.Lo)], "(\n\r") {
			span.Lo = name.Lo
		}
	}
	if end := strings.IndexAny(text[span.Lo:span.Hi], "\r\n"); end >= 0 {
		span.Hi = span.Lo + uint32(end)
	}
	return span
}

// Label returns a short name for a call or path, to quote in a message.
func (v *Value) Label() string {
	if v.Is(Call) || v.Is(Assign) {
		v = v.X
	}
	if text := v.Source(); len(text) <= 48 && text != "" && !strings.ContainsAny(text, "({`\n\r") {
		return text
	}
	for part := range v.Parts() {
		if part.Name != "" && (part.Is(Member) || part.Is(Ref) || part.Is(Global)) {
			return part.Name
		}
	}
	return "this call"
}

// Var is a variable, constant, parameter, field, or the name of a function, class or import.
type Var struct {
	Name  string
	Span  source.Span
	In    *Block // where it is declared; for a parameter, the function
	Type  *Value // an expression for its declared type, if that is a name
	Param int    // counts from 1; 0 if it is no parameter
	// PerTest marks a field of a suite whose runner makes a new instance for each test.
	PerTest bool
	Writes  []Write
	Reads   []*Value // every use but as the whole target of an assignment, in the order of evaluation
}

// Write is one value that a variable takes.
type Write struct {
	At    *Value // the assignment; nil for a function, an import or a parameter's default
	Value *Value // nil if it is not known. A part of a pattern gets a Member or Index of the right side
}

// Only returns the value of a variable that is written once, or nil.
func (v *Var) Only() *Value {
	if v == nil || len(v.Writes) != 1 || v.Param > 0 {
		return nil
	}
	return v.Writes[0].Value
}

// Same reports whether two expressions are written alike and name the same variables.
func Same(a, b *Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || a.Name != b.Name || a.Var != b.Var || a.Block != b.Block {
		return false
	}
	if a.Kind == Opaque || a.Kind == Null {
		return a.Source() == b.Source()
	}
	return a.Num == b.Num && Same(a.X, b.X) && slices.EqualFunc(a.Args, b.Args, Same)
}
