// Package rules lists testvet's rules.
package rules

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/rules/internal/cypress"
	"github.com/testvet/testvet/rules/internal/design"
	"github.com/testvet/testvet/rules/internal/flaky"
	"github.com/testvet/testvet/rules/internal/jestdom"
	"github.com/testvet/testvet/rules/internal/playwright"
	"github.com/testvet/testvet/rules/internal/query"
	"github.com/testvet/testvet/rules/internal/runner"
	"github.com/testvet/testvet/rules/internal/snapshot"
	"github.com/testvet/testvet/rules/internal/testinglibrary"
	"github.com/testvet/testvet/rules/internal/vitest"
)

// All returns every rule, sorted by id.
func All() []*rule.Rule {
	all := slices.Concat(
		design.Rules,
		flaky.Rules,
		cypress.Rules,
		jestdom.Rules,
		playwright.Rules,
		runner.Rules,
		testinglibrary.Rules,
		vitest.Rules,
		query.Rules,
		snapshot.Rules,
	)
	slices.SortFunc(all, func(a, b *rule.Rule) int { return strings.Compare(a.ID, b.ID) })
	return all
}
