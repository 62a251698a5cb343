package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
)

// ruleCount is one row of the statistics. An override can give a rule a row for each level.
type ruleCount struct {
	Rule    string `json:"rule"`
	Level   string `json:"level"`
	Count   int    `json:"count"`
	Fixable int    `json:"fixable"`

	level finding.Level
}

// countByRule puts the worst level first, and within it the most frequent rule.
func countByRule(findings []finding.Finding) []ruleCount {
	rows := map[ruleCount]ruleCount{}
	for i := range findings {
		found := &findings[i]
		key := ruleCount{Rule: found.Rule, Level: found.Level.String(), level: found.Level}
		row := cmp.Or(rows[key], key)
		row.Count++
		if found.Fix != nil {
			row.Fixable++
		}
		rows[key] = row
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b ruleCount) int {
		return cmp.Or(cmp.Compare(b.level, a.level), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Rule, b.Rule))
	})
}

func ruleTable(findings []finding.Finding, rules []finding.Rule) Table {
	summaries := map[string]string{}
	for _, rule := range rules {
		summaries[rule.ID] = rule.Summary
	}
	table := Table{Columns: []string{"Findings", "Level", "Rule", "Summary"}, Bare: true}
	for _, row := range countByRule(findings) {
		summary := summaries[row.Rule]
		if row.Fixable > 0 {
			summary += fmt.Sprintf(" (%s fixable)", number(row.Fixable))
		}
		table.Add(Plain(number(row.Count)).To(Link{Rule: row.Rule}), Plain(row.Level).In(ToneOf(row.level)),
			Code(row.Rule).To(Link{Page: row.Rule}), Prose(summary).In(Muted))
	}
	return table
}

// fileTable puts the files with the most errors first, then those with the most warnings.
func fileTable(findings []finding.Finding) Table {
	const shown = 20
	counts := map[string][finding.Error + 1]int{}
	for i := range findings {
		count := counts[findings[i].Location.File]
		count[findings[i].Level]++
		counts[findings[i].Location.File] = count
	}
	files := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		x, y := counts[a], counts[b]
		return cmp.Or(y[finding.Error]-x[finding.Error], y[finding.Warning]-x[finding.Warning], y[finding.Note]-x[finding.Note], strings.Compare(a, b))
	})
	table := Table{Columns: []string{"File", "Errors", "Warnings", "Notes"}}
	var rest [finding.Error + 1]int
	for i, file := range files {
		if count := counts[file]; i < shown {
			table.Add(Code(file).To(Link{File: file}), count[finding.Error], count[finding.Warning], count[finding.Note])
			continue
		}
		for level := range rest {
			rest[level] += counts[file][level]
		}
	}
	if len(files) > shown {
		table.Add(Count(len(files)-shown, "other file"), rest[finding.Error], rest[finding.Warning], rest[finding.Note])
	}
	return table
}
