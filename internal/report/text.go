package report

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/terminal"
)

const (
	labelWidth   = 12
	widestColumn = 60 // a longer cell pushes its own row aside, and not all
	longestLine  = 200
	barWidth     = 24
)

type textWriter struct {
	w      io.Writer
	err    error
	style  terminal.Style
	frames Frames
	width  int // to wrap prose at, or 0

	started, wantsGap bool
}

// WriteText writes a document for a terminal or a log.
func WriteText(w io.Writer, d Document) error {
	t := &textWriter{w: w, style: terminal.StyleFor(w), frames: Frames{Sources: d.Sources}}
	if d.Wrap {
		t.width = min(max(terminal.Width(w), 60), 110)
	}
	first, last := append([]Block{d.Title}, d.Summary...), d.Body
	if d.TitleLast {
		first, last = last, first
	}
	t.blocks("", first, 0)
	t.gap()
	t.blocks("", last, 0)
	return t.err
}

// AsText returns blocks as uncoloured text, for a field of another format.
func AsText(blocks ...Block) string {
	var text strings.Builder
	(&textWriter{w: &text}).blocks("", blocks, 0)
	return text.String()
}

// gap asks for an empty line, if anything follows.
func (t *textWriter) gap() { t.wantsGap = t.started }

func (t *textWriter) line(text string) {
	if t.wantsGap {
		text = "\n" + text
	}
	if t.started, t.wantsGap = true, false; t.err == nil {
		_, t.err = io.WriteString(t.w, text+"\n")
	}
}

func paint(style terminal.Style, tone Tone, text string) string {
	switch tone {
	case Good:
		return style.Green(text)
	case Doubt:
		return style.Yellow(text)
	case Trouble:
		return style.Red(text)
	case Hint:
		return style.Cyan(text)
	case Muted:
		return style.Dim(text)
	case Strong:
		return style.Bold(text)
	}
	return text
}

func (t *textWriter) inline(text Text) string {
	if text.Style == BarStyle {
		filled := int(math.Ceil(barWidth * min(max(text.Share, 0), 1)))
		return paint(t.style, text.Tone, strings.Repeat("█", filled)) + t.style.Dim(strings.Repeat("·", barWidth-filled)) + fmt.Sprintf(" %4s", escape.Terminal(text.Value))
	}
	return paint(t.style, text.Tone, escape.Terminal(text.Value))
}

// limited shows the first of count things, and says how many are left.
func (t *textWriter) limited(indent string, count, limit int, show func(int)) {
	for i := range count {
		if i == limit && limit > 0 {
			t.line(indent + t.style.Dim(fmt.Sprintf("... and %s more", number(count-limit))))
			return
		}
		show(i)
	}
}

func (t *textWriter) blocks(indent string, blocks []Block, limit int) {
	blocks = Shown(blocks)
	t.limited(indent, len(blocks), limit, func(i int) { t.block(indent, blocks[i]) })
}

func (t *textWriter) block(indent string, block Block) {
	switch b := block.(type) {
	case Line:
		t.paragraph(indent, b)
	case List:
		for _, text := range b.Lines {
			t.hanging(indent+"- ", len(indent)+2, text)
		}
	case Fields:
		t.fields(indent, b, false)
	case Notices:
		t.notices(indent, b)
	case Table:
		if t.table(indent, b); b.Bare {
			t.gap()
		}
	case Chart:
		t.table(indent, b.Table())
	case Listing:
		t.listing(indent+"  ", b)
	case Frame:
		for _, row := range t.frames.rows(b, t.style) {
			t.line(indent + row)
		}
	case Item:
		t.item(indent, b)
	case Section:
		t.section(indent, b)
	}
}

func (t *textWriter) paragraph(indent string, line Line) {
	if len(line) == 1 {
		t.hanging(indent, len(indent), line[0])
		return
	}
	for _, text := range line {
		indent += t.inline(text)
	}
	t.line(indent)
}

// hanging writes a text after lead, and its further lines at that column.
func (t *textWriter) hanging(lead string, column int, text Text) {
	for line := range strings.Lines(text.Value) {
		parts := []string{expandTabs(strings.TrimRight(line, "\r\n"))}
		if t.width > 0 && text.Style == ProseStyle {
			parts = wrap(parts[0], t.width-column)
		}
		for _, part := range parts {
			t.line(lead + t.inline(Text{Value: part, Tone: text.Tone}))
			lead = strings.Repeat(" ", column)
		}
	}
}

func wrap(prose string, width int) (lines []string) {
	for word := range strings.FieldsSeq(prose) {
		if last := len(lines) - 1; last >= 0 && runewidth.StringWidth(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// fields are a column of labels, or in a diagnostic "label: text" as compilers write.
func (t *textWriter) fields(indent string, fields Fields, diagnostic bool) {
	width := labelWidth
	for _, field := range fields {
		width = max(width, runewidth.StringWidth(field.Label))
	}
	for _, field := range fields {
		label := escape.Terminal(field.Label)
		if !diagnostic {
			label = runewidth.FillRight(label, width) + " "
		} else if label != "" {
			label += ": "
		}
		lead, column := indent+t.style.Cyan(label), len(indent)+runewidth.StringWidth(label)
		margin := strings.Repeat(" ", column)
		t.limited(margin, len(field.Lines), field.Limit, func(i int) {
			t.hanging(lead, column, field.Lines[i])
			lead = margin
		})
	}
}

func (t *textWriter) table(indent string, table Table) {
	rows := table.Rows
	if !table.Bare {
		heading := make([]Text, len(table.Columns))
		for i, column := range table.Columns {
			heading[i] = Plain(column).In(Muted)
		}
		rows = append([][]Text{heading}, rows...)
	} else if indent == "" {
		indent = "  "
	}
	uncoloured := textWriter{}
	widths, isWords := make([]int, len(table.Columns)), make([]bool, len(table.Columns))
	for r, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(runewidth.StringWidth(uncoloured.inline(cell)), widestColumn))
			isWords[i] = isWords[i] || (table.Bare || r > 0) && strings.Trim(cell.Value, "0123456789,.%-") != ""
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			padding := strings.Repeat(" ", max(0, widths[i]-runewidth.StringWidth(uncoloured.inline(cell))))
			if cells[i] = padding + t.inline(cell); isWords[i] {
				cells[i] = t.inline(cell) + padding
			}
		}
		t.line(strings.TrimRight(indent+strings.Join(cells, "  "), " "))
	}
}

func (t *textWriter) listing(indent string, listing Listing) {
	var lines []Text
	for line := range strings.Lines(listing.Text) {
		text := Plain(expandTabs(strings.TrimRight(line, " \t\r\n")))
		if listing.Diff {
			text.Tone = DiffTone(line)
		}
		if listing.Limit > 0 {
			text.Value = keepStart(text.Value, longestLine)
		}
		if listing.Limit == 0 || text.Value != "" {
			lines = append(lines, text)
		}
	}
	t.limited(indent, len(lines), listing.Limit, func(i int) { t.line(indent + t.inline(lines[i])) })
}

// DiffTone returns the tone of a line of a diff.
func DiffTone(line string) Tone { return map[byte]Tone{'+': Good, '-': Trouble}[(line + " ")[0]] }

func (t *textWriter) item(indent string, item Item) {
	place, badge, title := escape.Terminal(Place(item.Place)), t.inline(item.Label()), t.inline(item.Title)
	diagnostic, inner := item.Level != finding.Off && item.Rank == 0, indent+"  "
	if diagnostic || item.Rank > 0 {
		t.gap()
		defer t.gap()
	}
	switch {
	case diagnostic && item.Badge.Value == "":
		title = fmt.Sprintf("%s: %s: %s %s", t.style.Bold(place), badge, title, t.style.Dim("["+escape.Terminal(item.Rule)+"]"))
	case diagnostic:
		title = fmt.Sprintf("%s: %s %s", t.style.Bold(place), badge, title)
	default:
		title = strings.TrimSuffix(strings.TrimPrefix(badge+": "+title, ": ")+"  "+t.style.Dim(place), "  ")
	}
	if item.Rank > 0 {
		title, inner = fmt.Sprintf("%d. %s", item.Rank, title), inner+" "
	}
	t.line(indent + title)
	for _, block := range Shown(item.Blocks) {
		if fields, are := block.(Fields); are {
			t.fields(inner, fields, diagnostic)
		} else {
			t.block(inner, block)
		}
	}
}

func (t *textWriter) section(indent string, section Section) {
	switch section.Terminal {
	case Omitted:
	case Untitled:
		t.blocks(indent, section.Blocks, section.Limit)
	case Titled:
		t.gap()
		t.line(strings.TrimRight(indent+t.style.Bold(escape.Terminal(section.Title))+" "+t.style.Dim(escape.Terminal(section.Note)), " "))
		t.blocks(indent+"  ", section.Blocks, section.Limit)
		t.gap()
	}
}

func (t *textWriter) notices(indent string, notices Notices) {
	for _, notice := range notices {
		lead := indent
		if notice.File != "" {
			lead += t.style.Bold(escape.Terminal(notice.File)) + ": "
		}
		t.line(lead + t.style.Yellow("notice") + ": " + escape.Terminal(notice.Message))
	}
	t.gap()
}
