package spec

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/spec/document"
	"github.com/testvet/testvet/internal/batch/tabular"
	"github.com/testvet/testvet/internal/batch/wording"
)

var (
	fixedWidth   = lazy.Regexp(`fixed[ -]?(?:width|length)|固定長`)
	jsonLines    = lazy.Regexp(`json ?-?lines?|jsonl|ndjson`)
	noHeader     = lazy.Regexp(`(?:no|without(?: a)?) (?:header|heading)s?(?: row| line)?|headerless|(?:ヘッダー?|見出し)行?(?:なし|無し?)`)
	delimiterIs  = lazy.Regexp(`(?:(?:delimiter|separator|(?:delimited|separated) by)[: ]*(?:an? )?)?(\b(?:csv|tsv|(?:tab|comma|semicolon|pipe)s?)\b|(?:タブ|カンマ|セミコロン|パイプ)|["'][;|]["'])(?:.?(?:separated|delimited)(?: values)?|区切り)?`)
	quotedValues = lazy.Regexp(`(?:(?:all |every )?(?:values?|numbers) (?:as|are|is) (?:a )?|all )strings?|string values|値は(?:すべて)?文字列`)
	encodingLike = lazy.Regexp(`shift[ _-]?jis|シフトjis|[a-z][a-z0-9_-]+`)
	layoutExtras = lazy.Regexp(`rfc ?4180|(?:with or without|optional) (?:a )?(?:bom|byte order mark)|(?:with )?(?:a |(?:the )?first (?:row|line) is (?:the|a) )?header(?: row| line)?|` +
		`one (?:json )?object (?:per|a) line|(?:ヘッダー?|見出し)行?(?:あり|有り?|付き)|files?|ファイル|形式|(?:in )?(?:any|input) order|in the order read|順不同|入力順|` +
		`encoded(?: in| as)?|encoding|文字コードは?`)
)

var delimiterWords = vocabulary{"csv", "tab tabs tsv タブ", "comma commas カンマ", "semicolon semicolons セミコロン", "pipe pipes | パイプ"}

// readLayout reads the words of an Input or Output setting, and returns those that it does not know.
func readLayout(layout *tabular.Layout, words string) (unknown string) {
	take := func(phrase *regexp.Regexp) bool {
		found := phrase.MatchString(words)
		words = phrase.ReplaceAllString(words, " ")
		return found
	}
	layout.QuotedValues, layout.Header = take(quotedValues()), !take(noHeader())
	for _, match := range delimiterIs().FindAllStringSubmatch(words, -1) {
		switch kind := delimiterWords.meaning(match[1]); {
		case kind == "tab":
			layout.Format, layout.Delimiter = tabular.TSV, "\t"
		case kind == "pipe":
			layout.Delimiter = "|"
		case kind == "semicolon" || strings.Contains(match[1], ";"):
			layout.Delimiter = ";"
		}
	}
	switch {
	case take(delimiterIs()): // which rules the other formats out
	case take(jsonLines()):
		layout.Format, layout.Header = tabular.JSONL, false
	case take(fixedWidth()):
		layout.Format, layout.Header = tabular.Fixed, false
		if strings.Contains(words, "header") || strings.Contains(words, "ヘッダ") {
			return words
		}
	}
	take(layoutExtras())
	for _, name := range encodingLike().FindAllString(words, -1) {
		if encoding, ok := tabular.EncodingNamed(strings.NewReplacer(" ", "_", "シフト", "shift_").Replace(name)); ok {
			layout.Encoding, words = encoding, strings.Replace(words, name, "", 1)
			break
		}
	}
	if fold(words) == "" {
		return ""
	}
	return strings.Trim(words, " ,;、()")
}

func (p *parser) readFile(layout *tabular.Layout, at Requirement, words string) {
	if unknown := readLayout(layout, words); unknown != "" {
		p.fail(at.Line, `%q is not supported; write CSV, TSV, JSON Lines or fixed width, and if need be "semicolon", "pipe", "no header" or an encoding such as Shift_JIS`, unknown)
	} else if layout.Format == tabular.Fixed && layout.Encoding.Size(" ") != 1 {
		p.fail(at.Line, "fixed width needs an encoding in which a space is one byte, and %s is none; name another", layout.Encoding)
	}
}

// addColumn gives a field its place in a file.
func (p *parser) addColumn(layout *tabular.Layout, r row, name string, shape Shape) {
	column := tabular.Column{Name: name, Numeric: shape.Numeric()}
	if width, _ := strconv.Atoi(plain(r.cells["bytes"])); width > 0 && width <= maxLength {
		column.Width = width
	} else if !isBlank(r.cells["bytes"]) {
		p.prose = append(p.prose, document.Paragraph{Line: r.line, Text: "Bytes: " + r.cells["bytes"]})
	}
	layout.Columns = append(layout.Columns, column)
}

// checkLayouts holds the fields to their files, which are known only after them.
func (p *parser) checkLayouts() {
	job := &p.spec.Job
	need := func(layout *tabular.Layout, column, line int) {
		if c := layout.Columns[column]; layout.Format == tabular.Fixed && c.Width == 0 {
			p.fail(line, `the file has a fixed width, but %s has none; give it as a whole number in a column "Bytes"`, c.Name)
		} else if layout.Header && !layout.Encoding.Has(c.Name) {
			p.fail(line, `the header cannot hold %s in %s; correct one of them, or add "no header"`, c.Name, layout.Encoding)
		}
	}
	for i, field := range p.spec.Inputs {
		if width := job.Input.Columns[i].Width; width > 0 {
			field.MaxBytes = min(cmp.Or(field.MaxBytes, width), width)
		}
		faults := len(p.faults)
		if need(&job.Input.Layout, i, field.Line); len(p.faults) == faults {
			p.checkField(field)
		}
	}
	for i, output := range p.spec.Outputs {
		need(&job.Output.Layout, i, output.Line)
	}
}

var (
	asRead       = lazy.Regexp(`as (?:it was |they were )?read|as is|unchanged|verbatim|まま|^(?:yes|はい|あり|(?:each |the )?(?:invalid|rejected) records?)?\.?$`)
	rejectExtras = lazy.Regexp(`reason|message|\bcode|number|column|\bplus\b|append|prefix|followed|理由|メッセージ|エラーコード|番号|付[けき加]`)
)

// readRejects leaves to a person a file that holds more than the records.
func (p *parser) readRejects(at Requirement, words string) {
	rejects := &p.spec.Job.Rejects
	rejects.Requirement, words = at, strings.TrimSpace(strings.ReplaceAll(words, RejectsPlaceholder, ""))
	if rejects.AsRead = asRead().MatchString(words) && !rejectExtras().MatchString(words); !rejects.AsRead {
		p.warn(Unchecked, at.Line, wording.T("problem.rejects"))
	}
}
