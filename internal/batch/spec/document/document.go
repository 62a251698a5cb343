// Package document reduces a specification, in Markdown or JSON, to sections of rows and prose.
package document

// Document is a specification's layout, before its words are given a meaning.
type Document struct{ Sections []*Section }

// Section is a heading and what stands under it. The first may have no heading.
type Section struct {
	Heading string
	Depth   int // 1 for the title
	Line    int
	Rows    []Row
	Prose   []Paragraph
}

// Row is one row of a table.
type Row struct {
	Line   int
	Header int // the line of its table's header, in Markdown
	Cells  []Cell
}

// Cell is a row's text under one column heading.
type Cell struct{ Column, Text string }

// Paragraph is a paragraph or a list item.
type Paragraph struct {
	Line int
	Text string
}

// Error is a fault in the layout.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return e.Message }
