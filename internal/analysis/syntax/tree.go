// Package syntax is a flat, pure-Go syntax tree. Package treesitter fills it.
package syntax

import (
	"iter"

	"github.com/testvet/testvet/internal/base/source"
)

// Entry is one node as the flattener stores it, in pre-order: the subtree of i is entries[i:End].
// Its layout is shared with C.
type Entry struct {
	Symbol       uint16
	Field, Flags uint8
	Parent, End  uint32 // the root is its own parent
	Lo, Hi       uint32
}

// The bits of Entry.Flags.
const (
	Named   = 1 << iota // a grammar rule, not a keyword or punctuation
	Missing             // a token that the parser assumed
	Error               // text that the parser skipped
	Extra               // a comment or line continuation, which may stand anywhere
)

// Grammar names the symbols and fields of one language. Field 0 is "".
type Grammar struct{ Kinds, Fields []string }

// Tree is immutable and safe for concurrent use.
type Tree struct {
	Text    string // the original text, whatever masked copy the parser saw
	Grammar *Grammar
	Entries []Entry
	Errors  []source.Span // what could not be parsed, in order
}

// Root returns the node that spans the file.
func (t *Tree) Root() Node { return Node{t, 0} }

// Node returns the node with an index.
func (t *Tree) Node(index uint32) Node { return Node{t, index} }

// Node is a handle on an entry. The zero Node stands for "no such node": every method
// accepts it and returns zero, so lookups can be chained without checks.
type Node struct {
	tree  *Tree
	index uint32
}

// Exists reports whether n is a node.
func (n Node) Exists() bool { return n.tree != nil }

// Index returns the node's place in pre-order.
func (n Node) Index() uint32 { return n.index }

// Kind returns the name of the grammar rule, or the text of a keyword or punctuation.
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.Grammar.Kinds[n.entry().Symbol]
}

// FieldName returns the field of its parent that n fills, or "".
func (n Node) FieldName() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.Grammar.Fields[n.entry().Field]
}

// Is reports whether n has a flag.
func (n Node) Is(flag uint8) bool { return n.tree != nil && n.entry().Flags&flag != 0 }

// Span returns the bytes that n covers.
func (n Node) Span() source.Span {
	if n.tree == nil {
		return source.Span{}
	}
	return source.Span{Lo: n.entry().Lo, Hi: n.entry().Hi}
}

// Text returns the source text of n.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.Text[n.entry().Lo:n.entry().Hi]
}

// Parent returns the node that holds n.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.tree, n.entry().Parent}
}

// Field returns the first child in a field.
func (n Node) Field(name string) Node {
	for child := range n.Tokens() {
		if child.entry().Field != 0 && child.FieldName() == name {
			return child
		}
	}
	return Node{}
}

// Child returns the first child of a kind, keywords and punctuation included.
func (n Node) Child(kind string) Node {
	for child := range n.Tokens() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}

// First returns the first of Children.
func (n Node) First() Node {
	if n.tree == nil {
		return Node{}
	}
	return n.namedFrom(n.index+1, n.entry().End)
}

// Next returns the node that follows n among its parent's Children.
func (n Node) Next() Node {
	if n.index == 0 {
		return Node{}
	}
	return n.namedFrom(n.entry().End, n.Parent().entry().End)
}

// Children yields the named children, without comments.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.First(); child.Exists() && yield(child); {
			child = child.Next()
		}
	}
}

// Tokens yields every child: keywords, punctuation and comments too.
func (n Node) Tokens() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.tree == nil {
			return
		}
		entries := n.tree.Entries
		for i := n.index + 1; i < entries[n.index].End && yield(Node{n.tree, i}); {
			i = entries[i].End
		}
	}
}

// Descendants yields n and every named node under it, comments included, in source order.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.tree == nil {
			return
		}
		for i, end := n.index, n.entry().End; i < end; i++ {
			if n.tree.Entries[i].Flags&Named != 0 && !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

func (n Node) entry() *Entry { return &n.tree.Entries[n.index] }

func (n Node) namedFrom(i, end uint32) Node {
	for entries := n.tree.Entries; i < end; i = entries[i].End {
		if flags := entries[i].Flags; flags&(Named|Extra) == Named || flags&Error != 0 {
			return Node{n.tree, i}
		}
	}
	return Node{}
}

// EndsWith reports whether n's last child has a kind, or its last child in turn, and so on.
func (n Node) EndsWith(kind string) bool {
	for n.Exists() && n.Kind() != kind {
		var last Node
		for last = range n.Children() {
		}
		n = last
	}
	return n.Exists()
}
