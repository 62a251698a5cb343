package batchreport

import (
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/batch/outcome"
)

// Text writes the failures by cause, and the totals, for a terminal.
func Text(w io.Writer, r *outcome.Report) error {
	if len(r.Cases) == 0 {
		return nil
	}
	style, say := terminal.StyleFor(w), r.Language.Say
	var out strings.Builder
	for _, group := range r.Failures {
		place := escape.Terminal(fmt.Sprintf("%s:%d:", r.Spec, group.Requirement.Line))
		fmt.Fprintf(&out, "\n%s %s\n", style.Bold(place), style.Red(group.Summary))
		example := group.Example
		for _, detail := range [][2]string{
			{"requirement", group.Requirement.ID + " " + quoted(group.Requirement.Text)},
			{"cases", abridge(ranges(group.Cases))},
			{"input", example.ID + ", " + example.Input},
			{"expected", quoted(example.Expected)},
			{"actual", example.Actual},
			{"message", lastMessage(example)},
			{"recommendation", group.Recommendation},
		} {
			if detail[1] != "" {
				fmt.Fprintf(&out, "  %s %s\n", style.Dim(say("column."+detail[0])+":"), escape.Terminal(detail[1]))
			}
		}
	}
	reasons := map[outcome.Reason]int{}
	for _, c := range r.Cases {
		reasons[c.Reason]++
	}
	paint := style.Green
	if r.Totals.Failed > 0 {
		paint = style.Red
	}
	fmt.Fprintf(&out, "\n%s", paint(say("summary.totals", r.Totals.Cases, r.Totals.Passed, r.Totals.Failed, r.Totals.Skipped)))
	for _, reason := range []outcome.Reason{outcome.AwaitingVerdict, outcome.Handoff, outcome.NotAllowed, outcome.NotCarriedOut} {
		if reasons[reason] > 0 {
			out.WriteString(say("reason."+string(reason), reasons[reason]))
		}
	}
	_, err := fmt.Fprintln(w, out.String())
	return err
}

func abridge(text string) string {
	if runes := []rune(text); len(runes) > 160 {
		return string(runes[:159]) + "…"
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
	return abridge(lines[len(lines)-2])
}

// Log writes 4_execution_log.txt: every case, with each command and what it printed.
func Log(w io.Writer, r *outcome.Report) error {
	var out strings.Builder
	for _, c := range r.Cases {
		entry := fmt.Sprintf("=== %s %s %s\n%s%s%s", c.ID, c.Status, strings.ReplaceAll(c.Name, "\n", " "), c.Log, c.Diff, c.Error)
		for line := range strings.Lines(entry) {
			out.WriteString(escape.Terminal(strings.TrimRight(line, "\r\n")) + "\n")
		}
		out.WriteString("\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
