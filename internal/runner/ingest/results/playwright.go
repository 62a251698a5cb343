package results

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
)

type playwrightReport struct {
	Config *struct {
		RootDir  string
		Metadata struct {
			GitCommit struct{ Hash string }
			CI        struct{ CommitHash string }
		}
	}
	Suites []playwrightSuite
	Errors []playwrightError
}

type playwrightSuite struct {
	Title, File string
	Suites      []playwrightSuite
	Specs       []struct {
		Title, File string
		Line        int
		Tags        []string
		Tests       []playwrightTest
	}
}

type playwrightTest struct {
	ProjectName, Status, ExpectedStatus string
	Annotations                         []struct{ Type, Description string }
	Results                             []playwrightResult
}

type playwrightResult struct {
	Status         string
	Duration       float64
	Errors         []playwrightError
	Steps          []playwrightStep
	Attachments    []Attachment
	Stdout, Stderr []struct{ Text string }
}

type playwrightStep struct {
	Title string
	Error *struct{}
	Steps []playwrightStep
}

type playwrightError struct {
	Message, Stack string
	Location       Frame
}

var (
	setupProject  = lazy.Regexp(`(?i)(?:^|[^a-z])setup(?:$|[^a-z])`)
	setupHook     = lazy.Regexp(`"before(?:Each|All)" hook|while setting up "|^Fixture ".+ during setup`)
	teardownHook  = lazy.Regexp(`"after(?:Each|All)" hook|Tearing down "|^Fixture ".+ during teardown`)
	importingFile = lazy.Regexp(`imported from (.+)|Require stack:\n- (.+)`)
	testFileName  = lazy.Regexp(`\.(?:spec|test|setup|e2e)\.[cm]?[jt]sx?$`)
)

func (p *playwrightReport) read() *Report {
	report := &Report{Format: PlaywrightJSON, Runner: "playwright", dialect: dialect{repeatable: true}}
	report.Commit = cmp.Or(p.Config.Metadata.GitCommit.Hash, p.Config.Metadata.CI.CommitHash)
	for _, file := range p.Suites {
		p.readSuite(report, file, file.File, nil)
	}
	for _, problem := range p.Errors {
		failure := problem.failure()
		if file := unloadedFile(failure); file != "" && len(p.Suites) == 0 {
			report.Attempts = append(report.Attempts, wholeFile(file, Load, failure))
		} else {
			report.Errors = append(report.Errors, failure)
		}
	}
	return report
}

// readSuite names a test after the file that was loaded, even if a helper in another one declared it.
func (p *playwrightReport) readSuite(report *Report, suite playwrightSuite, file string, titles []string) {
	for _, spec := range suite.Specs {
		for _, test := range spec.Tests {
			attempt := titled(path.Join(p.Config.RootDir, cmp.Or(file, spec.File)), append(slices.Clip(titles), spec.Title)...)
			attempt.ID.Variant, attempt.Tags = test.ProjectName, spec.Tags
			if file == "" || spec.File == file {
				attempt.Line = spec.Line
			}
			test.conclude(&attempt)
			report.Attempts = append(report.Attempts, attempt)
		}
	}
	for _, inner := range suite.Suites {
		p.readSuite(report, inner, file, append(slices.Clip(titles), inner.Title))
	}
}

func (t *playwrightTest) conclude(attempt *Attempt) {
	var tries [][]Failure
	var output strings.Builder
	for _, result := range t.Results {
		attempt.Duration += milliseconds(result.Duration)
		if result.Status == t.ExpectedStatus || result.Status == "skipped" || result.Status == "interrupted" {
			continue
		}
		tries = append(tries, result.failures())
		for _, chunk := range slices.Concat(result.Stdout, result.Stderr) {
			output.WriteString(chunk.Text)
		}
		for _, attachment := range result.Attachments {
			if attachment.Path != "" {
				attempt.Attachments = append(attempt.Attachments, attachment)
			}
		}
	}
	switch {
	case t.Status == "unexpected":
		attempt.fail()
		if len(tries) > 0 {
			attempt.fail(tries[len(tries)-1]...)
			tries = tries[:len(tries)-1]
		}
		attempt.Phase = playwrightPhase(attempt)
	case t.Status == "skipped" && t.ExpectedStatus != "skipped":
		attempt.Status = Blocked
	case t.Status == "skipped":
		attempt.Status = Skipped
		for _, note := range t.Annotations {
			if note.Type == "skip" || note.Type == "fixme" {
				attempt.SkipReason = note.Description
			}
		}
	case t.Status != "expected" && t.Status != "flaky":
		attempt.unknownStatus(t.Status)
	}
	for _, failures := range tries {
		attempt.Retries = append(attempt.Retries, failures[0])
	}
	attempt.printed(output.String())
}

func playwrightPhase(attempt *Attempt) Phase {
	switch message := attempt.Failures[0].Message; {
	case setupProject().MatchString(attempt.ID.Variant) || strings.Contains(path.Base(attempt.ID.File), ".setup.") || setupHook().MatchString(message):
		return Setup
	case teardownHook().MatchString(message):
		return Teardown
	}
	return ""
}

func (r *playwrightResult) failures() []Failure {
	var failures []Failure
	for _, problem := range r.Errors {
		failure := problem.failure()
		failure.Steps = failedSteps(r.Steps)
		failure.TimedOut = failure.TimedOut || r.Status == "timedOut"
		failures = append(failures, failure)
	}
	switch {
	case failures != nil:
		return failures
	case r.Status == "passed":
		return []Failure{said("Expected to fail, but passed.")}
	}
	return []Failure{said(noReason)}
}

func failedSteps(steps []playwrightStep) []string {
	for _, step := range steps {
		if step.Error != nil {
			return append([]string{step.Title}, failedSteps(step.Steps)...)
		}
	}
	return nil
}

func (e *playwrightError) failure() Failure {
	failure := parseFailure(cmp.Or(e.Stack, e.Message))
	listed := slices.ContainsFunc(failure.Stack, func(f Frame) bool { return f.File == e.Location.File && f.Line == e.Location.Line })
	if e.Location.File != "" && !listed {
		failure.Stack = slices.Insert(failure.Stack, 0, e.Location)
	}
	return failure
}

// unloadedFile returns the test file that an error of the whole run is about, or "".
func unloadedFile(failure Failure) string {
	files := groups(importingFile(), failure.Message)
	for _, frame := range failure.Stack {
		files = append(files, frame.File)
	}
	if at := slices.IndexFunc(files, testFileName().MatchString); at >= 0 {
		return files[at]
	}
	return ""
}
