package results

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// junitDialect tells from a report's habits which runner wrote it, and how to read it.
func junitDialect(root *reportfile.Element, cases []junitCase, namesGo bool) (string, dialect) {
	first := junitCase{}
	if len(cases) > 0 {
		first = cases[0]
	}
	name, suite := root.Attr("name"), first.suite.Attr("name")
	_, hasPackage := first.suite.Lookup("package")
	switch {
	case name == "vitest tests":
		return "vitest", dialect{addCases: addCasesAndHooks}
	case name == "jest tests":
		return "jest", dialect{addCases: addPlainCases}
	case name == "GutTests":
		return "gut", dialect{addCases: addPlainCases}
	case isPlaywrightRoot(root) && !namesGo:
		return "playwright", dialect{addCases: addPlaywrightCases, repeatable: true}
	case hasPackage && strings.HasPrefix(name, "report_"):
		return "gdunit4", dialect{addCases: addGdUnitCases}
	case strings.HasPrefix(suite, "pytest") && !isSourceFile(suite):
		return "pytest", dialect{addCases: addPlainCases, findFile: findPythonModule}
	case strings.Contains(first.Attr("file"), ".php::") || strings.Contains(first.Attr("file"), ")::"):
		return "pest", dialect{addCases: addClassCases, findFile: findPHPClass}
	case strings.HasSuffix(cmp.Or(first.Attr("file"), first.file), ".php"):
		return "phpunit", dialect{addCases: addClassCases}
	case name == "Mocha Tests" || root.Child("testsuite").Attr("name") == "Root Suite":
		return "mocha", mochaDialect()
	case namesGo || strings.HasPrefix(first.Attr("name"), "Test") && strings.Contains(suite, "/") &&
		!isSourceFile(suite) && first.file == "" && strings.HasSuffix(suite, first.Attr("classname")):
		return "go", goDialect()
	}
	return "", dialect{addCases: addCasesAndHooks}
}

func goDialect() dialect    { return dialect{addCases: addGoCases, byPackage: true, repeatable: true} }
func mochaDialect() dialect { return dialect{addCases: addMochaCases, inBrowser: "cypress"} }

func isPlaywrightRoot(root *reportfile.Element) bool {
	_, hasID := root.Lookup("id")
	name, named := root.Lookup("name")
	return hasID && named && name == ""
}

// addJUnitCases reads the cases suite by suite, since a hook's failure shows in its neighbours.
func addJUnitCases(report *Report, cases []junitCase) {
	for len(cases) > 0 {
		end := 1
		for end < len(cases) && cases[end].suite == cases[0].suite {
			end++
		}
		report.dialect.addCases(report, cases[:end])
		cases = cases[end:]
	}
}

func addPlainCases(report *Report, cases []junitCase) {
	for _, c := range cases {
		report.Attempts = append(report.Attempts, c.attempt())
	}
}

func addMochaCases(report *Report, cases []junitCase) {
	for _, c := range cases {
		report.addMocha(c.attempt())
	}
}

func addCasesAndHooks(report *Report, cases []junitCase) {
	start := len(report.Attempts)
	for _, c := range cases {
		if attempt := c.attempt(); attempt.Status != Failed || !takeVitestHook(report.Attempts[start:], &attempt) {
			report.Attempts = append(report.Attempts, attempt)
		}
	}
}

func addClassCases(report *Report, cases []junitCase) {
	addPlainCases(report, cases)
	blockAfterClassSetup(report.Attempts[len(report.Attempts)-len(cases):])
}

func addPlaywrightCases(report *Report, cases []junitCase) {
	for _, c := range cases {
		attempt := c.attempt()
		attempt.ID.Variant = c.suite.Attr("hostname")
		if attempt.Status == Failed {
			attempt.Phase = playwrightPhase(&attempt)
		} else if attempt.Status == Skipped && !c.hasSkipAnnotation() {
			attempt.Status = Blocked
		}
		report.Attempts = append(report.Attempts, attempt)
	}
}

// addGdUnitCases knows that a script cannot have two functions of one name, so a second case is a retry.
func addGdUnitCases(report *Report, cases []junitCase) {
	var attempts []Attempt
	for _, c := range cases {
		attempt := c.attempt()
		attempt.ID.File = path.Join(strings.TrimPrefix(c.suite.Attr("package"), "res://"), c.suite.Attr("name")+".gd")
		attempt.ID.Name, attempt.Titles = c.Attr("name"), []string{c.Attr("name")}
		if c.Attr("flaky") == "true" && attempt.Status == Passed {
			attempt.retried(1)
		}
		attempts = append(attempts, attempt)
	}
	report.Attempts = append(report.Attempts, foldRetries(attempts, nil)...)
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

// addGoCases reads one package as gotestsum and go-junit-report write it.
func addGoCases(report *Report, cases []junitCase) {
	importPath := cases[0].suite.Attr("name")
	var attempts []Attempt
	packageOutput, crash := "", ""
	for _, c := range cases {
		attempt := goAttempt(importPath, c.Attr("name"))
		attempt.Duration = parseSeconds(c.Attr("time"))
		problem, skipped := cmp.Or(c.Child("failure"), c.Child("error")), c.Child("skipped")
		output := problem.Text()
		if goCrashStart(output) >= 0 {
			crash = output
		}
		switch {
		case problem != nil && (c.Attr("classname") == "" || strings.HasPrefix(c.Attr("name"), "[")):
			packageOutput = output + " " + strings.TrimPrefix(c.Attr("name"), "TestMain")
			continue
		case problem != nil && crash != "" && !strings.Contains(output, "--- FAIL"):
			attempt.Unfinished = true
			attempt.fail(parseGoFailure(crash, attempt.ID.Name))
		case problem != nil:
			attempt.fail(parseGoFailure(output, attempt.ID.Name))
		case skipped != nil:
			attempt.Status, attempt.SkipReason = Skipped, parseGoFailure(skipped.Attr("message"), "").Message
		case c.status() == Failed:
			attempt.unknownStatus(c.Attr("status"))
		}
		attempt.printed(withoutGoFraming(output))
		attempts = append(attempts, attempt)
	}
	blameFinishedTest(attempts, crash)
	if packageOutput != "" && !slices.ContainsFunc(attempts, hasFailed) {
		attempts = append(attempts, failedGoPackage(importPath, packageOutput, len(attempts) > 0))
	}
	wasRetried := goRetried(attempts)
	attempts = dropGoParents(attempts)
	report.Attempts = append(report.Attempts, foldRetries(attempts, func(failed, _ int) bool { return wasRetried(attempts[failed].ID.Name) })...)
}

// goRetried tells gotestsum's reruns, which end at the first pass, from -count, which also repeats the tests that pass.
func goRetried(attempts []Attempt) func(name string) bool {
	executions, passes := map[string]int{}, map[string]int{}
	for _, attempt := range attempts {
		if executions[attempt.ID.Name]++; attempt.Status == Passed {
			passes[attempt.ID.Name]++
		}
	}
	isCount := false
	for name, times := range executions {
		if !strings.Contains(name, "/") && passes[name] > 1 && passes[name] == times {
			isCount = true
		}
	}
	return func(name string) bool { return !isCount && passes[name] <= 1 }
}
