package auditreport

import (
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/escape"
)

// page builds Markdown in which the project's text stays text.
type page struct{ strings.Builder }

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimRight(p.String(), "\n")+"\n")
	return err
}

// line writes markup as it is, then prose.
func (p *page) line(markup, format string, arguments ...any) {
	p.WriteString(markup + inline(fmt.Sprintf(format, arguments...)) + "\n")
}

// block is line with an empty line after it.
func (p *page) block(markup, format string, arguments ...any) {
	p.line(markup, format, arguments...)
	p.end()
}

func (p *page) end() {
	if !strings.HasSuffix(p.String(), "\n\n") {
		p.WriteString("\n")
	}
}

// table takes its heading as the first row.
func (p *page) table(rows [][]string) {
	for i, row := range rows {
		for _, cell := range row {
			p.WriteString("| " + escape.Markdown(cell) + " ")
		}
		if p.WriteString("|\n"); i == 0 {
			p.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	p.end()
}

func (p *page) code(text string) {
	fence := fenceFor(text, 3)
	p.WriteString(fence + "\n")
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		p.WriteString(escape.Terminal(line) + "\n")
	}
	p.WriteString(fence + "\n\n")
}

func fenceFor(text string, shortest int) string {
	fence := strings.Repeat("`", shortest)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

func codeSpan(text string) string {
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
			parts[i] = codeSpan(part)
		} else if parts[i] = escape.Markdown(part); part == "" && i > 0 && i < len(parts)-1 {
			parts[i] = " " // or two spans would run together
		}
	}
	return strings.Join(parts, "")
}
