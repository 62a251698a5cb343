package html

import (
	"cmp"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/report"
)

const (
	maxBlocks     = 10_000 // browsers crawl beyond this
	contextLines  = 2
	markedLines   = 6
	maxLineLength = 400
)

func (m *markup) blocks(depth int, blocks []report.Block) {
	if blocks = report.Shown(blocks); len(blocks) > maxBlocks {
		m.add("<p>These are the first %d of %d; <code>--format json</code> has all.</p>", maxBlocks, len(blocks))
	}
	for _, block := range blocks[:min(len(blocks), maxBlocks)] {
		m.block(min(depth, 6), block)
	}
}

func (m *markup) block(depth int, block report.Block) {
	switch b := block.(type) {
	case report.Line:
		m.add("<p>")
		m.line(b)
		m.add("</p>")
	case report.List:
		m.add("<ul>")
		m.each("li", b.Lines)
		m.add("</ul>")
	case report.Fields:
		m.fields(b)
	case report.Table:
		m.table(b)
	case report.Notices:
		m.table(b.Table())
	case report.Listing:
		m.listing(b)
	case report.Frame:
		m.frame(b.At)
	case report.HeatMap:
		m.heatMap(b)
	case report.Trend:
		m.trend(b)
	case report.Item:
		m.item(depth, b)
	case report.Section:
		m.add(`<section><h%d>%s</h%[1]d>`, depth, strings.TrimSpace(b.Title+" "+b.Note))
		m.blocks(depth+1, b.Blocks)
		m.add("</section>\n")
	}
}

func (m *markup) each(tag trusted, texts []report.Text) {
	for _, text := range texts {
		m.add("<%s>", tag)
		m.text(text)
		m.add("</%s>", tag)
	}
}

func (m *markup) fields(fields report.Fields) {
	const shown = 8 // of a field that a terminal limits; the rest takes a click
	m.add("<dl>")
	for _, field := range fields {
		m.add("<dt>%s</dt><dd>", field.Label)
		if len(field.Lines) <= shown || field.Limit == 0 {
			m.each("p", field.Lines)
		} else {
			m.each("p", field.Lines[:shown])
			m.add("<details><summary>%d more</summary>", len(field.Lines)-shown)
			m.each("p", field.Lines[shown:])
			m.add("</details>")
		}
		m.add("</dd>")
	}
	m.add("</dl>")
}

// table labels each cell, since a narrow screen shows a row as a card.
func (m *markup) table(table report.Table) {
	m.add(`<table class="data"><thead><tr>`)
	for _, column := range table.Columns {
		m.add(`<th scope="col">%s</th>`, column)
	}
	m.add("</tr></thead><tbody>\n")
	for _, row := range table.Rows {
		m.add(`<tr data-item>`)
		for i, cell := range row {
			m.add(`<td data-label="%s">`, table.Columns[i])
			m.text(cell)
			m.add("</td>")
		}
		m.add("</tr>\n")
	}
	m.add("</tbody></table>\n")
}

func (m *markup) listing(listing report.Listing) {
	m.add(`<pre class="listing">`)
	for line := range strings.Lines(strings.Trim(listing.Text, "\r\n")) {
		if text := report.Plain(line); listing.Diff {
			m.text(text.In(report.DiffTone(line)))
		} else {
			m.text(text)
		}
	}
	m.add("</pre>")
}

func (m *markup) item(depth int, item report.Item) {
	m.add(`<article data-item`)
	if item.Level != finding.Off {
		m.add(` data-level="%s" data-rule="%s" data-file="%s"`, item.Level, item.Rule, item.Place.File)
	}
	m.add(`><h%d>`, depth)
	if item.Rank > 0 {
		m.add("%d. ", item.Rank)
	}
	if badge := item.Label(); badge.Value != "" {
		m.add(`<span class="badge %s">%s</span> `, cmp.Or(badge.Tone, report.Muted), badge.Value)
	}
	m.text(item.Title)
	m.add(`</h%d><p class="where">`, depth)
	for _, text := range []report.Text{report.Code(report.Place(item.Place)), report.Plain(item.Rule).To(report.Link{Page: item.Rule}), report.Plain(item.Test)} {
		if text.Value != "" {
			m.each("span", []report.Text{text})
			m.add(" ")
		}
	}
	m.add("</p>")
	m.blocks(depth+1, item.Blocks)
	m.add("</article>\n")
}

// frame shows a location among its neighbouring lines. One that has no columns marks its whole line.
func (m *markup) frame(at finding.Location) {
	file := m.frames.File(at)
	if file == nil {
		return
	}
	marked := file.Line(at.Start.Line)
	if at.Start.Column > 0 && at.End.Line >= at.Start.Line && at.End != at.Start {
		marked = source.Span{Lo: file.Offset(at.Start), Hi: file.Offset(at.End)}
	}
	last := min(max(at.Start.Line, at.End.Line), at.Start.Line+markedLines-1) + contextLines
	m.add(`<pre class="frame">`)
	for number := max(1, at.Start.Line-contextLines); number <= min(last, file.LineCount()); number++ {
		line := file.Line(number)
		line.Hi = min(line.Hi, line.Lo+maxLineLength)
		lo := min(max(marked.Lo, line.Lo), line.Hi)
		hi := min(max(marked.Hi, lo), line.Hi)
		m.add(`<span data-line="%d">%s`, number, file.Text[line.Lo:lo])
		if lo < hi {
			m.add("<mark>%s</mark>", file.Text[lo:hi])
		}
		m.add("%s</span>", file.Text[hi:line.Hi])
	}
	m.add("</pre>")
}
