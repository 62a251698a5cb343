// Package vitest holds the rules that only Vitest's plugin has.
package vitest

import "github.com/testvet/testvet/internal/analysis/rule"

// Rules are the family's rules.
var Rules = []*rule.Rule{hoistedApisOnTop, noImportNodeTest, requireAwaitedExpectPoll, requireLocalTestContextForConcurrentSnapshots}

func isVitest(pass *rule.Pass) bool { return pass.File.Dialect.Runner == "vitest" }
