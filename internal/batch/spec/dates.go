package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/formula"
)

// DateLayout is how dates are written, as in DD.MM.YYYY. Empty means YYYY-MM-DD, which was not stated.
type DateLayout string

// Write puts the parts of a date, which need not exist, into the layout.
func (l DateLayout) Write(year, month, day string) string {
	text := string(cmp.Or(l, "YYYY-MM-DD"))
	for _, part := range [][2]string{{"YYYY", year}, {"YY", year[max(len(year)-2, 0):]}, {"MM", month}, {"DD", day}} {
		text = strings.Replace(text, part[0], part[1], 1)
	}
	return text
}

func (l DateLayout) read(cell string) formula.Value {
	if l != "" {
		layout := l.Write("2006", "01", "02")
		day, err := time.Parse(layout, cell)
		if err != nil || day.Format(layout) != cell {
			return formula.Value{}
		}
		cell = day.Format(time.DateOnly)
	}
	value, _ := formula.ParseDate(cell)
	return value
}

var (
	layoutLike  = lazy.Regexp(`(?i)(?:(?:format|layout|as|書式|形式)[ :]*)?\b((?:yy|mm|dd)[ymd/.\-年月]{3,}[ymd]日?)(?:形式)?`)
	layoutParts = lazy.Regexp(`YYYY|YY|MM|DD`)
)

// cutDateLayout takes the layout out of a text. Unfit is one that only looks like a date's.
func cutDateLayout(text string) (layout DateLayout, rest, unfit string) {
	narrow := strings.Map(formula.Narrow, text)
	match := layoutLike().FindStringSubmatch(narrow)
	if match == nil {
		return "", text, ""
	}
	found := strings.ToUpper(match[1])
	parts := strings.Join(slices.Sorted(slices.Values(layoutParts().FindAllString(found, -1))), "")
	if parts != "DDMMYYYY" && parts != "DDMMYY" || strings.ContainsAny(layoutParts().ReplaceAllString(found, ""), "YMD") {
		return "", text, found
	}
	return DateLayout(found), strings.Trim(strings.Replace(strings.Replace(narrow, match[0], "", 1), "``", "", 1), " ()"), ""
}

// dateLayout is cutDateLayout where a wrong layout would make the job refuse every record.
func (p *parser) dateLayout(line int, text string) (DateLayout, string) {
	layout, rest, unfit := cutDateLayout(text)
	if unfit != "" {
		p.fail(line, "the layout %s is not that of a date; write YYYY or YY, MM and DD once each, or make the field a string with a pattern", unfit)
	}
	return layout, rest
}

// standard rewrites the dates in a text as YYYY-MM-DD.
func (l DateLayout) standard(text string) string {
	if l == "" {
		return text
	}
	date := regexp.MustCompile(`\b` + strings.NewReplacer("Y", `\d`, "M", `\d`, "D", `\d`).Replace(regexp.QuoteMeta(string(l))) + `\d*`)
	return date.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(l.read(found).String(), found) })
}

// constrainDate applies a Constraints cell whose dates are in the layout that it or the type gives.
func (p *parser) constrainDate(field *Field, typed, constraints string) {
	ofType, _ := p.dateLayout(field.Line, typed)
	layout, constraints := p.dateLayout(field.Line, constraints)
	if layout = cmp.Or(layout, ofType); !isBlank(constraints) {
		p.constrain(field, layout.standard(constraints))
	}
	for i, example := range field.Examples {
		field.Examples[i] = cmp.Or(Shape{Layout: layout}.Show(field.Value(example)), example)
	}
	if field.Type == Date {
		field.Layout = layout
	}
}
