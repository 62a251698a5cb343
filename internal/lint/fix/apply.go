package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

type edit struct {
	span source.Span
	text string
}

// apply makes the fixes that do not collide, earliest first, and returns the new text and their
// number. Fixes may share an edit, such as an import that all of them need: it is made once.
func apply(file *source.File, fixes []*finding.Fix) (text string, applied int) {
	var accepted []edit // sorted, and none collides with another
	for _, fix := range fixes {
		edits, valid := editsOf(file, fix)
		if !valid || slices.ContainsFunc(edits, func(e edit) bool { return collidesWithAny(accepted, e) }) {
			continue
		}
		for _, e := range edits {
			if at, shared := slices.BinarySearchFunc(accepted, e, compareEdits); !shared {
				accepted = slices.Insert(accepted, at, e)
			}
		}
		applied++
	}
	var out strings.Builder
	var done uint32
	for _, e := range accepted {
		out.WriteString(file.Text[done:e.span.Lo])
		out.WriteString(e.text)
		done = e.span.Hi
	}
	out.WriteString(file.Text[done:])
	return out.String(), applied
}

// editsOf sorts a fix's edits. They are valid if they lie in the file, do not collide with each
// other and change something.
func editsOf(file *source.File, fix *finding.Fix) (edits []edit, valid bool) {
	for _, e := range fix.Edits {
		span := e.Location.Span
		if e.Location.File != file.Path || span.Lo > span.Hi || int(span.Hi) > len(file.Text) {
			return nil, false
		}
		text := withLineEnds(e.Text, lineEndNear(file, span.Lo))
		edits, valid = append(edits, edit{span, text}), valid || text != file.Slice(span)
	}
	slices.SortFunc(edits, compareEdits)
	for i := 1; i < len(edits); i++ {
		if collide(edits[i-1], edits[i]) {
			return nil, false
		}
	}
	return edits, valid
}

func compareEdits(a, b edit) int {
	return cmp.Or(cmp.Compare(a.span.Lo, b.span.Lo), cmp.Compare(a.span.Hi, b.span.Hi), cmp.Compare(a.text, b.text))
}

func collidesWithAny(sorted []edit, e edit) bool {
	at, shared := slices.BinarySearchFunc(sorted, e, compareEdits)
	return !shared && (at > 0 && collide(sorted[at-1], e) || at < len(sorted) && collide(e, sorted[at]))
}

// collide takes edits in order. Two insertions at one place collide, since their order is unknown.
func collide(first, second edit) bool {
	return second.span.Lo < first.span.Hi || first.span == second.span && first.text != second.text
}

// lineEndNear returns the break that ends the line at offset, or the one before a last line.
func lineEndNear(file *source.File, offset uint32) string {
	line := min(file.LineOf(offset), file.LineCount()-1)
	if line < 1 {
		return "\n"
	}
	return file.Text[file.Line(line).Hi:file.Line(line+1).Lo]
}

func withLineEnds(text, lineEnd string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", lineEnd)
}
