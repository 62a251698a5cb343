// Package rules lists testvet's rules.
package rules

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/rule"
	"github.com/testvet/testvet/rules/internal/flaky"
)

// All returns every rule, sorted by id.
func All() []*rule.Rule {
	all := slices.Concat(
		flaky.Rules,
	)
	slices.SortFunc(all, func(a, b *rule.Rule) int { return strings.Compare(a.ID, b.ID) })
	return all
}
