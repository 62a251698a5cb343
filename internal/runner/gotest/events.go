package gotest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

type event struct {
	Time            time.Time `json:",omitzero"`
	Action, Package string
	Test, Output    string  `json:",omitempty"`
	Elapsed         float64 `json:",omitempty"`
}

// frameMark starts the lines that the testing package itself prints under -test.v=test2json.
const frameMark = "\x16"

var actions = map[string]string{
	"=== RUN": "run", "=== PAUSE": "pause", "=== CONT": "cont", "=== NAME": "", "--- PASS:": "pass", "--- FAIL:": "fail", "--- SKIP:": "skip",
}

// events turns what a test binary printed into the events of `go test -json`. Starting go's own
// converter would take longer than most tests.
func events(importPath string, started time.Time, printed []byte, passed bool) []byte {
	var stream bytes.Buffer
	encoder := json.NewEncoder(&stream)
	emit := func(e event) {
		e.Package = importPath
		_ = encoder.Encode(e) // a buffer takes all
	}
	emit(event{Action: "start", Time: started})
	current := ""
	for i, part := range strings.Split(strings.NewReplacer("\x0e", "", "\x0f", "").Replace(string(printed)), frameMark) {
		frame, rest, _ := strings.Cut(part, "\n")
		if i == 0 {
			frame, rest = "", part
		}
		words := append(strings.Fields(frame), "", "", "")
		action, isOfTest := actions[words[0]+" "+words[1]]
		switch {
		case isOfTest:
			current = words[2]
			seconds, _ := strconv.ParseFloat(strings.Trim(words[3], "(s)"), 64) // only a result has them
			if action != "" {
				emit(event{Action: action, Test: current, Elapsed: seconds})
			}
			if action == "run" || action == "" || action == "pass" && rest == "" {
				frame = ""
			}
		case frame == "PASS" || frame == "FAIL":
			current = ""
		}
		if frame != "" {
			rest = frame + "\n" + rest
		}
		if rest != "" {
			emit(event{Action: "output", Test: current, Output: rest})
		}
	}
	emit(event{Action: map[bool]string{true: "pass", false: "fail"}[passed]})
	return stream.Bytes()
}

// accessLog is where a test binary lists the files that it has opened, as it does for go's cache.
const accessLog = "access.log"

// coarseStamps allows for file systems whose clock lags.
const coarseStamps = 20 * time.Millisecond

// onlyRead reports whether the log shows nothing but temporary folders of the tests' own, and files
// that are older than the run. To listen opens a file under /proc, and to start a program looks at it.
func onlyRead(log, folder string, since time.Time) bool {
	text, err := os.ReadFile(log)
	if err != nil {
		return false
	}
	for line := range strings.Lines(string(text)) {
		operation, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if operation == "#" || operation == "getenv" || strings.HasPrefix(file, filepath.Join(os.TempDir(), "Test")) || filepath.Clean(file) == filepath.Clean(os.TempDir()) {
			continue
		}
		if !filepath.IsAbs(file) {
			file = filepath.Join(folder, file)
		}
		info, err := os.Stat(file)
		if err != nil || operation == "chdir" || info.ModTime().After(since.Add(-coarseStamps)) || strings.HasPrefix(file, "/proc/") || !info.IsDir() && info.Mode()&0o111 != 0 {
			return false
		}
	}
	return true
}
