package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

// tag is an attribute, or the annotation in a doc comment that means the same.
type tag struct{ name, argument string } // the name in lower case, and its first argument without quotes

func (l *lowerer) tagsOf(declaration syntax.Node) (tags []tag) {
	for attribute := range declaration.Field("attributes").Descendants() {
		if attribute.Kind() == "attribute" {
			name := ShortName(l.names.class(attribute.First().Text()))
			tags = append(tags, tag{strings.ToLower(name), strings.Trim(lastChild(attribute.Field("parameters").First()).Text(), `'"`)})
		}
	}
	words := strings.Fields(strings.TrimSuffix(strings.TrimPrefix(l.docComment(declaration), "/**"), "*/"))
	for i, word := range words {
		if name, ok := strings.CutPrefix(strings.TrimLeft(word, "*"), "@"); ok {
			name, _, _ = strings.Cut(name, "(")
			tags = append(tags, tag{name: strings.ToLower(name)})
			if i+1 < len(words) {
				tags[len(tags)-1].argument = strings.TrimSuffix(words[i+1], "()")
			}
		}
	}
	return tags
}

// docComment returns the last doc comment before a declaration, or between its attributes and its name.
func (l *lowerer) docComment(declaration syntax.Node) string {
	comments, text := l.File.Comments, l.File.Source.Text
	end, _ := slices.BinarySearchFunc(comments, declaration.Field("name").Span().Lo, func(c source.Span, offset uint32) int {
		return cmp.Compare(c.Lo, offset)
	})
	next := declaration.Span().Lo
	for _, comment := range slices.Backward(comments[:end]) {
		if comment.Hi <= next && strings.TrimSpace(text[comment.Hi:next]) != "" {
			break
		}
		if strings.HasPrefix(text[comment.Lo:], "/**") {
			return text[comment.Lo:comment.Hi]
		}
		next = min(next, comment.Lo)
	}
	return ""
}
