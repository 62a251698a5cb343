package flakyreport

import (
	"fmt"
	"io"
	"time"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/report/markdown"
	"github.com/testvet/testvet/internal/suite/flaky"
)

// Markdown writes the report that --report saves.
func Markdown(w io.Writer, a *flaky.Analysis, date time.Time) error {
	p := &markdown.Page{}
	p.Block("# ", "Flakiness report, %s", date.Format(time.DateOnly))
	p.Block("**Verdict: "+a.Verdict()+"**", "")
	for _, sentence := range summary(a) {
		p.Block("", "%s", sentence)
	}
	markdownFlagged(p, a)
	for i, group := range a.Groups {
		p.Block("## ", "Group %d: these fail in the same runs", i+1)
		for _, test := range group {
			p.Line("- "+markdown.Span(place(test.Location))+": "+escape.Markdown(name(test)), "")
		}
		p.End()
	}
	whole := Findings(a)
	risks, notices := [][]string{{"Place", "Finding", "Rule", "What to do"}}, [][]string{{"File", "Notice"}}
	if a.Scan != nil {
		for _, risk := range whole.Findings {
			risks = append(risks, []string{place(risk.Location), risk.Message, risk.Rule, risk.Help})
		}
	}
	for _, notice := range whole.Notices {
		notices = append(notices, []string{notice.File, notice.Message})
	}
	markdownTable(p, apartTitle, apartTable(a))
	markdownTable(p, "Risks in the source", risks)
	markdownTable(p, "Notices", notices)
	return p.Write(w)
}

func markdownTable(p *markdown.Page, title string, rows [][]string) {
	if len(rows) > 1 {
		p.Block("## ", "%s", title)
		p.Table(rows)
	}
}

func markdownFlagged(p *markdown.Page, a *flaky.Analysis) {
	for i, test := range a.With(flaky.Flaky, flaky.Suspect) {
		if i == 0 {
			p.Block("## ", "Flagged tests, by the builds they broke")
			p.Block("", "Runs: %s.", stripLegend)
		}
		p.Block(fmt.Sprintf("### %d. %s: %s", i+1, test.Verdict, escape.Markdown(name(test))), "")
		p.Line("- **file**: "+markdown.Span(place(test.Location)), "")
		for _, d := range details(a, test) {
			lead := "- **" + d.label + "**: "
			for _, line := range d.lines {
				switch d.kind {
				case code:
					p.Line(lead+markdown.Span(line), "")
				case quoted:
					p.Line(lead+escape.Markdown(line), "")
				case prose:
					p.Line(lead, "%s", line)
				}
				lead = "  - "
			}
		}
		p.End()
	}
}
