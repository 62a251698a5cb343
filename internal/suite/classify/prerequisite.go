package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// prerequisite is a step that failed before the feature was reached. The zero value is none.
type prerequisite struct {
	name       string // equal for the tests that it blocks
	reason     string
	confidence finding.Confidence
}

var (
	navigation   = lazy.Regexp(`\b(?:goto|visit|amOnPage|waitForURL)\(\s*(?:["'\x60]([^"'\x60]*))?`)
	submission   = lazy.Regexp(`\b(?:click|press|submit|tap|post)\w*\(`)
	setupName    = lazy.Regexp(`(?:^|[.:>])(?:setUp(?:BeforeClass)?|TestMain|Setup(?:Test|Suite)|before_(?:each|all|test)|_before|globalSetup)(?:\(\))?$`)
	setupFile    = lazy.Regexp(`(?i)(?:^|[/.])(?:global[-._]?setup|setup(?:-?tests?)?)\.[cm]?[jt]sx?$`)
	slowFixture  = lazy.Regexp(`^Fixture "([^"]+)"|while setting up "([^"]+)"`)
	setupMessage = lazy.Regexp(`"before ?(?:[eE]ach|[aA]ll)" hook|during a .before (?:each|all). hook|while setting up "|failed on setup with`)
)

// prerequisite asks the doc comment, then where in the test's code the failure lies.
func (e *evidence) prerequisite(marked marker) prerequisite {
	if e.Phase == results.Load || e.OfRunner || marked.list == featureList && marked.exact {
		return prerequisite{}
	}
	login, sure := e.failedInLogin()
	if marked.list == prerequisiteList {
		name := marked.label()
		if login || loginWords().MatchString(marked.item) {
			name = loginName
		}
		return prerequisite{name, marked.reason(), marked.confidence()}
	}
	hook, way := e.failedHook(), e.failedNavigation()
	switch {
	case hook != "" && login:
		return prerequisite{loginName, "logging in failed in " + hook, finding.High}
	case hook != "":
		return prerequisite{e.setupName(), hook + " failed", finding.High}
	case marked.list == featureList || e.Phase == results.Teardown:
	case login && !e.isAboutLogin() && sure:
		return prerequisite{loginName, "logging in failed, which this test only needs", finding.High}
	case login && !e.isAboutLogin():
		return prerequisite{loginName, "a step of logging in failed, which this test only needs", finding.Medium}
	case !login && way.name != "":
		return way
	case !login && e.checksLater():
		return e.preparingStep()
	}
	return prerequisite{}
}

// failedHook names the setup code in which the failure lies, or returns "".
func (e *evidence) failedHook() string {
	frames := e.testFrames()
	for _, frame := range frames {
		if block := e.blockAt(frame); block != nil {
			if around := block.Enclosing(model.BeforeAll, model.BeforeEach, model.Test); around != nil && around.Role != model.Test {
				return "a setup hook"
			}
		}
		if setupName().MatchString(frame.Function) {
			return "a setup hook"
		}
	}
	if e.Phase == results.Setup || setupMessage().MatchString(e.message) && !e.quotes(setupMessage().FindString(e.message)) {
		return "the setup"
	}
	// A fixture's code is not called from the test, so the test has no frame.
	if len(frames) > 0 && e.ownLine() == 0 && e.inFixtureSetup(frames[len(frames)-1]) {
		return "a fixture"
	}
	return ""
}

// inFixtureSetup leaves out what a fixture does after it has handed its value to the test.
func (e *evidence) inFixtureSetup(frame results.Frame) bool {
	block := e.blockAt(frame)
	if fixtureAround(block) == "" {
		return false
	}
	use := callOf("use", block.Func())
	return use == nil || frame.Line <= block.File.Source.LineOf(use.Span.Hi)
}

// fixtureAround names the fixture, given to test.extend, in which a block lies, or returns "".
func fixtureAround(block *model.Block) string {
	for ; block != nil; block = block.Parent {
		name := "extend"
		for value := block.Value; value != nil; value = value.Parent {
			if value.Is(model.Field) {
				name = cmp.Or(value.Name, name)
			}
			if value.PassedTo().CalleeName() == "extend" {
				return name
			}
		}
	}
	return ""
}

// setupName tells one piece of setup code from another, and does not change when lines move.
func (e *evidence) setupName() string {
	if fixture := submatch(slowFixture().FindStringSubmatch(e.message)); fixture != "" {
		return "setup fixture " + fixture
	}
	frames := e.testFrames()
	if len(frames) == 0 {
		return "setup " + e.File
	}
	frame := frames[len(frames)-1]
	if fixture := fixtureAround(e.blockAt(frame)); fixture != "" {
		return "setup fixture " + fixture
	}
	if block := e.blockAt(frame); block != nil && block.File.Lang == model.JS && len(block.Titles()) > 0 {
		return "setup " + subjectOf(frame.File) + ": " + block.FullName()
	}
	return "setup " + frame.File
}

// preparingStep finds a failure in a step that only leads up to the test's checks.
func (e *evidence) preparingStep() prerequisite {
	innermost := e.code(e.testFrames()[0])
	own := e.code(results.Frame{File: e.File, Line: e.ownLine()})
	if match := navigation().FindStringSubmatch(innermost); match != nil && !isAssertion(e.Failure) && !slices.ContainsFunc(e.earlierLines(), submission().MatchString) {
		return prerequisite{strings.TrimSpace("navigation " + match[1]), "opening the page failed", finding.Medium}
	}
	if step := cmp.Or(append(slices.Clone(e.Failure.Steps), "")...); preparingTitle().MatchString(step) {
		return prerequisite{step, "the preparing step \"" + step + "\" failed", finding.Medium}
	}
	switch helper := e.helperName(own); {
	case e.testIsBroken() != "":
	case openingName().MatchString(helper) && e.selector() != "" && !e.isAbout(helper):
		return prerequisite{"navigation " + helper, "getting to the page failed", finding.Medium}
	case preparingName().MatchString(helper):
		return prerequisite{"setup " + helper, "a setup helper failed", finding.Medium}
	case (buildingName().MatchString(helper) || helper != "" && yieldsFromTest().MatchString(own)) && !e.isAbout(helper):
		return prerequisite{"setup " + helper, "a helper that builds what the test needs failed", finding.Low}
	case preparingMessage().MatchString(e.headline()) && !e.thrownByApplication():
		return prerequisite{"setup " + e.File, "the test says that its setup failed", finding.Medium}
	}
	return prerequisite{}
}

var (
	preparingTitle   = lazy.Regexp(`(?i)^(?:set ?up|seed|prepare|arrange|given|navigate to|go to)\b`)
	preparingMessage = lazy.Regexp(`(?i)^(?:test )?(?:set ?up|seed(?:ing)?|precondition|prerequisite)(?::| failed)|^(?:setting up|seeding|preparing) |^(?:could not|failed to|cannot|unable to) (?:set ?up|seed)\b`)
	preparingName    = lazy.Regexp(`^(?:must)?(?i:set_?up|seed|prepare|arrange|given|(?:create|new|make|start|init)_?(?:test|demo|fixture))`)
	buildingName     = lazy.Regexp(`^(?i:must|create|new|make|build|start|insert|init|connect|boot|open|launch|spawn|migrate|reset|with)[A-Z_]|^(?:New|Start|Open)$`)
	openingName      = lazy.Regexp(`^(?:navigate|go[tT]o|open|visit)`)
	// A helper that is given nothing but the test has nothing to check, so what it returns is for the test's use.
	yieldsFromTest = lazy.Regexp(`:?= [\w.]+\((?:ctx, )?(?:t|tb)\)$`)
	passesTest     = lazy.Regexp(`(\w+)\((?:ctx, )?(?:t|tb)[,)]`)
)

// helperName returns the function of test code that a line of the test called and that failed, or "".
func (e *evidence) helperName(code string) string {
	frames := e.testFrames()
	switch own := slices.IndexFunc(frames, func(frame results.Frame) bool { return frame.File == e.File && frame.Line == e.ownLine() }); {
	case own > 0:
		return cmp.Or(e.functionAt(frames[own-1]), submatch(calledName().FindStringSubmatch(code)))
	case e.Declaration.File.Lang != model.Go || strings.HasPrefix(e.message, "panic:") && !passesTest().MatchString(code) || failingCall().MatchString(code):
		return ""
	}
	// t.Helper hides the helper's own line.
	return cmp.Or(submatch(passesTest().FindStringSubmatch(code)), submatch(calledName().FindStringSubmatch(code)))
}

// isAbout reports whether the test's name shares a word with a helper's, as TestParse does with newParser.
func (e *evidence) isAbout(helper string) bool {
	const stem = 4
	return slices.ContainsFunc(keyWords(helper), func(word string) bool {
		return strings.Contains(strings.ToLower(e.Name), word[:min(len(word), stem)])
	})
}

// quotes reports whether words of the message stand in the failing test code, and so are its expected value.
func (e *evidence) quotes(words string) bool { return strings.Contains(e.testCode(), words) }
