package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/results"
)

// prerequisite is a step that failed before the feature was reached. The zero value is none.
type prerequisite struct {
	name       string // equal for the tests that it blocks
	reason     string
	confidence finding.Confidence
}

const loginName = "auth-login"

var (
	loginWords   = pattern(`(?:\b|_)(?i:log|sign)[ _-]?(?i:in)(?:\b|_|[A-Z])|[a-z](?:Log|Sign)[iI]n(?:\b|[A-Z])|\b(?i:authenticate)`)
	loginSubject = pattern(`(?i)\bauth(?:n|entic\w*)?\b|passwords?\b|credentials?\b|\bsso\b|\b[2m]fa\b`)
	// A title can say who is logged in without being about logging in.
	loginState   = pattern(`(?i)\b(?:after|once|following|on|upon) (?:a |the )?(?:log|sign)[ -]?in\b|\b(?:un)?authenticated\b`)
	navigation   = pattern(`\b(?:goto|visit|amOnPage|waitForURL)\(\s*(?:["'\x60]([^"'\x60]*))?`)
	submission   = pattern(`\b(?:click|press|submit|tap|post)\w*\(`)
	arrival      = pattern(`waitForURL|toHaveURL|waitForNavigation|cy\.url\(|assertPathIs|waitForLocation`)
	setupName    = pattern(`(?:^|[.:>])(?:setUp(?:BeforeClass)?|TestMain|Setup(?:Test|Suite)|before_(?:each|all|test)|_before|globalSetup)(?:\(\))?$`)
	setupCall    = pattern(`\b(?:must)?(?:[sS]et[uU]p|[sS]eed)\w*\(`)
	setupFile    = pattern(`(?i)(?:^|[/.])(?:global[-._]?setup|setup(?:-?tests?)?)\.[cm]?[jt]sx?$`)
	setupMessage = pattern(`"before ?(?:[eE]ach|[aA]ll)" hook|during a .before (?:each|all). hook|while setting up "|failed on setup with`)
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
	hook := e.failedHook()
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
	if e.Phase == results.Setup || setupMessage().MatchString(e.message) {
		return "the setup"
	}
	if len(frames) > 0 && e.ownLine() == 0 {
		// A fixture's code is not called from the test, so the test has no frame.
		outermost := frames[len(frames)-1]
		if block := e.blockAt(outermost); block != nil && isFixture(block) {
			return "a fixture"
		}
	}
	return ""
}

// isFixture reports whether a block lies in a function that is given to test.extend.
func isFixture(block *model.Block) bool {
	for ; block != nil; block = block.Parent {
		for value := block.Value; value != nil; value = value.Parent {
			if value.PassedTo().CalleeName() == "extend" {
				return true
			}
		}
	}
	return false
}

// setupName tells one piece of setup code from another, and does not change when lines move.
func (e *evidence) setupName() string {
	frames := e.testFrames()
	if len(frames) == 0 {
		return "setup " + e.File
	}
	frame := frames[len(frames)-1]
	if block := e.blockAt(frame); block != nil && block.File.Lang == model.JS && len(block.Titles()) > 0 {
		return "setup " + subjectOf(frame.File) + ": " + block.FullName()
	}
	return "setup " + frame.File
}

// failedInLogin reports whether the failing step logs in, and whether a name says so outright.
func (e *evidence) failedInLogin() (login, sure bool) {
	if slices.ContainsFunc(e.Failure.Steps, loginWords().MatchString) || e.Phase == results.Setup && loginWords().MatchString(e.Name) {
		return true, true
	}
	for _, frame := range e.testFrames() {
		if e.inLoginHelper(frame) {
			return true, true
		}
	}
	frames := e.testFrames()
	if len(frames) == 0 {
		return false, false
	}
	code := e.code(frames[len(frames)-1])
	if e.ownLine() > 0 {
		code = e.code(results.Frame{File: e.File, Line: e.ownLine()})
		if !e.checksLater() {
			return false, false // the last check is what the test is for
		}
	}
	if !isAssertion(e.Failure) && loginWords().MatchString(code+" "+e.selector()) || callsLogin(code) {
		return true, false
	}
	return e.amidLogin(code), false
}

func (e *evidence) inLoginHelper(frame results.Frame) bool {
	block := e.blockAt(frame)
	if block == nil {
		return !strings.Contains(frame.Function, ".Test") && loginWords().MatchString(frame.Function) && frame.File != e.File
	}
	for ; block != nil && block.Role != model.Test && block.Role != model.Suite; block = block.Parent {
		if block.Shape <= model.ClassBody && loginWords().MatchString(block.Name) {
			return true
		}
	}
	return false
}

var calledName = pattern(`(\w+)\(`)

func callsLogin(code string) bool {
	return slices.ContainsFunc(calledName().FindAllStringSubmatch(code, -1), func(call []string) bool {
		return loginWords().MatchString(call[1]) && !strings.Contains(code, "expect(")
	})
}

// amidLogin reports whether the failing line fills in a login form, or waits for where it leads.
func (e *evidence) amidLogin(code string) bool {
	submitted := false
	for i, line := range e.earlierLines() {
		isLogin := loginWords().MatchString(line) || strings.Contains(strings.ToLower(line), "password")
		switch {
		case submission().MatchString(line) || callsLogin(line):
			if i > 0 || !arrival().MatchString(code) {
				return false
			}
			if submitted = true; isLogin {
				return true
			}
		case navigation().MatchString(line):
			return loginWords().MatchString(line) && (submitted || !isAssertion(e.Failure))
		}
	}
	return false
}

func (e *evidence) isAboutLogin() bool {
	title := loginState().ReplaceAllString(strings.ReplaceAll(e.Name, "_", " "), "") + " " + subjectOf(e.File)
	return loginWords().MatchString(title) || loginSubject().MatchString(title)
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
	if call := setupCall().FindString(own); call != "" && !e.thrownByApplication() && !isAssertion(e.Failure) && e.testIsBroken() == "" {
		return prerequisite{"setup " + strings.TrimSuffix(call, "("), "a setup helper failed", finding.Medium}
	}
	return prerequisite{}
}

var preparingTitle = pattern(`(?i)^(?:set ?up|seed|prepare|arrange|given|navigate to|go to)\b`)
