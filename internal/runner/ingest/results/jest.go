package results

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

type jestReport struct {
	StartTime                 float64
	WasInterrupted            bool
	NumFailedTests            int
	NumRuntimeErrorTestSuites *int // only Jest writes it
	TestResults               []jestFile
}

type jestFile struct {
	Name, Status, Message string
	AssertionResults      []jestTest
}

type jestTest struct {
	AncestorTitles  []string
	Title, Status   string
	Duration        float64
	Location        struct{ Line int }
	FailureMessages []string
	Invocations     int
	RetryReasons    []json.RawMessage // strings, or in some versions empty objects
	Tags            []string
}

const (
	vitestHidesTimeout   = "Error: STACK_TRACE_ERROR"
	vitestHidesHookError = "a beforeAll or afterAll hook failed; Vitest gives the error only in its JUnit report"
	todo                 = "todo"
)

func (j *jestReport) read() *Report {
	report := &Report{Format: JestJSON, Runner: "jest"}
	if j.NumRuntimeErrorTestSuites == nil {
		report.Runner, report.Terse = "vitest", true
	}
	if j.StartTime > 0 {
		report.Started = time.UnixMilli(int64(j.StartTime)).UTC()
	}
	if j.WasInterrupted {
		report.lacksTests("the run was interrupted, so tests are missing")
	}
	for _, file := range j.TestResults {
		report.Attempts = append(report.Attempts, file.attempts(report.Terse)...)
	}
	report.claimFailures(j.NumFailedTests+*cmp.Or(j.NumRuntimeErrorTestSuites, new(0)), "its header")
	return report
}

func (f *jestFile) attempts(isVitest bool) []Attempt {
	var attempts []Attempt
	for _, test := range f.AssertionResults {
		attempts = append(attempts, test.attempt(f.Name))
	}
	anyFailed := slices.ContainsFunc(attempts, func(a Attempt) bool { return a.Status == Failed })
	switch {
	case f.Status != "failed":
		return attempts
	case anyFailed:
		if _, own, found := strings.Cut(f.Message, "Test suite failed to run"); found {
			return append(attempts, wholeFile(f.Name, Teardown, parseFailure(own)))
		} else if isVitest && f.Message != "" && !strings.Contains(f.Message, "●") { // Jest repeats the tests' failures here
			return append(attempts, wholeFile(f.Name, Teardown, parseFailure(f.Message)))
		}
		return attempts
	case f.Message == "" && isVitest:
		return append(attempts, wholeFile(f.Name, Setup, said(vitestHidesHookError)))
	case len(attempts) == 0:
		return append(attempts, wholeFile(f.Name, Load, parseFailure(f.Message)))
	case isVitest && failBehindHook(attempts, "", []Failure{parseFailure(f.Message)}):
		return attempts
	}
	return append(attempts, wholeFile(f.Name, Teardown, parseFailure(f.Message)))
}

func (t *jestTest) attempt(file string) Attempt {
	attempt := titled(file, append(t.AncestorTitles, t.Title)...)
	attempt.Line, attempt.Duration, attempt.Tags = t.Location.Line, milliseconds(t.Duration), t.Tags
	failures := parseFailures(t.FailureMessages)
	for i := range failures {
		if strings.HasPrefix(failures[i].Message, vitestHidesTimeout) {
			failures[i].Message, failures[i].TimedOut = "Error: Test timed out", true
		}
	}
	switch t.Status {
	case "failed":
		attempt.fail(failures...)
	case "passed":
		attempt.Retries = failures
	case todo:
		attempt.Status, attempt.SkipReason = Skipped, todo
	case "skipped", "skip", "pending", "disabled", "focused":
		attempt.Status = Skipped
	default:
		attempt.unknownStatus(t.Status, failures...)
	}
	for _, raw := range t.RetryReasons {
		var reason string
		if json.Unmarshal(raw, &reason) == nil {
			attempt.Retries = append(attempt.Retries, parseFailure(reason))
		}
	}
	attempt.retried(t.Invocations - 1)
	return attempt
}

// failBehindHook gives a beforeAll hook's errors to the tests that Vitest shows as skipped because
// of it. It reports false, and changes nothing, if one of them ran.
func failBehindHook(tests []Attempt, suite string, failures []Failure) bool {
	if len(tests) == 0 || slices.ContainsFunc(tests, func(a Attempt) bool { return a.Status != Skipped }) {
		return false
	}
	failed := false
	for i := range tests {
		if tests[i].SkipReason != todo {
			tests[i].fail(cloneFailures(failures)...)
			tests[i].Phase, tests[i].HookSuite, failed = Setup, suite, true
		}
	}
	return failed
}

func cloneFailures(failures []Failure) []Failure {
	clones := slices.Clone(failures)
	for i := range clones {
		clones[i].Stack = slices.Clone(clones[i].Stack)
	}
	return clones
}
