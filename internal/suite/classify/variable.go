package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

var (
	variableName = lazy.Regexp(variable)
	settingWords = lazy.Regexp(`(?i:env|config|\bset\b)|_(?:KEY|URL|URI|DSN|TOKEN|SECRET|HOST|PORT|PASSWORD|REGION|BUCKET)\b`)
	// readsEnv has no group for a name that is computed.
	readsEnv = lazy.Regexp(`(?:process|import\.meta)\.env\.(\w+)|(?:process\.env|os\.environ|\$_ENV|\$_SERVER)\[(?:["'](\w+)["']|[^\]]*)\]|` +
		`\b(?:[gG]etenv|LookupEnv|env)\((?:["'](\w+)["']|[^)]+)`)
	setsEnv    = lazy.Regexp(`Setenv\(|Unsetenv\(|stubEnv\(|putenv\(|(?:process\.env|\$_ENV|\$_SERVER)(?:\.\w+|\[.+\])? ?=[^=]|delete process\.env|unset\(\$_`)
	assignment = lazy.Regexp(`^(?:if |export |const |let |var )*([$\w]+(?:, \w+)?|\{[^{}]+\})(?:: [\w |]+)? :?= (.+)`)
	identifier = lazy.Regexp(`[$\w]+`)

	raises      = lazy.Regexp(`\bthrow\b|\.(?:Fatal|Error|Fail|fail)\w*\(|\bpanic\(|->fail\(`)
	presence    = lazy.Regexp(`toBeDefined|toBeTruthy|not\.toBeUndefined|assertNot(?:False|Empty|Null)|assertIsString|NotEmpty\(|\bassert(?:\.ok)?\(`)
	absentValue = lazy.Regexp(`(?i)(?:expected|received|got|actual)(?: has value)?:? +(?:undefined|"")|asserting that (?:false|null|'') |= "",|` +
		`KeyError|Invalid URL|parse URL from undefined|Undefined (?:array key|index)|(?:bool|false|null) (?:given|returned)`)
	readOfNothing = lazy.Regexp(`Cannot read properties of undefined \(reading '(\w+)'\)`)
	loadsSettings = lazy.Regexp(`(?i)env|config|load|init|boot`)
)

// isApplicationsOwnName tells "ORDER_ID is required" from a missing variable, by the function that says it.
func (e *evidence) isApplicationsOwnName(line string) bool {
	block := e.blockAt(e.top())
	return e.thrownByApplication() && block != nil && !settingWords().MatchString(line+" "+e.top().File) &&
		!strings.Contains(strings.ToLower(block.File.Source.Slice(block.Func().Span)), "env")
}

// controlsVariable reports whether the test sets or removes a variable itself, so that the machine has no say.
func (e *evidence) controlsVariable(name string) bool {
	return name != "" && slices.ContainsFunc(strings.Split(e.codeInReach(), "\n"), func(line string) bool {
		return setsEnv().MatchString(line) && (holdsWhole(line, name) || strings.Contains(line, "process.env = "))
	})
}

// unsetVariable names the environment variable whose absence the failing line ran into, or returns "".
func (e *evidence) unsetVariable() string {
	if e.Failure.TimedOut {
		return ""
	}
	step := e.guarded(e.top())
	name, spelling := e.variableIn(step)
	if spelling != "" && e.ranIntoAbsence(strings.ReplaceAll(step, spelling, mark)) {
		return cmp.Or(name, variableName().FindString(e.message), missingVariable)
	}
	if !isAssertion(e.Failure) && wantsSetting().MatchString(e.headline()) { // the test passed it to code that needs it
		if name := submatch(readsEnv().FindStringSubmatch(e.testCode())); settingWords().MatchString(name) {
			return name
		}
	}
	return ""
}

// mark stands for the variable's value in the failing step.
const (
	mark    = "§"
	nothing = `(?:""|''|false|null|undefined|0)`
)

var (
	passedOn   = lazy.Regexp(`[(,] ?` + mark)
	assertedOn = lazy.Regexp(`(?:expect|assert|require)[\w.]*\((?:[^()]*, )?(?:os\.)?` + mark)
	guardedBy  = lazy.Regexp(`(?:!|empty\(|!isset\(|` + nothing + ` ===? )(?:os\.)?` + mark + `|` +
		mark + `(?:\)* ===? ` + nothing + `|\); (?:!ok|\w+ == "")|\)? \?[?:] throw)`)
	wantsSetting = lazy.Regexp(`(?i)\b(?:is required|missing|must be (?:set|provided)|(?:not|no \w+) (?:set|provided))\b`)
)

func (e *evidence) ranIntoAbsence(step string) bool {
	switch member := submatch(readOfNothing().FindStringSubmatch(e.message)); {
	case member != "":
		return strings.Contains(step, mark+"."+member) || strings.Contains(step, mark+"!."+member)
	case strings.Contains(e.message, "expected string, got undefined"): // Playwright checks its arguments
		return passedOn().MatchString(step)
	case isAssertion(e.Failure) && slices.ContainsFunc(e.earlierLines(), mayLoadSettings):
		return false // the application should have set it
	case raises().MatchString(step):
		return guardedBy().MatchString(step) || isAssertion(e.Failure) && absentValue().MatchString(e.message)
	case isAssertion(e.Failure):
		return assertedOn().MatchString(step) && (presence().MatchString(step) || absentValue().MatchString(e.message))
	}
	return absentValue().MatchString(e.message)
}

func mayLoadSettings(line string) bool {
	return loadsSettings().MatchString(line) && !readsEnv().MatchString(line)
}

// variableIn finds the environment variable that the failing step reads, itself or through a name that
// a line above assigns. spelling is how the step writes it, and is empty if there is none.
func (e *evidence) variableIn(step string) (name, spelling string) {
	if read := readsEnv().FindStringSubmatch(step); read != nil {
		return submatch(read), read[0]
	}
	const lookBack = 200
	used := identifier().FindAllString(quotedText().ReplaceAllString(step, ""), -1)
	for top, line := e.top(), e.top().Line-1; line > max(0, top.Line-lookBack); line-- {
		assigned := assignment().FindStringSubmatch(e.code(results.Frame{File: top.File, Line: line}))
		if assigned == nil {
			continue
		}
		for _, local := range identifier().FindAllString(assigned[1], -1) {
			switch read := readsEnv().FindStringSubmatchIndex(assigned[2]); {
			case !slices.Contains(used, local):
			case strings.TrimSuffix(assigned[2], ";") == "process.env":
				return local, local
			case read != nil && !strings.Contains(assigned[2][:read[0]], "("): // not a result that was computed from it
				return submatch(readsEnv().FindStringSubmatch(assigned[2])), local
			default:
				used = slices.DeleteFunc(used, func(other string) bool { return other == local })
			}
		}
	}
	return "", ""
}

var quotedText = lazy.Regexp(`"[^"]*"|'[^']*'`)
