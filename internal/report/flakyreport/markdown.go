package flakyreport

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/escape"
	"github.com/testvet/testvet/internal/flaky"
)

// Markdown writes the report that --report saves.
func Markdown(w io.Writer, a *flaky.Analysis, date time.Time) error {
	fmt.Fprintf(w, "# Flakiness report, %s\n\n**Verdict: %s**\n", date.Format(time.DateOnly), a.Verdict())
	for _, sentence := range append([]string{evidence(a)}, summary(a)...) {
		fmt.Fprintf(w, "\n%s\n", escape.Markdown(strings.ReplaceAll(sentence, "`", "")))
	}
	markdownFlagged(w, a)
	for i, group := range a.Groups {
		fmt.Fprintf(w, "\n## Group %d: these fail in the same runs\n\n", i+1)
		for _, test := range group {
			fmt.Fprintf(w, "- %s: %s\n", code(place(test.Location)), escape.Markdown(name(test)))
		}
	}
	for _, part := range apart {
		for i, test := range a.With(part.verdict) {
			if i == 0 {
				fmt.Fprintf(w, "\n## %s (not flakiness)\n\n| Test | File | Passed |\n|---|---|---|\n", part.heading)
			}
			row(w, name(test), place(test.Location), brief(test))
		}
	}
	whole := Findings(a)
	if a.Scan != nil && len(a.Scan.Findings) > 0 {
		fmt.Fprint(w, "\n## Risks in the source\n\n| Place | Finding | Rule | What to do |\n|---|---|---|---|\n")
		for _, risk := range whole.Findings {
			row(w, place(risk.Location), risk.Message, risk.Rule, risk.Help)
		}
	}
	for i, notice := range whole.Notices {
		if i == 0 {
			fmt.Fprint(w, "\n## Notices\n\n| File | Notice |\n|---|---|\n")
		}
		row(w, notice.File, notice.Message)
	}
	return nil
}

func markdownFlagged(w io.Writer, a *flaky.Analysis) {
	for i, test := range a.With(flaky.Flaky, flaky.Suspect) {
		if i == 0 {
			fmt.Fprintf(w, "\n## Flagged tests, by the builds they broke\n\nRuns: %s.\n", stripLegend)
		}
		fmt.Fprintf(w, "\n### %d. %s: %s\n\n- **file**: %s\n", i+1, test.Verdict, escape.Markdown(name(test)), code(place(test.Location)))
		for _, d := range details(a, test) {
			spell := escape.Markdown
			if d.code {
				spell = code
			}
			for j, line := range d.lines {
				d.lines[j] = spell(line)
			}
			fmt.Fprintf(w, "- **%s**: %s\n", d.label, strings.Join(d.lines, "; "))
		}
	}
}

func row(w io.Writer, cells ...string) {
	for _, cell := range cells {
		fmt.Fprintf(w, "| %s ", escape.Markdown(cell))
	}
	fmt.Fprintln(w, "|")
}

// code fences text with more backticks than it holds in a row.
func code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + escape.Terminal(text) + fence
}
