package results

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// junitCase is a testcase element with what its suites say about it.
type junitCase struct {
	*reportfile.Element
	suite *reportfile.Element
	file  string // the nearest suite's
}

type junitWalk struct {
	report       *Report
	cases        []junitCase
	file         string // Cypress names the file on an empty first suite only
	namesGo      bool
	emptyClasses []Attempt
}

func parseJUnit(text string, lacksStart bool) (*Report, error) {
	document, err := reportfile.ParseXML(text)
	root := cmp.Or(document.Child("testsuites"), document.Child("testsuite"))
	switch {
	case root == nil && len(document.Children) > 0 && !strings.HasPrefix("testsuites", document.Children[0].Name):
		return nil, ErrUnknownFormat
	case root == nil:
		return nil, cmp.Or(err, reportfile.ErrCutShort)
	case err != nil && !errors.Is(err, reportfile.ErrCutShort):
		return nil, err
	}
	walk := junitWalk{report: &Report{Format: JUnit}}
	walk.suite(document, "")
	report := walk.report
	if err != nil {
		report.lacksTests("it ends in the middle, so tests are missing")
	}
	if lacksStart || document.Child("testsuites") == nil && strings.HasSuffix(strings.TrimSpace(text), "</testsuites>") {
		report.lacksTests("its start is cut off, so tests are missing")
	}
	if claimed := max(root.Int("tests"), root.Child("testsuite").Int("tests")); claimed > 0 && len(walk.cases) == 0 {
		report.lacksTests(fmt.Sprintf("its header counts %d tests, but it lists none", claimed))
	}
	report.Runner, report.dialect = junitDialect(root, walk.cases, walk.namesGo)
	if len(walk.cases) == 0 && isPlaywrightRoot(root) {
		report.WhyEmpty = "only Playwright's JSON report says why"
	}
	addJUnitCases(report, walk.cases)
	report.Attempts = append(report.Attempts, walk.emptyClasses...)
	return report, nil
}

// suite reports whether anything in it shows a failed try.
func (w *junitWalk) suite(suite *reportfile.Element, file string) (showsFailure bool) {
	if at, found := suite.Lookup("timestamp"); found {
		w.report.startedBy(parseTime(at))
	}
	file = cmp.Or(suite.Attr("file"), suite.Attr("filepath"), file)
	if suite.Attr("name") == "Root Suite" {
		w.file = file
	}
	for _, child := range suite.Children {
		switch child.Name {
		case "testsuite", "testsuites":
			showsFailure = w.suite(child, file) || showsFailure
		case "testcase":
			if c := (junitCase{child, suite, cmp.Or(file, w.file)}); child.Closed {
				w.cases, showsFailure = append(w.cases, c), showsFailure || c.showsFailure()
			}
		case "properties":
			for _, property := range child.Children {
				w.property(property.Attr("name"), strings.TrimSpace(cmp.Or(property.Attr("value"), property.Text())))
			}
		case "error", "failure":
			w.report.Errors, showsFailure = append(w.report.Errors, junitFailure(child)), true
		}
	}
	switch claimed := suite.Int("failures") + suite.Int("errors"); {
	case showsFailure || !suite.Closed:
	case claimed > 0:
		failure := unlisted(claimed, strings.TrimSpace("the suite "+suite.Attr("name")))
		if output := strings.TrimSpace(suite.Child("system-err").Text()); output != "" {
			failure = parseFailure(failure.Message + "\n" + output)
		}
		w.report.Errors, showsFailure = append(w.report.Errors, failure), true
	case len(suite.Children) == 0 && path.Ext(suite.Attr("file")) == ".php" && suite.Int("skipped") == 0:
		class := wholeFile(file, Setup, said(emptyClass))
		class.Class, class.Guessed = suite.Attr("name"), true
		w.emptyClasses = append(w.emptyClasses, class)
	}
	return showsFailure
}

// emptyClass explains the only trace that such an error leaves in the report of PHPUnit 10 and later.
const emptyClass = "none of the class's tests ran, as when setUpBeforeClass fails; only PHPUnit's own output says why"

func (c junitCase) showsFailure() bool {
	return c.status() == Failed || slices.ContainsFunc(c.Children, func(child *reportfile.Element) bool {
		name := strings.ToLower(child.Name)
		return strings.HasSuffix(name, "failure") || strings.HasSuffix(name, "error") || name == "rerun"
	})
}

// status reads the attribute that some writers add. A word that is not known to pass fails.
func (c junitCase) status() Status {
	switch strings.ToLower(strings.TrimSpace(c.Attr("status"))) {
	case "", "pass", "passed", "passing", "ok", "success", "succeeded", "successful", "run", "completed", "flaky", "risky", "no asserts":
		return Passed
	case "skip", "skipped", "pending", "notrun", "not run", "disabled", "ignored", "todo", "incomplete", "untested", "deferred":
		return Skipped
	}
	return Failed
}

func (w *junitWalk) property(name, value string) {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	switch strings.TrimPrefix(letters, "git") {
	case "commit", "commitid", "commitsha", "commithash", "sha", "revision", "hubsha", "cicommitsha":
		w.report.Commit = value
	case "dirty":
		w.report.Dirty = strings.EqualFold(value, "true") || strings.EqualFold(value, "yes") || value == "1"
	case "goversion":
		w.namesGo = true
	}
}

// attempt reads what all dialects share.
func (c junitCase) attempt() Attempt {
	attempt := c.identify()
	attempt.Duration = parseSeconds(c.Attr("time"))
	var failures []Failure
	for _, child := range c.Children {
		switch child.Name {
		case "failure", "error":
			if failure := junitFailure(child); !isOnlyRisky(failure) {
				failure.Message = cmp.Or(c.withoutHeading(failure.Message), noReason)
				failures = append(failures, failure)
			}
		case "flakyFailure", "flakyError", "rerunFailure", "rerunError", "rerun":
			attempt.Retries = append(attempt.Retries, junitFailure(child))
			attempt.Attachments = append(attempt.Attachments, junitAttachments(child.Child("system-out"))...)
		case "skipped":
			attempt.Status = Skipped
			attempt.SkipReason = strings.TrimSpace(plain(cmp.Or(child.Attr("message"), child.Text())))
		case "system-out":
			attempt.Attachments = append(attempt.Attachments, junitAttachments(child)...)
		}
	}
	switch status := strings.ToLower(c.Attr("status")); {
	case c.Child("skipped").Attr("type") == todo: // node:test runs it, and does not mind if it fails
		attempt.SkipReason = todo
	case failures != nil || status == "fail" || status == "failed":
		attempt.fail(failures...)
	case status == "unfinished":
		attempt.Unfinished = true
		attempt.fail(said(neverEnded))
	case c.status() == Failed && attempt.Status != Skipped:
		attempt.unknownStatus(status)
	case c.status() == Skipped:
		attempt.Status = Skipped
	}
	if attempt.Status == Failed || attempt.Retries != nil {
		output := strings.TrimSpace(c.Child("system-out").Text()) + "\n" + strings.TrimSpace(c.Child("system-err").Text())
		attempt.printed(attachment().ReplaceAllString(output, ""))
	}
	return attempt
}

// identify finds the file and the titles among attributes that each dialect fills in its own way.
func (c junitCase) identify() Attempt {
	name, class, suite := c.Attr("name"), c.Attr("classname"), c.suite.Attr("name")
	file, _, _ := strings.Cut(cmp.Or(c.Attr("file"), c.file), "::") // Pest appends the name
	line := c.Int("line")
	if phpClass, method, found := strings.Cut(suite, "::"); found && class == "" && (name == "Error" || name == "Warning") {
		attempt := titled(file, method) // PHPUnit 9's stand-in for a test whose data provider failed
		attempt.Class = phpClass
		return attempt
	}
	if method, found := strings.CutPrefix(name, suite+"::"); found && class == "" && path.Ext(file) == ".php" {
		attempt := titled(file, method) // all of a data provider's rows, after setUpBeforeClass failed
		attempt.Class = suite
		return attempt
	}
	if script, inner, found := strings.Cut(class, ".gd."); found {
		class, file = inner, script+".gd"
	} else if isSourceFile(class) && (class == suite || !strings.HasSuffix(name, class)) {
		class, file = "", cmp.Or(file, class)
	} else if file == "" && isSourceFile(suite) {
		file = suite
	}
	var attempt Attempt
	switch phpClass := c.Attr("class"); {
	case phpClass != "" && file != "":
		if c.file != "" && c.file != file && strings.HasPrefix(suite, phpClass) {
			file, line = c.file, 0 // an inherited test belongs to the class that ran it
		}
		attempt, class = titled(file, name), phpClass
	case class == "" && file == "":
		attempt = titled("", suite, name)
	case class == "" || strings.TrimSpace(class) == strings.TrimSpace(name):
		attempt = titled(file, splitTitles(strings.TrimSpace(name))...)
	case strings.HasSuffix(name, " "+class): // mocha-junit-reporter
		attempt = titled(file, strings.TrimSpace(strings.TrimSuffix(name, class)), class)
	case file != "" && lastPart(class) == strings.TrimSuffix(path.Base(file), path.Ext(file)):
		attempt = titled(file, name)
	case path.Ext(file) == ".py":
		attempt = titled(file, lastPart(class), name)
		attempt.ID.Name = lastPart(class) + "::" + name
	case file == "" && !strings.Contains(class, " ") && strings.ContainsAny(class, `.\`):
		attempt = titled("", class, name)
		attempt.ID.Name = class + "::" + name
	default:
		attempt = titled(file, append(splitTitles(class), name)...)
	}
	if attempt.ID.Name == "" {
		attempt = titled(file, "(unnamed)")
	}
	attempt.Class, attempt.Line = class, line
	return attempt
}

func isSourceFile(name string) bool {
	switch path.Ext(name) {
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".php", ".gd", ".py", ".rb", ".vue", ".svelte", ".feature":
		return true
	}
	return false
}

func splitTitles(name string) []string {
	if strings.Contains(name, " › ") {
		return strings.Split(name, " › ")
	}
	return strings.Split(name, " > ")
}

func lastPart(class string) string { return class[strings.LastIndexAny(class, `.\`)+1:] }

var (
	phpHeading  = lazy.Regexp(`^(?:[\w\\]+::\w+.*|Error|Warning|\w+Ce(?:st|pt): .*)\n`)
	pytestError = lazy.Regexp(`(?m)^E +`)
	gdUnitPlace = lazy.Regexp(`^[A-Z]+: (res://.+):(-?\d+)$`)
	attachment  = lazy.Regexp(`\[\[ATTACHMENT\|(.+?)\]\]`)
	// Vitest takes only the escape character out of a message's colour codes.
	strippedColour = lazy.Regexp(`\[\d{1,2}m`)
)

func junitFailure(element *reportfile.Element) Failure {
	text := cmp.Or(element.Child("stackTrace").Text(), element.Text())
	summary := strings.TrimSpace(plain(element.Attr("message")))
	if bare := strippedColour().ReplaceAllString(summary, ""); !strippedColour().MatchString(text) {
		summary = strings.TrimSpace(bare)
	}
	failure := parseFailure(text)
	failure.Type, failure.Text = element.Attr("type"), cmp.Or(failure.Text, summary)
	headline, _, _ := strings.Cut(summary, "\n")
	switch place := gdUnitPlace().FindStringSubmatch(summary); {
	case place != nil:
		failure.Stack = append([]Frame{{File: place[1], Line: max(0, atoi(place[2]))}}, failure.Stack...)
		failure.TimedOut = strings.HasPrefix(failure.Type, "INTER") && strings.Contains(failure.Message, "Timeout")
	case summary == "":
	case len(failure.Stack) > 0 && strings.HasSuffix(failure.Stack[0].File, ".py"): // the text quotes the test
		failure.Message = summary
		if at := pytestError().FindStringIndex(summary); at != nil {
			failure.Message = pytestError().ReplaceAllString(summary[at[0]:], "")
		}
	case !strings.EqualFold(summary, "failed") && !strings.Contains(failure.Message, headline):
		failure.Message = strings.TrimSpace(summary + "\n" + failure.Message)
	}
	failure.Message = cmp.Or(failure.Message, summary, noReason)
	failure.TimedOut = failure.TimedOut || timeLimit().MatchString(summary)
	return failure
}

// withoutHeading drops the test's name, with which the PHP runners start a failure's text.
func (c junitCase) withoutHeading(message string) string {
	switch file := cmp.Or(c.Attr("file"), c.file); {
	case strings.Contains(file, "::"): // Pest leaves out the line break
		return strings.TrimPrefix(message, c.Attr("name"))
	case file == "" || path.Ext(file) == ".php":
		return strings.TrimSpace(phpHeading().ReplaceAllString(message, ""))
	}
	return message
}

// isOnlyRisky reports whether PHPUnit 9 logged an error for a test that does not fail the run.
func isOnlyRisky(failure Failure) bool {
	switch strings.TrimPrefix(failure.Type, `PHPUnit\Framework\`) {
	case "RiskyTestError", "OutputError", "UnintentionallyCoveredCodeError", "MissingCoversAnnotationException", "CoveredCodeNotExecutedException":
		return !failure.TimedOut
	}
	return false
}

func junitAttachments(output *reportfile.Element) []Attachment {
	var attachments []Attachment
	if text := output.Text(); strings.Contains(text, "[[ATTACHMENT|") {
		for _, match := range attachment().FindAllStringSubmatch(text, -1) {
			name := strings.TrimSuffix(path.Base(match[1]), path.Ext(match[1]))
			if path.Ext(match[1]) == ".png" {
				name = "screenshot"
			}
			attachments = append(attachments, Attachment{Name: name, Path: match[1]})
		}
	}
	return attachments
}
