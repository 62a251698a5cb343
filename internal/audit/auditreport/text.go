package auditreport

import (
	"fmt"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/report"
)

// TextOptions shapes the terminal view.
type TextOptions struct {
	Learn      bool   // show an example and a lesson with each recommendation
	ReportPath string // as the user can open it
}

type screen struct {
	strings.Builder
	style terminal.Style
	width int
}

// Text writes the summary for a terminal.
func Text(w io.Writer, r *audit.Report, options TextOptions) error {
	s := screen{style: terminal.StyleFor(w), width: min(max(terminal.Width(w), 60), 110)}
	s.WriteString(s.style.Bold(escape.Terminal(state(r))) + "\n")
	s.wrapped("", 0, runOutcome(r))
	s.ladder(&r.Suite)
	if len(r.Packages) > 0 {
		s.table(packageTable(r))
	}
	for _, recommendation := range first(r.Recommendations, audit.Headlines) {
		s.recommendation(&recommendation, options.Learn)
	}
	s.WriteString("\n")
	s.wrapped("", 0, leftOut(r))
	if len(r.Notices) > 0 {
		s.wrapped("", 0, fmt.Sprintf("%s not fully analysed, such as %s: %s.", report.Count(len(r.Notices), "file"), r.Notices[0].File, r.Notices[0].Message))
	}
	switch more := len(r.Recommendations) - audit.Headlines; {
	case more > 0:
		s.wrapped("", 0, "The report has "+report.Count(more, "smaller recommendation")+" too.")
	case len(r.Recommendations) == 0 && r.Tally("").Graded() > 0:
		s.wrapped("", 0, "Nothing to recommend.")
	}
	if len(r.Recommendations) > 0 && !options.Learn {
		s.WriteString(s.style.Dim("--learn shows each on your own code; --plan or --plan=1,2b writes a plan.") + "\n")
	}
	s.WriteString("Full report: " + escape.Terminal(options.ReportPath) + "\n")
	_, err := io.WriteString(w, s.String())
	return err
}

func (s *screen) ladder(suite *audit.Suite) {
	const barWidth = 24
	all := suite.QueriesOf(0)
	if all == 0 {
		return
	}
	s.WriteString("\nQueries, from best to last resort\n")
	paint := [...]func(string) string{1: s.style.Green, 2: s.style.Yellow, 3: s.style.Red}
	for _, rung := range suite.Queries {
		if rung.Count == 0 && rung.By != "Role" && rung.By != "TestId" {
			continue
		}
		filled := (barWidth*rung.Count + all - 1) / all
		fmt.Fprintf(s, "  %d  %-17s %s%s %4s  %d\n", rung.Priority, "By"+rung.By, paint[rung.Priority](strings.Repeat("█", filled)),
			s.style.Dim(strings.Repeat("·", barWidth-filled)), percent(rung.Count, all), rung.Count)
	}
}

func (s *screen) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = escape.Terminal(row[i])
			widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
		}
	}
	s.WriteString("\n")
	for _, row := range rows {
		for i, cell := range row {
			if i < 2 {
				s.WriteString("  " + runewidth.FillRight(cell, widths[i]))
			} else {
				s.WriteString("  " + runewidth.FillLeft(cell, widths[i]))
			}
		}
		s.WriteString("\n")
	}
}

func (s *screen) recommendation(r *audit.Recommendation, learn bool) {
	const indent = 12
	fmt.Fprintf(s, "\n%s %s\n", s.style.Bold(fmt.Sprintf("%d. %s", r.Number, r.Title)), s.style.Dim("("+r.Concern.String()+")"))
	s.wrapped("Why", indent, r.Why)
	s.wrapped("If left", indent, r.Cost)
	for _, action := range r.Actions {
		s.wrapped(action.Label, indent, action.Instruction+".")
		s.wrapped("", indent, string(action.Check.Gap))
		s.wrapped("", indent, "Effort: "+effort(&action)+".")
		for _, file := range first(action.Files, audit.FirstFiles) {
			s.WriteString(strings.Repeat(" ", indent+2) + s.style.Dim(escape.Terminal(file.Path)+times(file.Count)) + "\n")
		}
		if example := action.Example; learn && example != nil {
			s.example(example, indent)
		}
	}
	if learn {
		s.wrapped("Lesson", indent, r.Lesson)
	}
}

func (s *screen) example(example *audit.Example, indent int) {
	margin := strings.Repeat(" ", indent)
	code := func(mark, text string, paint func(string) string) {
		for line := range strings.SplitSeq(text, "\n") {
			s.WriteString(margin + paint(mark+" "+escape.Terminal(line)) + "\n")
		}
	}
	if example.Before != "" {
		fmt.Fprintf(s, "%sBefore, at %s:%d\n", margin, escape.Terminal(example.Path), example.Line)
		code("-", example.Before, s.style.Red)
		s.WriteString(margin + "After\n")
	} else {
		s.WriteString(margin + "Before: nothing. After:\n")
	}
	code("+", example.After, s.style.Green)
}

// wrapped prints prose in a column that starts at indent, with a label to its left.
func (s *screen) wrapped(label string, indent int, prose string) {
	lead := strings.Repeat(" ", indent)
	if label != "" {
		lead = "   " + s.style.Cyan(label) + strings.Repeat(" ", indent-3-len(label))
	}
	var lines []string
	for _, word := range strings.Fields(escape.Terminal(prose)) {
		if last := len(lines) - 1; last >= 0 && runewidth.StringWidth(lines[last]+" "+word) <= s.width-indent {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for _, line := range lines {
		s.WriteString(lead + escape.Terminal(line) + "\n") // again, for what now starts a line
		lead = strings.Repeat(" ", indent)
	}
}
