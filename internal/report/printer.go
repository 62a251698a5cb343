package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/terminal"
)

// Printer prints findings as text. It leaves write errors to its writer, which should be buffered.
type Printer struct {
	w       io.Writer
	style   terminal.Style
	sources Sources
	last    *source.File // findings come file by file
}

// NewPrinter returns a Printer that reads the code it shows from under root.
func NewPrinter(w io.Writer, root string) *Printer {
	return &Printer{w: w, style: terminal.StyleFor(w), sources: Sources{Root: root}}
}

// Finding prints a headline, the code, the help and the related places, then an empty line.
func (p *Printer) Finding(found finding.Finding) {
	headline, details, _ := strings.Cut(strings.TrimSpace(found.Message), "\n")
	fmt.Fprintf(p.w, "%s: %s: %s %s\n", p.style.Bold(escape.Terminal(place(found.Location))),
		p.paint(found.Level, found.Level.String()), escape.Terminal(strings.TrimSpace(headline)), p.style.Dim("["+found.Rule+"]"))
	p.indented("", details)
	p.Frame(found.Location, found.Level)
	p.indented("help: ", found.Help)
	for _, related := range found.Related {
		p.indented("see: ", strings.TrimSuffix(place(related.Location)+": "+related.Message, ": "))
	}
	if found.Fix != nil && found.Fix.Safe {
		p.indented("fix: ", found.Fix.Title+" (--fix)")
	} else if found.Fix != nil {
		p.indented("fix: ", found.Fix.Title+" (--unsafe-fixes)")
	}
	fmt.Fprintln(p.w)
}

// Notices prints one line for each.
func (p *Printer) Notices(notices []finding.Notice) {
	for _, notice := range notices {
		if notice.File != "" {
			fmt.Fprintf(p.w, "%s: ", p.style.Bold(escape.Terminal(notice.File)))
		}
		fmt.Fprintf(p.w, "%s: %s\n", p.style.Yellow("notice"), escape.Terminal(notice.Message))
	}
}

func (p *Printer) indented(label, text string) {
	shown := p.style.Cyan(label)
	for line := range strings.Lines(text) {
		fmt.Fprintf(p.w, "  %s%s\n", shown, escape.Terminal(expandTabs(strings.TrimRight(line, "\r\n"))))
		shown = strings.Repeat(" ", len(label))
	}
}

func (p *Printer) paint(level finding.Level, text string) string {
	switch level {
	case finding.Error:
		return p.style.Red(text)
	case finding.Warning:
		return p.style.Yellow(text)
	}
	return p.style.Cyan(text)
}
