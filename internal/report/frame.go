package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/terminal"
)

// A line is cut to this many bytes around the start of the finding, since minified code has long ones.
const (
	shownBefore = 100
	shownInAll  = 160
)

// Frames reads the files that frames show. It keeps the last, since findings come file by file.
type Frames struct {
	Sources Sources
	last    *source.File
}

// File returns the file of a location, or nil if it cannot be read or has no such line.
func (f *Frames) File(at finding.Location) *source.File {
	if f.last == nil || f.last.Path != at.File {
		f.last = &source.File{Path: at.File, Text: f.Sources.Text(at.File)}
	}
	if f.last.Text == "" || at.Start.Line < 1 || at.Start.Line > f.last.LineCount() {
		return nil
	}
	return f.last
}

// rows returns the first line of a location, underlined, between its neighbours.
func (f *Frames) rows(frame Frame, style terminal.Style) (rows []string) {
	file, number := f.File(frame.At), frame.At.Start.Line
	if file == nil {
		return nil
	}
	digits := len(strconv.Itoa(number + 1))
	row := func(label, text string) { rows = append(rows, style.Dim(fmt.Sprintf("%*s |", digits, label))+" "+text) }
	neighbour := func(number int) {
		if text := file.Slice(file.Line(number)); number >= 1 && number <= file.LineCount() && strings.TrimSpace(text) != "" {
			row(strconv.Itoa(number), style.Dim(displayed(keepStart(text, shownInAll))))
		}
	}
	before, marked, after := splitLine(file, frame.At)
	neighbour(number - 1)
	row(strconv.Itoa(number), displayed(before+marked+after))
	indent := runewidth.StringWidth(displayed(before))
	carets := max(runewidth.StringWidth(displayed(before+marked))-indent, 1)
	row("", strings.Repeat(" ", indent)+paint(style, ToneOf(frame.Level), strings.Repeat("^", carets)))
	neighbour(number + 1)
	return rows
}

// splitLine returns the shown part of a location's first line, in three pieces.
func splitLine(file *source.File, at finding.Location) (before, marked, after string) {
	line := file.Line(at.Start.Line)
	start, end := file.Offset(at.Start), line.Hi
	if at.Start.Column == 0 {
		start = line.Hi - uint32(len(strings.TrimLeft(file.Slice(line), " \t")))
	} else if at.End.Line == at.Start.Line && at.End.Column > 0 {
		end = max(file.Offset(at.End), start)
	}
	before = keepEnd(file.Text[line.Lo:start], shownBefore)
	room := shownInAll - len(before)
	if marked = file.Text[start:end]; len(marked) > room {
		return before, keepStart(marked, room), ""
	}
	return before, marked, keepStart(file.Text[end:line.Hi], room-len(marked))
}

func keepStart(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size] + "…"
}

func keepEnd(text string, size int) string {
	if len(text) <= size {
		return text
	}
	at := len(text) - size
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	return "…" + text[at:]
}

func displayed(code string) string { return escape.Terminal(expandTabs(code)) }

func expandTabs(text string) string { return strings.ReplaceAll(text, "\t", "    ") }
