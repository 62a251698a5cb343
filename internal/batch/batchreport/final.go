package batchreport

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/report"
)

func badge(status outcome.Status) string {
	return map[outcome.Status]string{outcome.Pass: "✅", outcome.Fail: "❌", outcome.Skip: "⏭️"}[status] + " " + string(status)
}

func passRate(totals outcome.Totals) string {
	if totals.PassRate == nil {
		return nothing
	}
	return fmt.Sprintf("%.1f%%", *totals.PassRate)
}

func counts(name string, t outcome.Totals) []string {
	return []string{name, strconv.Itoa(t.Cases), strconv.Itoa(t.Passed), strconv.Itoa(t.Failed), strconv.Itoa(t.Skipped), passRate(t)}
}

// Final writes 5_final_report.md.
func Final(w io.Writer, r *outcome.Report) error { return report.WriteMarkdown(w, Document(r)) }

// Document is the final report. A terminal gets its failures and its totals.
func Document(r *outcome.Report) report.Document {
	p := newPage(r.Language, r.Language.Say("page.report", cmp.Or(r.Title, r.Spec)))
	p.Summary, p.TitleLast = []report.Block{p.verdict(r)}, true
	var rows [][]string
	for i, totals := range r.Levels {
		rows = append(rows, counts(p.Say(fmt.Sprint("level.", i+1)), totals))
	}
	p.add("totals", p.paragraph("intro.source", r.Spec, r.Seed), p.paragraph("intro.duration", fmt.Sprintf("%.1f", r.Seconds), fmt.Sprintf("%.1f", r.JobSeconds)),
		p.table(p.columns("level cases passed failed skipped pass-rate"), append(rows, counts(p.Say("total"), r.Totals))), p.paragraph("intro.pass-rate"))
	p.failures(r)
	rows = nil
	for _, problem := range r.Problems {
		rows = append(rows, []string{strconv.Itoa(problem.Line), p.Say("kind." + string(problem.Kind)), problem.Message})
	}
	p.section("problems", "line kind problem", rows)
	rows = nil
	for _, c := range r.Cases {
		rows = append(rows, []string{c.ID, quoted(c.Name), badge(c.Status), c.Input, quoted(c.Expected), c.Actual, c.Error})
	}
	p.section("results", "id name status input expected actual error", rows)
	var awaiting, handedOff [][]string
	for _, c := range r.Cases {
		row := []string{c.ID, strconv.Itoa(c.Line), quoted(c.Name), quoted(c.Instructions)}
		switch c.Reason {
		case outcome.AwaitingVerdict:
			awaiting = append(awaiting, row)
		case outcome.Handoff:
			handedOff = append(handedOff, append(row, c.Input, quoted(c.Expected)))
		}
	}
	p.section("awaiting", "id line name instructions", awaiting)
	p.section("handoff", "id line name instructions input expected", handedOff)
	coverage(p, r)
	return p.Document
}

func (p *page) verdict(r *outcome.Report) report.Line {
	line := p.paragraph("summary.totals", r.Totals.Cases, r.Totals.Passed, r.Totals.Failed, r.Totals.Skipped)
	line[0].Tone = map[outcome.Status]report.Tone{outcome.Pass: report.Good, outcome.Fail: report.Trouble}[r.Totals.Status()]
	reasons := map[outcome.Reason]int{}
	for _, c := range r.Cases {
		reasons[c.Reason]++
	}
	for _, reason := range []outcome.Reason{outcome.AwaitingVerdict, outcome.Handoff, outcome.NotAllowed, outcome.NotCarriedOut} {
		if reasons[reason] > 0 {
			line = append(line, p.paragraph("reason."+string(reason), reasons[reason])...)
		}
	}
	return line
}

func (p *page) failures(r *outcome.Report) {
	section := report.Section{Title: p.Say("title.failures"), Terminal: report.Untitled}
	for _, group := range r.Failures {
		var fields report.Fields
		example := group.Example
		for _, detail := range [][2]string{
			{"requirement", group.Requirement.ID + " " + quoted(group.Requirement.Text)}, {"cases", ranges(group.Cases)},
			{"input", example.ID + ", " + example.Input}, {"expected", quoted(example.Expected)}, {"actual", example.Actual},
			{"message", lastMessage(example)}, {"recommendation", group.Recommendation},
		} {
			fields.Add(p.Say("column."+detail[0]), report.Plain, abridge(detail[1]))
		}
		title := report.Plain(fmt.Sprintf("%s:%d: %s", r.Spec, group.Requirement.Line, group.Summary))
		section.Blocks = append(section.Blocks, report.Item{Title: title.In(report.Trouble), Blocks: []report.Block{fields}})
	}
	p.Body = append(p.Body, section)
}

func abridge(text string) string {
	const longest = 400
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

// lastMessage returns the job's last words, if it stopped or refused something.
func lastMessage(result *outcome.Result) string {
	lines := strings.Split(strings.TrimSpace(result.Log), "\n")
	stopped := result.Cause == outcome.Crashed || result.Cause == outcome.FileRefused || result.Cause == outcome.LeftOut
	if !stopped || len(lines) < 3 || strings.HasPrefix(lines[len(lines)-2], "$ ") {
		return ""
	}
	return lines[len(lines)-2]
}

func coverage(p *page, r *outcome.Report) {
	var rows [][]string
	covered, decided := 0, 0
	for _, c := range r.Requirements {
		status := c.Totals.Status()
		if len(c.Cases) > 0 {
			covered++
		}
		if status != outcome.Skip {
			decided++
		}
		rows = append(rows, append([]string{c.ID, line(c.Requirement), quoted(c.Text)}, counts(badge(status), c.Totals)[:5]...))
	}
	p.add("coverage", p.paragraph("intro.coverage", len(rows), covered, decided), p.table(p.columns("id line requirement status cases passed failed skipped"), rows))
}
