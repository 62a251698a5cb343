package results

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// junitRunner tells from a report's habits which runner wrote it.
func junitRunner(root *reportfile.Element, cases []junitCase) string {
	name, named := root.Lookup("name")
	switch name {
	case "vitest tests":
		return "vitest"
	case "jest tests":
		return "jest"
	case "Mocha Tests":
		return "mocha"
	case "GutTests":
		return "gut"
	}
	if _, hasID := root.Lookup("id"); hasID && named && name == "" {
		return "playwright"
	}
	if len(cases) == 0 {
		return ""
	}
	first := cases[0]
	_, hasPackage := first.suite.Lookup("package")
	switch {
	case hasPackage && strings.HasPrefix(name, "report_"):
		return "gdunit4"
	case first.suite.Attr("name") == "pytest":
		return "pytest"
	case strings.Contains(first.Attr("file"), ".php::") || strings.Contains(first.Attr("file"), ")::"):
		return "pest"
	case strings.HasSuffix(cmp.Or(first.Attr("file"), first.file), ".php"):
		return "phpunit"
	case root.Child("testsuite").Attr("name") == "Root Suite":
		return "mocha"
	case strings.HasPrefix(first.Attr("name"), "Test") && strings.Contains(first.suite.Attr("name"), "/") &&
		!isSourceFile(first.suite.Attr("name")) && first.file == "" && strings.HasSuffix(first.suite.Attr("name"), first.Attr("classname")):
		return "go"
	}
	return ""
}

// addJUnitCases reads the cases suite by suite, since a hook's failure shows in its neighbours.
func addJUnitCases(report *Report, cases []junitCase) {
	for len(cases) > 0 {
		end := 1
		for end < len(cases) && cases[end].suite == cases[0].suite {
			end++
		}
		addJUnitSuite(report, cases[:end])
		cases = cases[end:]
	}
}

func addJUnitSuite(report *Report, cases []junitCase) {
	if report.Runner == "go" {
		report.Attempts = append(report.Attempts, goJUnitSuite(cases)...)
		return
	}
	start := len(report.Attempts)
	for _, c := range cases {
		attempt := c.attempt()
		switch report.Runner {
		case "mocha":
			report.addMocha(attempt)
			continue
		case "vitest", "":
			if attempt.Status == Failed && takeVitestHook(report.Attempts[start:], &attempt) {
				continue
			}
		case "playwright":
			attempt.ID.Variant = c.suite.Attr("hostname")
			if attempt.Status == Failed {
				attempt.Phase = playwrightPhase(&attempt)
			} else if attempt.Status == Skipped && !c.hasSkipAnnotation() {
				attempt.Status = Blocked
			}
		case "gdunit4":
			attempt.ID.File = path.Join(strings.TrimPrefix(c.suite.Attr("package"), "res://"), c.suite.Attr("name")+".gd")
			attempt.ID.Name, attempt.Titles = c.Attr("name"), []string{c.Attr("name")}
			if c.Attr("flaky") == "true" && attempt.Status == Passed {
				attempt.retried(1)
			}
		}
		report.Attempts = append(report.Attempts, attempt)
	}
	if report.Runner == "phpunit" || report.Runner == "pest" {
		blockAfterClassSetup(report.Attempts[start:])
	}
}

// hasSkipAnnotation tells a test that was skipped on purpose from one that Playwright did not get to.
func (c junitCase) hasSkipAnnotation() bool {
	return slices.ContainsFunc(c.Child("properties").All("property"), func(property *reportfile.Element) bool {
		return property.Attr("name") == "skip" || property.Attr("name") == "fixme"
	})
}

// takeVitestHook deals with a failed case that is named after its file or after the suite before it.
// It reports whether the failure went to the tests that were skipped for it.
func takeVitestHook(earlier []Attempt, failed *Attempt) bool {
	if failed.ID.Name == failed.ID.File {
		if failBehindHook(earlier, "", failed.Failures) {
			return true
		}
		phase := Load
		if len(earlier) > 0 {
			phase = Teardown
		}
		*failed = wholeFile(failed.ID.File, phase, failed.Failures...)
		return false
	}
	// Vitest lists the failed suites after all of the file's tests, each by its own title alone.
	for rest := earlier[max(0, len(earlier)-hookLookBack):]; len(rest) > 0; {
		suite, end := suiteEndingIn(rest[0].Titles, failed.Titles), 1
		for suite != nil && end < len(rest) && slices.Equal(suiteEndingIn(rest[end].Titles, failed.Titles), suite) {
			end++
		}
		if suite != nil && failBehindHook(rest[:end], strings.Join(suite, " > "), failed.Failures) {
			return true
		}
		rest = rest[end:]
	}
	return false
}

// suiteEndingIn returns the titles of the suite around a test that end in some titles, or nil.
func suiteEndingIn(test, last []string) []string {
	for end := len(last); end < len(test); end++ {
		if slices.Equal(test[end-len(last):end], last) {
			return test[:end:end]
		}
	}
	return nil
}

// blockAfterClassSetup recognises a failed setUpBeforeClass: the first test fails in no time, and the rest are skipped.
func blockAfterClassSetup(class []Attempt) {
	ran := func(a Attempt) bool { return a.Status != Skipped || a.Duration > 0 }
	if class[0].Status != Failed || class[0].Duration > 0 || len(class) == 1 || slices.ContainsFunc(class[1:], ran) {
		return
	}
	class[0].Phase = Setup
	for i := range class[1:] {
		class[i+1].Status = Blocked
	}
}

// goJUnitSuite reads one package as gotestsum and go-junit-report write it.
func goJUnitSuite(cases []junitCase) []Attempt {
	importPath := cases[0].suite.Attr("name")
	var attempts []Attempt
	packageOutput := ""
	for _, c := range cases {
		attempt := goAttempt(importPath, c.Attr("name"))
		attempt.Duration = parseSeconds(c.Attr("time"))
		problem, skipped := cmp.Or(c.Child("failure"), c.Child("error")), c.Child("skipped")
		switch output := problem.Text(); {
		case problem != nil && (c.Attr("classname") == "" || strings.HasPrefix(c.Attr("name"), "[")):
			packageOutput = output + " " + strings.TrimPrefix(c.Attr("name"), "TestMain")
			continue
		case problem != nil && goCrashStart(packageOutput) >= 0 && !strings.Contains(output, "--- FAIL"):
			attempt.Unfinished = true
			attempt.fail(parseGoFailure(packageOutput, attempt.ID.Name))
		case problem != nil:
			attempt.fail(parseGoFailure(output, attempt.ID.Name))
		case skipped != nil:
			attempt.Status, attempt.SkipReason = Skipped, parseGoFailure(skipped.Attr("message"), "").Message
		}
		attempts = append(attempts, attempt)
	}
	if packageOutput != "" && !slices.ContainsFunc(attempts, func(a Attempt) bool { return a.Status == Failed }) {
		attempts = append(attempts, failedGoPackage(importPath, packageOutput, len(attempts) > 0))
	}
	return dropGoParents(attempts)
}
