package results

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
)

var (
	logStamp     = lazy.Regexp(`^\d{4}-\d\d-\d\dT[\d:.]+Z `) // a CI service's
	gutScript    = lazy.Regexp(`^(?:Running (?:Script|Class):? +)?(res://.+?\.gd)(?:\.(\w+))?$`)
	gutTest      = lazy.Regexp(`^([*-]) ([\pL_][\pL\d_]*)(?:<parameterized>)?$`)
	gutEntry     = lazy.Regexp(`^\s*\[(\w+)\]:? *(.*)$`)
	gutTotal     = lazy.Regexp(`^\s*(Tests|Failing [Tt]ests):? +(\d+)$`)
	gutScriptEnd = lazy.Regexp(`^\s*\d+/\d+ passed\.$`)
	gdUnitSuite  = lazy.Regexp(`^\s*Run Test Suite:? +(res://.+\.\w+)`)
	gdUnitResult = lazy.Regexp(`^\s*(?:Run Test: +)?(res://.+?\.\w+|\w+) > (.+?)\s*:?(STARTED|PASSED|FAILED|ERROR|SKIPPED|WARNING|FLAKY)(?: \((?:retry )?(\d+)(?: retries)?\))?(?: +\d.*)?$`)
	gdUnitLine   = lazy.Regexp(`^line (\d+): `)
)

// parseGodotLog reads what GUT or gdUnit4 printed, and returns nil for any other text.
func parseGodotLog(text string) *Report {
	if !strings.Contains(text, "res://") {
		return nil
	}
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(logStamp().ReplaceAllString(plain(line), ""), " \t\r\n"))
	}
	for _, read := range []func([]string) *Report{readGdUnitLog, readGutLog} {
		if report := read(lines); len(report.Attempts) > 0 {
			return report
		}
	}
	return nil
}

// indentedAfter returns the lines that continue the one at an index.
func indentedAfter(lines []string, at int) []string {
	depth := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	end := at + 1
	for end < len(lines) && lines[end] != "" && depth(lines[end]) >= max(1, depth(lines[at])) &&
		!gutEntry().MatchString(lines[end]) && !gdUnitResult().MatchString(lines[end]) && strings.TrimSpace(lines[end]) != "Report:" {
		end++
	}
	return slices.Clone(lines[at+1 : end])
}

// gutLog follows a log that names each test as it starts, and those that did not pass again in a summary.
type gutLog struct {
	Report
	file, class      string
	current          int // among the attempts; -1 outside a test
	known            map[string]int
	inSummary, ended bool
}

func readGutLog(lines []string) *Report {
	log := gutLog{Report: Report{Format: GodotLog, Runner: "gut"}, current: -1, known: map[string]int{}}
	for at, line := range lines {
		if script := gutScript().FindStringSubmatch(line); script != nil {
			log.file, log.class, log.current = script[1], script[2], -1
		} else if test := gutTest().FindStringSubmatch(line); test != nil && log.file != "" && (test[1] == "-") == log.inSummary {
			log.start(test[2])
		} else if entry := gutEntry().FindStringSubmatch(line); entry != nil && log.file != "" {
			log.take(entry[1], strings.Join(append(entry[2:], indentedAfter(lines, at)...), "\n"))
		} else if total := gutTotal().FindStringSubmatch(line); total != nil && total[1] != "Tests" {
			log.claimFailures(atoi(total[2]), "its summary")
		} else if total != nil && atoi(total[2]) > len(log.Attempts) {
			log.lacksTests("it does not list every test; raise GUT's log level to 1")
		} else if gutScriptEnd().MatchString(line) || strings.Contains(line, "Run Summary") {
			log.current, log.inSummary = -1, log.inSummary || strings.Contains(line, "Run Summary")
		}
	}
	if log.current >= 0 && !log.ended && !log.inSummary {
		log.Attempts[log.current].Unfinished = true
		log.Attempts[log.current].fail(said(neverEnded))
	}
	if !log.inSummary {
		log.lacksTests("it has no summary, so tests may be missing")
	}
	return &log.Report
}

func (l *gutLog) start(name string) {
	attempt := titled(l.file, l.class, name)
	if name == "before_all" || name == "after_all" {
		l.current = -1
		return
	}
	at, known := l.known[attempt.ID.Key()]
	if !known || !l.inSummary {
		at, l.Attempts = len(l.Attempts), append(l.Attempts, attempt)
	}
	l.current, l.known[attempt.ID.Key()], l.ended = at, at, false
}

func (l *gutLog) take(kind, text string) {
	if l.current < 0 || strings.HasPrefix(text, "before_all/after_all") {
		if kind == "Failed" && !slices.ContainsFunc(l.Attempts, func(a Attempt) bool { return a.ID.Name == "" && a.ID.File == l.file }) {
			l.Attempts = append(l.Attempts, wholeFile(l.file, Setup, parseFailure(text)))
		}
		return
	}
	switch attempt := &l.Attempts[l.current]; {
	case kind == "Failed" && (!l.inSummary || attempt.Status != Failed):
		attempt.fail(append(attempt.Failures, parseFailure(cmp.Or(text, noReason)))...)
	case kind == "Pending" && attempt.Status == Passed:
		attempt.Status, attempt.SkipReason = Skipped, text
	}
	l.ended = l.ended || slices.Contains([]string{"Passed", "Failed", "Pending", "Risky"}, kind)
}

func readGdUnitLog(lines []string) *Report {
	report := &Report{Format: GodotLog, Runner: "gdunit4"}
	file, finished := "", false
	var started *Attempt
	for at, line := range lines {
		last := len(report.Attempts) - 1
		if suite := gdUnitSuite().FindStringSubmatch(line); suite != nil {
			file = suite[1]
		} else if result := gdUnitResult().FindStringSubmatch(line); result != nil {
			if strings.HasPrefix(result[1], "res://") {
				file = result[1]
			}
			if started = new(titled(file, result[2])); result[3] != "STARTED" {
				report.Attempts, started = append(report.Attempts, gdUnitAttempt(*started, result[3], atoi(result[4]))), nil
			}
		} else if strings.TrimSpace(line) == "Report:" && last >= 0 && at > 0 {
			failure := gdUnitFailure(indentedAfter(lines, at))
			if strings.HasSuffix(lines[at-1], ":finalze") && !strings.Contains(failure.Message, "WARNING") {
				report.Attempts = append(report.Attempts, wholeFile(file, Teardown, failure))
			} else if attempt := &report.Attempts[last]; attempt.Status == Failed {
				attempt.Failures = append(slices.DeleteFunc(attempt.Failures, func(f Failure) bool { return f.Message == noReason }), failure)
			}
		}
		finished = finished || strings.Contains(line, "Executed test") || strings.Contains(line, "Overall Summary") || strings.Contains(line, "Total test suites")
	}
	if started != nil {
		started.Unfinished = true
		started.fail(said(neverEnded))
		report.Attempts = append(report.Attempts, *started)
	}
	if !finished {
		report.lacksTests("it has no summary, so tests may be missing")
	}
	report.Attempts = foldRetries(report.Attempts, nil)
	return report
}

func gdUnitAttempt(attempt Attempt, status string, tries int) Attempt {
	switch status {
	case "FAILED", "ERROR":
		attempt.fail()
	case "SKIPPED":
		attempt.Status = Skipped
	case "FLAKY":
		attempt.retried(max(1, tries-1))
	}
	return attempt
}

func gdUnitFailure(lines []string) Failure {
	failure := parseFailure(cmp.Or(dedent(lines), noReason))
	if place := gdUnitLine().FindStringSubmatch(failure.Message); place != nil {
		failure.Message, failure.Stack = strings.TrimPrefix(failure.Message, place[0]), append([]Frame{{Line: atoi(place[1])}}, failure.Stack...)
	}
	return failure
}
