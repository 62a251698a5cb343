// Package html writes a document as one page that needs no other file and no network.
package html

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"io"
	"maps"
	"slices"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
)

var (
	//go:embed page.css
	styles string
	//go:embed page.js
	script string
)

// Write writes the page.
func Write(w io.Writer, d report.Document) error {
	m := &markup{w: w, frames: report.Frames{Sources: d.Sources}, byRule: map[string]int{}, pages: map[string]finding.Rule{}}
	m.count(d.Body)
	for _, rule := range d.Rules {
		if m.byRule[rule.ID] > 0 {
			m.pages[rule.ID] = rule
		}
	}
	m.add(`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">`)
	m.add(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'">`, digest(styles), digest(script))
	m.add("<title>%s · testvet %s · %s</title><style>%s</style></head><body>\n", d.Origin.Project, d.Command, d.Title, trusted(styles))
	m.add(`<header><div class="top"><p id="origin"><b>testvet %s</b> %s</p><button id="theme" type="button" hidden>Switch theme</button></div><h1>`, d.Command, d.Origin)
	m.line(d.Title)
	m.add("</h1>")
	m.blocks(2, d.Summary)
	m.add(`<nav id="sections" aria-label="Sections"></nav></header><main>` + "\n")
	m.filters()
	m.blocks(2, d.Body)
	m.rulePages()
	m.add("</main><script>%s</script></body></html>\n", trusted(script))
	return m.err
}

func (m *markup) count(blocks []report.Block) {
	for _, block := range blocks {
		switch b := block.(type) {
		case report.Section:
			m.count(b.Blocks)
		case report.Item:
			if b.Level != finding.Off {
				m.byLevel[b.Level]++
				m.byRule[b.Rule]++
			}
		}
	}
}

// filters stay hidden without JavaScript, which also fills in their counts.
func (m *markup) filters() {
	m.add(`<form id="filters" role="search" hidden><input id="search" type="search" aria-label="Filter" placeholder="Filter by file, test or text (press /)">`)
	if len(m.byRule) > 0 {
		m.add(`<select id="rule" aria-label="Rule"><option value="">all rules</option>`)
		for _, rule := range slices.Sorted(maps.Keys(m.byRule)) {
			m.add(`<option value="%s">%[1]s</option>`, rule)
		}
		m.add("</select>")
	}
	for level := finding.Error; level > finding.Off; level-- {
		if m.byLevel[level] > 0 {
			m.add(`<label><input type="checkbox" name="level" value="%s" checked> %s</label>`, level, report.Count(m.byLevel[level], level.String()))
		}
	}
	m.add(`<output id="shown" aria-live="polite"></output><button id="clear" type="button" hidden>Show all</button></form>` + "\n")
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
