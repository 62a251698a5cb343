// Package cypress holds the rules of Cypress's plugin.
package cypress

import "github.com/testvet/testvet/internal/analysis/rule"

// Rules are the family's rules.
var Rules = []*rule.Rule{interceptAfterTrigger, noAssigningReturnValues, noAsyncBefore, noAsyncTests, noDebug, noForce, noPause, unsafeToChainCommand}
