// Package playwright holds the rules that only Playwright's plugin has.
package playwright

import "github.com/testvet/testvet/internal/analysis/rule"

// Rules are the family's rules.
var Rules = []*rule.Rule{
	missingPlaywrightAwait, noElementHandle, noForceOption, noNetworkidle, noPagePause, noUnsafeReferences,
	noWaitForNavigation, noWaitForSelector, preferWebFirstAssertions,
}
