package results

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

var (
	unhandledHeading = lazy.Regexp(`^⎯+ (Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯+$`)
	defectsHeading   = lazy.Regexp(`^There (?:was|were) \d+ (.+?)s?:$`)
	defectHeading    = lazy.Regexp(`^\d+\) ([\w\\]+)(?:::(\w+))?(?:@.*| with data set .*)?$`)
	defectsEnd       = lazy.Regexp(`^(?:--|ERRORS!|FAILURES!|WARNINGS!|OK\b.*|No tests executed!)$`)
)

// Settle completes a report with how its process ended. If that failed, it adds what only the console
// tells: errors that no test was waiting for, and those of a class's set-up or a data provider.
// If not, whatever the reader only guessed to have failed was skipped.
func (r *Report) Settle(processFailed bool, console string, options Options) {
	if !processFailed {
		for i := range r.Attempts {
			if attempt := &r.Attempts[i]; attempt.Guessed {
				attempt.Status, attempt.Failures, attempt.Phase = Skipped, nil, ""
			}
		}
		return
	}
	var lines []string
	for line := range strings.Lines(console) {
		lines = append(lines, strings.TrimRight(plain(line), " \t\r\n"))
	}
	project := reportfile.NewProject(options.Root, options.Dir)
	printed := &Report{Errors: unhandledErrors(lines), Attempts: classErrors(lines), dialect: dialect{findFile: findPHPClass}}
	resolve(printed, project)
	for _, failure := range printed.Errors {
		if !slices.ContainsFunc(r.Errors, func(known Failure) bool { return strings.Contains(failure.Message, known.Message) }) {
			r.Errors = append(r.Errors, failure)
		}
	}
	for _, attempt := range printed.Attempts {
		r.addClassError(attempt)
	}
}

// unhandledErrors reads the sections that Vitest prints after the failed tests.
func unhandledErrors(lines []string) []Failure {
	var failures []Failure
	for at, line := range lines {
		if heading := unhandledHeading().FindStringSubmatch(line); heading != nil {
			body := lines[at+1:]
			if end := slices.IndexFunc(body, func(line string) bool { return strings.HasPrefix(line, "⎯") }); end >= 0 {
				body = body[:end]
			}
			failures = append(failures, parseFailure(heading[1]+"\n"+strings.Join(body, "\n")))
		}
	}
	return failures
}

// classErrors reads PHPUnit's numbered lists of errors and failures.
func classErrors(lines []string) []Attempt {
	var attempts []Attempt
	isListed := false
	for at, line := range lines {
		if list := defectsHeading().FindStringSubmatch(line); list != nil {
			isListed = slices.Contains([]string{"error", "failure", "PHPUnit error"}, list[1])
		}
		heading := defectHeading().FindStringSubmatch(line)
		if heading == nil || !isListed {
			continue
		}
		body := lines[at+1:]
		if end := slices.IndexFunc(body, func(line string) bool { return defectHeading().MatchString(line) || defectsEnd().MatchString(line) }); end >= 0 {
			body = body[:end]
		}
		attempt := titled("", heading[2])
		attempt.Class, attempt.Phase = heading[1], Setup
		if attempt.fail(parseFailure(strings.Join(body, "\n"))); heading[2] == "" || strings.HasPrefix(attempt.Failures[0].Message, "The data provider") {
			attempts = append(attempts, attempt)
		}
	}
	return attempts
}

func (r *Report) addClassError(failed Attempt) {
	for i := range r.Attempts {
		switch known := &r.Attempts[i]; {
		case known.Class != failed.Class:
		case known.Guessed:
			failed.ID.File = known.ID.File
			*known = failed
			return
		case known.Status == Failed && known.ID.Name == failed.ID.Name:
			return
		default:
			if failed.ID.File = known.ID.File; failed.ID.Name == "" && known.Status == Passed {
				failed.Phase = Teardown
			}
		}
	}
	for _, frame := range failed.Failures[0].Stack {
		if failed.ID.File == "" && path.Base(frame.File) == lastPart(failed.Class)+".php" {
			failed.ID.File = frame.File
		}
	}
	r.Attempts = append(r.Attempts, failed)
}
