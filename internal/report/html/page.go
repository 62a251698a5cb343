// Package html writes a command's report as one page that needs no other file and no network.
package html

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"io"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
)

// Page is what a command has to show. Every string is plain text, and empty parts are left out.
type Page struct {
	Command  string // "lint", "audit", "run" or "flaky"
	Headline string // the outcome in a few words; by default, the number of findings
	Tone     Tone
	Summary  []string // sentences under the headline
	Tables   []Table
	HeatMap  HeatMap
	Coverage []CoveragePoint  // oldest first
	Reports  []finding.Report // their findings get filters and code frames
	Appendix []Table          // after the findings
}

// Tone colours a headline or a row. Its text must say the same.
type Tone string

// The tones. The zero value is neutral.
const (
	Good    Tone = "good"
	Doubt   Tone = "doubt"
	Trouble Tone = "trouble"
)

// HeatMap shows tests by runs.
type HeatMap struct {
	Runs  []string // a label for each column, oldest first
	Tests []HeatRow
	Note  string // what was left out
}

// HeatRow is one test's outcomes.
type HeatRow struct {
	File, Name, Verdict string
	Tone                Tone
	Rate                string
	Outcomes            string // a letter for each run: . passed, F failed, R retried, E environment, s skipped, space absent
}

// CoveragePoint is one run's coverage, in percent.
type CoveragePoint struct {
	At       time.Time
	Commit   string
	Lines    float64
	Branches *float64
}

var (
	//go:embed page.css
	styles string
	//go:embed page.js
	script string
)

// Write writes the page, with code frames from sources.
func Write(w io.Writer, page Page, sources report.Sources) error {
	var findings []finding.Finding
	var notices []finding.Notice
	for _, part := range page.Reports {
		findings, notices = append(findings, part.Findings...), append(notices, part.Notices...)
	}
	if page.Headline == "" {
		page.Headline, page.Tone, page.Summary = summarize(page, findings)
	}
	// Run and flaky quote tests' names and output, in which a backtick marks nothing.
	m := &markup{w: w, marksCode: page.Command == "lint" || page.Command == "audit"}
	m.add(`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">`)
	m.add(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'">`, digest(styles), digest(script))
	m.add("<title>testvet %s: %s</title><style>%s</style></head><body>\n", page.Command, page.Headline, trusted(styles))
	m.add(`<header><p class="command">testvet %s</p><button id="theme" type="button" hidden>Switch theme</button>`, page.Command)
	m.add(`<h1 class="%s">%s</h1>`, page.Tone, page.Headline)
	for _, sentence := range page.Summary {
		m.add("<p>%s</p>", withCode(sentence))
	}
	m.add(`<nav id="sections" aria-label="Sections"></nav></header><main>` + "\n")
	m.filters(findings)
	m.notices(notices)
	for _, table := range page.Tables {
		m.table(table)
	}
	m.heatMap(page.HeatMap)
	m.findings(findings, sources)
	for _, table := range page.Appendix {
		m.table(table)
	}
	m.trend(page.Coverage)
	m.add("</main><script>%s</script></body></html>\n", trusted(script))
	return m.err
}

func summarize(page Page, findings []finding.Finding) (headline string, tone Tone, summary []string) {
	headline, tone = "No findings", Good
	if len(findings) > 0 {
		headline, tone = report.Count(len(findings), "finding"), toneOf(finding.WorstFirst(findings)[0].Level)
	}
	files, tests := 0, 0
	for _, part := range page.Reports {
		files, tests = files+part.Files, tests+part.Tests
	}
	return headline, tone, append([]string{report.Count(tests, "test") + " in " + report.Count(files, "file") + "."}, page.Summary...)
}

func toneOf(level finding.Level) Tone {
	switch level {
	case finding.Error:
		return Trouble
	case finding.Warning:
		return Doubt
	}
	return ""
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
