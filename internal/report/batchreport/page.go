// Package batchreport writes the documents of a batch run.
package batchreport

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/wording"
	"github.com/testvet/testvet/internal/escape"
)

const nothing = "—"

// page builds Markdown. Every text that it is given is escaped.
type page struct {
	wording.Language
	out strings.Builder
}

func (p *page) heading(depth int, text string) {
	fmt.Fprintf(&p.out, "%s %s\n\n", strings.Repeat("#", depth), inert(text))
}

func (p *page) paragraph(text string) { fmt.Fprintf(&p.out, "%s\n\n", inert(text)) }

func (p *page) list(items ...string) {
	for _, item := range items {
		fmt.Fprintf(&p.out, "- %s\n", inert(item))
	}
	p.out.WriteString("\n")
}

// section writes a heading and a table. Columns are keys of the catalogue, separated by spaces.
func (p *page) section(title, columns string, rows [][]string) {
	p.heading(2, p.Say("title."+title))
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
		p.paragraph(p.Say("none"))
		return
	}
	p.row(header)
	p.out.WriteString(strings.Repeat("|---", len(header)) + "|\n")
	for _, row := range rows {
		p.row(row)
	}
	p.out.WriteString("\n")
}

func (p *page) row(cells []string) {
	for _, cell := range cells {
		p.out.WriteString("| " + inert(cmp.Or(cell, nothing)) + " ")
	}
	p.out.WriteString("|\n")
}

// harmless undoes the escapes of operators, which take no effect between spaces.
var harmless = strings.NewReplacer(` \* `, " * ", " &lt; ", " < ", " &lt;= ", " <= ", " &gt; ", " > ", " &gt;= ", " >= ")

// inert escapes a text, but spares operators, and an underscore inside a word, which is no emphasis:
// these pages are full of rules and of names such as order_id, and are read as plain text too.
func inert(text string) string {
	escaped := harmless.Replace(escape.Markdown(strings.TrimSpace(text)))
	var out strings.Builder
	for {
		at := strings.Index(escaped, `\_`)
		if at < 0 {
			return out.String() + escaped
		}
		out.WriteString(escaped[:at])
		if at == 0 || at+2 == len(escaped) || !isAlphanumeric(escaped[at-1]) || !isAlphanumeric(escaped[at+2]) {
			out.WriteByte('\\')
		}
		out.WriteByte('_')
		escaped = escaped[at+2:]
	}
}

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimRight(p.out.String(), "\n")+"\n")
	return err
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
