package classify

import (
	"testing"

	"github.com/testvet/testvet/internal/runner/ingest/results"
)

func TestEnvironmentKinds(t *testing.T) {
	for message, want := range map[string]Kind{
		"Error: listen EADDRINUSE: address already in use :::3000":                                   PortConflict,
		"listen tcp :8080: bind: address already in use":                                             PortConflict,
		"Error: http://localhost:4173 is already used, make sure that nothing is running on the url": PortConflict,
		"TypeError: fetch failed\n[cause]: Error: connect ECONNREFUSED ::1:5432":                     ExternalService,
		"Load() error = dial tcp [::1]:6379: connect: connection refused, want nil":                  ExternalService,
		"Error Trace: a_test.go:9\nError: Received unexpected error:\n  connection refused":          ExternalService,
		"PDOException: SQLSTATE[HY000] [2002] No such file or directory":                             ExternalService,
		"AssertionError: expected 'connect ECONNREFUSED 127.0.0.1:80' to be 'ok'":                    ExternalService,
		"Error: browserType.launch: Executable doesn't exist at /opt/chrome":                         NativeAppBootstrap,
		"Error: browserType.launch: closed\nFailed to create a ProcessSingleton for your profile":    ProcessConflict,
		"Error: a stale Electron process from an earlier run holds the window":                       ZombieProcess,
		"open /var/spool/out.csv: permission denied":                                                 FileSystem,
		"Error: ENOSPC: no space left on device, write":                                              FileSystem,
		"Error: Missing required environment variable: MAIL_HOST":                                    "",
		"Error: Request failed with status code 503":                                                 ExternalService,
		`Error: expected 200 "OK", got 429 "Too Many Requests"`:                                      ExternalService,
		"status = 503, want 200":                                                         ExternalService,
		"Error: You have exceeded a secondary rate limit":                                ExternalService,
		"Error: The application is already running":                                      ProcessConflict,
		"Error: Electron failed to start":                                                NativeAppBootstrap,
		"Error: the file ledger.xlsx is locked":                                          FileSystem,
		"TypeError: fetch failed":                                                        ExternalService,
		"cannot reach it: Connection refused\nFailed asserting that false is not false.": ExternalService,
		"java.net.UnknownHostException: db":                                              ExternalService,
		"SMTP is not set":                                                                "",
		"Error: Please configure MAILER in your environment":                             "",
		"required key MAIL_HOST missing value":                                           "",
		"MAIL_HOST must be set":                                                          "",
		"Error: @prisma/client did not initialize yet":                                   "",
	} {
		if kind, ok := Environment(results.Failure{Message: message}); !ok || kind != want {
			t.Errorf("%q: got %q, %v; want %q", message, kind, ok, want)
		}
	}
}

func TestWordsOfTheTestAreNotTheEnvironment(t *testing.T) {
	for _, message := range []string{
		"AssertionError: expected 'busy' to be 'EADDRINUSE'\n\nExpected: \"EADDRINUSE\"\nReceived: \"busy\"",
		"AssertionError: expected [Function] to throw error including 'ECONNREFUSED' but got 'bad input'",
		"Error: expect(received).toThrow(expected)\n\nExpected substring: \"EACCES\"\nReceived function did not throw",
		`Describe() = "down", want "dial tcp 10.0.0.1:80: connection refused"`,
		`Describe() = "connection refused", want "down"`,
		"Failed asserting that two strings are identical.\n--- Expected\n+++ Actual\n@@ @@\n-'ENOSPC'\n+'full'",
		"Failed asserting that 'full' contains \"No space left on device\".",
		"TestingLibraryElementError: Unable to find an element with the text: ECONNREFUSED",
		"TimeoutError: locator.click: Timeout 500ms exceeded.\nCall log:\n  - waiting for getByText('Connection refused')",
		`["ok"] expected to equal ["ECONNREFUSED"]:`,
		"Expecting:\n 'ECONNREFUSED'\n but was\n 'ok'",
		"AssertionError: assert 'ok' == 'ECONNREFUSED'",
		"Error: permission denied for role guest",
		"ReferenceError: MAX_SIZE is not defined",
		`Error: expected 429 "Too Many Requests", got 200 "OK"`,
		"expected status 503, got 200",
		"AssertionError: expected 'ok' to be 'rate limit exceeded'",
		"AssertionError: expected 503 to be 500",
		"Error: the account is locked",
		"Error: the import is already running",
		"Error: port must be a number",
	} {
		if kind, ok := Environment(results.Failure{Message: message}); ok {
			t.Errorf("%q was taken for the environment (%q)", message, kind)
		}
	}
}

func TestAFailureInTheTestsOwnWordsCanBeTheEnvironment(t *testing.T) {
	failure := results.Failure{Type: `PHPUnit\Framework\AssertionFailedError`, Message: "no listener: Address already in use"}
	if kind, _ := Environment(failure); kind != PortConflict {
		t.Errorf("got %q", kind)
	}
}
