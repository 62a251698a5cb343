package html

import (
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/report"
)

// markup writes HTML, and escapes every argument that is not a number or trusted. html/template
// would do that too, but its reflection makes the linker keep megabytes of unused methods.
type markup struct {
	w   io.Writer
	err error

	frames  report.Frames
	byLevel [finding.Error + 1]int
	byRule  map[string]int
	pages   map[string]finding.Rule // of the rules that found something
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

func (m *markup) line(line report.Line) {
	for _, text := range line {
		m.text(text)
	}
}

func (m *markup) text(text report.Text) {
	if link := text.Link; m.pages[link.Page].ID != "" {
		m.add(`<a href="#rule:%s">`, link.Page)
		defer m.add("</a>")
	} else if m.byRule[link.Rule] > 0 || link.Rule == "" && link.File != "" {
		m.add(`<a href="#filters" data-rule="%s" data-file="%s">`, link.Rule, link.File)
		defer m.add("</a>")
	}
	if text.Tone != "" {
		m.add(`<span class="%s">`, text.Tone)
		defer m.add("</span>")
	}
	switch text.Style {
	case report.PlainStyle:
		m.add("%s", text.Value)
	case report.CodeStyle:
		m.add("<code>%s</code>", text.Value)
	case report.CommandStyle:
		m.add(`<span class="command"><code>%s</code><button type="button" hidden>Copy</button></span>`, text.Value)
	case report.BarStyle:
		m.add(`<svg class="bar" aria-hidden="true"><rect width="%.2f%%" height="100%%"/></svg> %s`, 100*text.Share, text.Value)
	case report.ProseStyle:
		for i, part := range report.SplitCode(text.Value) {
			m.add([]string{"%s", "<code>%s</code>"}[i%2], part)
		}
	}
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
