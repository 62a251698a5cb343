package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

var (
	refusedPage = lazy.Regexp(`(?i)(?:page\.goto|cy\.visit|navigat(?:ion|ing) to)\b.*(?:ERR_HTTP_RESPONSE_CODE_FAILURE|[ (](?:404|410|50[0-4])\b(?:[^.m]|\.?$))|cy\.visit\(\).? failed trying to load(?s:.*)> [45]\d\d:`)
	errorPage   = lazy.Regexp(`(?i)\b(?:404|50[0-4])\b.{0,12}\b(?:not found|server error|bad gateway|gateway time)|internal server error|cannot GET /|page could not be found|` +
		`(?m:^\W*(?:heading|text|generic|paragraph)\b(?: \[[^\]]*\])*:? "?(?:404|500|(?:page )?not found|server error)"?(?: \[.*)?$)`)
	errorSubject = lazy.Regexp(`(?i)\b(?:404|50\d)\b|not.?found|error.?page|server.?error`)
	checksAnswer = lazy.Regexp(`\.(?:status|ok)\(\)|toBeOK\(`)
	errorStatus  = lazy.Regexp(`\b(?:404|410|50\d)\b|\bfalse\b`)

	failedClick      = lazy.Regexp(`\b(?:click|tap)\w*(?:\(|: )`)
	navigationTarget = lazy.Regexp(`(?i)getByRole\(.(?:link|tab|menuitem|navigation)\b|role=.?(?:link|tab|menuitem)\b|href|clickLink|(?:^|[^a-z])(?:nav(?:bar|igation|link|item)?|side-?(?:bar|nav)|menu|breadcrumbs?)(?:[^a-z]|$)`)
	awaitsAddress    = lazy.Regexp(`waitForURL|toHaveURL|waitForNavigation|cy\.(?:url|location)\(|assertPathIs|waitForLocation`)
	navigationTitle  = lazy.Regexp(`(?i)navigat|\b(?:nav|navbar|links?|menus?|tabs?|sidebar|breadcrumbs?|rout(?:es?|ing)|redirects?|(?:goes|leads) to)\b`)
)

// failedNavigation finds a test that never got to the page that it is about.
func (e *evidence) failedNavigation() prerequisite {
	if address, refused := e.refusedAddress(); refused && !errorSubject().MatchString(e.Name) {
		return prerequisite{strings.TrimSpace("navigation " + address), "the page answered with an error", finding.Medium}
	}
	if e.clickedToNavigate() && !navigationTitle().MatchString(e.Name+" "+subjectOf(e.File)) {
		return prerequisite{strings.TrimSpace("navigation " + e.selector()), "a click that leads to the page failed", finding.Medium}
	}
	return prerequisite{}
}

// refusedAddress looks at the step after a goto too, since goto itself accepts any status.
func (e *evidence) refusedAddress() (address string, refused bool) {
	code := e.code(results.Frame{File: e.File, Line: e.ownLine()})
	seen := observed(e.message, isAssertion(e.Failure))
	if refusedPage().MatchString(seen) {
		return cmp.Or(submatch(navigation().FindStringSubmatch(code)), e.selector()), true
	}
	for _, line := range e.earlierLines() {
		if opened := navigation().FindStringSubmatch(line); opened != nil {
			badAnswer := checksAnswer().MatchString(code) && strings.Contains(line, "=") && errorStatus().MatchString(seen) && e.checksLater()
			return opened[1], badAnswer || errorPage().MatchString(seen+"\n"+e.Page) && !errorSubject().MatchString(code)
		}
		if submission().MatchString(line) {
			break // the test's own action led there
		}
	}
	return "", false
}

// clickedToNavigate reports whether a click on a link or a menu failed, with the test's own steps still to come.
func (e *evidence) clickedToNavigate() bool {
	line := e.ownLine()
	code := e.code(results.Frame{File: e.File, Line: line})
	if e.selector() == "" || !failedClick().MatchString(code+"\n"+e.headline()) || e.testIsBroken() != "" {
		return false
	}
	isTarget := navigationTarget().MatchString(code + " " + e.selector())
	if e.Declaration == nil {
		return isTarget
	}
	if !e.checksLater() || e.actedBefore() {
		return false
	}
	var later []string
	for next := line + 1; next <= e.Declaration.File.Source.LineOf(e.Declaration.Span.Hi); next++ {
		if code := e.code(results.Frame{File: e.File, Line: next}); strings.Contains(code, "(") {
			later = append(later, code)
		}
	}
	goesOn := slices.ContainsFunc(later, func(code string) bool { return !awaitsAddress().MatchString(code) })
	return goesOn && (isTarget || awaitsAddress().MatchString(later[0]) && slices.ContainsFunc(later, entersOrSubmits().MatchString))
}

var entersOrSubmits = lazy.Regexp(`\b(?:click|press|submit|tap|fill|type|check|select)\w*\(`)

// actedBefore reports whether the test had done more than log in and move about.
func (e *evidence) actedBefore() bool {
	earlier := e.earlierLines()
	for i, line := range earlier {
		if entersOrSubmits().MatchString(line) && !navigationTarget().MatchString(line) {
			nearby := strings.Join(earlier[i:min(len(earlier), i+2)], "\n")
			return !loginWords().MatchString(nearby) && !passwordEntry().MatchString(nearby)
		}
	}
	return false
}
