package classify

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
)

var (
	undefinedName = lazy.Regexp(`ReferenceError: |(?:Class|Interface|Trait) ["'][^"']+["'] not found|Call to (?:undefined function|(?:undefined|private|protected) method)|Undefined (?:variable|constant)|` +
		`Undefined property: [\w\\]+Test::|Typed property [\w\\]+Test::\S+ must not be accessed|NameError: |Invalid Chai property|Identifier ".+" not declared|` +
		`(?:\(0 ?, [\w.$]+\)|__vi(?:te_ssr)?_import_\w+\.\w+|(?:expect|\bpage\.\w+|\bcy\.\w+)\(.*\)[.\w]+) is not a (?:function|constructor)`)
	notCallable = lazy.Regexp(`TypeError: ([\w$]+)(?:\.[\w$]+)? is not a (?:function|constructor)`)
	misusedMock = lazy.Regexp(`export is defined on the .+ mock|\.mock\w+ is not a function|must be a mock or spy|is not a spy|Cannot spy|does not exist in the provided object|` +
		`property "[^"]+" is not defined on the|Trying to configure method|cannot be (?:doubled|mocked)|MockObject\\UnknownTypeException|Cannot stub or mock|module factory of|` +
		`[tT]imers (?:APIs )?are not (?:mocked|replaced)|has unknown parameter|fixture '.+' not found|[dD]ata [pP]rovider .*(?:is invalid|does not exist)|Matcher error:|` +
		`can be only used with \w+ object`)
	misusedRunner = lazy.Regexp(`^(?:Error: )?(?:Test functions cannot both take a 'done' callback|Tests cannot be nested|Hooks cannot be defined inside tests|` +
		`done\(\) callback is deprecated|Calling the (?:test|suite) function inside|Playwright Test did not expect|No test found in suite)`)
	mistake = lazy.Regexp(`Assignment to constant variable|Invalid regular expression|while parsing (?:css )?selector|is not a valid selector|Unknown engine "|` +
		`^panic: testing: |Too few arguments to function [\w\\]+Test::`)
	// PHP raises these inside the function, and names the caller.
	wrongCall      = lazy.Regexp(`Too few arguments to function .* passed in (.+?) on line|Argument #\d+ .* must be of type \S+, (?:string|int|float|bool|array) given, called in (.+?) on line`)
	missingFixture = lazy.Regexp(`ENOENT: no such file|open \S+: no such file or directory|open stream: No such file`)
	parsesLiteral  = lazy.Regexp(`JSON\.parse\(["']`)
)

// testIsBroken says what is wrong with test code that raised the error itself, or returns "".
func (e *evidence) testIsBroken() string {
	firstLine, _, _ := strings.Cut(e.message, "\n")
	caller := submatch(wrongCall().FindStringSubmatch(firstLine))
	switch {
	case misusedMock().MatchString(e.message) && !e.quotes(misusedMock().FindString(e.message)):
		return "a mock, matcher or fixture is used wrongly"
	case misusedRunner().MatchString(firstLine):
		return "the test uses its runner wrongly"
	case caller != "" && IsOwnCode(caller) && e.isTestCode(caller):
		return "the test calls a function with the wrong arguments"
	case len(e.frames) == 0 || e.thrownByApplication() || isAssertion(e.Failure):
		return ""
	case undefinedName().MatchString(firstLine), e.isImported(submatch(notCallable().FindStringSubmatch(firstLine))):
		return "the test uses a name that does not exist"
	case mistake().MatchString(firstLine), strings.HasPrefix(firstLine, "SyntaxError") && parsesLiteral().MatchString(e.code(e.top())):
		return "the test's own code has a mistake"
	case MissingImport(e.Failure) != "":
		return "the test imports something that does not exist"
	case missingFixture().MatchString(firstLine) && (fixtureWords().MatchString(firstLine) || e.ownLine() > 0 && len(e.earlierLines()) == 0):
		return "the test reads a fixture that does not exist" // before it has run anything that could write one
	}
	return ""
}

// isImported tells a name that the failing file imports, or gets from its runner, from one that
// holds what the application returned.
func (e *evidence) isImported(name string) bool {
	text := e.Sources.Source(e.top().File)
	if name == "" || text == nil {
		return false
	}
	return slices.Contains([]string{"page", "context", "browser", "cy", "vi", "jest", "expect"}, name) ||
		slices.ContainsFunc(importedNames().FindAllStringSubmatch(text.Text, -1), func(names []string) bool { return holdsWhole(submatch(names), name) })
}

var importedNames = lazy.Regexp(`\bimport\s([^;'"]*)\sfrom\s|(\{[^{}]*\}|[\w$]+)\s*=\s*(?:require|await import)\(`)

func (e *evidence) judgeInvalid(verdict *Classification) bool {
	if verdict.Reason = e.testIsBroken(); verdict.Reason == "" {
		return false
	}
	verdict.Type, verdict.SuggestedFix = TestInvalid, Fix{"correct this line of the test", changeTest}
	switch {
	case strings.Contains(verdict.Reason, "fixture"):
		verdict.Diagnosis, verdict.SuggestedFix.Action = MockOrFixture, "correct the mock or fixture"
	case strings.Contains(verdict.Reason, "imports"):
		verdict.SuggestedFix.Action = "correct the import, or install the package that provides it"
	case strings.Contains(verdict.Reason, "does not exist"):
		verdict.SuggestedFix.Action = "declare or import the name, or use the one that it was renamed to"
	}
	if !strings.Contains(e.message, "ReferenceError") && !strings.Contains(e.message, "Undefined variable") {
		verdict.Confidence = finding.Medium // the application may have lost what the test rightly expects
	}
	return true
}
