package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
)

// Outcome is what lint did beyond finding things.
type Outcome struct {
	Ignored   int // findings hidden by ignore comments
	Baselined int // findings hidden by the baseline
	Unchanged int // findings hidden because their lines did not change
	Fixed     int // findings that were fixed
}

// TextOptions shapes the text format.
type TextOptions struct {
	Sources    Sources
	Outcome    Outcome
	ShowNotes  bool // print each note, not one count for each rule
	Statistics bool // print one count for each rule, and no finding
}

// Text writes a lint report for a person: findings, notices, then the summary.
func Text(w io.Writer, report finding.Report, options TextOptions) error {
	p := NewPrinter(w, "")
	p.sources = options.Sources
	var folded []finding.Finding
	for _, found := range report.Findings {
		if options.Statistics || found.Level == finding.Note && !options.ShowNotes {
			folded = append(folded, found)
		} else {
			p.Finding(found)
		}
	}
	if len(folded) > 0 {
		if !options.Statistics {
			fmt.Fprintln(w, p.style.Bold("Notes")+" (list them with --notes)")
		}
		p.statistics(folded, report.Rules)
		fmt.Fprintln(w)
	}
	if len(report.Notices) > 0 {
		p.Notices(report.Notices)
		fmt.Fprintln(w)
	}
	_, err := fmt.Fprintln(w, strings.Join(p.summary(report, options.Outcome), "\n"))
	return err
}

func (p *Printer) summary(report finding.Report, outcome Outcome) []string {
	sum := total(report.Findings)
	var counts []string
	for level := finding.Error; level > finding.Off; level-- {
		if n := sum.byLevel[level]; n > 0 {
			counts = append(counts, p.paint(level, Count(n, level.String())))
		}
	}
	if len(counts) == 0 {
		counts = append(counts, p.style.Green("No findings"))
	}
	lines := []string{fmt.Sprintf("%s in %s (%s).", strings.Join(counts, ", "), Count(report.Files, "file"), Count(report.Tests, "test"))}
	if report.Files == 0 && len(report.Findings) == 0 {
		lines[0] = "No test file was analysed."
	}
	if sum.waits > 0 {
		sleeper := "The suite sleeps"
		if outcome.Ignored+outcome.Baselined+outcome.Unchanged > 0 {
			sleeper = "Apart from what is hidden, the suite sleeps"
		}
		lines = append(lines, fmt.Sprintf("%s for %s in %s of known length.", sleeper, duration(sum.waited), Count(sum.waits, "fixed wait")))
	}
	if outcome.Fixed > 0 {
		lines = append(lines, fmt.Sprintf("Fixed %s.", Count(outcome.Fixed, "finding")))
	}
	if fixes := listed(part{sum.safeFixes, "with --fix"}, part{sum.unsafeFixes, "with --unsafe-fixes"}); fixes != "" {
		lines = append(lines, "Fixable: "+fixes+"; preview with --diff.")
	}
	if hidden := listed(part{outcome.Ignored, "by ignore comments"}, part{outcome.Baselined, "by the baseline"},
		part{outcome.Unchanged, "on unchanged lines"}); hidden != "" {
		lines = append(lines, "Hidden: "+hidden+".")
	}
	if n := len(report.Notices); n > 0 {
		lines = append(lines, p.style.Yellow(Count(n, "notice"))+" above: not everything was analysed.")
	}
	return lines
}

type part struct {
	count int
	label string
}

func listed(parts ...part) string {
	var texts []string
	for _, part := range parts {
		if part.count > 0 {
			texts = append(texts, number(part.count)+" "+part.label)
		}
	}
	return strings.Join(texts, ", ")
}

func duration(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "under 1 ms"
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", d.Seconds()), ".0") + " s"
	case d < time.Hour:
		return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
	}
	return fmt.Sprintf("%d h %d min", d/time.Hour, d%time.Hour/time.Minute)
}
