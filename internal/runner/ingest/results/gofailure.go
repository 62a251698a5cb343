package results

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
)

var (
	goFraming     = lazy.Regexp(`^\s*(?:=== (?:RUN|PAUSE|CONT|NAME|ATTR) |--- (?:FAIL|PASS|SKIP): )|^(?:FAIL|PASS)(?:\t|$)|^coverage: |^exit status \d+$|^-test\.shuffle \d+$|^program not built with -cover$`)
	goLogLine     = lazy.Regexp(`^\s+((?:[A-Za-z]:)?[^:\t]+\.go):(\d+): ?(.*)$`)
	goFrame       = lazy.Regexp(`^\s+(?:Error Trace:\s+)?((?:[A-Za-z]:)?[^:\t]+\.go):(\d+)(?: \+0x.*)?$`)
	goRecovered   = lazy.Regexp(` \[recovered(?:, repanicked)?\]`)
	goServerPanic = lazy.Regexp(`http: panic serving \S+ (.+)\n((?s).*?)\ncreated by `)
	goInit        = lazy.Regexp(`\.init(?:\.\d+)?$`)
	goBuildLine   = lazy.Regexp(`^(?:vet: )?((?:[A-Za-z]:)?[^:]+\.go):(\d+)(?::(\d+))?: `)
)

// goCrashStart returns where a panic or a fatal error starts in a test's output, or -1.
func goCrashStart(output string) int {
	if !strings.Contains(output, "\ngoroutine ") {
		return -1
	}
	if at := strings.Index("\n"+output, "\npanic: "); at >= 0 {
		return at
	}
	return strings.Index("\n"+output, "\nfatal error: ")
}

func parseGoFailure(output, testName string) Failure {
	at := goCrashStart(output)
	if at < 0 {
		return parseGoLog(output)
	}
	message, _, _ := strings.Cut(plain(output[at:]), "\n\n")
	before := parseGoLog(output[:at])
	return Failure{
		Message:  strings.TrimSpace(goRecovered().ReplaceAllString(message, "")),
		Text:     plain(output),
		Stack:    goFrames(goroutineOf(output[at:], testName)),
		TimedOut: timeLimit().MatchString(message),
		Logged:   append([]Failure{before}, before.Logged...),
	}
}

// parseGoLog takes the last logged entry as the reason, since t.Log and t.Error look alike.
func parseGoLog(output string) Failure {
	text := plain(output)
	var entries []Failure
	var lines []string
	var place []Frame
	for line := range strings.SplitSeq(text, "\n") {
		if m := goLogLine().FindStringSubmatch(line); m != nil {
			if place != nil {
				entries = append(entries, goLogEntry(lines, place))
			}
			lines, place = []string{m[3]}, []Frame{{File: strings.TrimSpace(m[1]), Line: atoi(m[2])}}
		} else if !goFraming().MatchString(line) && (place == nil || strings.HasPrefix(line, "     ")) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	failure := goLogEntry(lines, place)
	slices.Reverse(entries)
	failure.Text, failure.Logged = text, slices.Clone(entries[:min(len(entries), maxLogged)])
	if _, race, found := strings.Cut(text, "WARNING: DATA RACE"); found && strings.Contains(failure.Message, "race detected") {
		race, _, _ = strings.Cut(race, "\n\nGoroutine ")
		failure.Stack = goFrames(race)
	}
	addServerPanic(&failure)
	return failure
}

// addServerPanic explains the EOF that a client gets when its handler panics, which net/http only logs.
func addServerPanic(failure *Failure) {
	crash := goServerPanic().FindStringSubmatch(failure.Text)
	if crash == nil || !strings.HasSuffix(failure.Message, "EOF") {
		return
	}
	failure.Message = "panic: " + crash[1] + "\nin the HTTP handler, so the client got: " + failure.Message
	frames := slices.DeleteFunc(goFrames(crash[2]), func(frame Frame) bool { return strings.HasSuffix(frame.File, "_test.go") })
	failure.Stack = append(frames, failure.Stack...)
}

// maxLogged is how far back a failure is looked for among a test's log entries.
const maxLogged = 20

func goLogEntry(lines []string, place []Frame) Failure {
	failure := Failure{Message: cmp.Or(strings.TrimSpace(strings.Join(lines, "\n")), noReason), Stack: place}
	if _, trace, found := strings.Cut(failure.Message, "Error Trace:"); found {
		// testify starts with the stack, and ends with the name of the test.
		trace, reason, _ := strings.Cut(trace, "\nError:")
		reason, rest, _ := strings.Cut(reason, "\nTest:")
		_, rest, _ = strings.Cut(rest, "\n")
		failure.Message = cmp.Or(strings.TrimSpace(reason+"\n"+rest), failure.Message)
		failure.Stack = append(goFrames(strings.ReplaceAll(trace, "\n", "\n\t")), failure.Stack...)
	}
	if crash, dump, found := strings.Cut(failure.Message, "\ngoroutine "); found && strings.HasPrefix(crash, "test panicked: ") {
		// testify's suites recover, and log the stack.
		failure.Message, failure.Stack = "panic: "+strings.TrimPrefix(crash, "test panicked: "), goFrames(strings.ReplaceAll(dump, "\n", "\n\t"))
	}
	return failure
}

// goroutineOf picks the test's goroutine from the dump of a timeout, and otherwise the one that crashed.
func goroutineOf(crash, testName string) string {
	goroutines := strings.Split(crash, "\ngoroutine ")
	if len(goroutines) < 2 {
		return ""
	}
	if function, _, isSubtest := strings.Cut(testName, "/"); strings.HasPrefix(crash, "panic: test timed out") {
		marks := []string{"." + function + "("}
		if isSubtest {
			marks = []string{"." + function + ".func", marks[0]}
		}
		for _, mark := range marks {
			for _, goroutine := range goroutines[1:] {
				if strings.Contains(goroutine, mark) {
					return goroutine
				}
			}
		}
	}
	return goroutines[1]
}

func goFrames(dump string) []Frame {
	var frames []Frame
	function := ""
	for line := range strings.SplitSeq(plain(dump), "\n") {
		if m := goFrame().FindStringSubmatch(line); m != nil {
			frames = append(frames, Frame{Function: function, File: strings.TrimSpace(m[1]), Line: atoi(m[2])})
			function = ""
		} else if arguments := strings.LastIndexByte(line, '('); arguments > 0 && strings.HasSuffix(line, ")") {
			function = strings.TrimSpace(line[:arguments])
		}
	}
	return frames
}

func parseGoBuildFailure(output string) Failure {
	failure := Failure{Text: plain(output)}
	var message []string
	for line := range strings.SplitSeq(failure.Text, "\n") {
		if m := goBuildLine().FindStringSubmatch(line); m != nil {
			failure.Stack = append(failure.Stack, Frame{File: m[1], Line: atoi(m[2]), Column: atoi(m[3])})
		}
		if !strings.HasPrefix(line, "# ") && !goFraming().MatchString(line) {
			message = append(message, line)
		}
	}
	failure.Message = cmp.Or(dedent(message), "the package did not build")
	return failure
}

// withoutGoFraming leaves what a test itself printed and logged.
func withoutGoFraming(output string) string {
	if at := goCrashStart(output); at >= 0 {
		output = output[:at]
	}
	var own strings.Builder
	for line := range strings.Lines(output) {
		if !goFraming().MatchString(strings.TrimSuffix(line, "\n")) {
			own.WriteString(line)
		}
	}
	return own.String()
}
