package spec

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/spec/document"
	"github.com/testvet/testvet/internal/batch/wording"
)

const bound = `([-+]?\d[\d.]*|\d{4}-\d\d-\d\d)`

var (
	lineBreak     = lazy.Regexp(`(?i)<br */?>`)
	thousands     = lazy.Regexp(`(\d)[,_，](\d{3})(\D|$)`)
	decimalComma  = lazy.Regexp(`\d,\d+ ?(?:\.\.|…|-|–|~|to)|(?:\.\.|…|[-–~<>=]|to|m[ia][nx]) ?\d+,\d`)
	thousandsDot  = lazy.Regexp(`\d\.\d{3}\b`)
	patternForm   = lazy.Regexp("(?i)(?:pattern|regexp?|matches|パターン|正規表現|形式) *[:=：]?[ \u00A0\u3000]*(?:`([^`]+)`)|(?:pattern|regexp?|パターン|正規表現)[:=： ]+(.+?)([,;] +(?:length|max|min|unique).*)?$")
	examplePrefix = lazy.Regexp(`(?i)^(?:e\.g\.|examples?\b|for example|例) *[:：]? *`)
	uniqueWords   = lazy.Regexp(`^(?:unique|primary key|一意|ユニーク|主キー|重複不可)$`)
	lengthWords   = lazy.Regexp(`length|\blen\b|characters?|\bchars?\b|\blong\b|長さ|文字数|文字|桁`)
	byteWords     = lazy.Regexp(`(?:\bin )?\bbytes?\b|バイト`)
	rangeNoise    = lazy.Regexp(`\b(?:range|between|from|exactly|inclusive|of)\b|範囲|[:()]`)
	bothEnds      = lazy.Regexp(`^` + bound + `? ?(?:\.{2,3}|…|~|〜|–|—|-|to|and|から|以上) ?` + bound + `? ?(?:以下|以内|まで)?$`)
	oneEnd        = lazy.Regexp(`^(>=|≥|≧|min(?:imum)?|at least|最小|>|above|greater than|<=|≤|≦|max(?:imum)?|at most|up to|最大|<|below|less than|=)? ?` + bound + ` ?(or more|以降|or less|or fewer|以下|以内|以前|まで|未満)?$`)
)

// asConstraint writes a cell as the Constraints column would hold it, or returns "" for one of another kind.
func asConstraint(cell document.Cell) string {
	text := cell.Text
	switch kind := constraintWords.meaning(cell.Column); {
	case isBlank(text), kind == "" && columnWords.meaning(cell.Column) != "constraints":
		return ""
	case kind == "":
		return text
	case kind == "pattern":
		return "pattern `" + bare(text) + "`"
	case kind == "minlength":
		return "min length " + text
	case kind == "length" && strings.Trim(plain(text), "0123456789") == "":
		return "max length " + text
	default:
		return kind + " " + text
	}
}

// constrain applies a Constraints cell.
func (p *parser) constrain(field *Field, text string) {
	text = lineBreak().ReplaceAllString(text, ";")
	if field.Type == Enum || field.Type != Boolean && valuesPrefix().MatchString(text) && !strings.Contains(text, "..") {
		p.readChoices(field, text)
		return
	}
	if field.Type == Boolean {
		if values := list(text); len(values) == 2 { // its own two words, such as Y and N
			if field.Values = values; !slices.Contains(values, "true") || !slices.Contains(values, "false") {
				field.Type = Enum
			}
			return
		}
	}
	if match := patternForm().FindStringSubmatch(text); match != nil {
		p.setPattern(field, match[1]+bare(match[2]))
		text = strings.Replace(text, match[0], ";"+match[3], 1)
	}
	for thousands().MatchString(text) {
		text = thousands().ReplaceAllString(text, "$1$2$3")
	}
	parts := split(text, commas)
	if field.Numeric() && len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool { return !field.Accepts(part) }) {
		field.Shape, field.Values = Shape{Type: Enum}, parts
		return
	}
	if field.Numeric() && (decimalComma().MatchString(text) || field.Decimals < 3 && thousandsDot().MatchString(text)) {
		p.fail(field.Line, "the numbers in %q cannot be read; write a point before decimals and nothing between thousands, as in 0.01..9999.99", text)
		return
	}
	for i, part := range parts {
		if examplePrefix().MatchString(part) {
			field.Examples = append(field.Examples, list(examplePrefix().ReplaceAllString(strings.Join(parts[i:], ","), ""))...)
			return
		}
		p.constrainBy(field, part)
	}
}

func (p *parser) setPattern(field *Field, expression string) {
	if strings.HasPrefix(expression, "/^") && strings.HasSuffix(expression, "$/") { // a literal of JavaScript or Ruby
		expression = strings.Trim(expression, "/")
	}
	_, err := regexp.Compile(expression)
	if err == nil {
		field.Pattern, err = regexp.Compile(`^(?:` + expression + `)$`)
	}
	if err != nil {
		p.fail(field.Line, "the pattern of %s cannot be read (%v); use RE2 syntax, which has no lookaround or backreferences", field.Name, err)
	}
}

func (p *parser) constrainBy(field *Field, part string) {
	words := reword(plain(part))
	if counted := countedPattern(words); counted != "" && field.Type == String && field.Pattern == nil {
		p.setPattern(field, counted)
		return
	}
	if field.Numeric() {
		words = cmp.Or(map[string]string{"positive": "> 0", "non-negative": ">= 0", "not negative": ">= 0", "正の数": "> 0"}[words], words)
	}
	if byteWords().MatchString(words) && setBytes(field, words) {
		return
	}
	isLength := lengthWords().MatchString(words) || field.Type == String
	words = rangeNoise().ReplaceAllString(lengthWords().ReplaceAllString(words, " "), " ")
	words = strings.Join(strings.Fields(words), " ")
	switch {
	case words == "and" || anyValue().MatchString(words) || field.Required && notEmpty().MatchString(words):
	case field.Type == Date && words == "iso 8601":
	case p.setRange(field, words, isLength):
	case uniqueWords().MatchString(words): // says nothing of a single value
		field.Unique = true
		p.note(field.Requirement, field.Name+": "+part)
	case strings.Contains(words, " and ") && !slices.ContainsFunc(strings.Split(words, " and "), func(half string) bool {
		return !p.setRange(field, half, isLength)
	}):
	case strings.Contains(words, "..") && strings.ContainsAny(words, "0123456789"):
		p.fail(field.Line, "the range %q of %s cannot be read as %s; write it as in 1..999, 0.01..9.99, 2020-01-01..2030-12-31 or length 1..40", part, field.Name, field.Shape)
	case field.Type == String && field.Pattern == nil && part != bare(part) && strings.ContainsAny(part, `[\^`):
		p.setPattern(field, bare(part))
	case field.Type == String && field.Pattern == nil && strings.HasPrefix(part, "^") && strings.HasSuffix(part, "$"):
		p.setPattern(field, part)
	default:
		field.Prose = true
		p.warn(Unchecked, field.Line, wording.T("problem.constraint", part, field.Name))
		p.note(field.Requirement, field.Name+": "+part)
	}
}

// setBytes limits a field's length in bytes. A bare number may be the length or its limit, so it is left as prose.
func setBytes(field *Field, words string) bool {
	exact := strings.Contains(words, "exactly")
	for _, noise := range []*regexp.Regexp{byteWords(), lengthWords(), rangeNoise()} {
		words = noise.ReplaceAllString(words, " ")
	}
	lo, hi, ok := readRange(Shape{Type: Integer}, strings.Join(strings.Fields(words), " "), exact)
	if !ok || !isCount(lo) || !isCount(hi) || hi != nil && hi.Sign() == 0 {
		return false
	}
	if lo != nil {
		field.MinBytes = int(lo.Num().Int64())
	}
	if hi != nil {
		field.MaxBytes = int(hi.Num().Int64())
	}
	return true
}

func isCount(end *big.Rat) bool {
	return end == nil || end.IsInt() && end.Sign() >= 0 && end.Cmp(big.NewRat(maxLength, 1)) <= 0
}

// setRange narrows a field's range or length, and reports whether the words are one.
func (p *parser) setRange(field *Field, words string, isLength bool) bool {
	shape := field.Shape
	if isLength {
		shape = Shape{Type: Integer}
	} else if !shape.Numeric() && shape.Type != Date {
		return false
	}
	lo, hi, ok := readRange(shape, words, isLength)
	switch {
	case !ok:
		return false
	case isLength:
		if !isCount(lo) || !isCount(hi) {
			p.fail(field.Line, "the length of %s is not a whole number from 0 to %d; correct it, or leave that end open", field.Name, maxLength)
			return true
		}
		if lo != nil {
			field.MinLength = int(lo.Num().Int64())
		}
		if hi != nil {
			field.MaxLength = int(hi.Num().Int64())
		}
	default:
		if lo != nil && (field.Min == nil || lo.Cmp(field.Min) > 0) {
			field.Min = lo
		}
		if hi != nil && (field.Max == nil || hi.Cmp(field.Max) < 0) {
			field.Max = hi
		}
	}
	return true
}

func readRange(shape Shape, words string, allowExact bool) (lo, hi *big.Rat, ok bool) {
	const longestNumber = 60
	read := func(text string) *big.Rat {
		if len(text) > longestNumber {
			return nil
		}
		return shape.Value(strings.TrimPrefix(text, "+")).Num
	}
	if match := oneEnd().FindStringSubmatch(words); match != nil && read(match[2]) != nil {
		end, step := read(match[2]), new(big.Rat).Inv(formula.Scale(shape.Decimals))
		switch match[1] + match[3] {
		case ">=", "≥", "≧", "min", "minimum", "at least", "最小", "or more", "以降":
			return end, nil, true
		case ">", "above", "greater than":
			return step.Add(formula.Round("floor", end, shape.Decimals), step), nil, true
		case "<", "below", "less than", "未満":
			return nil, step.Sub(formula.Round("ceil", end, shape.Decimals), step), true
		case "", "=":
			return end, end, allowExact
		}
		return nil, end, true
	}
	if from, to, found := strings.Cut(strings.Replace(words, "...", "..", 1), ".."); found {
		from, to = strings.TrimSpace(from), strings.TrimSpace(to)
		lo, hi = read(from), read(to)
		return lo, hi, (from == "") == (lo == nil) && (to == "") == (hi == nil) && from+to != ""
	}
	if match := bothEnds().FindStringSubmatch(words); match != nil {
		lo, hi = read(match[1]), read(match[2])
		return lo, hi, (match[1] == "") == (lo == nil) && (match[2] == "") == (hi == nil) && match[1]+match[2] != ""
	}
	return nil, nil, false
}

// Steps returns the ends of the range, counted in the field's smallest step. An open end is nil.
func (f *Field) Steps() (lo, hi *big.Int) {
	if f.Min != nil {
		lo = formula.Ceil(new(big.Rat).Mul(f.Min, formula.Scale(f.Decimals)))
	}
	if f.Max != nil {
		hi = formula.Floor(new(big.Rat).Mul(f.Max, formula.Scale(f.Decimals)))
	}
	return lo, hi
}
