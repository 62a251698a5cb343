package html

import "github.com/testvet/testvet/internal/base/finding"

// Table is a titled table.
type Table struct {
	Title   string
	Columns []string
	Rows    []Row
}

// Row has a cell for each column. Its tone colours the first.
type Row struct {
	Tone  Tone
	Cells []string
	Share *float64 // from 0 to 1, drawn as a bar after the cells
}

// NewTable takes its columns from the first row.
func NewTable(title string, rows [][]string) Table {
	table := Table{Title: title, Columns: rows[0]}
	for _, cells := range rows[1:] {
		table.Rows = append(table.Rows, Row{Cells: cells})
	}
	return table
}

func (m *markup) notices(notices []finding.Notice) {
	if len(notices) == 0 {
		return
	}
	table := Table{Title: "Notices", Columns: []string{"File", "Notice"}}
	for _, notice := range notices {
		table.Rows = append(table.Rows, Row{Tone: Doubt, Cells: []string{notice.File, notice.Message}})
	}
	m.table(table)
}

func (m *markup) table(table Table) {
	if len(table.Rows) == 0 {
		return
	}
	m.add(`<section><h2>%s</h2><div class="scroll" tabindex="0" role="region" aria-label="%[1]s"><table><thead><tr>`, table.Title)
	for _, column := range table.Columns {
		m.add(`<th scope="col">%s</th>`, column)
	}
	m.add("</tr></thead><tbody>\n")
	for _, row := range table.Rows {
		m.add(`<tr data-item>`)
		for i, cell := range row.Cells {
			if i == 0 {
				m.add(`<th scope="row" class="%s">%s</th>`, row.Tone, cell)
			} else {
				m.add("<td>%s</td>", m.prose(cell))
			}
		}
		if row.Share != nil {
			m.add(`<td><meter aria-label="%s" value="%.4f"></meter></td>`, row.Cells[0], *row.Share)
		}
		m.add("</tr>\n")
	}
	m.add("</tbody></table></div></section>\n")
}
