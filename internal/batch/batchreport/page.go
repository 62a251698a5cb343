// Package batchreport writes the documents of a batch run.
package batchreport

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/wording"
	"github.com/testvet/testvet/internal/report/markdown"
)

const nothing = "—"

// page is a document in one language.
type page struct {
	wording.Language
	markdown.Page
}

func newPage(language wording.Language, title string) *page {
	p := &page{language, markdown.Page{Literal: true}}
	p.Block("# ", "%s", title)
	return p
}

func (p *page) heading(title string) { p.Block("## ", "%s", p.Say("title."+title)) }

func (p *page) paragraph(key string, args ...any) { p.Block("", "%s", p.Say(key, args...)) }

// section writes a heading and a table. Columns are keys of the catalogue, separated by spaces.
func (p *page) section(title, columns string, rows [][]string) {
	p.heading(title)
	p.table(p.columns(columns), rows)
}

func (p *page) columns(keys string) []string {
	var columns []string
	for key := range strings.FieldsSeq(keys) {
		columns = append(columns, p.Say("column."+key))
	}
	return columns
}

func (p *page) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		p.paragraph("none")
		return
	}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = cmp.Or(cell, nothing)
		}
	}
	p.Table(append([][]string{header}, rows...))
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
