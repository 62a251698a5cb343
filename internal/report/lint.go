package report

import (
	"fmt"
	"slices"
	"strconv"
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

// LintOptions shapes lint's document.
type LintOptions struct {
	Sources    Sources
	Outcome    Outcome
	ShowNotes  bool // list each note, not one count for each rule
	Statistics bool // give one count for each rule, and no finding
	Expand     bool // list each finding, however many one rule has in a file
	WorstFirst bool // for a page, which is read from the top and may be cut at the end
}

// Lint returns the document of a lint report.
func Lint(report finding.Report, options LintOptions) Document {
	byRule := Section{Title: "By rule", Terminal: Omitted, Blocks: []Block{ruleTable(report.Findings, report.Rules)}}
	var listed, notes []finding.Finding
	for _, found := range report.Findings {
		switch {
		case options.Statistics:
			byRule.Terminal = Untitled
		case found.Level == finding.Note && !options.ShowNotes:
			notes = append(notes, found)
		default:
			listed = append(listed, found)
		}
	}
	if options.WorstFirst {
		listed = finding.WorstFirst(listed)
	}
	items := Findings(Prose, listed...)
	if !options.Expand {
		items = fold(items)
	}
	return Document{
		Command: "lint", Title: lintTitle(report), Summary: lintSummary(report, options.Outcome), TitleLast: true,
		Sources: options.Sources, Rules: report.Rules,
		Body: []Block{
			byRule,
			Section{Title: "By file", Terminal: Omitted, Folded: true, Blocks: []Block{fileTable(report.Findings)}},
			Section{Title: "Findings", Terminal: Untitled, Blocks: items},
			Section{Title: "Notes", Note: "(list them with --notes)", Folded: true, Blocks: []Block{ruleTable(notes, report.Rules)}},
			NoticeSection(report.Notices),
		},
	}
}

// fold keeps the first of many findings of one rule in a file, and gives the lines of the others.
func fold(items []Block) (folded []Block) {
	const many, kept, named = 5, 2, 20
	type kind struct {
		file, rule string
		level      finding.Level
	}
	lines, seen := map[kind][]string{}, map[kind]int{}
	for _, block := range items {
		item := block.(Item)
		key := kind{item.Place.File, item.Rule, item.Level}
		lines[key] = append(lines[key], strconv.Itoa(item.Place.Start.Line))
	}
	for _, block := range items {
		item := block.(Item)
		key := kind{item.Place.File, item.Rule, item.Level}
		if seen[key]++; len(lines[key]) >= many && seen[key] == kept {
			others := slices.Compact(slices.Clone(lines[key][kept:]))
			if len(others) > named {
				others = append(others[:named], "…")
			}
			var more Fields
			more.Add("also", Prose, fmt.Sprintf("%s more of this rule in this file, at %s %s (list them with --expand)",
				number(len(lines[key])-kept), []string{"line", "lines"}[min(len(others)-1, 1)], strings.Join(others, ", ")))
			item.Blocks = append(item.Blocks, more)
		}
		if len(lines[key]) < many || seen[key] <= kept {
			folded = append(folded, item)
		}
	}
	return folded
}

// LevelCounts says how many findings have each level, as in "1 error, 2 notes".
func LevelCounts(findings []finding.Finding) (counts Line) {
	byLevel := total(findings).byLevel
	for level := finding.Error; level > finding.Off; level-- {
		if byLevel[level] > 0 {
			counts = append(counts, Plain(", "), Plain(Count(byLevel[level], level.String())).In(ToneOf(level)))
		}
	}
	return counts[min(1, len(counts)):]
}

func lintTitle(report finding.Report) Line {
	title := LevelCounts(report.Findings)
	if title.Empty() && report.Files == 0 {
		return Line{Plain("No test file was analysed.")}
	} else if title.Empty() {
		title = Line{Plain("No findings").In(Good)}
	}
	return append(title, Plain(fmt.Sprintf(" in %s (%s).", Count(report.Files, "file"), Count(report.Tests, "test"))))
}

func lintSummary(report finding.Report, outcome Outcome) (lines []Block) {
	sum := total(report.Findings)
	if sum.waits > 0 {
		sleeper := "The suite sleeps"
		if outcome.Ignored+outcome.Baselined+outcome.Unchanged > 0 {
			sleeper = "Apart from what is hidden, the suite sleeps"
		}
		lines = append(lines, Paragraph("%s for %s in %s of known length.", sleeper, duration(sum.waited), Count(sum.waits, "fixed wait")))
	}
	if outcome.Fixed > 0 {
		lines = append(lines, Paragraph("Fixed %s.", Count(outcome.Fixed, "finding")))
	}
	if fixes := listed(part{sum.safeFixes, "with --fix"}, part{sum.unsafeFixes, "with --unsafe-fixes"}); fixes != "" {
		lines = append(lines, Paragraph("Fixable: %s; preview with --diff.", fixes))
	}
	if hidden := listed(part{outcome.Ignored, "by ignore comments"}, part{outcome.Baselined, "by the baseline"},
		part{outcome.Unchanged, "on unchanged lines"}); hidden != "" {
		lines = append(lines, Paragraph("Hidden: %s.", hidden))
	}
	if n := len(report.Notices); n > 0 {
		lines = append(lines, Line{Plain(Count(n, "notice")).In(Doubt), Plain(" above: not everything was analysed.")})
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
