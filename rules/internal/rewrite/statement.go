package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// Statement returns the statement of a block that holds v, in v's own function. It does not exist
// for the body of an arrow function, or of an if without braces.
func Statement(v *model.Value) syntax.Node {
	for node := v.Node(); node.Exists(); node = node.Parent() {
		switch kind := node.Parent().Kind(); {
		case kind == "statement_block", kind == "program":
			return node
		case kind == "arrow_function", strings.HasSuffix(node.Kind(), "_statement"):
			return syntax.Node{}
		}
	}
	return syntax.Node{}
}

// Alone returns the statement that consists of v, awaited or not.
func Alone(v *model.Value) syntax.Node {
	if v == nil {
		return syntax.Node{}
	}
	if v.Parent.Is(model.Await) {
		v = v.Parent
	}
	if statement := Statement(v); v.Parent == nil && statement.Kind() == "expression_statement" {
		return statement
	}
	return syntax.Node{}
}

// Delete returns the edit that removes a span, with its lines if nothing else is on them.
func Delete(pass *rule.Pass, span source.Span) finding.Edit {
	file := pass.File.Source
	last := file.LineOf(span.Hi)
	whole := source.Span{Lo: file.Line(file.LineOf(span.Lo)).Lo, Hi: max(file.Line(last).Hi, span.Hi)}
	after := file.Text[span.Hi:whole.Hi]
	if strings.TrimSpace(file.Text[whole.Lo:span.Lo]+after) == "" && last < file.LineCount() {
		return pass.Edit(source.Span{Lo: whole.Lo, Hi: file.Line(last + 1).Lo}, "")
	}
	span.Hi += uint32(len(after) - len(strings.TrimLeft(after, " \t")))
	return pass.Edit(span, "")
}

// MoveBefore returns the edits that put statements on lines of their own before another.
func MoveBefore(pass *rule.Pass, moved source.Span, anchor syntax.Node) []finding.Edit {
	indent, moved := indentAt(pass.File.Source, anchor.Span().Lo), withTrailingComment(pass.File.Source, moved)
	return []finding.Edit{insert(pass, anchor.Span().Lo, reindent(pass.File.Source, moved, indent)+"\n"+indent), Delete(pass, moved)}
}

// MoveAfter returns the edits that put statements on lines of their own after another.
func MoveAfter(pass *rule.Pass, moved source.Span, anchor syntax.Node) []finding.Edit {
	indent := indentAt(pass.File.Source, anchor.Span().Lo)
	if restOfLine(pass.File.Source, anchor.Span().Hi) == "" {
		moved = withTrailingComment(pass.File.Source, moved)
	}
	return []finding.Edit{Delete(pass, moved), insert(pass, anchor.Span().Hi, "\n"+indent+reindent(pass.File.Source, moved, indent))}
}

func restOfLine(file *source.File, offset uint32) string {
	return file.Text[offset:max(offset, file.Line(file.LineOf(offset)).Hi)]
}

func withTrailingComment(file *source.File, span source.Span) source.Span {
	if rest := restOfLine(file, span.Hi); strings.HasPrefix(strings.TrimSpace(rest), "//") {
		span.Hi += uint32(len(rest))
	}
	return span
}

func indentAt(file *source.File, offset uint32) string {
	line := file.Slice(file.Line(file.LineOf(offset)))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func reindent(file *source.File, span source.Span, indent string) string {
	text := file.Slice(span)
	if strings.Contains(text, "`") {
		return text // indentation inside a template is part of its value
	}
	return strings.ReplaceAll(text, "\n"+indentAt(file, span.Lo), "\n"+indent)
}

// HasComment reports whether a comment lies in a span, which a fix that replaces the span would lose.
func HasComment(file *model.File, span source.Span) bool {
	at, _ := slices.BinarySearchFunc(file.Comments, span.Lo, func(comment source.Span, lo uint32) int { return cmp.Compare(comment.Lo, lo) })
	return at < len(file.Comments) && file.Comments[at].Lo < span.Hi
}

// Operand returns a value as it is written, with the casts and parentheses around it, which the model drops.
func Operand(v *model.Value) syntax.Node {
	node := v.Node()
	for {
		switch node.Parent().Kind() {
		case "parenthesized_expression", "as_expression", "non_null_expression", "satisfies_expression", "type_assertion":
			node = node.Parent()
		default:
			return node
		}
	}
}

// Argument is Operand without outer parentheses, for a value that becomes an argument.
func Argument(v *model.Value) string {
	node := Operand(v)
	for node.Kind() == "parenthesized_expression" {
		node = node.First()
	}
	return node.Text()
}
