package runner

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

func (o *Outcome) fail(message string) {
	o.Report.Errors = append(o.Report.Errors, results.Failure{Message: message, Text: message})
}

// verify holds the report against the exit code, since either alone can look green.
func (j *Job) verify(outcome *Outcome, unread error, timeout time.Duration) {
	report := outcome.Report
	has := func(status results.Status) bool {
		return slices.ContainsFunc(report.Attempts, func(a results.Attempt) bool { return a.Status == status })
	}
	explained := has(results.Failed) || len(report.Errors) > 0
	switch {
	case outcome.Interrupted:
		// What Ctrl-C cut short did not fail.
		report.Attempts = slices.DeleteFunc(report.Attempts, func(a results.Attempt) bool {
			return a.Unfinished || j.Runner == Go && a.ID.Name == "" && a.Phase != results.Load
		})
		outcome.fail(fmt.Sprintf("%s was interrupted, so only the tests that had finished are reported", j.Runner))
	case outcome.TimedOut:
		message := fmt.Sprintf("%s timed out after %s, so only the tests that had finished are reported; raise --timeout, or look for a test that hangs", j.Runner, timeout)
		report.Errors = append(report.Errors, results.Failure{Message: message, Text: outcome.Console, TimedOut: true})
	case unread != nil:
		j.explain(outcome, fmt.Sprintf("%s %v and %s", j.Runner, unread, exitText(outcome.ExitCode)))
	case explained:
	case !has(results.Passed) && (outcome.ExitCode == 0 || saysNoTests(outcome.Console)):
		outcome.Empty = true
		outcome.fail(fmt.Sprintf("%s executed no test (%d skipped); check the paths, the filters and the reasons for skipping", j.Runner, len(report.Attempts)))
	case outcome.ExitCode != 0:
		j.explain(outcome, fmt.Sprintf("%s %s, although its report shows no failure", j.Runner, exitText(outcome.ExitCode)))
	}
}

func saysNoTests(console string) bool {
	console = strings.ToLower(console)
	return strings.Contains(console, "no test files found") || strings.Contains(console, "no tests found") || strings.Contains(console, "no tests executed")
}

func exitText(code int) string {
	if code < 0 {
		return "was killed by a signal"
	}
	return fmt.Sprintf("exited with %d", code)
}

// explain looks in the console for what the report does not say.
func (j *Job) explain(outcome *Outcome, summary string) {
	cause := results.ParseFailure(consoleCause(outcome.Console), results.Options{Root: j.Root, Dir: j.AbsDir()})
	report := outcome.Report
	isFatal := strings.Contains(cause.Text, "Parse error") || strings.Contains(cause.Text, "Fatal error") || strings.Contains(cause.Text, "An error occurred inside PHPUnit")
	if j.Stack == "php" && isFatal && len(cause.Stack) > 0 && len(report.Attempts) == 0 {
		report.Attempts = append(report.Attempts, results.Attempt{
			ID: testid.ID{File: cause.Stack[0].File}, Status: results.Failed, Phase: results.Load, Failures: []results.Failure{cause},
		})
		return
	}
	if last := len(report.Attempts) - 1; isFatal && last >= 0 && report.Attempts[last].Unfinished {
		report.Attempts[last].Failures = []results.Failure{cause}
		return
	}
	if strings.TrimSpace(cause.Message) != "" {
		summary += ":\n" + cause.Message
	}
	cause.Message = summary
	report.Errors = append(report.Errors, cause)
}

// consoleCause cuts the part out of a console log that most likely says why the runner failed.
func consoleCause(console string) string {
	const enough = 30
	for _, marker := range []string{
		"Unhandled Rejection", "Uncaught Exception", "Unhandled Error ", "Startup Error", "Validation Error",
		"PHP Parse error", "PHP Fatal error", "Parse error:", "Fatal error:", "An error occurred inside PHPUnit",
	} {
		at := strings.Index(console, marker)
		if at < 0 {
			continue
		}
		lines := strings.Split(console[at:], "\n")
		lines[0] = strings.TrimRight(lines[0], "⎯ ")
		if end := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "⎯") }); end > 0 {
			lines = lines[:end]
		}
		return strings.Join(lines[:min(len(lines), enough)], "\n")
	}
	return lastLines(console, enough/2)
}
