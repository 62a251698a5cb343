package draft

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/tabular"
	"github.com/testvet/testvet/internal/batch/wording"
)

// aspects are the ways in which a document says how a file is laid out, with the specification's word for each.
var aspects = [][]struct {
	word   string
	phrase func() *regexp.Regexp
}{
	{
		{"fixed width", lazy.Regexp(`(?i)fixed[ -](?:width|length)|固定長`)},
		{"JSON Lines", lazy.Regexp(`(?i)json ?lines|jsonl|ndjson`)},
		{"TSV", lazy.Regexp(`(?i)\btsv\b|tab[ -](?:sep|delim)|(?:delimiter|separator)\W+tab|タブ`)},
		{"CSV, semicolon", lazy.Regexp(`(?i)semi-?colon|セミコロン|(?:delimiter|separator|区切り文字)\W{0,4}?["'「];`)},
		{"CSV, pipe", lazy.Regexp(`(?i)\bpipe\b|パイプ|(?:delimiter|separator|区切り文字)\W{0,4}\|`)},
		{"CSV", lazy.Regexp(`(?i)\bcsv\b|comma[ -](?:sep|delim)|カンマ`)},
	},
	{{"no header", lazy.Regexp(`(?i)(?:\bno|without(?: a)?) header|headerless|header(?: row| line)?\W+(?:no|none)\b|(?:ヘッダー?|見出し)(?:行|レコード)?(?:有無)?[ ;:は]*(?:なし|無|不要)`)}},
}

var encodingName = lazy.Regexp(`(?i)shift[ _-]?jis|シフトJIS|\b(?:s-?jis|[cm][ps]932|windows-(?:31j|\d+)|cp125\d|euc-(?:jp|kr)|iso-8859-\d+|latin-?1|utf-?8|utf-16[lb]e|gbk|big5|ibm\d+)\b`)

// layoutOf gathers what the document says of a file. What it says of no file in particular holds for both.
func (d *drafter) layoutOf(file subject) (format string, rest []string) {
	own, general := strings.Join(d.fields[file].captions, "\n")+"\n", ""
	for _, s := range d.statements {
		switch text := plain(s.text); d.subjectOf(s) {
		case file:
			own += text + "\n"
		case unknown:
			general += text + "\n"
		}
	}
	words := make([]string, len(aspects)+1)
	for _, text := range []string{own, general} {
		for i, aspect := range aspects {
			for _, entry := range aspect {
				if entry.phrase().MatchString(text) {
					words[i] = cmp.Or(words[i], entry.word)
				}
			}
		}
		name := strings.NewReplacer(" ", "_", "シフト", "shift_", "s-jis", "sjis", "S-JIS", "sjis").Replace(encodingName().FindString(text))
		if encoding, known := tabular.EncodingNamed(name); known {
			words[len(aspects)] = cmp.Or(words[len(aspects)], encoding.String())
		}
	}
	return words[0], slices.DeleteFunc(words[1:], func(word string) bool { return word == "" || word == "UTF-8" })
}

func (d *drafter) subjectOf(s statement) subject {
	if about := subjectOf(s.captions...); about == input || about == output || about == rejects {
		return about
	}
	return subjectOf(plain(s.text))
}

// find returns the groups of the first statement that a phrase matches, or nil.
func (d *drafter) find(phrase func() *regexp.Regexp) []string {
	for _, s := range d.statements {
		if match := phrase().FindStringSubmatch(plain(s.text)); match != nil {
			return match
		}
	}
	return nil
}

var (
	commandIs = lazy.Regexp(`(?i)^.{0,12}?(?:command(?: line)?|invocation|usage|コマンド|起動方法) ?[:;] ?([^;]{1,200})(?:;|$)`)
	volumeIs  = lazy.Regexp(`(?i)(?:volume|up to|at most|max\w*|peak|件数|データ量|最大)\D{0,24}?(\d[\d,]*) ?(万|k\b)? ?(?:records|rows|lines|件)`)
	engineIs  = lazy.Regexp(`(?i)postgres|sqlite`)
	rerunIs   = lazy.Regexp(`(?i)(not |non-?|非)?(?:idempotent|冪等|べき等)(で[はな]|性[はが]な)?`)
	exitIs    = lazy.Regexp(`(?i)(?:exit|return)(?: code| status)|\brc\b|終了コード|リターンコード|戻り値`)
	someLeft  = lazy.Regexp(`(?i)reject|skip|invalid (?:rec|row|line)|warning|警告|スキップ|除外|エラー(?:レコード|データ)|リジェクト`)
	allLeft   = lazy.Regexp(`(?i)malformed|unreadable|(?:format|layout|header) (?:error|invalid)|bad (?:file|format|header)|(?:形式|フォーマット|レイアウト|レコード長)(?:不正|エラー|誤り)`)
)

// readExitCodes takes a table of exit codes for what becomes of an invalid record and a malformed file.
func (d *drafter) readExitCodes(t *table) bool {
	if !exitIs().MatchString(strings.Join(slices.Concat(t.columns, t.captions[:min(len(t.captions), 1)]), "\n")) || len(t.columns) > 3 && t.column(exitIs) > 0 {
		return false
	}
	for _, row := range t.rows {
		code, text := numbers(cell(row, max(t.column(exitIs), 0))), joined(row)
		switch {
		case len(code) != 1:
		case allLeft().MatchString(text):
			d.malformed = cmp.Or(d.malformed, fmt.Sprint("nothing stored, exit ", code[0]))
		case someLeft().MatchString(text):
			d.invalid = cmp.Or(d.invalid, fmt.Sprint("left out, exit ", code[0]))
		}
	}
	return d.invalid+d.malformed != ""
}

// writeJob returns whether each file has a fixed width.
func (d *drafter) writeJob() (fixed map[subject]bool) {
	d.section("draft.job")
	placeholders := "{input} {output}"
	hasRejects := d.hasRejects || d.find(subjectWords[rejects]) != nil
	engine := d.find(engineIs)
	hasDatabase := engine != nil || len(d.actions)+len(d.transitions) > 0
	if hasRejects {
		placeholders += " {rejects}"
	}
	if hasDatabase {
		placeholders += " {database}"
	}
	d.open("Command", "`job "+placeholders+"`", wording.T("draft.command", placeholders))
	if match := d.find(commandIs); match != nil {
		d.leave(wording.T("draft.command-said", match[1]))
	}
	fixed = map[subject]bool{}
	for _, file := range []subject{input, output} {
		fields, has := d.fields[file]
		if !has {
			continue
		}
		format, rest := d.layoutOf(file)
		if format == "" && fields.hasPositions() {
			format = "fixed width"
		}
		fixed[file] = format == "fixed width"
		if d.row(map[subject]string{input: "Input", output: "Output"}[file], strings.Join(append([]string{cmp.Or(format, "CSV")}, rest...), ", ")); format == "" {
			d.leave(wording.T("draft.format"))
		}
	}
	if hasRejects {
		d.row("Rejects", "each invalid record as read")
		d.leave(wording.T("draft.check"))
	}
	if hasDatabase {
		d.row("Database", map[bool]string{false: "PostgreSQL", true: "SQLite"}[engine != nil && strings.EqualFold(engine[0], "sqlite")]+", `schema.sql`")
		d.leave(wording.T("draft.schema"))
	}
	if len(d.transitions) > 0 {
		d.open("Key", "", wording.T("draft.key"))
	}
	d.writeHandling()
	return fixed
}

func (d *drafter) writeHandling() {
	for _, setting := range [][3]string{{"Invalid record", d.invalid, "left out, exit 1"}, {"Malformed file", d.malformed, "nothing stored, exit 2"}} {
		if setting[1] == "" {
			d.open(setting[0], setting[2], wording.T("draft.handling", setting[0], setting[2]))
		} else {
			d.row(setting[0], setting[1])
			d.leave(wording.T("draft.check"))
		}
	}
	if match := d.find(rerunIs); match != nil && match[1]+match[2] == "" {
		d.row("Rerun", "idempotent")
	}
	if match := d.find(volumeIs); match != nil {
		d.row("Volume", match[1]+match[2])
	}
}
