package spec

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
)

var (
	valuesPrefix  = lazy.Regexp(`(?i)^(?:one of|values?|either)\b *:? *|の?いずれか$`)
	lastSeparator = lazy.Regexp(`,? +or +|, +and +|または`)
	joinedLast    = lazy.Regexp(`^(\S+) +and +(\S+)$`)
	listRemark    = lazy.Regexp(`(?i)[ ;,(（]+((?:default(?:s to| is|:)? |case.sensitive|デフォルト[:：は]|既定値).*?)[)）]?$`)
	anyCase       = lazy.Regexp(`(?i)case.insensitive|any case|ignor\w+ case|区別しない`)
	noValue       = lazy.Regexp(`(?i)^(?:[(（](?:blank|empty|空欄?)[)）]|"")$`)
	labelled      = lazy.Regexp(`^(\S+?)(?: ?[(（][^()]+[)）]|(?: = |: |[:：=＝][^\x00-\x7F]).*)$|^(\d+)[:=]\pL.*$`)
)

// items cuts a list at commas, or else at slashes or bars.
func items(text string) []string {
	text = strings.TrimSpace(valuesPrefix().ReplaceAllString(bare(text), ""))
	if len(text) > 1 && strings.Contains("[] {} ()", text[:1]+text[len(text)-1:]) {
		text = text[1 : len(text)-1]
	}
	values := split(lastSeparator().ReplaceAllString(text, ","), commas)
	if len(values) == 1 {
		return split(text, "/|・")
	}
	// A sentence ends in "b and c." where the other values have no space and no point.
	if last := len(values) - 1; last > 0 && !strings.ContainsAny(strings.Join(values[:last], ""), " .") {
		values[last] = strings.TrimRight(values[last], ".。")
		if match := joinedLast().FindStringSubmatch(values[last]); match != nil && bare(values[last]) == values[last] {
			values = append(values[:last], match[1], match[2])
		}
	}
	return values
}

// list reads the distinct values of a list.
func list(text string) []string { return distinctValues(items(text)) }

func distinctValues(items []string) []string {
	var distinct []string
	for _, value := range items {
		if value = bare(value); !slices.Contains(distinct, value) {
			distinct = append(distinct, value)
		}
	}
	return distinct
}

// readChoices reads an enum's values, of which each may have a label, as in "A (adult), C (child)".
func (p *parser) readChoices(field *Field, text string) {
	if match := listRemark().FindStringSubmatch(text); match != nil {
		text = strings.TrimSuffix(text, match[0])
		p.note(field.Requirement, field.Name+": "+match[1])
	}
	if anyCase().MatchString(text) {
		p.fail(field.Line, "the values of an enum are case-sensitive; list each spelling of %s that the job takes, or make it a string with a pattern such as `(?i)red|green`", field.Name)
	}
	values := items(text)
	if !field.Required {
		values = slices.DeleteFunc(values, noValue().MatchString)
	}
	var codes []string
	for _, value := range values {
		if match := labelled().FindStringSubmatch(value); match != nil && bare(value) == value {
			codes = append(codes, match[1]+match[2])
		}
	}
	if len(distinctValues(codes)) == len(values) {
		values = codes
	}
	field.Shape, field.Values = Shape{Type: Enum}, append(field.Values, distinctValues(values)...)
}
