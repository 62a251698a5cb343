package classify

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Classify judges one failure. The first rule that applies decides.
func Classify(c Case) *Classification {
	e := gather(c)
	notes := e.docComment()
	verdict := &Classification{
		Error: e.headline(), Diagnosis: e.diagnose(), Component: e.component(), Confidence: finding.High,
		Story: notes.story, Feature: notes.feature,
	}
	e.place(verdict)
	marked := notes.match(e)
	blocker := e.prerequisite(marked)
	switch {
	case e.judgeEnvironment(verdict):
		verdict.Blocker = blocker.name
		if blocker.name != "" && verdict.Diagnosis == DatabaseOrState { // making the tables may be the setup's own job
			verdict.Type, verdict.Reason = Prerequisite, blocker.reason+" for want of a table, so the feature was not tested"
		}
	case e.judgeUninstalled(verdict):
	case c.OfRunner:
		e.judgeRunner(verdict)
	case c.Phase == results.Load:
		e.judgeLoad(verdict)
	case blocker.name != "":
		e.judgePrerequisite(verdict, blocker)
	case marked.list == "" && e.judgeInvalid(verdict):
	default:
		e.judgeFeature(verdict, marked)
	}
	if verdict.Cause == "" {
		verdict.Cause = e.cause(verdict)
	}
	verdict.Cause = string(verdict.Type) + "\x00" + verdict.Cause
	return verdict
}

func (e *evidence) place(verdict *Classification) {
	verdict.FailedAt = Place{File: e.File}
	if e.Declaration != nil {
		verdict.FailedAt.Line = e.Declaration.File.Source.LineOf(e.Declaration.NameSpan.Lo)
	}
	if top := e.top(); top.File != "" {
		verdict.FailedAt = Place{File: top.File, Line: top.Line, Code: shorten(e.code(top), 200)}
	}
	for _, frame := range e.frames {
		if frame.File == e.File {
			verdict.Line = frame.Line
			return
		}
	}
	if e.Phase == results.Load && len(e.frames) > 0 {
		verdict.Line = e.importOf(e.frames[len(e.frames)-1].File)
	} else if e.Phase == results.Load && e.Sources.Source(e.File) != nil {
		verdict.Line = 1 // the fault is the whole file's
	}
}

// cause joins failures that were raised at one line, unless that is a helper's assertion,
// which different tests fail for reasons of their own.
func (e *evidence) cause(verdict *Classification) string {
	top := e.top()
	switch {
	case top.File == "" || e.Failure.TimedOut:
		return e.File + "\x00" + e.Name + "\x00" + Steady(verdict.Error)
	case isAssertion(e.Failure):
		return fmt.Sprint(e.testFrames(), Steady(verdict.Error))
	}
	return fmt.Sprint(top.File, ":", top.Line, number().ReplaceAllString(Steady(verdict.Error), "#"))
}

var number = lazy.Regexp(`\d+`)

// component names what failed: the application's file, else the test's suite or file.
func (e *evidence) component() string {
	if e.thrownByApplication() {
		return e.top().File
	}
	if suite, _, nested := strings.Cut(e.Name, " > "); nested {
		return suite
	}
	return subjectOf(e.File)
}

// subjectOf turns cart.test.ts, cart_test.go and CartTest.php into what they test.
func subjectOf(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return cmp.Or(strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(name, "_test"), "Test"), "test_"), path.Base(file))
}

// judgeRunner takes what failed outside any test.
func (e *evidence) judgeRunner(verdict *Classification) {
	verdict.Confidence, verdict.Cause = finding.Low, e.File+"\x00"+Steady(verdict.Error)
	switch {
	case e.Failure.TimedOut:
		verdict.Type, verdict.Reason = Feature, "the run reached its time limit"
		verdict.SuggestedFix = Fix{"find the test that hangs among those that did not finish, or raise --timeout", changeTest}
	case strings.Contains(e.message, "Unhandled Rejection") || strings.Contains(e.message, "Uncaught Exception"):
		verdict.Type, verdict.Diagnosis, verdict.Confidence = Feature, TimeoutOrAsync, finding.Medium
		verdict.Reason = "an error was raised that no test was waiting for"
		verdict.Error = "unhandled error: " + cmp.Or(submatch(errorLine().FindStringSubmatch(e.message)), verdict.Error)
		verdict.SuggestedFix = Fix{"await the work that raises it, or handle the error", changeTest}
		if e.thrownByApplication() {
			verdict.SuggestedFix.Change = changeApplication
		}
	case strings.Contains(e.message, "process.exit called"):
		verdict.Type, verdict.Confidence, verdict.Reason = TestInvalid, finding.Medium, "process.exit ended the runner, so the tests after it did not run"
		verdict.SuggestedFix = Fix{"throw an error instead, or mock process.exit", changeTest}
		if e.thrownByApplication() {
			verdict.Type = Feature
		}
	case len(e.frames) > 0 && setupFile().MatchString(e.frames[len(e.frames)-1].File):
		e.judgePrerequisite(verdict, prerequisite{name: "global-setup", reason: "the global setup failed", confidence: finding.High})
	default:
		verdict.Type, verdict.Diagnosis, verdict.Component = BadEnvironment, Runner, "runner"
		verdict.Reason = "the run as a whole failed, so its results are incomplete"
		verdict.SuggestedFix = Fix{"run the command from the plan yourself to see all that it prints", changeEnvironment}
	}
}

var errorLine = lazy.Regexp(`(?m)^(\w*Error: .+)$`)

func (e *evidence) judgeLoad(verdict *Classification) {
	missing := MissingImport(e.Failure)
	verdict.Type, verdict.Reason = TestInvalid, "the test file does not load, so none of its tests ran"
	verdict.SuggestedFix = Fix{"correct the error, so that the file loads", changeTest}
	if e.thrownByApplication() {
		verdict.Type, verdict.Reason = Feature, "the code under test does not load"
		verdict.SuggestedFix.Change = changeApplication
	}
	if len(e.frames) == 0 {
		verdict.Confidence = finding.Medium
	}
	if missing != "" {
		verdict.Component, verdict.Cause = missing, missing
		verdict.SuggestedFix.Action = fmt.Sprintf("correct the import of %s, or install the package that provides it", missing)
		if strings.HasPrefix(missing, ".") {
			verdict.Cause = path.Join(path.Dir(verdict.FailedAt.File), missing)
			verdict.SuggestedFix.Action = fmt.Sprintf("correct the path %s; if a file was moved and only one fits, --fix does it", missing)
		}
	}
}

func (e *evidence) judgePrerequisite(verdict *Classification, blocker prerequisite) {
	verdict.Type, verdict.Component, verdict.Blocker = Prerequisite, blocker.name, blocker.name
	verdict.Confidence, verdict.Reason = blocker.confidence, blocker.reason+", so the feature was not tested"
	verdict.Cause = blocker.name + "\x00" + Steady(verdict.Error)
	switch {
	case e.testIsBroken() != "":
		verdict.SuggestedFix = Fix{"correct the setup code first", changeTest}
	case blocker.name == loginName:
		verdict.SuggestedFix = Fix{"fix the login first; if the login page changed on purpose, update the steps that use it", changeApplication}
	case e.thrownByApplication() || e.selector() != "":
		verdict.SuggestedFix = Fix{"fix what this step depends on first, then run the test again", changeApplication}
	default:
		verdict.SuggestedFix = Fix{"fix the setup first, then run the test again", changeTest}
	}
}

var snapshotWords = lazy.Regexp(`(?i)snapshot|golden|toHaveScreenshot|EqualsFile`)

func (e *evidence) judgeFeature(verdict *Classification, marked marker) {
	verdict.Type = Feature
	switch top := e.top(); {
	case e.Failure.TimedOut:
		verdict.Confidence, verdict.Reason = finding.Medium, "the test ran out of time"
		verdict.SuggestedFix = Fix{"find what never finishes; raise the time limit only if the work is really that slow", changeApplication}
	case e.thrownByApplication():
		verdict.Reason = "the application's own code raised the error"
		verdict.SuggestedFix = Fix{fmt.Sprintf("fix the error at %s:%d", top.File, top.Line), changeApplication}
	case snapshotWords().MatchString(verdict.Error + e.code(top)):
		verdict.Reason = "the output differs from the stored snapshot, or none is stored"
		verdict.SuggestedFix = Fix{"fix the output; if it is meant, update the snapshot with the runner itself", changeApplication}
	case verdict.Diagnosis == Assertion || isAssertion(e.Failure):
		verdict.Reason = "an assertion about the feature failed"
		verdict.SuggestedFix = Fix{"make the application do what the assertion says; change the test only if the requirement changed", changeApplication}
	default:
		verdict.Confidence, verdict.Reason = finding.Medium, "the test failed in its own steps, and nothing points to its setup or the environment"
		verdict.SuggestedFix = Fix{"check that the application gives this step what it needs", changeApplication}
	}
	if len(e.frames) == 0 && !e.Failure.TimedOut && !isAssertion(e.Failure) {
		verdict.Confidence = finding.Low
	}
	if marked.list == featureList {
		verdict.Confidence, verdict.Reason = marked.confidence(), marked.reason()
	}
}
