package classify

import (
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

var (
	databaseWords = lazy.Regexp(`(?i)SQLSTATE|\bSQLITE_|PrismaClient\w*Error|QueryException|(?:unique|foreign key|not null|integrity) constraint|duplicate (?:key|entry)|` +
		`no rows in result set|no such column|\bdeadlock detected|ModelNotFoundException|in the table \[|DATA RACE`)
	fixtureWords = lazy.Regexp(`(?i)fixture|testdata|\bmocks?\b|\bspy\b|mockery|jest\.fn\(\)|vi\.fn\(\)|\bstub\b|expectation failed for method|Unexpected call to|missing call\(s\)|\[MSW\]|\bNock:`)
	asyncWords   = lazy.Regexp(`(?i)timed? ?out|deadline exceeded|all goroutines are asleep|not wrapped in act|unhandled (?:promise )?rejection|after the (?:test|jest environment)|never satisfied`)
	compileWords = lazy.Regexp(`SyntaxError|PARSE_ERROR|Parse (?:[eE]rror|failure)|Transform failed|unexpected token|\bTS\d{4,5}\b|\.go:\d+:\d+: `)
)

// diagnose names the area of the cause. An environment symptom overrides it.
func (e *evidence) diagnose() Diagnosis {
	asserted := isAssertion(e.Failure)
	firstLine, _, _ := strings.Cut(strings.TrimSpace(e.message), "\n")
	switch {
	case e.Failure.TimedOut:
		return TimeoutOrAsync
	case !asserted && MissingImport(e.Failure) != "":
		return ImportResolution
	case e.Phase == results.Load && compileWords().MatchString(e.message):
		return Build
	case misusedMock().MatchString(e.message), fixtureWords().MatchString(firstLine) && !snapshotWords().MatchString(firstLine):
		return MockOrFixture
	case databaseWords().MatchString(observed(e.message, asserted)):
		return DatabaseOrState
	case asserted || snapshotWords().MatchString(firstLine):
		return Assertion
	case asyncWords().MatchString(firstLine):
		return TimeoutOrAsync
	case e.failsByItself():
		return Assertion
	}
	return Exception
}

var failingCall = lazy.Regexp(`\b(?:t|tb|b|f)\.(?:Error|Fatal|Fail)|\b(?:assert|require)[._A-Z]|->(?:assert|fail)`)

// failsByItself reports whether the test reported the failure on purpose, in words of its own.
func (e *evidence) failsByItself() bool {
	isCrash := strings.HasPrefix(e.message, "panic:") || e.Failure.Type != ""
	return !isCrash && !e.thrownByApplication() && failingCall().MatchString(e.code(e.top()))
}
