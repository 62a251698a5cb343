// Package source holds decoded text and converts byte offsets to lines and columns.
package source

import (
	"sort"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// Span is the half-open byte range [Lo, Hi) of a file's decoded text.
type Span struct{ Lo, Hi uint32 }

// Contains reports whether other lies wholly inside s.
func (s Span) Contains(other Span) bool { return s.Lo <= other.Lo && other.Hi <= s.Hi }

// Position counts from 1. Column is in UTF-16 code units, as SARIF viewers and editors expect.
type Position struct{ Line, Column int }

// File is a file's text as UTF-8, without a byte order mark and with its line ends as saved, but see Encoding.CR.
// It is safe for concurrent use.
type File struct {
	Path     string // slash-separated, relative to the project root
	Text     string
	Encoding Encoding

	indexOnce  sync.Once
	lineStarts []uint32
	marksOnce  sync.Once
	marks      []mark
}

// Slice returns the text of a span.
func (f *File) Slice(s Span) string { return f.Text[s.Lo:s.Hi] }

// LineCount returns the number of lines; text that ends in a line break has an empty last line.
func (f *File) LineCount() int { return len(f.index()) }

// LineOf returns the number of the line that holds a byte offset.
func (f *File) LineOf(offset uint32) int {
	starts := f.index()
	return sort.Search(len(starts), func(i int) bool { return starts[i] > offset })
}

// Line returns the span of a line without its line break. Numbers out of range are clamped.
func (f *File) Line(number int) Span {
	starts := f.index()
	number = min(max(number, 1), len(starts))
	line := Span{starts[number-1], uint32(len(f.Text))}
	if number < len(starts) {
		line.Hi = starts[number]
	}
	for line.Hi > line.Lo && (f.Text[line.Hi-1] == '\n' || f.Text[line.Hi-1] == '\r') {
		line.Hi--
	}
	return line
}

// Position converts a byte offset.
func (f *File) Position(offset uint32) Position {
	offset = min(offset, uint32(len(f.Text)))
	line := f.LineOf(offset)
	start := f.index()[line-1]
	if offset-start > longLine {
		return Position{line, 1 + f.unitsBefore(offset) - f.unitsBefore(start)}
	}
	return Position{line, 1 + units(f.Text[start:offset])}
}

// longLine is the distance between marks, which spare a minified file a scan of its line for each position.
const longLine = 1024

// mark counts the code units before the start of a character.
type mark struct{ offset, units int }

func (f *File) unitsBefore(offset uint32) int {
	f.marksOnce.Do(func() {
		count := 0
		for at, r := range f.Text {
			if at >= len(f.marks)*longLine {
				f.marks = append(f.marks, mark{at, count})
			}
			count += utf16.RuneLen(r)
		}
	})
	from := f.marks[max(int(offset)/longLine-1, 0)]
	return from.units + units(f.Text[from.offset:offset])
}

func units(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// Offset is the inverse of Position. A column past the end of its line means the line's end.
func (f *File) Offset(at Position) uint32 {
	line := f.Line(at.Line)
	offset := line.Lo
	for column := 1; column < at.Column && offset < line.Hi; {
		r, size := utf8.DecodeRuneInString(f.Text[offset:line.Hi])
		column += utf16.RuneLen(r)
		offset += uint32(size)
	}
	return offset
}

// index finds the line starts on first use: most files have no finding and never need them.
func (f *File) index() []uint32 {
	f.indexOnce.Do(func() {
		text := f.Text
		f.lineStarts = make([]uint32, 1, len(text)/32+1)
		for i := range len(text) {
			if c := text[i]; c == '\n' || c == '\r' && (i+1 == len(text) || text[i+1] != '\n') {
				f.lineStarts = append(f.lineStarts, uint32(i+1))
			}
		}
	})
	return f.lineStarts
}
