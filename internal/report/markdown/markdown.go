// Package markdown builds Markdown in which the project's text stays text.
package markdown

import (
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
)

// Page is a document that is being written. The zero value is empty.
type Page struct {
	// Literal is for a page of rules and values that is read as plain text too. It has no code
	// spans, and leaves operators and names such as order_id unescaped.
	Literal bool
	text    strings.Builder
}

// Write writes the page with one final newline.
func (p *Page) Write(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimRight(p.text.String(), "\n")+"\n")
	return err
}

// Line writes markup as it is, then prose, of which only the code spans take effect.
func (p *Page) Line(markup, format string, arguments ...any) {
	prose := fmt.Sprintf(format, arguments...)
	if p.Literal {
		prose = literal(strings.TrimSpace(prose))
	} else {
		prose = inline(prose)
	}
	p.text.WriteString(markup + prose + "\n")
}

// Block is Line with an empty line after it.
func (p *Page) Block(markup, format string, arguments ...any) {
	p.Line(markup, format, arguments...)
	p.End()
}

// End ends a list.
func (p *Page) End() {
	if !strings.HasSuffix(p.text.String(), "\n\n") {
		p.text.WriteString("\n")
	}
}

// Table takes its heading as the first row.
func (p *Page) Table(rows [][]string) {
	for i, row := range rows {
		for _, cell := range row {
			if p.Literal {
				p.text.WriteString("|" + literal(" "+strings.TrimSpace(cell)+" "))
			} else {
				p.text.WriteString("| " + escape.Markdown(cell) + " ")
			}
		}
		if p.text.WriteString("|\n"); i == 0 {
			p.text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	p.End()
}

// Code writes a fenced block.
func (p *Page) Code(text string) {
	fence := fenceFor(text, 3)
	p.text.WriteString(fence + "\n")
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		p.text.WriteString(escape.Terminal(line) + "\n")
	}
	p.text.WriteString(fence + "\n\n")
}

func fenceFor(text string, shortest int) string {
	fence := strings.Repeat("`", shortest)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// Span returns the markup that shows text as code.
func Span(text string) string {
	if text == "" {
		return ""
	}
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + escape.Terminal(text) + fence
}

// inline keeps the code spans of prose and escapes the rest. A stray backtick from a path can
// shift which is which, but both are inert.
func inline(prose string) string {
	parts := strings.Split(prose, "`")
	for i, part := range parts {
		if i%2 == 1 && i < len(parts)-1 && part != "" {
			parts[i] = Span(part)
		} else if parts[i] = escape.Markdown(part); part == "" && i > 0 && i < len(parts)-1 {
			parts[i] = " " // or two spans would run together
		}
	}
	return strings.Join(parts, "")
}

// harmless undoes the escapes of operators, which take no effect between spaces.
var harmless = strings.NewReplacer(` \* `, " * ", " &lt; ", " < ", " &lt;= ", " <= ", " &gt; ", " > ", " &gt;= ", " >= ")

// literal escapes a text, but spares operators, and an underscore inside a word, which is no emphasis.
func literal(text string) string {
	escaped := harmless.Replace(escape.Markdown(text))
	var out strings.Builder
	for {
		at := strings.Index(escaped, `\_`)
		if at < 0 {
			return out.String() + escaped
		}
		out.WriteString(escaped[:at])
		if at == 0 || at+2 == len(escaped) || !isAlphanumeric(escaped[at-1]) || !isAlphanumeric(escaped[at+2]) {
			out.WriteByte('\\')
		}
		out.WriteByte('_')
		escaped = escaped[at+2:]
	}
}

func isAlphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }
