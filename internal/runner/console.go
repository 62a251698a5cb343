package runner

import (
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/base/lazy"
)

// tailSize is how much of a runner's output is kept. The reports hold the results; the end of
// the console only explains a run that has none.
const tailSize = 256 << 10

// Console keeps the end of what a program prints.
type Console struct {
	mutex sync.Mutex
	kept  []byte
}

func (t *Console) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.kept = append(t.kept, data...); len(t.kept) > 2*tailSize {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-tailSize:]...)
	}
	return len(data), nil
}

var colorCodes = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]`)

func (t *Console) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return Plain(string(t.kept))
}

// Plain returns printed text without colours.
func Plain(printed string) string {
	return colorCodes().ReplaceAllString(strings.ToValidUTF8(strings.ReplaceAll(printed, "\r\n", "\n"), "?"), "")
}

// LastLines returns the end of a text.
func LastLines(text string, count int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}

// Cause cuts the part out of a console log that most likely says why a runner failed.
func Cause(console string, markers []string) string {
	const enough = 30
	for _, marker := range markers {
		at := strings.Index(console, marker)
		if at < 0 {
			continue
		}
		lines := strings.Split(console[at:], "\n")
		lines[0] = strings.TrimRight(lines[0], "⎯ ")
		if end := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "⎯") }); end > 0 {
			lines = lines[:end]
		}
		return strings.Join(lines[:min(len(lines), enough)], "\n")
	}
	return LastLines(console, enough/2)
}
