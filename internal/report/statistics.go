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

func (p *Printer) statistics(findings []finding.Finding, rules []finding.Rule) {
	summaries := map[string]string{}
	for _, rule := range rules {
		summaries[rule.ID] = rule.Summary
	}
	rows := countByRule(findings)
	var countWidth, levelWidth, ruleWidth int
	for _, row := range rows {
		countWidth = max(countWidth, len(number(row.Count)))
		levelWidth = max(levelWidth, len(row.Level))
		ruleWidth = max(ruleWidth, len(row.Rule))
	}
	for _, row := range rows {
		summary := summaries[row.Rule]
		if row.Fixable > 0 {
			summary += fmt.Sprintf(" (%s fixable)", number(row.Fixable))
		}
		line := fmt.Sprintf("  %*s  %s  %-*s  %s", countWidth, number(row.Count),
			p.paint(row.level, fmt.Sprintf("%-*s", levelWidth, row.Level)), ruleWidth, row.Rule, p.style.Dim(summary))
		fmt.Fprintln(p.w, strings.TrimRight(line, " "))
	}
}
