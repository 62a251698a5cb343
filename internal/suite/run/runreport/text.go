package runreport

import (
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/run"
)

// maxCauses keeps the summary on the screen's last page; the Markdown report has them all.
const maxCauses = 30

type textWriter struct {
	io.Writer
	style   terminal.Style
	printer *report.Printer
}

// Text writes the failures, then the summary. saved is the path of the Markdown report, or "".
// It leaves write errors to w, which should be buffered.
func Text(w io.Writer, root string, result *run.Result, saved string) error {
	out := textWriter{w, terminal.StyleFor(w), report.NewPrinter(w, root)}
	for _, cause := range result.Causes[:min(len(result.Causes), maxCauses)] {
		out.cause(cause)
	}
	if more := len(result.Causes) - maxCauses; more > 0 {
		fmt.Fprintf(w, "... and %s, which the report has\n\n", report.Count(more, "more cause"))
	}
	for _, test := range result.Tests {
		if test.PassedOnRetry() {
			out.printer.Finding(test.Retried())
		}
	}
	out.printer.Notices(result.Notices)
	for _, tier := range result.Tiers {
		fmt.Fprintf(w, "%-12s %s %s\n", tier.Tier, out.paint(tier.Status, fmt.Sprintf("%-10s", tier.Status)), escape.Terminal(tierDetail(tier)))
	}
	if len(result.Tests) > 0 || result.Coverage != nil {
		out.field("coverage", append([]string{coverageSummary(result.Coverage)}, coverageGaps(result.Coverage, 3)...)...)
	}
	if result.Mutation != nil {
		out.field("mutants", mutationLines(result)...)
	}
	out.field("lint", lintSummary(result))
	for _, fix := range result.Fixes {
		out.field("fix", fixLine(fix))
	}
	out.field("suggested", result.Suggestions...)
	out.field("stopped", result.Stopped)
	out.field("report", saved)
	_, err := fmt.Fprintf(w, "\n%s %s\n", out.paint(result.Status, headline(result)), out.style.Dim("("+duration(result.DurationMS)+")"))
	return err
}

func (out textWriter) paint(status run.Status, text string) string {
	switch status {
	case run.Pass:
		return out.style.Green(text)
	case run.Fail:
		return out.style.Red(text)
	default:
		return out.style.Yellow(text)
	}
}

// field writes a label beside the first of some lines.
func (out textWriter) field(label string, lines ...string) {
	for _, line := range lines {
		if line != "" {
			fmt.Fprintf(out, "%-12s %s\n", label, escape.Terminal(line))
			label = ""
		}
	}
}

func (out textWriter) cause(cause *run.Cause) {
	found, first := cause.Finding(), cause.Failures[0]
	note := func(label, text string) {
		fmt.Fprintf(out, "  %s %s\n", out.style.Dim(label+":"), escape.Terminal(text))
	}
	fmt.Fprintf(out, "%s %s %s\n", out.style.Bold(escape.Terminal(fmt.Sprintf("%s:%d:", found.Location.File, found.Location.Start.Line))),
		out.style.Red(string(cause.Type)), escape.Terminal(found.Message))
	if first.Line > 0 {
		out.printer.Frame(found.Location, found.Level)
	}
	for _, line := range details(first, 8) {
		fmt.Fprintf(out, "    %s\n", escape.Terminal(line))
	}
	note("why", verdictLine(first.Classification))
	note("fix", found.Help)
	const fewPlaces = 6
	for _, related := range found.Related[:min(len(found.Related), fewPlaces)] {
		note("see", fmt.Sprintf("%s:%d: %s", related.Location.File, related.Location.Start.Line, related.Message))
	}
	for _, attachment := range first.Attachments {
		note(escape.Terminal(attachment.Name), attachment.File)
	}
	if first.Reproduce != "" {
		note("rerun", first.Reproduce)
	}
	fmt.Fprintln(out)
}

// details returns the lines of a failure's message that its one-line form does not have.
func details(test *run.Test, limit int) []string {
	var lines []string
	for line := range strings.Lines(test.Message) {
		line = strings.TrimRight(strings.ReplaceAll(line, "\t", "  "), " \r\n")
		said := strings.TrimSuffix(strings.TrimPrefix(strings.Join(strings.Fields(line), " "), "Error: "), " // Object.is equality")
		start, shortened := strings.CutSuffix(test.Classification.Error, "…")
		inHeadline := strings.Contains(start, strings.TrimRight(said, ".:")) || shortened && strings.HasPrefix(said, start)
		if said != "" && !strings.HasPrefix(said, "Serialized Error:") && (len(lines) > 0 || !inHeadline) {
			lines = append(lines, string([]rune(line)[:min(len([]rune(line)), 200)]))
		}
	}
	if len(lines) > limit {
		return append(lines[:limit], "...")
	}
	return lines
}
