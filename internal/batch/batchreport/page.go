// Package batchreport writes the documents of a batch run.
package batchreport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/wording"
	"github.com/testvet/testvet/internal/report"
)

const nothing = "—"

// page builds a document in one language.
type page struct {
	wording.Language
	report.Document
}

func newPage(language wording.Language, title string) *page {
	return &page{language, report.Document{Command: "batch", Title: report.Line{report.Plain(title)}}}
}

func (p *page) paragraph(key string, args ...any) report.Line {
	return report.Line{report.Plain(p.Say(key, args...))}
}

// add appends a section of reference, which would bury the outcome in a terminal.
func (p *page) add(title string, blocks ...report.Block) {
	p.Body = append(p.Body, report.Section{Title: p.Say("title." + title), Blocks: blocks, Terminal: report.Omitted, Folded: true})
}

// section adds a table under a heading. Columns are keys of the catalogue, separated by spaces.
func (p *page) section(title, columns string, rows [][]string) {
	p.add(title, p.table(p.columns(columns), rows))
}

func (p *page) columns(keys string) []string {
	var columns []string
	for key := range strings.FieldsSeq(keys) {
		columns = append(columns, p.Say("column."+key))
	}
	return columns
}

func (p *page) table(header []string, rows [][]string) report.Block {
	if len(rows) == 0 {
		return p.paragraph("none")
	}
	table := report.Table{Columns: header}
	for _, row := range rows {
		cells := make([]report.Text, len(row))
		for i, cell := range row {
			cells[i] = report.Plain(cmp.Or(cell, nothing))
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}

// quoted drops the backticks of a specification's text, which would be shown as they are.
func quoted(text string) string { return strings.ReplaceAll(text, "`", "") }

func caseIDs(cases []*dataset.Case) string {
	ids := make([]string, len(cases))
	for i, c := range cases {
		ids[i] = c.ID
	}
	return ranges(ids)
}

// ranges shortens each run of consecutive case IDs to its ends.
func ranges(ids []string) string {
	number := func(id string) (n int) {
		_, _ = fmt.Sscanf(id, "TC-%d", &n) // every ID has this form
		return n
	}
	var parts []string
	for start := 0; start < len(ids); {
		end := start
		for end+1 < len(ids) && number(ids[end+1]) == number(ids[end])+1 {
			end++
		}
		if end-start < 2 {
			parts, start = append(parts, ids[start]), start+1
		} else {
			parts, start = append(parts, ids[start]+"–"+ids[end]), end+1
		}
	}
	return strings.Join(parts, ", ")
}
