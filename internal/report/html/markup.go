package html

import (
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// markup writes HTML, and escapes every argument that is not a number or trusted. html/template
// would do that too, but its reflection makes the linker keep megabytes of unused methods.
type markup struct {
	w   io.Writer
	err error

	marksCode bool // backticks in messages and cells enclose code
}

// trusted is text that we wrote ourselves.
type trusted string

func (m *markup) add(format string, arguments ...any) {
	safe := make([]any, len(arguments))
	for i, argument := range arguments {
		switch argument.(type) {
		case int, float64, trusted:
			safe[i] = argument
		default:
			safe[i] = html.EscapeString(visible(fmt.Sprint(argument)))
		}
	}
	if m.err == nil {
		_, m.err = fmt.Fprintf(m.w, format, safe...)
	}
}

func (m *markup) prose(text string) any {
	if m.marksCode {
		return withCode(text)
	}
	return text
}

// withCode escapes text, and shows as code what pairs of backticks enclose.
func withCode(text string) trusted {
	text = html.EscapeString(visible(text))
	if strings.Count(text, "`")%2 == 1 {
		return trusted(text)
	}
	parts := strings.Split(text, "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return trusted(strings.Join(parts, ""))
}

// visible spells out the characters that would hide or reorder the text around them.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' && r != '\r' || unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
