package rewrite

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// Edit replaces a span of a file's text.
type Edit struct {
	Span source.Span
	Text string
}

// Insert returns the edit that adds text at an offset.
func Insert(at uint32, text string) Edit { return Edit{source.Span{Lo: at, Hi: at}, text} }

// EditsOf returns those of one of lint's fixes.
func EditsOf(fix *finding.Fix) []Edit {
	edits := make([]Edit, len(fix.Edits))
	for i, edit := range fix.Edits {
		edits[i] = Edit{edit.Location.Span, edit.Text}
	}
	return edits
}

// Delete returns the edit that removes a span, with its lines if nothing else is on them.
func Delete(file *source.File, span source.Span) Edit {
	last := file.LineOf(span.Hi)
	start, end := file.Line(file.LineOf(span.Lo)).Lo, max(file.Line(last).Hi, span.Hi)
	if strings.TrimSpace(file.Text[start:span.Lo]+file.Text[span.Hi:end]) != "" || last == file.LineCount() {
		if span.Hi == end {
			span.Lo = start + uint32(len(strings.TrimRight(file.Text[start:span.Lo], " \t")))
		}
		return Edit{Span: span}
	}
	isBlank := func(line int) bool { return strings.TrimSpace(file.Slice(file.Line(line))) == "" }
	if first := file.LineOf(start); last+1 < file.LineCount() && isBlank(last+1) && (first == 1 || isBlank(first-1)) {
		last++ // one blank line is enough
	}
	return Edit{Span: source.Span{Lo: start, Hi: file.Line(last + 1).Lo}}
}

// WithRemark extends a statement's span by the comment that ends its line.
func WithRemark(file *source.File, span source.Span) source.Span {
	if end := file.Line(file.LineOf(span.Hi)).Hi; end > span.Hi && strings.HasPrefix(strings.TrimSpace(file.Text[span.Hi:end]), "//") {
		span.Hi = end
	}
	return span
}

// Indent returns the white space that starts the line at an offset.
func Indent(file *source.File, offset uint32) string {
	line := file.Slice(file.Line(file.LineOf(offset)))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Collide reports whether two changes' edits cannot both be made. Equal edits are made once.
func Collide(these, those []Edit) bool {
	return slices.ContainsFunc(these, func(a Edit) bool {
		return slices.ContainsFunc(those, func(b Edit) bool {
			inserts := a.Span.Lo == a.Span.Hi && (strings.HasPrefix(a.Text, "\n") || strings.HasPrefix(b.Text, "\n")) // whole lines may come in any order
			return a != b && (a.Span.Lo < b.Span.Hi && b.Span.Lo < a.Span.Hi || a.Span == b.Span && !inserts)
		})
	})
}

// Apply returns the file with the edits made, in its own line ends. Insertions at one place keep their order.
func Apply(file *source.File, edits []Edit) *source.File {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Span.Lo, b.Span.Lo), cmp.Compare(a.Span.Hi, b.Span.Hi))
	})
	lineEnd := "\n"
	if file.LineCount() > 1 {
		lineEnd = file.Text[file.Line(1).Hi:file.Line(2).Lo]
	}
	var text strings.Builder
	var done uint32
	made := map[Edit]bool{}
	for _, edit := range edits {
		if !made[edit] && edit.Span.Lo >= done {
			text.WriteString(file.Text[done:edit.Span.Lo] + strings.ReplaceAll(strings.ReplaceAll(edit.Text, "\r\n", "\n"), "\n", lineEnd))
			done, made[edit] = edit.Span.Hi, true
		}
	}
	return &source.File{Path: file.Path, Text: text.String() + file.Text[done:], Encoding: file.Encoding}
}

// FreeName returns the name, with a number if the file has a variable of that name.
func FreeName(file *model.File, name string) string {
	free := name
	for n := 2; slices.ContainsFunc(file.Vars, func(variable *model.Var) bool { return variable.Name == free }); n++ {
		free = name + strconv.Itoa(n)
	}
	return free
}

// WithComments extends a declaration's span by the comments on the lines above it.
func WithComments(file *source.File, span source.Span) source.Span {
	for line := file.LineOf(span.Lo) - 1; line > 0; line-- {
		text := strings.TrimSpace(file.Slice(file.Line(line)))
		if !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "/*") && !strings.HasPrefix(text, "*") {
			break
		}
		span.Lo = file.Line(line).Lo
	}
	return span
}

// NodeAt returns the innermost node at an offset.
func NodeAt(file *model.File, offset uint32) syntax.Node {
	node := file.Tree.Root()
	for child := node.First(); child.Exists(); {
		if span := child.Span(); span.Lo <= offset && offset < span.Hi {
			node, child = child, child.First()
		} else {
			child = child.Next()
		}
	}
	return node
}
