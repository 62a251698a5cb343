package results

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// maxText bounds what is kept of one failure's text.
const maxText = 64 << 10

var (
	colourCode   = lazy.Regexp(`(?:\x1b|#x1B|\x{241b})(?:\[[0-9;?]*[A-Za-z]|\][^\x07\x1b]*(?:\x07|\x1b\\))`)
	quotedCode   = lazy.Regexp(`^\s*(?:>?\s*\d+\s{0,2}[|│]|[|│]\s*[\^~┬╰─ ]*$|─+╯|⎯+$|Error Context: |● Test suite failed to run|\[[^\]]*\] › .*:\d+:\d+ › |\S+:\d+:\d+ › )`)
	scriptFrame  = lazy.Regexp(`^\s*at (?:async )?(?:(.*?) \((.+?):(\d+)(?::(\d+))?\)|([^(]*?\S|/.+?):(\d+)(?::(\d+))?)(?: \{)?$`)
	vitestFrame  = lazy.Regexp(`^\s*❯ (?:([^\s/]+) )?(.+?):(\d+):(\d+)$`)
	javaFrame    = lazy.Regexp(`^\s*at (\S+)\((\w+\.\w+):(\d+)\)$`)
	bareFrame    = lazy.Regexp(`^\s*at (?:async |new )?\S+(?: \[as \S+\])? \((?:<anonymous>|native|index \d+|Native Method|Unknown Source)\)$`)
	phpFrame     = lazy.Regexp(`^\s*(?:#\d+ )?((?:[A-Za-z]:)?[^:]+\.(?:php|phpt|feature))(?::(\d+)$|\((\d+)\): (.*))`)
	pythonFrame  = lazy.Regexp(`^\s*(?:(\S+\.py):(\d+):(?: in (\S+)| \w*)?|File "(.+)", line (\d+)(?:, in (\S+))?)$`)
	gutFrame     = lazy.Regexp(`\s*at line (-?\d+)$`)
	syntaxPlace  = lazy.Regexp(`╭─\[ ?(.+?):(\d+):(\d+) ?\]|SyntaxError: (.+?\.[cm]?[jt]sx?): .*\((\d+):(\d+)\)|(?m)^\s*(\S.*?\.[cm]?[jt]sx?):(\d+):(\d+)(?:: ERROR| - error)`)
	bundlerPlace = lazy.Regexp(`(?m)^(?:At file: /|  File: )(.+):(\d+):\d+$`)
	phpFatal     = lazy.Regexp(`(?:Fatal error|Parse error|ParseError):.* in (.+?\.php)(?::| on line )(\d+)`)
	timeLimit    = lazy.Regexp(`(?:Test|Hook) timed out in \d+|Exceeded timeout of \d+|Test timeout of \d+ms exceeded|(?:hook|Fixture ".+") timeout of \d+ms exceeded|` +
		`Timeout of \d+ms exceeded\. For async|Async callback was not invoked within|Execution aborted after \d+|` +
		`test was aborted after \d+|panic: test timed out after|Failed: Timeout [(>]`)
)

// plain removes colour codes and carriage returns, and the middle of an overlong text.
func plain(text string) string {
	if len(text) > maxText {
		text = strings.ToValidUTF8(text[:maxText/2]+"\n[...]\n"+text[len(text)-maxText/2:], "")
	}
	if strings.ContainsAny(text, "\x1b\u241b") || strings.Contains(text, "#x1B") {
		text = colourCode().ReplaceAllString(text, "")
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// ParseFailure splits what a JavaScript, PHP, Python, Java or Godot runner printed into a message and a stack.
func ParseFailure(text string, options Options) Failure {
	report := &Report{Errors: []Failure{parseFailure(text)}}
	resolve(report, reportfile.NewProject(options.Root, options.Dir))
	return report.Errors[0]
}

// parseFailure leaves paths as they were printed.
func parseFailure(text string) Failure {
	failure := Failure{Text: strings.Trim(plain(text), "\n")}
	var message []string
	outermostFirst := false
	for line := range strings.SplitSeq(failure.Text, "\n") {
		line = strings.TrimRight(line, " \t")
		if frame, found := parseFrame(line); found {
			failure.Stack = append(failure.Stack, frame)
			outermostFirst = strings.HasSuffix(frame.File, ".py")
			continue
		}
		if at := gutFrame().FindStringSubmatch(line); at != nil {
			if number := atoi(at[1]); number > 0 {
				failure.Stack = append(failure.Stack, Frame{Line: number})
			}
			line = strings.TrimSuffix(line, at[0])
		}
		repeatsBlank := line == "" && (message == nil || message[len(message)-1] == "")
		if !repeatsBlank && !quotedCode().MatchString(line) && !bareFrame().MatchString(line) {
			message = append(message, line)
		}
	}
	if outermostFirst {
		slices.Reverse(failure.Stack)
	}
	if at := groups(syntaxPlace(), failure.Text); len(at) == 3 {
		failure.Stack = slices.Insert(failure.Stack, 0, Frame{File: at[0], Line: atoi(at[1]), Column: atoi(at[2])})
	}
	if at := groups(phpFatal(), failure.Text); len(at) == 2 {
		failure.Stack = slices.Insert(failure.Stack, 0, Frame{File: at[0], Line: atoi(at[1])})
	}
	if at := groups(bundlerPlace(), failure.Text); len(at) == 2 {
		failure.Stack = slices.Insert(failure.Stack, 0, Frame{File: at[0], Line: atoi(at[1])})
	}
	failure.Message = strings.ReplaceAll(dedent(message), "Caused by: Caused by: ", "Caused by: ") // Vitest says it twice
	if _, details, found := strings.Cut(failure.Message, "\nDetails:\n"); found && strings.HasPrefix(failure.Message, "Jest encountered") {
		failure.Message = "Jest could not parse a file:\n" + strings.TrimSpace(details) // the rest is a page of general advice
	}
	failure.TimedOut = timeLimit().MatchString(failure.Message)
	return failure
}

func parseFrame(line string) (Frame, bool) {
	if !strings.ContainsAny(line, "0123456789") {
		return Frame{}, false
	}
	if m := javaFrame().FindStringSubmatch(line); m != nil {
		return Frame{Function: m[1], File: m[2], Line: atoi(m[3])}, true
	}
	if m := scriptFrame().FindStringSubmatch(line); m != nil {
		return Frame{Function: m[1], File: m[2] + m[5], Line: atoi(m[3] + m[6]), Column: atoi(m[4] + m[7])}, true
	}
	if m := vitestFrame().FindStringSubmatch(line); m != nil {
		return Frame{Function: m[1], File: m[2], Line: atoi(m[3]), Column: atoi(m[4])}, true
	}
	if m := phpFrame().FindStringSubmatch(line); m != nil && !strings.Contains(m[1], " in ") {
		return Frame{Function: m[4], File: m[1], Line: atoi(m[2] + m[3])}, true
	}
	if m := pythonFrame().FindStringSubmatch(line); m != nil {
		return Frame{Function: m[3] + m[6], File: m[1] + m[4], Line: atoi(m[2] + m[5])}, true
	}
	return Frame{}, false
}

// groups returns the groups that took part in the first match.
func groups(pattern *regexp.Regexp, text string) []string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	return slices.DeleteFunc(match[1:], func(group string) bool { return group == "" })
}

// dedent joins lines without the indentation of the first.
func dedent(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	indent := lines[0][:len(lines[0])-len(strings.TrimLeft(lines[0], " \t"))]
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, indent)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func atoi(digits string) int {
	number, _ := strconv.Atoi(digits)
	return number
}

func parseFailures(texts []string) []Failure {
	var failures []Failure
	for _, text := range texts {
		failures = append(failures, parseFailure(text))
	}
	return failures
}

func said(message string) Failure { return Failure{Message: message, Text: message} }

const (
	noReason   = "the report gives no reason"
	neverEnded = "the test started and never ended"
)

// fail marks an attempt as failed, with a reason even if the report gave none.
func (a *Attempt) fail(failures ...Failure) {
	a.Status, a.Failures = Failed, failures
	if len(failures) == 0 {
		a.Failures = []Failure{said(noReason)}
	}
}

// maxRetries bounds what a number in a report can make us allocate.
const maxRetries = 100

// retried records failed tries of which the report gives only the number.
func (a *Attempt) retried(times int) {
	for len(a.Retries) < min(times, maxRetries) {
		a.Retries = append(a.Retries, said(noReason))
	}
}

// maxOutput bounds what is kept of a test's output.
const maxOutput = 16 << 10

// printed keeps the end of what a test printed, unless it simply passed or was skipped.
func (a *Attempt) printed(output string) {
	if a.Status != Failed && len(a.Retries) == 0 {
		return
	}
	if len(output) > maxOutput {
		output = "[...]" + strings.ToValidUTF8(output[len(output)-maxOutput:], "")
	}
	a.Output = strings.Trim(strings.TrimRight(plain(output), " \t\n"), "\n")
}

// unknownStatus fails an attempt, since only a known word may pass one.
func (a *Attempt) unknownStatus(status string, failures ...Failure) {
	a.fail(append(failures, said("the report gives it the status "+strconv.Quote(status)+", which is not a pass"))...)
}

// foldRetries makes a failed attempt a retry of the next execution of its test. isRetry, if not
// nil, is asked with the indexes of the two.
func foldRetries(attempts []Attempt, isRetry func(failed, next int) bool) []Attempt {
	open, folded := map[testid.ID][]int{}, map[int]bool{}
	for next := range attempts {
		attempt := &attempts[next]
		id := testid.ID{File: attempt.Class + attempt.ID.File, Name: attempt.ID.Name}
		if id.Name == "" || attempt.Status != Passed && attempt.Status != Failed {
			continue
		}
		var retries []Failure
		open[id] = slices.DeleteFunc(open[id], func(failed int) bool {
			if folded[failed] = isRetry == nil || isRetry(failed, next); folded[failed] {
				retries = append(append(retries, attempts[failed].Retries...), attempts[failed].Failures[0])
				attempt.Output = cmp.Or(attempt.Output, attempts[failed].Output)
			}
			return folded[failed]
		})
		if retries != nil {
			attempt.Retries = retries[:min(len(retries), maxRetries)]
		}
		if attempt.Status == Failed {
			open[id] = append(open[id][:min(len(open[id]), maxRetries)], next)
		}
	}
	kept := attempts[:0]
	for i, attempt := range attempts {
		if !folded[i] {
			kept = append(kept, attempt)
		}
	}
	return kept
}
