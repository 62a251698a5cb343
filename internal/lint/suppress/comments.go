package suppress

import (
	"go/ast"
	"go/parser"
	"go/token"
	"sort"
	"strings"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// comment is a comment that may hold a directive, with the code that it speaks of.
type comment struct {
	span      source.Span
	trailing  bool        // code precedes it on its line
	header    bool        // no code precedes it in the file
	statement source.Span // the code that follows it; empty if there is none
	headEnd   uint32      // where the first block inside that code starts, or else its end
}

func mayHoldDirective(text string) bool {
	return mentions(text, ownMarker, "eslint", "oxlint", "nolint")
}

func newComment(file *source.File, span source.Span) comment {
	before := strings.TrimSpace(file.Text[file.Line(file.LineOf(span.Lo)).Lo:span.Lo])
	inJSX := before == "{" && strings.HasPrefix(file.Text[span.Hi:], "}")
	return comment{span: span, trailing: before != "" && !inJSX}
}

func treeComments(file *source.File, tree *syntax.Tree) (comments []comment) {
	header := true
	for node := range tree.Root().Descendants() {
		if node.Kind() != "comment" {
			header = header && (node.Index() == 0 || node.Kind() == "hash_bang_line" || node.Kind() == "php_tag")
		} else if mayHoldDirective(node.Text()) {
			found := newComment(file, node.Span())
			next := statementAfter(file, tree, node)
			found.header, found.statement = header, next.Span()
			for (next.Kind() == "annotation" || next.Kind() == "decorator") && next.Next().Exists() {
				next = next.Next()
			}
			found.statement.Hi, found.headEnd = next.Span().Hi, next.Span().Hi
			for inner := range next.Descendants() {
				if isBlock(inner) {
					found.headEnd = inner.Span().Lo
					break
				}
			}
			comments = append(comments, found)
		}
	}
	return comments
}

// statementAfter returns the widest node, short of a block, that starts with the first token on
// a line below the comment.
func statementAfter(file *source.File, tree *syntax.Tree, comment syntax.Node) syntax.Node {
	lineEnd := file.Line(file.LineOf(comment.Span().Hi - 1)).Hi
	for i := comment.Index() + 1; int(i) < len(tree.Entries); i++ {
		node := tree.Node(i)
		if node.Span().Lo >= lineEnd && !node.Is(syntax.Extra) && !isBlock(node) && strings.TrimSpace(node.Text()) != "" {
			return node
		}
	}
	return syntax.Node{}
}

func isBlock(node syntax.Node) bool {
	kind := node.Kind()
	return kind == "statement_block" || kind == "compound_statement" || kind == "block" || kind == "body" || strings.HasSuffix(kind, "_body")
}

func goComments(file *source.File) (comments []comment) {
	files := token.NewFileSet()
	parsed, _ := parser.ParseFile(files, file.Path, file.Text, parser.ParseComments|parser.SkipObjectResolution)
	if parsed == nil || !parsed.Package.IsValid() {
		return nil
	}
	offset := func(at token.Pos) uint32 { return uint32(min(max(int(at-parsed.FileStart), 0), len(file.Text))) }
	var nodes []source.Span // in source order, the widest first
	for node := range ast.Preorder(parsed) {
		switch node.(type) {
		case *ast.File, *ast.Comment, *ast.CommentGroup:
		default:
			nodes = append(nodes, source.Span{Lo: offset(node.Pos()), Hi: offset(node.End())})
		}
	}
	sort.SliceStable(nodes, func(i, j int) bool { return nodes[i].Lo < nodes[j].Lo })
	for _, group := range parsed.Comments {
		for _, c := range group.List {
			if !mayHoldDirective(c.Text) {
				continue
			}
			found := newComment(file, source.Span{Lo: offset(c.Pos()), Hi: offset(c.End())})
			found.header = c.Pos() < parsed.Package
			if next := sort.Search(len(nodes), func(i int) bool { return nodes[i].Lo >= found.span.Hi }); next < len(nodes) {
				found.statement = nodes[next]
			}
			comments = append(comments, found)
		}
	}
	return comments
}
