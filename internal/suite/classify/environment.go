package classify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Environment reports whether the environment explains a failure, judged by its message alone.
// The kind is empty for one that no command can cure.
func Environment(failure results.Failure) (Kind, bool) {
	if found, _ := findSymptom(failure, func() string { return "" }); found != nil {
		return found.kind, true
	}
	return "", false
}

func (e *evidence) judgeEnvironment(verdict *Classification) bool {
	found, line := findSymptom(e.Failure, sync.OnceValue(e.inventedWords))
	if found == nil && e.gotBusyStatus() {
		found, line = &symptoms[slices.IndexFunc(symptoms, func(s symptom) bool { return s.component == busyService })], verdict.Error
	}
	if found != nil && found.component == busyService && busySubject().MatchString(e.Name+"\n"+e.File+"\n"+e.codeInReach()) {
		found, line = nil, ""
	}
	name := variableName().FindString(line)
	if found == nil || found.component == missingVariable {
		if unset := e.unsetVariable(); unset != "" {
			found, line, name = &symptoms[len(symptoms)-1], cmp.Or(line, verdict.Error), unset
		} else if e.isApplicationsOwnName(line) {
			return false
		}
		if e.controlsVariable(name) {
			return false
		}
	}
	if found == nil || e.Phase == results.Load && found.kind != "" && verdict.Diagnosis == Build {
		return false // a compiler quotes the source, whatever that says
	}
	verdict.Type, verdict.Kind, verdict.Diagnosis, verdict.Component = BadEnvironment, found.kind, found.diagnosis, found.component
	verdict.Reason = "the error is the environment's, so it says nothing about the feature"
	if line = shorten(strings.TrimPrefix(withoutCausePrefix(line), "Error: "), 240); !strings.Contains(verdict.Error, line) {
		verdict.Error = line
	}
	verdict.SuggestedFix = Fix{found.advice, changeEnvironment}
	if name != "" && found.component == missingVariable {
		verdict.Component = name
		verdict.SuggestedFix.Action = strings.Replace(found.advice, "it", name, 1)
	}
	if isAssertion(e.Failure) || found.diagnosis == DatabaseOrState {
		verdict.Confidence = finding.Medium
	}
	verdict.Cause = verdict.Component + "\x00" + Steady(line)
	if found.diagnosis == DatabaseOrState || verdict.Component == name {
		verdict.Cause = verdict.Component // each test misses its own table, or says so in its own words
	}
	return true
}

var (
	busyStatus = lazy.Regexp(`\b(?:503|429)\b`)
	statusWord = lazy.Regexp(`(?i)status|assertOk|assertSuccessful|\.Code\b`)
	// busySubject marks a test that provokes, fakes or expects such an answer.
	busySubject = lazy.Regexp(`(?i)(?:^|[^\w.])(?:503|429)\b|rate[ _-]?limit|throttl|too[ _]?many[ _]?requests|service[ _]?unavailable|maintenance`)
)

// gotBusyStatus reports whether an assertion about an HTTP status saw 503 or 429.
func (e *evidence) gotBusyStatus() bool {
	return isAssertion(e.Failure) && statusWord().MatchString(e.testCode()+e.headline()) && busyStatus().MatchString(observed(e.message, true))
}

func (e *evidence) judgeUninstalled(verdict *Classification) bool {
	name := e.uninstalledPackage()
	if name != "" {
		verdict.Type, verdict.Diagnosis, verdict.Component, verdict.Cause = BadEnvironment, ImportResolution, name, name
		verdict.Reason = "package.json lists the package, but it is not installed"
		verdict.SuggestedFix = Fix{"install the project's packages", changeEnvironment}
	}
	return name != ""
}

func withoutCausePrefix(line string) string {
	for _, prefix := range []string{"Caused by: ", "[cause]: ", "Cause: "} {
		line = strings.TrimPrefix(line, prefix)
	}
	return line
}

var fakeWords = lazy.Regexp(`(?i)mock|stub|spy|fake|=>|function|func\(`)

// inventedWords returns the test code whose words are an expected value or a mocked error, and so
// not the environment's. A test that throws by itself, outside any fake, is reporting what it found.
func (e *evidence) inventedWords() string {
	code := e.code(e.top())
	if strings.Contains(code, "throw ") && !fakeWords().MatchString(code) && len(e.frames) == len(e.testFrames()) && !isAssertion(e.Failure) {
		if block := e.blockAt(e.top()); block != nil && (block.Func().Role != 0 || block.Func().Name != "") {
			return ""
		}
	}
	if strings.Contains(e.codeInReach(), ".abort(") && strings.Contains(e.message, "net::ERR_") {
		return e.message // the test cut the request off itself
	}
	return e.testCode() + "\n" + e.codeInReach()
}

// findSymptom also returns the line that shows it. It passes over words that stand in code.
func findSymptom(failure results.Failure, code func() string) (*symptom, string) {
	asserted := isAssertion(failure)
	text := observed(failure.Message, asserted)
	for i := range symptoms {
		candidate := &symptoms[i]
		expressions := []*regexp.Regexp{candidate.system()}
		if candidate.common != nil {
			expressions = append(expressions, candidate.common())
		}
		for nth, expression := range expressions {
			for _, at := range expression.FindAllStringIndex(text, 8) {
				// PHPUnit gives the test's own explanation alone, or before the comparison.
				if nth > 0 && asserted && assertionWords().MatchString(failure.Message) && !strings.Contains(text[at[1]:], "\nFailed asserting") {
					continue
				}
				if candidate.component == missingVariable || candidate.component == dependencies || !strings.Contains(code(), text[at[0]:at[1]]) {
					return candidate, lineAround(text, at[0])
				}
			}
		}
	}
	return nil, ""
}

var (
	assertionWords = lazy.Regexp(`^(?:\w*Assertion\w*|TestingLibraryElementError|Failed asserting|Expecting\b|(?:Error: )?(?:expect[.(]|Unable to find |Timed out \d+ms waiting for expect)|assert )|` +
		`(?m)^\s*(?:Expected(?: \w+)?|expected|Error Trace):|[,;:(]\s*(?:want|wanted|expected)\b|\bwant:|\] expected to |(?i:^expected\b.*\bgot\b)`)
	unexpectedError = lazy.Regexp(`Received unexpected error|promise rejected .* instead of resolving|Received promise rejected|to not throw an error but|\.not\.toThrow\w*\(\)|(?i:(?:want|expected) (?:nil|<nil>|no error))|wantErr`)
	expectedLine    = lazy.Regexp(`(?m)^\s*(?:Expected(?: \w+)?\s*:|expected\s*:|want\s*:|Locator:|-).*$|\AExpecting(?s:.*?)(?:\bbut\b|\z)`)
	expectedValue   = lazy.Regexp(`(?m)(?:\b(?:want|wanted)\b|[,;] expected\b| to (?:be|equal|deeply equal|strictly equal|include|contain|match|throw|have)\b|` +
		` (?:is identical to|matches expected|contains|does not contain|with (?:the text|a name))\b|(?i:^expected (?:error )?["']|\bexpected (?:\w+ ){1,3}\[?\d{3}\b)|[eE]xpected \d{3}(?: [A-Z"]|,)| == ).*?(\b(?:got|but)\b|$)`)
)

func isAssertion(failure results.Failure) bool {
	compared := strings.Contains(failure.Type, "Assertion") || strings.Contains(failure.Type, "ExpectationFailed") || assertionWords().MatchString(failure.Message)
	return compared && !unexpectedError().MatchString(failure.Message)
}

// maxMessage bounds the text that patterns read; a diff or a printed page can be megabytes.
const maxMessage = 16 << 10

// observed cuts a message down to what happened, without what the test hoped for or looked for.
func observed(message string, asserted bool) string {
	message = message[:min(len(message), maxMessage)]
	for _, dump := range []string{"\nCall log:", "\nIgnored nodes:", "\nHere are the accessible roles"} {
		message, _, _ = strings.Cut(message, dump)
	}
	if asserted {
		message = expectedValue().ReplaceAllString(expectedLine().ReplaceAllString(message, ""), " $1")
	}
	return message
}
