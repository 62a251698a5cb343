package finding

import (
	"cmp"
	"slices"
	"strings"
)

// Sort orders findings by file, position, rule and message.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if order := cmp.Or(
			strings.Compare(a.Location.File, b.Location.File),
			cmp.Compare(a.Location.Start.Line, b.Location.Start.Line),
			cmp.Compare(a.Location.Start.Column, b.Location.Start.Column),
		); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message))
	})
}

// WorstFirst returns a copy with errors before warnings before notes, and otherwise in the same order.
func WorstFirst(findings []Finding) []Finding {
	sorted := make([]Finding, 0, len(findings))
	for level := Error; level > Off; level-- {
		for i := range findings {
			if findings[i].Level == level {
				sorted = append(sorted, findings[i])
			}
		}
	}
	return sorted
}
