package classify

import (
	"regexp"
	"strings"

	"github.com/testvet/testvet/internal/results"
)

// symptom is a way in which the environment shows in a message.
type symptom struct {
	kind      Kind
	diagnosis Diagnosis
	component string
	system    func() *regexp.Regexp // words that only the system uses
	common    func() *regexp.Regexp // words that an application may use too; an assertion's do not count
	advice    string
}

const missingVariable = "environment variable"

// The first that fits decides: a browser that fails to start over a lock is a process conflict.
var symptoms = []symptom{
	{ProcessConflict, Configuration, "lock", pattern(`SingletonLock|ProcessSingleton|requestSingleInstanceLock|SQLITE_BUSY\b|\bEBUSY\b|text file busy`),
		pattern(`(?i)another (?:instance|process)\b.{0,40}\b(?:running|using|holds)|being used by another process|database is locked|user data directory is already in use|(?:unable|failed) to acquire (?:the )?lock`),
		"close the other instance that holds the lock, or give the tests a data folder of their own"},
	{ZombieProcess, Configuration, "leftover process", pattern(`<defunct>|\bESRCH\b`),
		pattern(`(?i)\b(?:zombie|orphaned|leftover|stale) (?:\w+ )?(?:process|pid ?file)|server is already running|pid ?file (?:already )?exists|process .{0,30}is still running`),
		"end the process that an earlier run left behind, and make the tests stop what they start"},
	{PortConflict, Configuration, "port", pattern(`EADDRINUSE|bind: address already in use|is already used, make sure that nothing is running|Only one usage of each socket address`),
		pattern(`(?i)address already in use|port \d+ is (?:already )?in use|port is already allocated`),
		"free the port, or let the server take any free one (port 0)"},
	{NativeAppBootstrap, Configuration, "browser or application", pattern(
		`browserType\.launch\w*:|[eE]lectron\.launch:|Failed to launch the browser|Process failed to launch|Missing X server|cannot open display|` +
			`error while loading shared libraries|NODE_MODULE_VERSION|Could not locate the bindings file|Electron failed to install|` +
			`session not created|Invalid path to Chromedriver|Cypress (?:failed to start|binary is missing|executable not found)|No version of Cypress is installed`), nil,
		"install the browser or application with its system libraries (for Playwright: `playwright install --with-deps`); on a server, give it a display with xvfb-run"},
	{ExternalService, Configuration, "service", pattern(
		`\bE(?:CONNREFUSED|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH)\b|connect ETIMEDOUT|net::ERR_(?:CONNECTION_(?:REFUSED|TIMED_OUT)|NAME_NOT_RESOLVED|INTERNET_DISCONNECTED|ADDRESS_UNREACHABLE)|` +
			`NS_ERROR_CONNECTION_REFUSED|dial (?:tcp|udp|unix)\w*[ :].*(?:refused|no such host|i/o timeout|unreachable|no such file|misbehaving)|SQLSTATE\[\w+\] \[(?:2002|1045|1049|7)\]|` +
			`cURL error (?:6|7)\b|getaddrinfo\b.*failed|Can't reach database server|Mongo\w*ServerSelectionError|Cannot connect to the Docker daemon|` +
			`working container runtime|password authentication failed for user|config\.webServer|Cypress failed to verify that your server is running|\[Errno 111\]`),
		pattern(`(?i)connection refused|could not resolve host|no such host|name or service not known|could not connect to server|actively refused`),
		"start the service that the test connects to, or point the test at one that is running"},
	{FileSystem, Configuration, "file system", pattern(
		`\bE(?:ACCES|PERM|NOSPC|MFILE|NFILE|ROFS|DQUOT)\b|(?i:no space left on device|too many open files|read-only file system|disk quota exceeded)|` +
			`\b(?:open|mkdir|stat|remove|unlinkat|rename|chmod|fork/exec) \S+: permission denied|(?:open stream|mkdir\(\)|\[Errno 13\]):? Permission denied`), nil,
		"check the path's permissions, the free disk space and the limit on open files"},
	{"", ORMClient, "generated database client", pattern(`@prisma/client did not initialize|\.prisma/client|prisma generate|generated/prisma`), nil,
		"generate the client with `prisma generate`, which --fix does"},
	{"", DatabaseOrState, "database schema", pattern(
		`no such table|relation "[^"]+" does not exist|Base table or view not found|table \S+ does not exist in the current database|ER_NO_SUCH_TABLE|Table '[^']+' doesn't exist`), nil,
		"run the migrations against the testing database, which --fix does"},
	{"", ImportResolution, "dependencies", pattern(
		`missing go\.sum entry|updates to go\.mod needed|inconsistent vendoring|go\.mod requires go >=|is not installed; run|are not installed; run|is not on the PATH|` +
			`is in neither vendor/bin|Godot was not found|spawn\w* \S+ ENOENT|executable file not found|could not find driver|MISSING DEPENDENCY`), nil,
		"install what is missing"},
	{"", Configuration, missingVariable, pattern(`No application encryption key`), pattern(
		`(?i:env(?:ironment)?[ _-]?var(?:iable)?s?\b.{0,80}\b(?:not set|not defined|undefined|missing|required|not found|empty|must be set|unset)|` +
			`(?:missing|required|invalid|undefined|unset) (?:required )?env(?:ironment)?[ _-]?var)|` +
			`\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+["'\x60]? (?:is not set|not set|must be set|is required|is missing)|process\.env\.\w+ is (?:not|undefined)|(?i:missing env)\b`),
		"set it for the tests, in the shell or in the test env file"},
}

// Environment reports whether the environment explains a failure, judged by its message alone.
// The kind is empty for one that no command can cure.
func Environment(failure results.Failure) (Kind, bool) {
	if found, _ := findSymptom(failure, ""); found != nil {
		return found.kind, true
	}
	return "", false
}

// findSymptom also returns the line that shows it. Words that stand in the test's own code are
// an expected value or a mocked error, not the environment's.
func findSymptom(failure results.Failure, code string) (*symptom, string) {
	asserted := isAssertion(failure)
	text := observed(failure.Message, asserted)
	for i := range symptoms {
		candidate := &symptoms[i]
		expressions := []*regexp.Regexp{candidate.system()}
		if candidate.common != nil && !asserted {
			expressions = append(expressions, candidate.common())
		}
		for _, expression := range expressions {
			for _, at := range expression.FindAllStringIndex(text, 8) {
				if candidate.component == missingVariable || !strings.Contains(code, text[at[0]:at[1]]) {
					return candidate, lineAround(text, at[0])
				}
			}
		}
	}
	return nil, ""
}

var (
	assertionWords = pattern(`^(?:\w*Assertion\w*|TestingLibraryElementError|Failed asserting|(?:Error: )?(?:expect[.(]|Unable to find |Timed out \d+ms waiting for expect)|assert )|` +
		`(?m)^\s*(?:Expected(?: \w+)?|expected|Error Trace):|[,;:(]\s*(?:want|wanted|expected)\b|\bwant:|(?i:^expected\b.*\bgot\b)`)
	unexpectedError = pattern(`Received unexpected error|promise rejected .* instead of resolving|Received promise rejected|(?i:(?:want|expected) (?:nil|<nil>|no error))|wantErr`)
	expectedLine    = pattern(`(?m)^\s*(?:Expected(?: \w+)?\s*:|expected\s*:|want\s*:|Locator:|-).*$`)
	expectedValue   = pattern(`(?m)(?:\b(?:want|wanted)\b|[,;] expected\b| to (?:be|equal|deeply equal|strictly equal|include|contain|match|throw|have)\b|` +
		` (?:is identical to|matches expected|contains|does not contain|with (?:the text|a name))\b|(?i:^expected (?:error )?["'])).*?(\b(?:got|but)\b|$)`)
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
