package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/spec/document"
)

// table is one table of the document, with the texts that say what it is about.
type table struct {
	line     int
	columns  []string
	rows     []document.Row
	captions []string // the nearest first: a short paragraph just above it, then its headings
}

func plain(text string) string {
	text = strings.NewReplacer("`", "", "**", "", "<br>", " ", "<br/>", " ", "<br />", " ", `\_`, "_").Replace(strings.Map(formula.Narrow, text))
	if text = strings.Join(strings.Fields(text), " "); strings.Trim(text, "-—–ー") == "" {
		return ""
	}
	return text
}

// statement is a paragraph, or a row of a table that lists no fields.
type statement struct {
	line     int
	text     string
	captions []string
}

func split(design *document.Document) (tables []*table, prose []statement) {
	var open []*document.Section
	for _, section := range design.Sections {
		open = append(slices.DeleteFunc(open, func(outer *document.Section) bool { return outer.Depth >= section.Depth }), section)
		var headings []string
		for _, outer := range slices.Backward(open) {
			if outer.Depth > 1 || outer == section && outer.Line > 1 { // the title is about the whole job
				headings = append(headings, plain(outer.Heading))
			}
		}
		for _, paragraph := range section.Prose {
			prose = append(prose, statement{paragraph.Line, paragraph.Text, headings})
		}
		for _, row := range section.Rows {
			if len(tables) == 0 || tables[len(tables)-1].line != row.Header {
				tables = append(tables, &table{line: row.Header, captions: append(captionAbove(section, row.Header), headings...)})
			}
			t := tables[len(tables)-1]
			t.rows = append(t.rows, row)
			for _, cell := range row.Cells[min(len(t.columns), len(row.Cells)):] {
				t.columns = append(t.columns, strings.ToLower(plain(cell.Column)))
			}
		}
	}
	return tables, prose
}

func captionAbove(section *document.Section, line int) []string {
	for _, paragraph := range section.Prose {
		if text := plain(paragraph.Text); paragraph.Line < line && paragraph.Line >= line-2 && len([]rune(text)) <= 40 && !strings.ContainsAny(text, "。") {
			return []string{text}
		}
	}
	return nil
}

// numbering is a column that counts the fields, and so does not name them.
var numbering = lazy.Regexp(`^(?:項目|field |item )(?:no\.?|#|順|番号|number)$`)

// column returns the index of the column that the first of the phrases names, or -1.
func (t *table) column(phrases ...func() *regexp.Regexp) int {
	for _, phrase := range phrases {
		if i := slices.IndexFunc(t.columns, func(name string) bool { return phrase().MatchString(name) && !numbering().MatchString(name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// raw keeps the backticks that mark code.
func raw(row document.Row, column int) string {
	if column < 0 || column >= len(row.Cells) {
		return ""
	}
	return row.Cells[column].Text
}

func cell(row document.Row, column int) string { return plain(raw(row, column)) }

func joined(row document.Row, except ...int) string {
	var texts []string
	for i, c := range row.Cells {
		if !slices.Contains(except, i) && plain(c.Text) != "" {
			texts = append(texts, c.Text)
		}
	}
	return strings.Join(texts, "; ")
}

// subject is what part of a job a text is about.
type subject int

const (
	unknown subject = iota
	input
	output
	rejects
	stored
)

var subjectWords = map[subject]func() *regexp.Regexp{
	rejects: lazy.Regexp(`(?i)\brejects\b|reject(?:ed|ion)? (?:file|record|list|report|output)|error (?:file|list|report|output)|exception (?:file|report)|リジェクト|エラー(?:ファイル|リスト|出力)`),
	input:   lazy.Regexp(`(?i)\binput|\binbound|\bincoming|\bsource\b|\bfeed\b|(?:^|; )(?:i|in);|入力|受信|取込ファイル|取り込みファイル`),
	output:  lazy.Regexp(`(?i)\boutput|\boutbound|\boutgoing|\bexport|\bresult file|(?:^|; )(?:o|out);|出力|送信|結果ファイル`),
	stored:  lazy.Regexp(`(?i)\btables?\b(?: \D|$|:)|database|\bdb\b|\bmaster|data model|テーブル|マスタ|データベース`),
}

// subjectOf goes by the first of the texts that is about one thing.
func subjectOf(texts ...string) subject {
	for _, text := range texts {
		says := func(s subject) bool { return subjectWords[s]().MatchString(text) }
		if says(input) && says(output) || strings.Contains(text, "入出力") {
			continue
		}
		for _, s := range []subject{rejects, input, output, stored} {
			if says(s) {
				return s
			}
		}
	}
	return unknown
}
