// Package snapfile reads stored snapshots, and knows where each runner keeps those of a test.
package snapfile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/source"
)

// MaxSize is the limit for one file of snapshots.
const MaxSize = 64 << 20

// Entry is one stored snapshot.
type Entry struct {
	Name   string      // the test's full name and the call's hint, without the counter
	Number int         // counts the snapshots of one name from 1
	Span   source.Span // where a Jest or Vitest file spells the name
	Lines  int
	Bytes  int
}

// Parse reads a Jest or Vitest file without executing it. With an error, it also returns the
// entries that precede the fault.
func Parse(text string) ([]Entry, error) {
	in := scanner{text: text}
	var entries []Entry
	for in.skipBlank(); in.at < len(text); in.skipBlank() {
		start := in.at
		entry, ok := in.entry()
		if !ok {
			return entries, fmt.Errorf("line %d is not a snapshot entry; resolve any merge conflict, or let the runner write the file again",
				1+strings.Count(text[:start], "\n"))
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// CountLines returns the length of a snapshot, without the line breaks and indentation that
// runners put around it.
func CountLines(snapshot string) int {
	snapshot = strings.TrimSpace(snapshot)
	if snapshot == "" {
		return 0
	}
	return 1 + strings.Count(snapshot, "\n") + strings.Count(snapshot, "\r") - strings.Count(snapshot, "\r\n")
}

type scanner struct {
	text string
	at   int
}

func (s *scanner) entry() (Entry, bool) {
	start := s.at
	if !s.take("exports") || !s.take("[") {
		return Entry{}, false
	}
	key, ok := s.quoted()
	if !ok || !s.take("]") {
		return Entry{}, false
	}
	entry := Entry{Span: source.Span{Lo: uint32(start), Hi: uint32(s.at)}}
	entry.Name, entry.Number = cutCounter(unescape(key), " ")
	if !s.take("=") {
		return Entry{}, false
	}
	value, ok := s.quoted()
	entry.Lines, entry.Bytes = CountLines(value), len(value)
	s.take(";")
	return entry, ok
}

func (s *scanner) take(token string) bool {
	s.skipBlank()
	if !strings.HasPrefix(s.text[s.at:], token) {
		return false
	}
	s.at += len(token)
	return true
}

// quoted also accepts plain quotes, which formatters and Jest before version 19 leave.
func (s *scanner) quoted() (string, bool) {
	s.skipBlank()
	if s.at == len(s.text) || !strings.Contains("`'\"", s.text[s.at:s.at+1]) {
		return "", false
	}
	quote, start := s.text[s.at], s.at+1
	for at := start; at < len(s.text); at++ {
		switch s.text[at] {
		case '\\':
			at++
		case quote:
			s.at = at + 1
			return s.text[start:at], true
		}
	}
	return "", false
}

func (s *scanner) skipBlank() {
	for {
		rest := strings.TrimLeft(s.text[s.at:], " \t\r\n")
		s.at = len(s.text) - len(rest)
		var end int
		switch {
		case strings.HasPrefix(rest, "//"):
			if end = strings.IndexAny(rest, "\r\n"); end < 0 {
				end = len(rest)
			}
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			end = strings.Index(rest[2:], "*/") + 4
		default:
			return
		}
		s.at += end
	}
}

func unescape(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted
	}
	var out strings.Builder
	for at := 0; at < len(quoted); at++ {
		c := quoted[at]
		if c == '\\' && at+1 < len(quoted) {
			at++
			if c = quoted[at]; c == 'n' || c == 'r' {
				c = '\n'
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}

// cutCounter splits "name 2" at its last separator. A name without a counter has the number 1.
func cutCounter(key, separator string) (name string, number int) {
	if at := strings.LastIndex(key, separator); at >= 0 {
		if counter, err := strconv.ParseUint(key[at+len(separator):], 10, 31); err == nil {
			return key[:at], int(counter)
		}
	}
	return key, 1
}
