package classify

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

const loginName = "auth-login"

var (
	loginWords   = lazy.Regexp(`(?:\b|_)(?i:log|sign)[ _-]?(?i:in)(?:\b|_|[A-Z])|[a-z](?:Log|Sign)[iI]n(?:\b|[A-Z])|\b(?i:authenticate)`)
	loginAddress = lazy.Regexp(`(?i)/(?:o?auth\w*|sessions?|token)\b`)
	// A form that takes a password is a login, unless it makes or changes one.
	passwordEntry = lazy.Regexp(`(?i)password.*\b(?:fill|type)\(|\b(?:fill|type)\w*\(.*password`)
	otherForm     = lazy.Regexp(`(?i)regist|sign.?up|confirm|new.?password|change|reset|create|update`)
	loginSubject  = lazy.Regexp(`(?i)\bauth(?:n|entic\w*)?\b|passwords?\b|credentials?\b|\bsso\b|\b[2m]fa\b|(?:logs|signs|logging|signing) ?in`)
	// A title can say who is logged in, or what they do then, without being about logging in.
	loginState = lazy.Regexp(`(?i)\b(?:after|once|following|on|upon) (?:a |the )?(?:log(?:ging)?|sign(?:ing)?)[ -]?in\b|\b(?:un)?authenticated\b|` +
		`(?:change|update)s? ?(?:a |the |their |my )?password`)
	loginFailed = lazy.Regexp(`(?i)^(?:log ?in|sign[ -]?in)(?::| failed)|(?:could not|failed to|cannot|unable to) (?:log|sign)[ -]?in\b`)
	// arrival is how a test sees that its login worked.
	arrival = lazy.Regexp(`waitForURL|toHaveURL|waitForNavigation|cy\.url\(|assertPathIs|waitForLocation|err != nil|NoError\(|` +
		`(?i:welcome|hello|greeting|avatar|(?:user|account).?menu|dashboard|log ?out|sign ?out|signed in|logged in|status|\bok\b|assertOk|token)`)
)

// failedInLogin reports whether the failing step logs in, and whether a name says so outright.
func (e *evidence) failedInLogin() (login, sure bool) {
	if strings.Contains(e.message, "Error reading storage state") || slices.ContainsFunc(e.Failure.Steps, loginWords().MatchString) || e.Phase == results.Setup && loginWords().MatchString(e.Name) {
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
		code = e.guarded(results.Frame{File: e.File, Line: e.ownLine()})
		if !e.checksLater() {
			return false, false // the last check is what the test is for
		}
	}
	if !isAssertion(e.Failure) && loginWords().MatchString(code+" "+e.selector()) || callsLogin(code+"\n"+e.testCode()) || loginFailed().MatchString(e.headline()) {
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
		if block.Shape <= model.ClassBody && loginWords().MatchString(block.Name) || submitsLoginForm(block) {
			return true
		}
	}
	return false
}

// submitsLoginForm knows a helper by what it does, whatever its name: it submits a login, and no more.
func submitsLoginForm(helper *model.Block) bool {
	if helper.Shape != model.Function || helper.Name == "" {
		return false
	}
	code := helper.File.Source.Slice(helper.Span)
	if len(submission().FindAllString(code, 2)) != 1 {
		return false
	}
	address := submatch(addressed().FindStringSubmatch(code))
	return loginWords().MatchString(address) ||
		(loginAddress().MatchString(address) || passwordEntry().MatchString(code)) && !otherForm().MatchString(helper.Name+code)
}

var addressed = lazy.Regexp(`\b(?:goto|visit|amOnPage|post)\w*\(\s*["'\x60]([^"'\x60]*)`)

var calledName = lazy.Regexp(`(\w+)\(`)

func callsLogin(code string) bool {
	return slices.ContainsFunc(calledName().FindAllStringSubmatch(code, -1), func(call []string) bool {
		return loginWords().MatchString(call[1]) && !strings.Contains(code, "expect(")
	})
}

// amidLogin reports whether the failing line fills in a login form, or waits for where it leads.
func (e *evidence) amidLogin(code string) bool {
	submitted := false
	earlier := e.earlierLines()
	if len(earlier) > 0 && strings.HasPrefix(code, earlier[0]) {
		earlier = earlier[1:] // the condition is part of code
	}
	for i, line := range earlier {
		isLogin := loginWords().MatchString(line) || strings.Contains(strings.ToLower(line), "password")
		switch {
		case submission().MatchString(line) || callsLogin(line):
			if i > 0 || !arrival().MatchString(code) {
				return false
			}
			if submitted = true; isLogin || len(earlier) > 1 && strings.Contains(strings.ToLower(earlier[1]), "password") {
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
