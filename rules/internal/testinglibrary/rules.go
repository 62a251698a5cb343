// Package testinglibrary holds the rules of eslint-plugin-testing-library, under the same ids.
package testinglibrary

import "github.com/testvet/testvet/internal/analysis/rule"

// Rules are the family's rules.
var Rules = []*rule.Rule{
	awaitAsyncEvents, awaitAsyncQueries, awaitAsyncUtils, noAwaitSyncEvents, noAwaitSyncQueries,
	noContainer, noDebuggingUtils, noDomImport, noGlobalRegexpFlagInQuery, noManualCleanup, noNodeAccess,
	noPromiseInFireEvent, noRenderInLifecycle, noTestIDQueries, noUnnecessaryAct,
	noWaitForEmptyCallback,
	noWaitForMultipleAssertions, noWaitForSideEffects, noWaitForSnapshot,
	preferExplicitAssert, preferFindBy, preferImplicitAssert, preferPresenceQueries,
	preferQueryByDisappearance, preferQueryMatchers, preferScreenQueries, preferUserEvent,
	preferUserEventSetup, renderResultNamingConvention,
}
