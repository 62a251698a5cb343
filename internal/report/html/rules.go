package html

import (
	"maps"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/report"
)

// rulePages holds the page of each rule that found something, so that its name leads somewhere offline.
func (m *markup) rulePages() {
	if len(m.pages) == 0 {
		return
	}
	m.add(`<section id="rules"><h2>Rules</h2>`)
	for _, id := range slices.Sorted(maps.Keys(m.pages)) {
		m.add(`<details id="rule:%s"><summary><code>%[1]s</code> `, id)
		m.text(report.Prose(m.pages[id].Summary))
		m.add("</summary>")
		m.blocks(3, pageBlocks(m.pages[id].Page))
		m.blocks(3, []report.Block{report.Line{report.Plain("Show its " + report.Count(m.byRule[id], "finding")).To(report.Link{Rule: id})}})
		m.add("</details>\n")
	}
	m.add("</section>\n")
}

var links = lazy.Regexp(`\[([^][]+)\]\([\w./#:-]+\)`)

// pageBlocks reads the little Markdown that rules' pages use. Links lose their targets, which are files of the manual.
func pageBlocks(page string) (blocks []report.Block) {
	for i, part := range strings.Split("\n"+strings.ReplaceAll(page, "\r\n", "\n"), "\n```") {
		if i%2 == 1 {
			_, code, _ := strings.Cut(part, "\n")
			blocks = append(blocks, report.Listing{Text: code})
			continue
		}
		for paragraph := range strings.SplitSeq(links().ReplaceAllString(part, "$1"), "\n\n") {
			paragraph = strings.TrimSpace(paragraph)
			bullets := strings.Split("\n"+paragraph, "\n- ")
			for j := range bullets {
				bullets[j] = strings.Join(strings.Fields(bullets[j]), " ")
			}
			switch {
			case strings.HasPrefix(paragraph, "#"):
				blocks = append(blocks, report.Line{report.Prose(strings.TrimLeft(paragraph, "# ")).In(report.Strong)})
			case strings.HasPrefix(paragraph, "|"):
				blocks = append(blocks, pageTable(paragraph))
			default:
				blocks = append(blocks, report.Line{report.Prose(bullets[0])}, report.List{Lines: report.Texts(report.Prose, bullets[1:]...)})
			}
		}
	}
	return blocks
}

func pageTable(text string) (table report.Table) {
	for i, line := range strings.Split(text, "\n") {
		cells := strings.Split(strings.Trim(line, "| "), " | ")
		if i == 0 {
			table.Columns = cells
		} else if i > 1 {
			table.Rows = append(table.Rows, report.Texts(report.Prose, cells[:min(len(cells), len(table.Columns))]...))
		}
	}
	return table
}
