package flakyreport

import (
	"fmt"
	"io"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/flaky"
)

// maxListed keeps a list in the terminal short; the other formats hold all.
const maxListed = 50

type printer struct {
	w     io.Writer
	style terminal.Style
}

// Text writes the analysis for a terminal, with the verdict last. It reads code frames from under root.
func Text(w io.Writer, a *flaky.Analysis, root string) error {
	p, findings := printer{w, terminal.StyleFor(w)}, report.NewPrinter(w, root)
	whole := Findings(a)
	if a.Scan != nil {
		for _, risk := range whole.Findings {
			findings.Finding(risk)
		}
	}
	flagged := a.With(flaky.Flaky, flaky.Suspect)
	p.list(flagged, func(rank int, test *flaky.Test) { p.flagged(a, rank, test) })
	if len(flagged) > 0 {
		fmt.Fprintf(w, "%s\n\n", p.style.Dim("runs: "+stripLegend))
	}
	for i, group := range a.Groups[:min(len(a.Groups), maxListed)] {
		fmt.Fprintln(w, p.style.Bold(fmt.Sprintf("Group %d: these fail in the same runs", i+1)))
		p.list(group, func(_ int, test *flaky.Test) { p.title("  ", test) })
		fmt.Fprintln(w)
	}
	for _, part := range apart {
		if tests := a.With(part.verdict); len(tests) > 0 {
			fmt.Fprintln(w, p.style.Bold(part.heading), p.style.Dim("(not flakiness)"))
			p.list(tests, func(_ int, test *flaky.Test) { p.apart(test) })
			fmt.Fprintln(w)
		}
	}
	if findings.Notices(whole.Notices); len(whole.Notices) > 0 {
		fmt.Fprintln(w)
	}
	paint := map[string]func(string) string{flaky.NoFlakiness: p.style.Green, flaky.SuspectsFound: p.style.Yellow, flaky.ConfirmedFlaky: p.style.Red}
	fmt.Fprintln(w, "Verdict:", p.style.Bold(paint[a.Verdict()](a.Verdict())))
	for _, sentence := range summary(a) {
		fmt.Fprintln(w, escape.Terminal(sentence))
	}
	return nil
}

func (p printer) list(tests []*flaky.Test, show func(rank int, test *flaky.Test)) {
	for i, test := range tests[:min(len(tests), maxListed)] {
		show(i+1, test)
	}
	if len(tests) > maxListed {
		fmt.Fprintf(p.w, "  and %d more; --format json and --report list all\n", len(tests)-maxListed)
	}
}

func (p printer) title(lead string, test *flaky.Test) {
	fmt.Fprintf(p.w, "%s%s  %s\n", lead, escape.Terminal(name(test)), p.style.Dim(escape.Terminal(place(test.Location))))
}

func (p printer) flagged(a *flaky.Analysis, rank int, test *flaky.Test) {
	paint := p.style.Yellow
	if test.Verdict == flaky.Flaky {
		paint = p.style.Red
	}
	p.title(fmt.Sprintf("%d. %s: ", rank, paint(string(test.Verdict))), test)
	for _, d := range details(a, test) {
		for _, line := range d.lines {
			fmt.Fprintf(p.w, "   %s %s\n", p.style.Cyan(fmt.Sprintf("%-12s", d.label)), escape.Terminal(line))
			d.label = ""
		}
	}
	fmt.Fprintln(p.w)
}

func (p printer) apart(test *flaky.Test) {
	p.title("  ", test)
	fmt.Fprintf(p.w, "    passed %s\n", escape.Terminal(brief(test)))
	if test.Reproduce != "" {
		fmt.Fprintf(p.w, "    %s %s\n", p.style.Cyan("reproduce"), escape.Terminal(test.Reproduce))
	}
}
