package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/finding"
)

// Document is what a command has to say. WriteText, WriteMarkdown and html.Write render it, and
// each does its own escaping. Blocks without content are left out, so a builder need not check.
type Document struct {
	Command string  // as in "run"
	Origin  Origin  // for pages, which are read far from where they were made
	Title   Line    // the outcome
	Summary []Block // under the title
	Body    []Block

	Sources Sources        // the code that frames show
	Rules   []finding.Rule // the pages that rules' names lead to

	TitleLast bool // a terminal gets the title and summary at the end, where the eye is
	Wrap      bool // a terminal gets prose wrapped to its width
	Contents  bool // Markdown starts with links to the sections
}

// Origin says what a document is about.
type Origin struct {
	Project, Commit string
	Dirty           bool
	At              time.Time
}

func (o Origin) String() string {
	parts := []string{o.Project}
	if o.Commit != "" {
		parts = append(parts, "commit "+o.Commit[:min(7, len(o.Commit))])
	}
	if o.Dirty {
		parts = append(parts, "uncommitted changes")
	}
	if !o.At.IsZero() {
		parts = append(parts, o.At.UTC().Format("2006-01-02 15:04 UTC"))
	}
	return strings.TrimPrefix(strings.Join(parts, ", "), ", ")
}

// Text is a piece of text, and how to show it.
type Text struct {
	Value string
	Style Style
	Tone  Tone
	Link  Link
	Share float64 // of a Bar, from 0 to 1
}

// Style says what a Text is.
type Style uint8

// The styles; each has a constructor.
const (
	PlainStyle Style = iota
	ProseStyle
	CodeStyle
	CommandStyle
	BarStyle
)

// Plain is shown as it is. Use it for whatever holds a test's name or output.
func Plain(value string) Text { return Text{Value: value} }

// Prose is our own wording, in which backticks enclose code.
func Prose(value string) Text { return Text{Value: value, Style: ProseStyle} }

// Code is shown in a fixed width.
func Code(value string) Text { return Text{Value: value, Style: CodeStyle} }

// Command is there to be copied, so it is never wrapped or cut.
func Command(value string) Text { return Text{Value: value, Style: CommandStyle} }

// Bar draws a share beside its value.
func Bar(value string, share float64) Text { return Text{Value: value, Style: BarStyle, Share: share} }

// In returns the text in a tone.
func (t Text) In(tone Tone) Text {
	t.Tone = tone
	return t
}

// To returns the text as a link.
func (t Text) To(link Link) Text {
	t.Link = link
	return t
}

// Tone is a colour. The words must say the same.
type Tone string

// The tones. The zero value is neutral.
const (
	Good    Tone = "good"
	Doubt   Tone = "doubt"
	Trouble Tone = "trouble"
	Hint    Tone = "hint"
	Muted   Tone = "muted"
	Strong  Tone = "strong"
)

// ToneOf returns the tone of a level.
func ToneOf(level finding.Level) Tone {
	return [...]Tone{finding.Note: Hint, finding.Warning: Doubt, finding.Error: Trouble}[level]
}

// Link leads, in HTML, to the findings of a rule, in a file, or both; or else to a rule's page.
type Link struct{ Rule, File, Page string }

// Block is a Line, List, Fields, Table, Listing, Frame, Notices, Item, Section, HeatMap or Trend.
type Block interface{ Empty() bool }

// Line is a paragraph, or a document's title.
type Line []Text

// Paragraph is a Line of prose.
func Paragraph(format string, arguments ...any) Line {
	return Line{Prose(fmt.Sprintf(format, arguments...))}
}

func (l Line) String() string {
	var all strings.Builder
	for _, text := range l {
		all.WriteString(text.Value)
	}
	return all.String()
}

// List is a list of bullets, or of boxes to tick.
type List struct {
	Lines []Text
	Tasks bool
}

// Texts gives a style to those of the lines that are not empty.
func Texts(style func(string) Text, lines ...string) []Text {
	var texts []Text
	for _, line := range lines {
		if line != "" {
			texts = append(texts, style(line))
		}
	}
	return texts
}

// Fields are labelled values.
type Fields []Field

// Field is a label and at least one line. Without a label, it goes on from the field before.
type Field struct {
	Label string
	Lines []Text
	Limit int // how many lines a terminal gets; 0 for all
}

// Add appends a field, unless all its lines are empty.
func (f *Fields) Add(label string, style func(string) Text, lines ...string) {
	if texts := Texts(style, lines...); texts != nil {
		*f = append(*f, Field{Label: label, Lines: texts})
	}
}

// Table has a cell in each row for each column.
type Table struct {
	Columns []string
	Rows    [][]Text
	Bare    bool // a terminal gets it as an indented list, without the columns' names
}

// Add appends a row. A cell is a Text, or else is printed as Plain.
func (t *Table) Add(cells ...any) {
	row := make([]Text, len(cells))
	for i, cell := range cells {
		text, isText := cell.(Text)
		if !isText {
			text = Plain(fmt.Sprint(cell))
		}
		row[i] = text
	}
	t.Rows = append(t.Rows, row)
}

// Listing is lines of code or of output.
type Listing struct {
	Text  string
	Diff  bool // lines start with + or -
	Limit int  // how many lines a terminal gets, without the blank ones; 0 for all
}

// Frame shows a location among its neighbouring lines, if its file can be read.
type Frame struct {
	At    finding.Location
	Level finding.Level
}

// Notices say what was not analysed.
type Notices []finding.Notice

// Item is one thing to act on: a finding, a failure, a flaky test, a recommendation.
type Item struct {
	Rank   int  // from 1, if the items are numbered
	Badge  Text // a word before the title; by default, the level
	Title  Text
	Place  finding.Location
	Level  finding.Level // one that has a level counts as a finding in the page's filters
	Rule   string
	Test   string
	Blocks []Block
}

// Section is a heading and what is under it.
type Section struct {
	Title    string
	Note     string // beside the title
	Blocks   []Block
	Terminal Showing
	Limit    int  // how many blocks a terminal gets; 0 for all
	Folded   bool // reference, which a pull-request comment shows only on a click
}

// Showing says how a section appears in a terminal.
type Showing uint8

// The showings.
const (
	Titled   Showing = iota
	Untitled         // its blocks explain themselves
	Omitted          // it would bury the outcome; say in the document where to find it
)

// Empty reports whether there is nothing to show.
func (l Line) Empty() bool { return l.String() == "" }

// Empty reports whether there is nothing to show.
func (l List) Empty() bool { return len(l.Lines) == 0 }

// Empty reports whether there is nothing to show.
func (f Fields) Empty() bool { return len(f) == 0 }

// Empty reports whether there is nothing to show.
func (t Table) Empty() bool { return len(t.Rows) == 0 }

// Empty reports whether there is nothing to show.
func (l Listing) Empty() bool { return strings.TrimSpace(l.Text) == "" }

// Empty reports whether there is nothing to show.
func (f Frame) Empty() bool { return f.At.Start.Line < 1 }

// Empty reports whether there is nothing to show.
func (n Notices) Empty() bool { return len(n) == 0 }

// Empty is false: an item has at least a title.
func (Item) Empty() bool { return false }

// Empty reports whether there is nothing to show.
func (s Section) Empty() bool { return len(Shown(s.Blocks)) == 0 }

// Shown returns the blocks that have content.
func Shown(blocks []Block) []Block {
	shown := make([]Block, 0, len(blocks))
	for _, block := range blocks {
		if !block.Empty() {
			shown = append(shown, block)
		}
	}
	return shown
}

// Label returns the item's badge.
func (i Item) Label() Text {
	if i.Badge.Value == "" && i.Level != finding.Off {
		return Plain(i.Level.String()).In(ToneOf(i.Level))
	}
	return i.Badge
}

// Table returns the notices as pages show them.
func (n Notices) Table() Table {
	table := Table{Columns: []string{"File", "Notice"}}
	for _, notice := range n {
		table.Add(Code(notice.File), Prose(notice.Message))
	}
	return table
}

// NoticeSection is the section that every command gives its notices.
func NoticeSection(notices []finding.Notice) Section {
	return Section{Title: "Notices", Terminal: Untitled, Blocks: []Block{Notices(notices)}}
}

// Findings returns an Item for each finding. style is Prose, or Plain if the messages quote tests.
func Findings(style func(string) Text, findings ...finding.Finding) []Block {
	items := make([]Block, len(findings))
	for i := range findings {
		items[i] = findingItem(style, &findings[i])
	}
	return items
}

func findingItem(style func(string) Text, found *finding.Finding) Item {
	headline, details, _ := strings.Cut(strings.TrimSpace(found.Message), "\n")
	var more, fields Fields
	more.Add("", style, details)
	fields.Add("help", Prose, found.Help)
	for _, related := range found.Related {
		fields.Add("see", style, strings.TrimSuffix(Place(related.Location)+": "+related.Message, ": "))
	}
	if found.Fix != nil && found.Fix.Safe {
		fields.Add("fix", Prose, found.Fix.Title+" (--fix)")
	} else if found.Fix != nil {
		fields.Add("fix", Prose, found.Fix.Title+" (--unsafe-fixes)")
	}
	return Item{
		Title: style(strings.TrimSpace(headline)), Place: found.Location, Level: found.Level, Rule: found.Rule, Test: found.Test.Name,
		Blocks: []Block{more, Frame{found.Location, found.Level}, fields},
	}
}

// SplitCode cuts prose at its backticks, so that the odd parts are code. With a stray backtick, all is one part.
func SplitCode(prose string) []string {
	if strings.Count(prose, "`")%2 == 1 || strings.Contains(prose, "``") {
		return []string{prose}
	}
	return strings.Split(prose, "`")
}
