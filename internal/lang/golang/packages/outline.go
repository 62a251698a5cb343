package packages

import (
	"strings"

	"github.com/testvet/testvet/internal/base/source"
)

// outline is where a file's declarations are. Finding them is some twenty times quicker than
// parsing, and a test needs few of them.
type outline struct {
	packageName  string
	headerEnd    uint32 // where the imports end
	declarations []outlined
}

type outlined struct {
	keyword string
	names   []string // a method's is "Type.Method"
	span    source.Span
}

func outlineOf(text string) outline {
	result := outline{headerEnd: uint32(len(text))}
	for at := skipBlank(text, 0); at < len(text); {
		end := statementEnd(text, at)
		keyword := word(text, at)
		rest := skipBlank(text, at+len(keyword))
		var names []string
		switch keyword {
		case "package":
			result.packageName = word(text, rest)
		case "func":
			names = []string{functionName(text[:end], min(rest, end))}
		case "const", "type", "var":
			names = specNames(text[:end], min(rest, end))
		}
		if names != nil {
			result.headerEnd = min(result.headerEnd, uint32(at))
			result.declarations = append(result.declarations, outlined{keyword, names, source.Span{Lo: uint32(at), Hi: uint32(end)}})
		}
		at = skipBlank(text, end+1)
	}
	return result
}

func functionName(text string, at int) string {
	if !strings.HasPrefix(text[at:], "(") {
		return word(text, at)
	}
	receiver, rest, _ := strings.Cut(text[at+1:], ")")
	receiver, _, _ = strings.Cut(receiver, "[")
	receiver = strings.TrimSpace(receiver)
	return receiver[strings.LastIndexAny(receiver, " \t*")+1:] + "." + word(rest, skipBlank(rest, 0))
}

// specNames reads the names of `a, b = ...`, or of a group of such lines in parentheses.
func specNames(text string, at int) (names []string) {
	if strings.HasPrefix(text[at:], "(") {
		at++
	}
	for ; at < len(text); at = statementEnd(text, at) + 1 {
		at = skipBlank(text, at)
		for next := at; word(text, next) != ""; next = skipBlank(text, next+1) {
			name := word(text, next)
			names = append(names, name)
			if next += len(name); !strings.HasPrefix(text[next:], ",") {
				break
			}
		}
	}
	return names
}

// statementEnd returns the offset of the semicolon, written or implied, that ends the statement at
// an offset, or of the bracket that closes the group around it.
func statementEnd(text string, at int) int {
	depth, complete := 0, false
	for ; at < len(text); at++ {
		switch c := text[at]; c {
		case ' ', '\t', '\r':
		case '\n', ';':
			if depth == 0 && (complete || c == ';') {
				return at
			}
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return at
			}
			complete = true
		case '"', '\'', '`':
			at, complete = quoteEnd(text, at), true
		case '/':
			if end := commentEnd(text, at); end > at {
				at = end - 1
			} else {
				complete = false
			}
		default:
			complete = depth == 0 && isWordByte(c)
		}
	}
	return len(text)
}

// quoteEnd returns the offset of the closing quote, or of the line's end if there is none.
func quoteEnd(text string, at int) int {
	quote := text[at]
	if quote == '`' {
		return at + 1 + indexOrEnd(text[at+1:], "`")
	}
	for at++; at < len(text) && text[at] != quote && text[at] != '\n'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at
}

// commentEnd returns the offset after the comment at an offset, or that offset if there is none.
func commentEnd(text string, at int) int {
	switch {
	case strings.HasPrefix(text[at:], "//"):
		return at + indexOrEnd(text[at:], "\n")
	case strings.HasPrefix(text[at:], "/*"):
		return min(at+4+indexOrEnd(text[at+2:], "*/"), len(text))
	}
	return at
}

func indexOrEnd(text, wanted string) int {
	if index := strings.Index(text, wanted); index >= 0 {
		return index
	}
	return len(text)
}

func skipBlank(text string, at int) int {
	for at < len(text) {
		if end := commentEnd(text, at); end > at {
			at = end
		} else if text[at] <= ' ' {
			at++
		} else {
			break
		}
	}
	return min(at, len(text))
}

func word(text string, at int) string {
	end := at
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[at:end]
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= 0x80
}
