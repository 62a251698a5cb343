package runner

import (
	"regexp"
	"strings"
	"sync"
)

// tailSize is how much of a runner's output is kept. The reports hold the results; the end of
// the console only explains a run that has none.
const tailSize = 256 << 10

type tail struct {
	mutex sync.Mutex
	kept  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.kept = append(t.kept, data...); len(t.kept) > 2*tailSize {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-tailSize:]...)
	}
	return len(data), nil
}

var colorCodes = pattern(`\x1b\[[0-9;?]*[A-Za-z]`)

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return colorCodes().ReplaceAllString(strings.ToValidUTF8(strings.ReplaceAll(string(t.kept), "\r\n", "\n"), "?"), "")
}

func lastLines(text string, count int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}

// pattern compiles on first use, so that other commands start fast.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
