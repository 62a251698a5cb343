package draft

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/spec/document"
	"github.com/testvet/testvet/internal/batch/wording"
)

var (
	physicalColumn = lazy.Regexp(`物理|英字?名|項目id|(?:column|physical|technical|json|header) (?:name|key)|カラム名|列名|ヘッダー?名`)
	nameColumn     = lazy.Regexp(`^(?:field|column|item|attribute|(?:data )?element|name)(?: ?name)?$|項目|フィールド|論理名|名称|^名前$`)
	typeColumn     = lazy.Regexp(`type|^pic|型|属性|タイプ`)
	bytesColumn    = lazy.Regexp(`byte|width|バイト`)
	lengthColumn   = lazy.Regexp(`length|^len|size|digits|^(?:最大)?(?:桁|長)|文字数|サイズ`)
	scaleColumn    = lazy.Regexp(`decimals|scale|小数`)
	startColumn    = lazy.Regexp(`start|^from|offset|^pos|^cols?\b|^columns$|開始|位置`)
	endColumn      = lazy.Regexp(`^end|^to$|終了`)
	requiredColumn = lazy.Regexp(`^req|mandatory|^m/o|not null|必須`)
	nullColumn     = lazy.Regexp(`null|optional|省略|任意`)
	valuesColumn   = lazy.Regexp(`values|codes|コード値|区分値|取り得る値`)
	ruleColumn     = lazy.Regexp(`constraint|valid|format|range|rule|pattern|制約|範囲|形式|書式|フォーマット|チェック`)
	otherCaption   = lazy.Regexp(`(?i)parameters|arguments|screen|パラメータ|引数|画面`)
	passedColumn   = lazy.Regexp(`^(?:#|no\.?|seq|order|項番|番号|順)$|example|sample|例`)
)

// fieldTable says where a table of fields has what. A column that it lacks is -1.
type fieldTable struct {
	*table
	name, kind, bytes, length, scale, start, end, required, nullable int
}

func asFields(t *table) (fieldTable, bool) {
	f := fieldTable{
		t, t.column(physicalColumn, nameColumn), t.column(typeColumn), t.column(bytesColumn), t.column(lengthColumn), t.column(scaleColumn),
		t.column(startColumn), t.column(endColumn), t.column(requiredColumn), t.column(nullColumn),
	}
	if f.kind < 0 && max(f.bytes, f.length, f.start) >= 0 {
		f.kind = slices.Index(t.columns, "format")
	}
	isOther := len(t.captions) > 0 && otherCaption().MatchString(t.captions[0])
	return f, !isOther && f.name >= 0 && max(f.kind, f.bytes, f.length, f.required) >= 0
}

// likeness says how surely a table is a file's layout, in a document that also has those of screens or interfaces.
func (f fieldTable) likeness() (points int) {
	for _, sign := range []bool{subjectOf(f.captions...) != unknown, max(f.bytes, f.length) >= 0, slices.ContainsFunc(f.captions, fileCaption().MatchString)} {
		if sign {
			points++
		}
	}
	return points
}

var fileCaption = lazy.Regexp(`(?i)file|layout|record|csv|ファイル|レイアウト|レコード`)

// hasPositions tells places in a record from a mere numbering of the fields.
func (f fieldTable) hasPositions() bool {
	last := numbers(cell(f.rows[len(f.rows)-1], f.start))
	return len(last) > 0 && (len(last) > 1 || f.end >= 0 || last[0] > len(f.rows))
}

var number = lazy.Regexp(`\d+`)

func numbers(text string) (all []int) {
	for _, digits := range number().FindAllString(text, -1) {
		if n, err := strconv.Atoi(digits); err == nil && n <= 1_000_000 {
			all = append(all, n)
		}
	}
	return all
}

// field is a row of the draft.
type field struct {
	name, kind, required string
	width                int
	untyped              bool
	constraints, remarks []string
	doubts               []wording.Text
}

var (
	picture    = lazy.Regexp(`^(?:pic )?(s?)([xan9]+)(?:\((\d+)\))?(?:v(9+)(?:\((\d+)\))?)?$`)
	dateLayout = lazy.Regexp(`(?i)\b(?:(?:yyyy|ccyy|yy)[-/.年]?mm[-/.月]?dd日?|(?:dd[-/.]?mm|mm[-/.]?dd)[-/.]?(?:yyyy|yy))(?:[ T_]?hh\S*)?`)
	typeWords  = []struct {
		kind  string
		words func() *regexp.Regexp
	}{
		{"", lazy.Regexp(`comp|pack|binary|blob|パック`)},
		{"other", lazy.Regexp(`time|uuid|guid|日時|時刻`)},
		{"date", lazy.Regexp(`date|日付|年月日`)},
		{"boolean", lazy.Regexp(`bool|真偽`)},
		{"string", lazy.Regexp(`char|str|text|alpha|enum|code|flag|^an?$|文字|英数|全角|漢字|カナ|区分|コード|フラグ`)},
		{"integer", lazy.Regexp(`int|long|整数`)},
		{"number", lazy.Regexp(`num|digit|^n$|数値|数字`)},
		{"decimal", lazy.Regexp(`dec|money|amount|currency|float|double|小数|金額`)},
	}
)

// readType sets the type, and returns the digits or characters that it gives.
func (f *field) readType(text string, size []int) (length int) {
	text = strings.ToLower(text)
	if match := picture().FindStringSubmatch(text); match != nil && (match[2] != "n" || match[3] != "") {
		length = append(numbers(match[3]), len(match[2]))[0]
		if match[3] == "" && len(size) > 0 {
			length = size[0]
		}
		if f.kind = "string"; match[2][0] == '9' {
			f.kind = "integer"
		} else if match[2] == "n" {
			f.doubts = append(f.doubts, wording.T("draft.wide", f.name))
		}
		if match[1]+match[4] != "" {
			f.doubts = append(f.doubts, wording.T("draft.picture", f.name, strings.ToUpper(text)))
		}
		return length + append(numbers(match[5]), len(match[4]))[0]
	}
	if _, brackets, found := strings.Cut(text, "("); found && len(numbers(brackets)) > 0 {
		size = numbers(brackets)
	}
	for _, entry := range typeWords {
		if entry.words().MatchString(text) {
			f.kind = entry.kind
			break
		}
	}
	switch {
	case text == "":
		f.kind, f.untyped = "string", true
	case f.kind == "other":
		f.kind, f.doubts = "string", append(f.doubts, wording.T("draft.pattern", f.name, text))
	case len(size) > 1 && size[1] > 0 && (f.kind == "number" || f.kind == "decimal"):
		f.kind = fmt.Sprintf("decimal(%d)", size[1])
	case f.kind == "number" || f.kind == "decimal" && len(size) > 1:
		f.kind = "integer"
	}
	return append(size, 0)[0]
}

var (
	yes          = lazy.Regexp(`(?i)^(?:y|yes|m|r|true|x|mandatory|required|not null|[○〇◯●◎✓✔✅]\x{FE0F}?|必須|はい|可)$`)
	no           = lazy.Regexp(`(?i)^(?:|n|no|o|false|optional|null|×|任意|いいえ|不可)$`)
	codeLabel    = lazy.Regexp(`(?:^|[ ,、/;(])["'「]?([A-Za-z0-9]{1,12})["'」]? ?[:=] ?[^\s\d=,]`)
	codeList     = lazy.Regexp(`^(?i:one of:? )?[A-Z0-9_]+(?:(?: ?[,/|、] ?| or |, or )[A-Z0-9_]+)+$`)
	clauseEnd    = lazy.Regexp(`[;。、]|[.,] |\.$`)
	saysDecimals = lazy.Regexp(`(?i)^(?:\d decimals?(?: places)?|小数(?:点以下)? ?\d ?桁)$`)
	decimalsIn   = lazy.Regexp(`(?i)(\d) ?(?:decimal|dp\b|d\.p)|小数(?:点以下|第)? ?(\d)`)
)

func (t fieldTable) field(row document.Row, fixed bool) field {
	f := field{name: cell(row, t.name)}
	size := numbers(cell(row, t.length))
	if scale := numbers(cell(row, t.scale)); len(scale) > 0 {
		size = []int{append(size, 0)[0], scale[0]}
	}
	length := f.readType(cell(row, t.kind), size)
	whole := plain(joined(row))
	if match := decimalsIn().FindStringSubmatch(whole); match != nil && (f.kind == "decimal" || f.kind == "integer" && !strings.Contains(strings.ToLower(whole), "implied")) {
		f.kind = "decimal(" + match[1] + match[2] + ")"
	}
	layout := strings.Replace(strings.ToUpper(dateLayout().FindString(whole)), "CC", "YY", 1)
	if layout != "" && !strings.Contains(layout, "HH") && (f.kind == "date" || length == 0 || length == len([]rune(layout))) {
		f.kind, f.constraints = "date", []string{layout}
	}
	if f.untyped && f.kind == "string" {
		f.doubts = append(f.doubts, wording.T("draft.untyped", f.name))
	} else if f.kind == "" || f.kind == "decimal" {
		f.kind, f.doubts = todo, append(f.doubts, wording.T("draft.type", f.name, cell(row, t.kind)))
	}
	f.required = t.isRequired(row, &f)
	for i, heading := range t.columns {
		if !slices.Contains([]int{t.name, t.kind, t.bytes, t.length, t.scale, t.start, t.end, t.required, t.nullable}, i) &&
			!passedColumn().MatchString(heading) && !numbering().MatchString(heading) && !nameColumn().MatchString(heading) {
			f.readRemark(raw(row, i), heading)
		}
	}
	t.measure(row, &f, length, fixed)
	return f
}

func (t fieldTable) isRequired(row document.Row, f *field) string {
	column := t.required
	if column < 0 {
		column = t.nullable
	}
	switch text := cell(row, column); {
	case column < 0:
		return ""
	case strings.EqualFold(text, "not null"), column == t.required && yes().MatchString(text), column != t.required && no().MatchString(text) && !strings.EqualFold(text, "null"):
		return "yes"
	case !yes().MatchString(text) && !no().MatchString(text):
		f.doubts = append(f.doubts, wording.T("draft.required", f.name, text))
	}
	return "no"
}

// measure gives a field its bytes in a file of fixed width, and elsewhere the limit of its length.
func (t fieldTable) measure(row document.Row, f *field, length int, fixed bool) {
	bytes := append(numbers(cell(row, t.bytes)), 0)[0]
	ends := numbers(cell(row, t.start) + " " + cell(row, t.end))
	switch {
	case fixed && bytes == 0 && len(ends) == 2:
		f.width = ends[1] - ends[0] + 1
	case fixed:
		if f.width = cmp.Or(bytes, length); bytes == 0 && strings.Contains(joined(row), "全角") {
			f.doubts = append(f.doubts, wording.T("draft.wide", f.name))
		}
	case f.kind == "string" && bytes > 0:
		f.constraints = slices.Insert(f.constraints, 0, fmt.Sprintf("max %d bytes", bytes))
	case f.kind == "string" && length > 0:
		f.constraints = slices.Insert(f.constraints, 0, fmt.Sprintf("max length %d", length))
	case f.kind == "integer" && length > 0 && length < 19:
		f.constraints = append(f.constraints, "max "+strings.Repeat("9", length))
	}
}

// readRemark takes from a cell what the specification understands, and keeps the rest for a person.
func (f *field) readRemark(marked, heading string) {
	text := plain(dateLayout().ReplaceAllStringFunc(marked, func(layout string) string { return map[bool]string{false: layout}[f.kind == "date"] }))
	var codes []string
	for _, match := range codeLabel().FindAllStringSubmatch(text, -1) {
		codes = append(codes, match[1])
	}
	isRule, canList := ruleColumn().MatchString(heading) || valuesColumn().MatchString(heading), f.kind == "string" || f.kind == "integer"
	switch {
	case canList && len(codes) > 1:
		f.kind, f.constraints = "enum", []string{strings.Join(codes, ", ")}
		return
	case canList && (codeList().MatchString(text) && !understood(f.kind, "> "+text) || f.kind == "string" && isRule && isWordList(text)):
		f.kind, f.constraints = "enum", []string{text}
		return
	case isRule && f.kind != "enum" && strings.Contains(marked, "`") && understood(f.kind, marked):
		f.constraints = append(f.constraints, marked)
		return
	}
	for _, clause := range clauseEnd().Split(text, -1) {
		clause = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(clause), "であること"))
		short := strings.TrimPrefix(strings.TrimPrefix(clause, "Must be "), "must be ")
		switch {
		case strings.Trim(clause, "() ") == "" || clause == "形式" || saysDecimals().MatchString(clause):
		case f.kind != "enum" && (isRule || strings.Trim(clause, "0123456789") != "") && understood(f.kind, strings.Join(append(slices.Clone(f.constraints), short), "; ")):
			f.constraints = append(f.constraints, short)
		default:
			f.remarks = append(f.remarks, clause)
		}
	}
}

var wordList = lazy.Regexp(`^(?i:one of:? )?[\pL_]+(?:(?: ?[,/|、] ?| or |, or )[\pL_]+)+$`)

func isWordList(text string) bool {
	return wordList().MatchString(text) && !strings.ContainsAny(text, "のをはと") && !understood("string", text) && !strings.Contains(text, "半角") && !strings.Contains(text, "全角")
}

// understood asks the specification's own reader whether a constraint is more than prose.
func understood(kind, constraint string) bool {
	s, err := spec.Parse(&source.File{Text: "## Job\n- Command: j {input}\n## Outputs\n|Field|Type|\n|a|string|\n## Inputs\n|Field|Type|Constraints|\n|a|" +
		kind + "|" + escapeCell(constraint) + "|"}, nil)
	return err == nil && len(s.Inputs) == 1 && !s.Inputs[0].Prose && len(s.Inputs[0].Examples) == 0
}
