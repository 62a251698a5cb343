package treesitter

import (
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/analysis/syntax"
)

func mustParse(t *testing.T, path, text string) *syntax.Tree {
	t.Helper()
	tree, err := Parse(path, text)
	if err != nil {
		t.Fatal(err)
	}
	for _, span := range tree.Errors {
		t.Errorf("syntax error at %d: %q", span.Lo, text[span.Lo:span.Hi])
	}
	return tree
}

// textsOf returns the text of every node of a kind.
func textsOf(tree *syntax.Tree, kind string) (texts []string) {
	for n := range tree.Root().Descendants() {
		if n.Kind() == kind {
			texts = append(texts, n.Text())
		}
	}
	return texts
}

// outline prints a node with its named children, and a leaf as its text.
func outline(n syntax.Node) string {
	if !n.First().Exists() {
		return n.Text()
	}
	parts := []string{n.Kind()}
	for child := range n.Children() {
		parts = append(parts, outline(child))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// checkShape fails unless the entries form a tree whose spans nest inside the text.
func checkShape(t *testing.T, tree *syntax.Tree) {
	t.Helper()
	for i, entry := range tree.Entries {
		parent := tree.Entries[entry.Parent]
		switch {
		case int(entry.Symbol) >= len(tree.Grammar.Kinds) || int(entry.Field) >= len(tree.Grammar.Fields):
			t.Fatalf("entry %d has no name: %+v", i, entry)
		case entry.Lo > entry.Hi || int(entry.Hi) > len(tree.Text) || entry.Lo < parent.Lo || entry.Hi > parent.Hi:
			t.Fatalf("entry %d %+v lies outside %+v", i, entry, parent)
		case int(entry.End) <= i || entry.End > parent.End || i > 0 && int(entry.Parent) >= i:
			t.Fatalf("entry %d %+v is no child of %+v", i, entry, parent)
		}
	}
}
