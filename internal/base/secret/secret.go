// Package secret keeps passwords, tokens and keys out of what testvet prints and stores.
package secret

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
)

const (
	hidden = "***"
	// A shorter value would match ordinary words and numbers.
	minLength = 6
	// Assertions cut long values short, so this much of a value's start is enough to know it by.
	knownBy = 16
)

// Masker replaces secrets with "***". It never changes, and a nil Masker masks nothing.
type Masker struct {
	forms []form
	root  string
	names string // of the project's files and folders, and the path of its root
}

// form is one spelling of a secret.
type form struct {
	text     string
	isWord   bool // it may well be the name of something else, as "checkout" and "shop_2024" may
	isInPath bool // a file or folder of the project has it in its name
}

// role says what a text is, and so what in it only looks like a secret.
type role int

const (
	prose    role = iota
	command       // its bare words may be files
	identity      // a test's name, or a fixed word such as a tier
	place         // a path or a hash
)

// urlPassword also finds a password that was made up while the tests ran.
var urlPassword = lazy.Regexp(`(://[^\s/:@"'<>]*:)[^\s/@"'<>$][^\s/@"'<>]*@`)

// Mask returns a message or a log without the secrets. Paths in it stay as they are.
func (m *Masker) Mask(text string) string { return m.mask(text, prose) }

// MaskCommand is Mask for a command line, where it also hides what With would learn from it.
func (m *Masker) MaskCommand(line string) string { return m.With(line).mask(line, command) }

// MaskCode overwrites the secrets that could be nothing else, and leaves all other text at its offset.
func (m *Masker) MaskCode(code string) string {
	masked := []byte(code)
	for _, span := range m.find(code, identity) {
		for at := span[0]; at < span[1]; at++ {
			if masked[at] != '\n' {
				masked[at] = '*'
			}
		}
	}
	return string(masked)
}

func (m *Masker) find(text string, as role) (spans [][2]int) {
	for i := 0; m != nil && i < len(m.forms); i++ {
		if form := m.forms[i]; as != identity || !form.isWord && !form.isInPath {
			spans = form.find(text, as, spans)
		}
	}
	return spans
}

func (m *Masker) mask(text string, as role) string {
	if m == nil || as == place {
		return text
	}
	if spans := m.find(text, as); len(spans) > 0 {
		slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
		var masked strings.Builder
		done := 0
		for _, span := range spans {
			if span[0] >= done {
				masked.WriteString(text[done:span[0]] + hidden)
			}
			done = max(done, span[1])
		}
		text = masked.String() + text[done:]
	}
	if as != identity && strings.Contains(text, "://") && strings.Contains(text, "@") {
		text = urlPassword().ReplaceAllString(text, "${1}"+hidden+"@")
	}
	return text
}

func (f form) find(text string, as role, spans [][2]int) [][2]int {
	start := f.text[:min(len(f.text), knownBy)]
	for end := 0; ; {
		at := strings.Index(text[end:], start)
		if at < 0 {
			return spans
		}
		at += end
		end = at + len(start)
		for end-at < len(f.text) && end < len(text) && text[end] == f.text[end-at] {
			end++
		}
		if f.isMeant(text[:at], text[at:end], text[end:], as) {
			spans = append(spans, [2]int{at, end})
		}
	}
}

var (
	fileEnding = lazy.Regexp(`^[\w./\\@-]*\.[a-z]{1,6}\b`)
	secretFlag = lazy.Regexp(`(?i)--[\w-]*(?:pass(?:word)?|token|secret|key) +["']?$`)
)

// isMeant tells the secret from a longer word, another address or a path that has the same letters.
func (f form) isMeant(before, match, after string, as role) bool {
	isCut := strings.HasPrefix(after, "…") || strings.HasPrefix(after, "...")
	if match != f.text && !isCut && (f.isWord || strings.Contains(match, "://")) {
		return false
	}
	if !f.isWord && !f.isInPath {
		return true
	}
	const longestPath = 512
	before, after = before[max(0, len(before)-longestPath):], after[:min(len(after), longestPath)]
	token := before[strings.LastIndexAny(before, " \t\n\"'`(<[=,")+1:]
	switch {
	case strings.HasSuffix(before, "="), strings.HasSuffix(before, ":"), strings.HasSuffix(before, `='`), strings.HasSuffix(before, `="`):
		return !f.isInPath || !strings.HasPrefix(after, "/")
	case token == "-p", secretFlag().MatchString(before), strings.Contains(token, "://") && !strings.HasPrefix(token, "file:"):
		return true
	case f.isInPath && (as == command || strings.ContainsAny(token, `/\`) || strings.HasPrefix(after, "/")):
		return false
	case fileEnding().MatchString(after) && (after[0] != '@' || strings.Contains(token, "/")):
		return false
	}
	// Only a plain word is also the start or end of others.
	return strings.ContainsAny(f.text, "0123456789_-.") || !endsInLetter(token) && !endsInLetter(after[:min(1, len(after))])
}

// endsInLetter does not count the letter of an escape such as \n, %3D or a colour code.
func endsInLetter(text string) bool {
	if text == "" {
		return false
	}
	last := text[len(text)-1] | 0x20
	return 'a' <= last && last <= 'z' && !escapeEnding().MatchString(text)
}

var escapeEnding = lazy.Regexp(`(?:\\[nrt]|%[[:xdigit:]]{2}|\dm)$`)
