// Package runner holds the rules that the Jest, Vitest and Playwright plugins share, under each plugin's id.
package runner

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
)

// Rules are the family's rules.
var Rules = []*rule.Rule{
	in("jest", noInterpolationInSnapshots, jestNoInterpolationInSnapshotsPage),
	in("jest", validDescribeCallback, jestValidDescribeCallbackPage),
	in("jest", validExpect(1, "toResolve", "toReject"), jestValidExpectPage),
	in("jest", validExpectInPromise, jestValidExpectInPromisePage),
	in("vitest", noInterpolationInSnapshots, vitestNoInterpolationInSnapshotsPage),
	in("vitest", validDescribeCallback, vitestValidDescribeCallbackPage),
	in("vitest", validExpect(2, "toResolve", "toReject", "toMatchFileSnapshot"), vitestValidExpectPage),
	in("vitest", validExpectInPromise, vitestValidExpectInPromisePage),
	in("playwright", validDescribeCallback, playwrightValidDescribeCallbackPage),
	in("playwright", validExpect(2), playwrightValidExpectPage),
	in("playwright", validExpectInPromise, playwrightValidExpectInPromisePage),
}

// in returns a shared rule in one runner's family, and limited to that runner's files.
func in(runner string, shared rule.Rule, page string) *rule.Rule {
	own := shared
	own.ID, own.Page = runner+"/"+shared.ID, page
	own.Check = func(pass *rule.Pass) {
		dialect := pass.File.Dialect
		standsIn := resemblesJest(dialect) || hasNoFamily(dialect) && strings.HasPrefix(shared.ID, "valid-expect")
		if (dialect.Runner == runner || runner == "jest" && standsIn) && !dialect.TypesOnly {
			shared.Check(pass)
		}
	}
	return &own
}

// resemblesJest holds for Bun, and where nothing shows the runner.
func resemblesJest(dialect *model.Dialect) bool {
	return dialect.Runner == "" || dialect.Runner == "bun"
}

// hasNoFamily holds for the runners whose assertions Jest's rules judge, though their suites are declared in other ways.
func hasNoFamily(dialect *model.Dialect) bool {
	return dialect.Runner == "mocha" || dialect.Runner == "ava" || dialect.Runner == "tape" || dialect.Runner == "node"
}
