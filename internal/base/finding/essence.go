package finding

import (
	"strings"

	"github.com/testvet/testvet/internal/base/source"
)

// essenceSize is how much of a finding's code identifies it. An edit deep inside a long inline
// snapshot then leaves the finding the same.
const essenceSize = 120

// essence returns the code at a span in a form that no formatter changes. Line breaks decide where
// a span starts and ends in a chain of calls, so the code is taken from the chain's first call to
// its end, short of a function's body or an assigned value.
func essence(text string, span source.Span) string {
	kept := make([]byte, 0, essenceSize)
	end, depth, quote := int(span.Hi), 0, byte(0)
	for i := lastNameOfPath(text, int(span.Lo), end); i < len(text) && len(kept) < essenceSize; i++ {
		if i >= end && depth <= 0 && quote == 0 {
			if end = nextLink(text, i); end == i {
				break
			}
		}
		switch c := text[i]; {
		case c == '\\':
			if i++; i < len(text) && !isFormatting(text[i]) {
				kept = append(kept, text[i])
			}
			continue
		case quote != 0:
			if c == quote || c == '\n' && quote != '`' {
				quote = 0
			}
		case c == '\'' || c == '"' || c == '`':
			quote = c
		case c == '{' && opensBody(text[:i]), depth == 0 && strings.HasPrefix(text[i:], " =") && !strings.HasPrefix(text[i:], " =="):
			return string(kept)
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
		if !isFormatting(text[i]) {
			kept = append(kept, text[i])
		}
	}
	return string(kept)
}

// isFormatting knows what formatters add, remove or swap.
func isFormatting(c byte) bool { return strings.IndexByte(" \t\r\n'\"`\\,;()", c) >= 0 }

func opensBody(before string) bool {
	before = strings.TrimRight(before, " \t\r\n")
	return strings.HasSuffix(before, ")") || strings.HasSuffix(before, "=>")
}

// lastNameOfPath skips the `a.b.` of `a.b.c`.
func lastNameOfPath(text string, start, end int) int {
	for {
		name := afterName(text, start)
		next := afterAccessor(text, name)
		if name == start || next == name || next >= end {
			return start
		}
		start = next
	}
}

// nextLink returns the offset after a `.name` or `.name(` that follows, or else at.
func nextLink(text string, at int) int {
	name := afterAccessor(text, at)
	if name == at {
		return at
	}
	end := afterName(text, name)
	if strings.HasPrefix(text[end:], "(") {
		end++
	}
	return end
}

func afterAccessor(text string, at int) int {
	rest := strings.TrimLeft(text[at:], " \t\r\n")
	for _, accessor := range []string{".", "?.", "->", "?->", "::"} {
		if after, ok := strings.CutPrefix(rest, accessor); ok {
			return len(text) - len(strings.TrimLeft(after, " \t\r\n"))
		}
	}
	return at
}

func afterName(text string, at int) int {
	for ; at < len(text); at++ {
		if c := text[at]; c < 0x80 && c != '_' && c != '$' && (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') {
			break
		}
	}
	return at
}
