package report

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"math"
	"strings"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/terminal"
)

const (
	// commentSize is under GitHub's 65,536 characters for a comment, and so under its 1 MiB for a job summary.
	commentSize = 65_000
	sectionSize = 3_000 // kept for each later section, so that many failures do not crowd out the coverage
	closingSize = 150   // for saying what was left out, and for closing tags

	commentLines = 30
	commentText  = 1_000
)

type markdownWriter struct {
	bytes.Buffer
	frames  Frames
	comment bool
	limit   int // the length to stay under
}

// WriteMarkdown writes a whole document, as for a file.
func WriteMarkdown(w io.Writer, d Document) error {
	return (&markdownWriter{limit: math.MaxInt}).document(w, d)
}

// WriteComment writes Markdown that fits a pull-request comment or a job summary. Each section
// that is cut says by how much.
func WriteComment(w io.Writer, d Document) error {
	return (&markdownWriter{limit: commentSize, comment: true}).document(w, d)
}

func (m *markdownWriter) document(w io.Writer, d Document) error {
	m.frames.Sources = d.Sources
	fmt.Fprintf(m, "# %s\n\n", m.line(d.Title))
	if origin := d.Origin.String(); origin != "" {
		m.block(2, Line{Code("testvet " + d.Command), Plain(" on " + origin)})
	}
	if d.Contents {
		m.contents(d.Body)
	}
	whole, parts := m.limit, Shown(append([]Block{Section{Blocks: d.Summary}}, d.Body...))
	for i, part := range parts {
		m.limit = whole - (len(parts)-1-i)*min(sectionSize, whole/2/len(parts))
		m.blocks(2, []Block{part})
	}
	_, err := fmt.Fprintf(w, "%s\n", bytes.TrimRight(m.Bytes(), "\n"))
	return err
}

func (m *markdownWriter) contents(body []Block) {
	for _, block := range Shown(body) {
		if section, is := block.(Section); is {
			fmt.Fprintf(m, "1. [%s](#%s)\n", sparingly(section.Title), strings.ReplaceAll(strings.ToLower(section.Title), " ", "-"))
		}
	}
	m.end()
}

// fit writes as many of count things as there is room for, and ends the block.
func (m *markdownWriter) fit(count int, write func(int)) {
	m.limit -= closingSize
	for i := range count {
		before := m.Len()
		if write(i); m.Len() > m.limit {
			m.Truncate(before)
			m.end()
			fmt.Fprintf(m, "*… and %s more, which do not fit here; the HTML and JSON formats have all.*\n", number(count-i))
			break
		}
	}
	m.limit += closingSize
	m.end()
}

func (m *markdownWriter) end() {
	if !bytes.HasSuffix(m.Bytes(), []byte("\n\n")) {
		m.WriteByte('\n')
	}
}

func (m *markdownWriter) blocks(depth int, blocks []Block) {
	blocks = Shown(blocks)
	m.fit(len(blocks), func(i int) { m.block(depth, blocks[i]) })
}

func (m *markdownWriter) block(depth int, block Block) {
	switch b := block.(type) {
	case Line:
		m.WriteString(m.line(b) + "\n\n")
	case List:
		lead := map[bool]string{false: "- ", true: "- [ ] "}[b.Tasks]
		m.fit(len(b.Lines), func(i int) { m.WriteString(lead + m.inline(b.Lines[i]) + "\n") })
	case Fields:
		m.fit(len(b), func(i int) { m.field(b[i]) })
	case Table:
		m.table(b)
	case Chart: // and Notices
		m.table(b.Table())
	case Listing:
		m.listing(b)
	case Frame:
		m.listing(Listing{Text: strings.Join(m.frames.rows(b, terminal.Style{}), "\n")})
	case Item:
		m.item(depth, b)
	case Section:
		m.section(depth, b)
	}
}

func (m *markdownWriter) section(depth int, section Section) {
	title := strings.TrimSpace(section.Title + " " + section.Note)
	switch {
	case title == "":
		m.blocks(depth, section.Blocks)
	case section.Folded && m.comment:
		fmt.Fprintf(m, "<details><summary>%s</summary>\n\n", html.EscapeString(escape.Terminal(title)))
		m.blocks(depth+1, section.Blocks)
		m.WriteString("</details>\n\n")
	default:
		fmt.Fprintf(m, "%s %s\n\n", strings.Repeat("#", min(depth, 6)), m.inline(Plain(title)))
		m.blocks(depth+1, section.Blocks)
	}
}

func (m *markdownWriter) item(depth int, item Item) {
	m.WriteString(strings.Repeat("#", min(depth, 6)) + " ")
	if item.Rank > 0 {
		fmt.Fprintf(m, "%d. ", item.Rank)
	}
	if badge := item.Label(); badge.Value != "" {
		m.WriteString(m.inline(badge) + ": ")
	}
	m.WriteString(m.inline(item.Title) + "\n\n")
	var where []string
	for _, text := range append(Texts(Code, Place(item.Place), item.Rule), Texts(Plain, item.Test)...) {
		where = append(where, m.inline(text))
	}
	if where != nil {
		m.WriteString(strings.Join(where, " · ") + "\n\n")
	}
	m.blocks(depth+1, item.Blocks)
}

func (m *markdownWriter) field(field Field) {
	lead, next := "- ", "- "
	if field.Label != "" {
		next = "  - "
		lead += "**" + m.inline(Plain(field.Label)) + "**: "
		if len(field.Lines) > 1 || field.Lines[0].Style == CommandStyle {
			m.WriteString(strings.TrimSpace(lead) + "\n")
			lead = next
		}
	}
	for i, text := range field.Lines {
		switch {
		case m.comment && i == commentLines:
			fmt.Fprintf(m, "  - … and %s more\n", number(len(field.Lines)-i))
			return
		case text.Style == CommandStyle: // GitHub gives a fenced block a button to copy it
			m.fence("  ", "sh", []string{text.Value})
		default:
			for line := range strings.Lines(text.Value) {
				m.WriteString(lead + m.inline(Text{Value: expandTabs(strings.TrimRight(line, "\r\n")), Style: text.Style}) + "\n")
				lead = next
			}
		}
	}
}

func (m *markdownWriter) table(table Table) {
	row := func(cells []Text) {
		for _, cell := range cells {
			if cell.Style == PlainStyle && cell.Value != "" { // with its spaces, so that an operator at either end is spared
				cell.Value = " " + cell.Value + " "
			}
			m.WriteString("| " + pipes.Replace(strings.TrimSpace(m.inline(cell))) + " ")
		}
		m.WriteString("|\n")
	}
	heading := make([]Text, len(table.Columns))
	for i, column := range table.Columns {
		heading[i] = Plain(column)
	}
	row(heading)
	m.WriteString(strings.Repeat("|---", len(heading)) + "|\n")
	m.fit(len(table.Rows), func(i int) { row(table.Rows[i]) })
}

func (m *markdownWriter) listing(listing Listing) {
	if listing.Empty() {
		return
	}
	var lines []string
	for line := range strings.Lines(strings.TrimRight(listing.Text, "\r\n")) {
		if line = expandTabs(strings.TrimRight(line, "\r\n")); m.comment {
			line = keepStart(line, longestLine)
		}
		lines = append(lines, line)
	}
	if more := len(lines) - commentLines; more > 0 && m.comment {
		lines = append(lines[:commentLines], "... and "+Count(more, "more line"))
	}
	m.fence("", map[bool]string{false: "text", true: "diff"}[listing.Diff], lines)
	m.end()
}

func (m *markdownWriter) fence(indent, language string, lines []string) {
	fence := fenceFor(strings.Join(lines, "\n"), "```")
	m.WriteString(indent + fence + language + "\n")
	for _, line := range lines {
		m.WriteString(indent + escape.Terminal(line) + "\n")
	}
	m.WriteString(indent + fence + "\n")
}

func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

func (m *markdownWriter) line(line Line) string {
	var all strings.Builder
	for _, text := range line {
		all.WriteString(m.inline(text))
	}
	return strings.TrimSpace(all.String())
}

func (m *markdownWriter) inline(text Text) string {
	if m.comment && text.Style != CommandStyle {
		text.Value = keepStart(text.Value, commentText)
	}
	parts := []string{text.Value}
	switch text.Style {
	case CodeStyle, CommandStyle:
		return codeSpan(text.Value)
	case ProseStyle:
		parts = SplitCode(text.Value)
	default:
	}
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = codeSpan(part)
		} else {
			parts[i] = m.inert(part)
		}
	}
	return strings.Join(parts, "")
}

func codeSpan(text string) string {
	if text == "" {
		return ""
	}
	fence := fenceFor(text, "`")
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + escape.Terminal(text) + fence
}

var (
	// references are the words with which a comment would notify a person, or link to an issue or a site.
	references = lazy.Regexp(`\S*(?:\B@\w|#\d|://|\bwww\.)\S*`)
	listMarker = lazy.Regexp(`^(\d*)([-+.)])( |--|$)`)
	inWord     = lazy.Regexp(`[[:alnum:]](?:\\_[[:alnum:]]+)+`)

	pipes     = strings.NewReplacer(`\|`, `\|`, "|", `\|`) // one ends a cell even in a code span
	operators = strings.NewReplacer(` \* `, " * ", " &lt; ", " < ", " &lt;= ", " <= ", " &gt; ", " > ", " &gt;= ", " >= ")
)

func (m *markdownWriter) inert(text string) string {
	if m.comment {
		if at := references().FindStringIndex(text); at != nil {
			return sparingly(text[:at[0]]) + codeSpan(text[at[0]:at[1]]) + m.inert(text[at[1]:])
		}
	}
	return sparingly(text)
}

// sparingly escapes text, but not what takes no effect: operators between spaces, and an
// underscore inside a word. Reports are read as plain text too.
func sparingly(text string) string {
	escaped := escape.Markdown(text)
	if escaped != text {
		escaped = inWord().ReplaceAllStringFunc(operators.Replace(escaped), func(word string) string { return strings.ReplaceAll(word, `\`, "") })
	}
	if marker := listMarker().FindStringSubmatch(escaped); marker != nil && (marker[1] == "") == strings.Contains("-+", marker[2]) {
		return marker[1] + `\` + escaped[len(marker[1]):]
	}
	return escaped
}
