package document

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// Markdown reads headings, pipe tables and prose. It is more lenient than a renderer: a pipe in a
// code span needs no backslash, and a table may lack its outer pipes or hold blank lines. A row with too
// many cells is an error, beside which the document is still returned.
func Markdown(text string) (*Document, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u200B", "", "\uFEFF", "", "\x1A", "").Replace(text)
	text, err := blankComments(text)
	if err != nil {
		return nil, err
	}
	r := markdownReader{lines: strings.Split(text, "\n")}
	for i, line := range r.lines {
		r.lines[i] = strings.TrimSpace(line)
	}
	r.open("", 0)
	r.skipFrontMatter()
	for ; r.at < len(r.lines); r.at++ {
		err = cmp.Or(err, r.readLine(r.lines[r.at]))
	}
	r.endParagraph()
	return &Document{Sections: r.sections}, err
}

// blankComments removes HTML comments outside code spans and keeps their line breaks.
func blankComments(text string) (string, error) {
	var out strings.Builder
	for i, inCode := 0, false; i < len(text); i++ {
		if !inCode && strings.HasPrefix(text[i:], "<!--") {
			length := strings.Index(text[i:], "-->")
			if length < 0 {
				return "", &Error{1 + strings.Count(text[:i], "\n"), "this comment is never closed; end it with -->"}
			}
			out.WriteString(strings.Repeat("\n", strings.Count(text[i:i+length], "\n")))
			i += length + len("--")
			continue
		}
		inCode = inCode != (text[i] == '`') && text[i] != '\n'
		out.WriteByte(text[i])
	}
	return out.String(), nil
}

type markdownReader struct {
	lines     []string
	at        int
	sections  []*Section
	columns   []string // of the table being read
	header    int      // its line
	paragraph []string
	start     int // the paragraph's line
}

func (r *markdownReader) section() *Section { return r.sections[len(r.sections)-1] }

func (r *markdownReader) open(heading string, depth int) {
	r.endParagraph()
	r.columns = nil
	r.sections = append(r.sections, &Section{Heading: strings.TrimSpace(heading), Depth: depth, Line: r.at + 1})
}

func (r *markdownReader) peek() string {
	if r.at+1 < len(r.lines) {
		return r.lines[r.at+1]
	}
	return ""
}

func (r *markdownReader) skipFrontMatter() {
	if r.lines[0] != "---" || !strings.Contains(r.peek(), ":") {
		return
	}
	for end := 1; end < len(r.lines); end++ {
		if r.lines[end] == "---" {
			r.at = end + 1
			return
		}
	}
}

func (r *markdownReader) readLine(line string) error {
	piped := strings.ContainsAny(line, "|｜")
	switch next := r.peek(); {
	case line == "" || isRule(line, '-') || isRule(line, '*') || isRule(line, '_'):
		r.endParagraph()
	case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
		r.readFence(line[:3])
	case piped && isDelimiterRow(next) && (r.columns == nil || !startsWithPipe(line) || strings.Contains(next, "--")):
		r.endParagraph()
		r.columns, r.header = splitRow(line), r.at+1
		r.at++
	case strings.HasPrefix(line, "#") || strings.HasPrefix(line, "＃"):
		heading := strings.TrimLeft(line, "#＃")
		r.open(strings.TrimRight(heading, "#"), len([]rune(line))-len([]rune(heading)))
	case r.columns != nil && piped && (startsWithPipe(line) || r.lines[r.at-1] != ""):
		return r.readRow(line)
	case startsWithPipe(line): // a table without the row of dashes
		r.endParagraph()
		r.columns, r.header = splitRow(line), r.at+1
	case len(r.paragraph) == 0 && isRule(next, '='):
		r.open(line, 1)
		r.at++
	case len(r.paragraph) == 0 && isRule(next, '-'):
		r.open(line, 2)
		r.at++
	default:
		r.columns = nil
		r.readProse(line)
	}
	return nil
}

func isRule(line string, mark rune) bool {
	return len(line) >= 3 && strings.Trim(line, string(mark)+" ") == ""
}

func startsWithPipe(line string) bool {
	return strings.HasPrefix(line, "|") || strings.HasPrefix(line, "｜")
}

func isDelimiterRow(line string) bool {
	return strings.ContainsAny(line, "|｜") && strings.ContainsAny(line, "-—–") && strings.Trim(line, "|｜:+-—– \t\u00A0\u3000") == ""
}

func (r *markdownReader) readRow(line string) (err error) {
	cells := splitRow(line)
	if strings.Trim(strings.Join(cells, ""), "-") == "" {
		return nil
	}
	row := Row{Line: r.at + 1, Header: r.header}
	for i, text := range cells {
		if i < len(r.columns) {
			row.Cells = append(row.Cells, Cell{r.columns[i], text})
		} else if text != "" && i > 0 {
			row.Cells[len(row.Cells)-1].Text += " | " + text
			err = &Error{row.Line, fmt.Sprintf(
				`this row has %d cells but its table has %d columns; put a value that holds | in backticks, or write \|`,
				len(cells), len(r.columns))}
		}
	}
	r.section().Rows = append(r.section().Rows, row)
	return err
}

func splitRow(line string) []string {
	if !strings.Contains(line, "|") {
		line = strings.ReplaceAll(line, "｜", "|")
	}
	line = strings.TrimPrefix(line, "|")
	balanced := strings.Count(line, "`")%2 == 0
	var cells []string
	var cell strings.Builder
	for i, inCode := 0, false; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && i+1 < len(line) && (line[i+1] == '|' || !inCode && line[i+1] == '_'):
			i++
			cell.WriteByte(line[i])
		case c == '|' && !inCode:
			cells = append(cells, strings.TrimSpace(cell.String()))
			cell.Reset()
		default:
			inCode = inCode != (c == '`' && balanced)
			cell.WriteByte(c)
		}
	}
	if last := strings.TrimSpace(cell.String()); last != "" {
		cells = append(cells, last)
	}
	return cells
}

func (r *markdownReader) readFence(fence string) {
	r.endParagraph()
	r.columns = nil
	for r.at++; r.at < len(r.lines) && !strings.HasPrefix(r.lines[r.at], fence); r.at++ {
		r.addText(r.lines[r.at])
	}
	r.endParagraph()
}

func (r *markdownReader) readProse(line string) {
	line = strings.TrimLeft(line, "> ")
	for _, marker := range []string{"- ", "* ", "+ ", "・"} {
		if item, ok := strings.CutPrefix(line, marker); ok {
			r.endParagraph()
			line = item
		}
	}
	if rest := strings.TrimLeftFunc(line, unicode.IsDigit); rest != line && strings.HasPrefix(rest, ". ") {
		r.endParagraph()
		line = rest[len(". "):]
	}
	r.addText(line)
}

func (r *markdownReader) addText(line string) {
	if line == "" {
		return
	}
	if len(r.paragraph) == 0 {
		r.start = r.at + 1
	}
	r.paragraph = append(r.paragraph, line)
}

func (r *markdownReader) endParagraph() {
	if len(r.paragraph) > 0 {
		r.section().Prose = append(r.section().Prose, Paragraph{r.start, strings.Join(r.paragraph, " ")})
		r.paragraph = nil
	}
}
