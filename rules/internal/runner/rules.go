// Package runner holds the rules that the Jest, Vitest and Playwright plugins share, under each plugin's id.
package runner

import (
	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/rule"
)

// Rules are the family's rules.
var Rules = []*rule.Rule{
	jestNoInterpolationInSnapshots, jestValidDescribeCallback, jestValidExpect, jestValidExpectInPromise,
	vitestNoInterpolationInSnapshots, vitestValidDescribeCallback, vitestValidExpect, vitestValidExpectInPromise,
	playwrightValidDescribeCallback, playwrightValidExpect, playwrightValidExpectInPromise,
}

// in limits a check to one runner's files.
func in(runner string, check func(*rule.Pass)) func(*rule.Pass) {
	return func(pass *rule.Pass) {
		dialect := pass.File.Dialect
		if (dialect.Runner == runner || runner == "jest" && resemblesJest(dialect)) && !dialect.TypesOnly {
			check(pass)
		}
	}
}

// resemblesJest holds for Bun, and where nothing shows the runner.
func resemblesJest(dialect *model.Dialect) bool {
	return dialect.Runner == "" || dialect.Runner == "bun"
}
