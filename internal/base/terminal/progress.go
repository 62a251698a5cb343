package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/testvet/testvet/internal/base/escape"
)

const (
	quietStart   = 400 * time.Millisecond // work that is over sooner shows no progress at all
	redrawPeriod = 100 * time.Millisecond
	barWidth     = 20
	eraseLine    = "\r\x1b[K"
)

// Progress is one line that is redrawn while long work lasts. It is safe for concurrent use,
// and a nil Progress does nothing.
type Progress struct {
	w       io.Writer
	started time.Time

	mu             sync.Mutex
	timer          *time.Timer
	label          string
	done, total    int
	drawn, stopped bool
}

// StartProgress shows progress on w, or returns nil if w is no terminal. A total of 0 means unknown.
func StartProgress(w io.Writer, label string, total int) *Progress {
	if !Is(w) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	p := &Progress{w: w, started: time.Now(), label: label, total: total}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(quietStart, p.draw)
	return p
}

// Set replaces what the line says.
func (p *Progress) Set(label string, done, total int) {
	p.locked(func() { p.label, p.done, p.total = label, done, total })
}

// Step counts one more item as done.
func (p *Progress) Step() { p.locked(func() { p.done++ }) }

// Stop erases the line. Call it before printing anything else.
func (p *Progress) Stop() {
	p.locked(func() {
		p.timer.Stop()
		if p.drawn {
			fmt.Fprint(p.w, eraseLine)
		}
		p.drawn, p.stopped = false, true
	})
}

func (p *Progress) locked(change func()) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func (p *Progress) draw() {
	p.locked(func() {
		if p.stopped {
			return
		}
		line := progressLine(p.label, p.done, p.total, time.Since(p.started))
		fmt.Fprint(p.w, eraseLine+runewidth.Truncate(line, Width(p.w)-1, "…"))
		p.drawn = true
		p.timer.Reset(redrawPeriod)
	})
}

func progressLine(label string, done, total int, elapsed time.Duration) string {
	count := ""
	if total > 0 {
		filled := barWidth * min(done, total) / total
		count = fmt.Sprintf("[%s%s] %d/%d ", strings.Repeat("=", filled), strings.Repeat(" ", barWidth-filled), done, total)
	} else if done > 0 {
		count = fmt.Sprintf("%d ", done)
	}
	return fmt.Sprintf("%s%s %s", count, elapsed.Truncate(time.Second), escape.Terminal(label))
}

// Width returns the number of columns of a terminal, or 80.
func Width(w io.Writer) int {
	if file, ok := underlying(w).(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}
