package classify

import (
	"regexp"

	"github.com/testvet/testvet/internal/base/lazy"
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

// Schema is the component of a failure for which a table is missing.
const Schema = "database schema"

const (
	missingVariable = "environment variable"
	busyService     = "busy service"
	dependencies    = "dependencies"
)

// variable is a name such as DATABASE_URL.
const variable = `\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b`

// The first that fits decides: a browser that fails to start over a lock is a process conflict.
var symptoms = []symptom{
	{ProcessConflict, Configuration, "lock", lazy.Regexp(`SingletonLock|ProcessSingleton|requestSingleInstanceLock|SQLITE_BUSY\b|\bEBUSY\b|text file busy`),
		lazy.Regexp(`(?i)another (?:instance|process)\b.{0,40}\b(?:running|using|holds)|being used by another process|database is locked|user data directory is already in use|(?:unable|failed) to acquire (?:the )?lock|` +
			`\b(?:app|application|instance|electron|browser|program|\w+\.exe)\b.{0,20} already running|(?:single|second)[ -]instance (?:lock|detected|is|was)|lock ?file\b.{0,80}\b(?:exists|is held|in use)|\.lock\W+(?:file )?(?:already )?exists`),
		"close the other instance that holds the lock, or give the tests a data folder of their own"},
	{ZombieProcess, Configuration, "leftover process", lazy.Regexp(`<defunct>|\bESRCH\b`),
		lazy.Regexp(`(?i)\b(?:zombie|orphaned|leftover|stale) (?:\w+ )?(?:process|pid ?file)|server is already running|pid ?file (?:already )?exists|process .{0,30}is still running`),
		"end the process that an earlier run left behind, and make the tests stop what they start"},
	{PortConflict, Configuration, "port", lazy.Regexp(`EADDRINUSE(?:: address already in use \S+)?|bind: address already in use|is already used, make sure that nothing is running|Only one usage of each socket address`),
		lazy.Regexp(`(?i)address already in use|port \d+ is (?:already )?in use|port is already allocated`),
		"free the port, or let the server take any free one (port 0)"},
	{NativeAppBootstrap, Configuration, "browser or application", lazy.Regexp(
		`browserType\.launch\w*:|[eE]lectron\.launch:|Failed to launch the browser|Process failed to launch|Missing X server|cannot open display|` +
			`error while loading shared libraries|NODE_MODULE_VERSION|Could not locate the bindings file|Electron failed to install|` +
			`session not created|Invalid path to Chromedriver|Cypress (?:failed to start|binary is missing|executable not found)|No version of Cypress is installed`),
		lazy.Regexp(`(?i)\b(?:app|application|browser|electron|chrom\w+|firefox|process) (?:launch (?:failed|timed out)|failed to (?:launch|start))|\blaunch failed|(?:failed|unable) to launch\b|could not launch\b`),
		"install the browser or application with its system libraries (for Playwright: `playwright install --with-deps`); on a server, give it a display with xvfb-run"},
	{ExternalService, Configuration, "service", lazy.Regexp(
		`\bE(?:CONNREFUSED|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH)\b(?: \S+[.:]\w+)?|connect ETIMEDOUT|` +
			`net::ERR_(?:CONNECTION_(?:REFUSED|TIMED_OUT)|NAME_NOT_RESOLVED|INTERNET_DISCONNECTED|ADDRESS_UNREACHABLE)|` +
			`NS_ERROR_CONNECTION_REFUSED|dial (?:tcp|udp|unix)\w*[ :].*(?:refused|no such host|i/o timeout|unreachable|no such file|misbehaving)|SQLSTATE\[\w+\] \[(?:2002|1045|1049|7)\]|` +
			`cURL error (?:6|7)\b|getaddrinfo\b.*failed|Can't reach database server|Mongo\w*ServerSelectionError|Cannot connect to the Docker daemon|` +
			`working container runtime|password authentication failed for user|config\.webServer|Cypress failed to verify that your server is running|\[Errno 111\]|` +
			`UnknownHostException|Can't connect to (?:local )?MySQL server|Temporary failure in name resolution`),
		lazy.Regexp(`(?i)connection refused|could not resolve host|no such host|name or service not known|could not connect to server|actively refused|TypeError: fetch failed`),
		"start the service that the test connects to, or point the test at one that is running"},
	{ExternalService, Configuration, busyService, lazy.Regexp(
		`(?i)\b503\W{1,3}Service (?:Temporarily )?Unavailable|\b429\W{1,3}Too Many Requests|\b(?:HTTP(?:/[\d.]+| ?error)?|status(?:[ _]?code)?(?: of)?|respon(?:se|ded with)(?: code)?)"?[ :=(]{1,3}(?:503|429)\b`),
		lazy.Regexp(`(?i)service (?:is )?(?:temporarily )?unavailable|too many requests|rate[ _-]?limit(?:ed\b|\w*[ _](?:\w+ )?(?:exceeded|reached|hit)|Error|Exceeded)|(?:exceeded|hit) (?:\w+ ){0,3}rate limit|^(?:\w*Error: )?(?:503|429)\b`),
		"wait until the service takes requests again, or give the tests a stand-in for it"},
	{FileSystem, Configuration, "file system", lazy.Regexp(
		`\bE(?:ACCES|PERM|NOSPC|MFILE|NFILE|ROFS|DQUOT)\b|(?i:no space left on device|too many open files|read-only file system|disk quota exceeded)|` +
			`\b(?:open|mkdir|stat|remove|unlinkat|rename|chmod|fork/exec) \S+: permission denied|(?:open stream|mkdir\(\)|\[Errno 13\]):? Permission denied`),
		lazy.Regexp(`(?i)\b(?:file|directory|folder|resource)\b.{0,80} is locked|\blocked by another|resource busy or locked|sharing violation|(?:could not|cannot|unable to|failed to) lock (?:the )?(?:\w+ )?file`),
		"check the path's permissions, the free disk space and the limit on open files"},
	{"", ORMClient, "generated database client", lazy.Regexp(`@prisma/client did not initialize|\.prisma/client|prisma generate|generated/prisma`), nil,
		"generate the client with `prisma generate`, which --fix does"},
	{"", DatabaseOrState, Schema, lazy.Regexp(
		`no such table|relation "[^"]+" does not exist|Base table or view not found|table \S+ does not exist in the current database|ER_NO_SUCH_TABLE|Table '[^']+' doesn't exist`), nil,
		"run the migrations against the testing database; for Prisma and Laravel, --fix does"},
	{"", ImportResolution, dependencies, lazy.Regexp(
		`missing go\.sum entry|updates to go\.mod needed|inconsistent vendoring|go\.mod requires go >=|is not installed; run|are not installed; run|is not on the PATH|` +
			`is in neither vendor/bin|Godot was not found|spawn\w* \S+ ENOENT|executable file not found|could not find driver|MISSING DEPENDENCY|` +
			`\bsh: (?:\d+: )?\S+: (?:command )?not found|Class "(?:Redis|Memcached|Imagick|ZipArchive|DOMDocument|PDO|SQLite3|mysqli|SoapClient|NumberFormatter)" not found|` +
			`Call to undefined function [\w\\]*?\b(?:curl_|mb_|mysqli_|pg_|gmp_|sodium_|openssl_|simplexml_|apcu_|imagecreate|bc(?:add|sub|mul|div|comp))`), nil,
		"install what is missing"},
	{"", Configuration, missingVariable, lazy.Regexp(`No application encryption key`), lazy.Regexp(
		`(?i:env(?:ironment)?[ _-]?var(?:iable)?s?\b.{0,80}\b(?:not set|not defined|undefined|missing|required|not found|empty|must be set|unset)|` +
			`(?:missing|required|invalid|undefined|unset) (?:required )?env(?:ironment)?[ _-]?var|\b(?:set|define|export|provide) (?:the )?\S+ env(?:ironment)?[ _-]?var)|` +
			variable + `["'\x60]? (?:(?:is|was) )?(?:not set|unset|not configured|not provided|must be (?:set|defined|provided)|is (?:required|missing|empty)|missing\b)|` +
			`Configuration key "` + variable + `" does not exist|\b[A-Z]{3,} (?:is )?(?:not set|unset|must be set)\b|(?i:\b(?:set|configure|define|missing)\b.{0,40} (?:in|from) (?:the |your )?(?:environment|\.env)\b)|` +
			`\b(?:[mM]issing|[sS]et):? ["'\x60$]?` + variable + `|process\.env\.\w+ is (?:not|undefined)|(?i:missing env)\b`),
		"set it for the tests, in the shell or in the test env file"},
}
