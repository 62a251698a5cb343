package results

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/testid"
)

type goEvent struct {
	Time, Action, Package, Test, Output string
	ImportPath, FailedBuild             string
	Elapsed                             float64
}

func isGoEvent(line string) bool {
	var event goEvent
	return strings.HasPrefix(line, "{") && strings.Contains(line[:min(len(line), 4096)], `"Action"`) &&
		json.Unmarshal([]byte(line), &event) == nil && event.Action != ""
}

// goTest is one execution of a test, from its first event on.
type goTest struct {
	name    string
	outcome string // the action that ended it, if one did
	paused  bool
	seconds float64
	output  strings.Builder
}

// goPackage is one execution of a test binary.
type goPackage struct {
	path    string
	tests   []*goTest
	current map[string]*goTest
	output  strings.Builder
}

type goStream struct {
	report     *Report
	running    map[string]*goPackage
	builds     map[string]*strings.Builder
	stray      strings.Builder // lines that are no events: before Go 1.24, the compiler's errors
	damaged    bool
	packages   []*goPackage
	executions []*goPackage // of each attempt
}

func parseGoTest(text string) *Report {
	s := goStream{
		report:  &Report{Format: GoTestJSON, Runner: "go", dialect: goDialect()},
		running: map[string]*goPackage{},
		builds:  map[string]*strings.Builder{},
	}
	for line := range strings.Lines(text) {
		var event goEvent
		switch isObject := strings.HasPrefix(strings.TrimSpace(line), `{"`); {
		case isObject && json.Unmarshal([]byte(line), &event) == nil:
			s.take(event)
		case isObject || goEventEnd().MatchString(line):
			s.damaged = true
		case s.stray.Len() < maxText:
			s.stray.WriteString(line)
		}
	}
	for _, pkg := range s.packages {
		if s.running[pkg.path] == pkg {
			s.abandon(pkg)
		}
	}
	// -count repeats a test within one execution of its package; a retry starts another.
	s.report.Attempts = foldRetries(s.report.Attempts, func(failed, next int) bool { return s.executions[failed] != s.executions[next] })
	if s.damaged {
		s.report.lacksTests("some of its lines are damaged and were left out")
	}
	return s.report
}

// goEventEnd is what is left of an event whose start was cut off.
var goEventEnd = lazy.Regexp(`^(?:.*"(?:Package|Test|Output|Elapsed)":.*|.*\\n"|[^{]*":[\d.]+)\}\s*$`)

func (s *goStream) abandon(pkg *goPackage) {
	s.report.lacksTests("the package " + pkg.path + " never ended, so tests may be missing")
	s.add(pkg, pkg.attempts(false))
}

func (s *goStream) add(pkg *goPackage, attempts []Attempt) {
	s.report.Attempts = append(s.report.Attempts, attempts...)
	s.executions = append(s.executions, slices.Repeat([]*goPackage{pkg}, len(attempts))...)
	delete(s.running, pkg.path)
	pkg.tests, pkg.current = nil, nil
}

func (s *goStream) take(event goEvent) {
	if s.report.Started.IsZero() {
		s.report.Started = parseTime(event.Time)
	}
	if event.Action == "build-output" {
		if s.builds[event.ImportPath] == nil {
			s.builds[event.ImportPath] = &strings.Builder{}
		}
		s.builds[event.ImportPath].WriteString(event.Output)
	}
	if event.Action == "" || strings.HasPrefix(event.Action, "build-") {
		return
	}
	pkg := s.running[event.Package]
	if pkg != nil && event.Action == "start" && len(pkg.tests) > 0 {
		s.abandon(pkg)
		pkg = nil
	}
	if pkg == nil {
		pkg = &goPackage{path: event.Package, current: map[string]*goTest{}}
		s.running[event.Package], s.packages = pkg, append(s.packages, pkg)
	}
	switch {
	case event.Test != "":
		pkg.take(event)
	case event.Action == "output":
		pkg.output.WriteString(event.Output)
	case event.Action == "pass" || event.Action == "fail" || event.Action == "skip":
		s.end(pkg, event)
	}
}

func (p *goPackage) take(event goEvent) {
	test := p.current[event.Test]
	if test == nil || event.Action == "run" {
		test = &goTest{name: event.Test}
		p.current[event.Test], p.tests = test, append(p.tests, test)
	}
	switch event.Action {
	case "output":
		test.output.WriteString(event.Output)
	case "pause", "cont":
		test.paused = event.Action == "pause"
	case "pass", "fail", "skip":
		test.outcome, test.seconds = event.Action, event.Elapsed
	}
}

func (s *goStream) end(pkg *goPackage, event goEvent) {
	attempts := pkg.attempts(event.Action != "fail")
	if event.Action == "fail" && !slices.ContainsFunc(attempts, hasFailed) {
		crash, _ := pkg.crash()
		output := cmp.Or(crash, pkg.output.String())
		if build := s.builds[event.FailedBuild]; build != nil {
			output = build.String() + output
		} else if isGoBuildFailure(output) {
			output = goBuildOutput(s.stray.String(), pkg.path) + output
		}
		attempts = append(attempts, failedGoPackage(pkg.path, output, len(attempts) > 0))
	} else if _, after, found := strings.Cut("\n"+pkg.output.String(), "\nFAIL\n"); found && complaint().MatchString(withoutGoFraming(after)) {
		attempts = append(attempts, failedGoPackage(pkg.path, after, true)) // TestMain spoke after the tests had ended
	}
	s.add(pkg, attempts)
}

var complaint = lazy.Regexp(`(?i)\b(?:fail|error|fatal|panic|(?:go)?leak|unexpected|cannot|could not|unable)`)

// goBuildOutput picks one package's part of what the go command wrote to standard error.
func goBuildOutput(all, importPath string) string {
	for section := range strings.SplitSeq("\n"+all, "\n# ") {
		if heading, _, _ := strings.Cut(section, "\n"); heading == importPath || strings.Contains(heading, "["+importPath+".test]") {
			return "# " + section + "\n"
		}
	}
	return all
}

func (p *goPackage) attempts(passed bool) []Attempt {
	crash, culpritEnded := p.crash()
	var attempts []Attempt
	for _, test := range p.tests {
		attempt := goAttempt(p.path, test.name)
		attempt.Duration = milliseconds(test.seconds * 1000)
		switch {
		case test.outcome == "skip":
			attempt.Status, attempt.SkipReason = Skipped, parseGoFailure(test.output.String(), test.name).Message
		case test.outcome == "fail":
			attempt.fail(parseGoFailure(test.output.String(), test.name))
		case test.outcome == "pass" || passed: // a benchmark has no last event
		case test.paused || culpritEnded:
			attempt.Status = Blocked
		default:
			attempt.Unfinished, attempt.Duration = true, runningFor(crash, test.name)
			attempt.fail(parseGoFailure(cmp.Or(crash, test.output.String()), test.name))
			if crash == "" {
				attempt.Failures[0].Message = strings.TrimSuffix(neverEnded+"; its last output:\n"+attempt.Failures[0].Message, "; its last output:\n"+noReason)
			}
		}
		if attempt.Status == Failed {
			attempt.printed(withoutGoFraming(test.output.String()))
		}
		attempts = append(attempts, attempt)
	}
	blameFinishedTest(attempts, crash)
	return dropGoParents(attempts)
}

// runningFor reads, from the panic of a timeout, for how long a test had been running.
func runningFor(crash, name string) time.Duration {
	_, rest, _ := strings.Cut(crash, "\t"+name+" (")
	text, _, _ := strings.Cut(rest, ")")
	duration, _ := time.ParseDuration(text) // another crash does not tell
	return duration
}

var lateGoroutine = lazy.Regexp(`(?m)^panic: \w+ (?:in goroutine|called) after (\S+) has completed`)

// blameFinishedTest fails the test whose goroutine outlived it, in place of those that happened to be running.
func blameFinishedTest(attempts []Attempt, crash string) {
	late := lateGoroutine().FindStringSubmatch(crash)
	for culprit := len(attempts) - 1; late != nil && culprit >= 0; culprit-- {
		if attempt := &attempts[culprit]; attempt.ID.Name == late[1] && !attempt.Unfinished {
			attempt.fail(append(attempt.Failures, parseGoFailure(crash[goCrashStart(crash):], late[1]))...)
			for i := range attempts {
				if bystander := &attempts[i]; bystander.Unfinished {
					bystander.Status, bystander.Unfinished, bystander.Failures, bystander.Output = Blocked, false, nil, ""
				}
			}
			return
		}
	}
}

// crash returns the panic that ended the binary, and whether a test was blamed for it.
func (p *goPackage) crash() (output string, culpritEnded bool) {
	for _, test := range slices.Backward(p.tests) {
		output := test.output.String()
		if test.outcome == "pass" || test.outcome == "skip" { // it gets whatever is printed after its end, too
			_, output, _ = strings.Cut(output, "--- "+strings.ToUpper(test.outcome)+": "+test.name+" (")
		}
		if goCrashStart(output) >= 0 {
			return output, test.outcome == "fail"
		}
	}
	if output := p.output.String(); goCrashStart(output) >= 0 {
		return output, false
	}
	return "", false
}

func goAttempt(importPath, name string) Attempt {
	return Attempt{ID: testid.ID{Name: name}, Titles: []string{name}, Class: importPath, Status: Passed}
}

func isGoBuildFailure(output string) bool {
	return strings.Contains(output, " [build failed]") || strings.Contains(output, " [setup failed]")
}

func failedGoPackage(importPath, output string, testsRan bool) Attempt {
	var attempt Attempt
	switch {
	case isGoBuildFailure(output):
		attempt = wholeFile("", Load, parseGoBuildFailure(output))
	case testsRan:
		attempt = wholeFile("", Teardown, parseGoFailure(output, ""))
	default:
		attempt = wholeFile("", Setup, parseGoFailure(output, ""))
		if slices.ContainsFunc(attempt.Failures[0].Stack, func(frame Frame) bool { return goInit().MatchString(frame.Function) }) {
			attempt.Phase = Load
		}
	}
	attempt.Class = importPath
	return attempt
}

// dropGoParents leaves out the tests that failed because a subtest did, so that a failure counts once.
// A subtest's panic is printed under its outermost parent, and is moved to the subtest.
// What else a parent logged follows the subtest's own failure, since it may be a failure too.
func dropGoParents(attempts []Attempt) []Attempt {
	lastFailedChild := map[testid.ID]int{}
	for i, attempt := range attempts {
		for name := attempt.ID.Name; attempt.Status == Failed && strings.Contains(name, "/"); {
			name = name[:strings.LastIndexByte(name, '/')]
			lastFailedChild[testid.ID{File: attempt.Class, Name: name}] = i
		}
	}
	isParent := func(a Attempt) bool {
		_, found := lastFailedChild[testid.ID{File: a.Class, Name: a.ID.Name}]
		return found && a.Status == Failed
	}
	for _, parent := range attempts {
		if !isParent(parent) {
			continue
		}
		switch child := &attempts[lastFailedChild[testid.ID{File: parent.Class, Name: parent.ID.Name}]]; {
		case child.Unfinished:
		case goCrashStart(parent.Failures[0].Text) >= 0:
			child.Failures = parent.Failures
		case parent.Failures[0].Message != noReason:
			child.Failures = append(child.Failures, parent.Failures[0])
		}
	}
	return slices.DeleteFunc(attempts, isParent)
}
