package syntax

import (
	"iter"
	"strings"
	"testing"
)

// call is the tree of `f(a/**/,b)`.
func call() Node {
	return (&Tree{
		Text:    "f(a/**/,b)",
		Grammar: &Grammar{Kinds: []string{"call", "name", "list", "punctuation", "comment"}, Fields: []string{"", "arguments"}},
		Entries: []Entry{
			{0, 0, Named, 0, 9, 0, 10},
			{1, 0, Named, 0, 2, 0, 1},
			{2, 1, Named, 0, 9, 1, 10},
			{3, 0, 0, 2, 4, 1, 2},
			{1, 0, Named, 2, 5, 2, 3},
			{4, 0, Named | Extra, 2, 6, 3, 7},
			{3, 0, 0, 2, 7, 7, 8},
			{1, 0, Named, 2, 8, 8, 9},
			{3, 0, 0, 2, 9, 9, 10},
		},
	}).Root()
}

func texts(nodes iter.Seq[Node]) string {
	var all []string
	for node := range nodes {
		all = append(all, node.Text())
	}
	return strings.Join(all, " ")
}

func TestNavigation(t *testing.T) {
	list := call().Field("arguments")
	for _, c := range []struct{ got, want string }{
		{texts(list.Children()), "a b"},
		{texts(list.Tokens()), "( a /**/ , b )"},
		{texts(list.Descendants()), "(a/**/,b) a /**/ b"},
		{list.First().Next().Text(), "b"},
		{list.Child("comment").Parent().FieldName(), "arguments"},
		{list.Parent().Kind(), "call"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestAMissingNodeCanBeChained(t *testing.T) {
	missing := call().Parent().Field("x").Child("y").First().Next().Parent()
	if missing.Exists() || missing.Is(Named) || missing.Kind()+missing.Text()+missing.FieldName()+texts(missing.Descendants()) != "" {
		t.Errorf("got %+v, want the zero node", missing)
	}
}
