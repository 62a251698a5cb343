// Package results reads test runners' reports into one shape.
package results

import (
	"fmt"
	"slices"
	"time"

	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// Format names a kind of report.
type Format string

// The formats that Read tells apart by their content.
const (
	JUnit          Format = "junit"
	JestJSON       Format = "jest-json" // Vitest writes it too
	PlaywrightJSON Format = "playwright-json"
	MochaJSON      Format = "mocha-json" // Cypress writes it too
	GoTestJSON     Format = "go-test-json"
	GodotLog       Format = "godot-log" // what GUT or gdUnit4 printed
)

// Report is what one runner process said. All its text is free of terminal colour codes.
type Report struct {
	Format   Format
	Runner   string    // "vitest", "jest", "playwright", "go", "phpunit", "mocha", "gut"...; a label, empty if the report does not tell
	Attempts []Attempt // in the report's order; a repeated test has one for each repetition
	Errors   []Failure // failures of the run itself, such as a web server that did not start
	Warnings []string  // reasons to distrust the report, such as being cut short
	Partial  bool      // tests are missing from it; a warning says why
	Started  time.Time // zero if the report does not tell
	Commit   string    // empty if the report does not tell
	Dirty    bool      // the report says that the tree differed from Commit
	// Terse says that causes and the errors of hooks are only in the JUnit report of the same process.
	Terse bool
	// WhyEmpty is what to do about a report without tests, if its format hides the reason.
	WhyEmpty string

	dialect dialect
}

// dialect is how one writer's reports must be read. The zero value is a report like any other.
type dialect struct {
	byPackage  bool // a test's Class is a Go import path, and its frames are Go's
	repeatable bool
	findFile   func(*Attempt, *reportfile.Project) string // where a report gives no usable path
	addCases   func(*Report, []junitCase)                 // those of one JUnit suite
	inBrowser  string                                     // the runner's name, if its files are Cypress specs
}

// claimFailures keeps a report from passing whose own count has failures that it does not list.
func (r *Report) claimFailures(count int, counter string) {
	if count > 0 && len(r.Errors) == 0 && !slices.ContainsFunc(r.Attempts, hasFailed) {
		r.Errors = append(r.Errors, unlisted(count, counter))
	}
}

func unlisted(count int, counter string) Failure {
	return said(fmt.Sprintf("%s counts %d as failed, but the report does not say which; read the runner's own output", counter, count))
}

func hasFailed(attempt Attempt) bool { return attempt.Status == Failed }

func (r *Report) lacksTests(why string) { r.Partial, r.Warnings = true, append(r.Warnings, why) }

// Append adds another report of the same process, which holds other tests.
func (r *Report) Append(other *Report) {
	r.Attempts = append(r.Attempts, other.Attempts...)
	r.addProblems(other)
}

func (r *Report) addProblems(other *Report) {
	r.Errors, r.Warnings, r.Partial = append(r.Errors, other.Errors...), append(r.Warnings, other.Warnings...), r.Partial || other.Partial
}

// Mask hides secrets in what the tests said and printed. It leaves their names, by which a rerun selects them.
func (r *Report) Mask(secrets *secret.Masker) {
	secrets.Apply(&r.Errors)
	secrets.Apply(&r.Warnings)
	for i := range r.Attempts {
		attempt := &r.Attempts[i]
		attempt.Output, attempt.SkipReason = secrets.Mask(attempt.Output), secrets.Mask(attempt.SkipReason)
		if len(attempt.Failures)+len(attempt.Retries) > 0 {
			secrets.Apply(&[][]Failure{attempt.Failures, attempt.Retries})
		}
	}
}

// Status is how an attempt ended, after any retries.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
	Blocked Status = "blocked" // did not run because something else failed
)

// Phase says where a failure happened, when the report tells that it was outside the test's body.
type Phase string

// The phases. The zero value means the test's body, or that the report does not tell.
const (
	Load     Phase = "load"     // the file or package did not parse, build or import
	Setup    Phase = "setup"    // a before hook, TestMain or a setup project
	Teardown Phase = "teardown" // an after hook
)

// Attempt is one execution of one test. A file or package that fails as a whole has an empty ID.Name.
type Attempt struct {
	ID         testid.ID
	Titles     []string // the suites, outermost first, then the test's own title; in Go, the name alone
	Class      string   // the JUnit class, such as Tests\Unit\CartTest, or the Go import path
	Line       int      // of the declaration; 0 if the report does not tell
	Status     Status
	Phase      Phase
	HookSuite  string // the suite whose beforeAll kept a Vitest test from running; empty for the file
	Unfinished bool   // it started and never ended, and so has Failed
	Guessed    bool   // the report has only a trace of it, which may be of a failure or of a skip
	Repeatable bool   // other attempts with its ID are repetitions of it, not tests that share its name
	Duration   time.Duration

	Failures    []Failure // why it failed; never empty when Status is Failed
	Retries     []Failure // one for each failed try before the last
	Output      string    // what it printed, if it failed or was retried and the report tells
	SkipReason  string
	Tags        []string
	Attachments []Attachment
}

// PassedOnRetry reports whether the test failed and then passed within the run.
func (a *Attempt) PassedOnRetry() bool { return a.Status == Passed && len(a.Retries) > 0 }

// Failure is one error that a runner reported.
type Failure struct {
	Type     string   // the exception's class, if the report gives it apart
	Message  string   // may span lines; causes are kept, stack frames and quoted source lines are not
	Text     string   // all that the runner printed for it
	Stack    []Frame  // innermost first
	Steps    []string // the Playwright steps that failed, outermost first
	TimedOut bool     // the runner's time limit for the test or hook ran out
	// Logged is what a Go test printed before, the latest first. Only the source tells t.Log from t.Error.
	Logged []Failure
}

// Frame is a place in a stack trace.
type Frame struct {
	Function     string
	File         string // relative to the project root if it lies there, otherwise as reported
	Line, Column int
}

// Attachment is a screenshot, trace or other file that the runner saved.
type Attachment struct {
	Name, ContentType string
	Path              string // relative to the project root if it lies there, otherwise as reported
}
