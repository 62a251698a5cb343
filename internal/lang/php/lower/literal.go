package lower

import (
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

func numberValue(text string) float64 {
	if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
		return float64(whole)
	}
	number, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64) // out of range gives infinity
	return number
}

// text lowers a string of any form to a String, or to a Template if it has variables.
func (l *lowerer) text(n syntax.Node) *model.Value {
	body, indent := n, ""
	if n.Kind() == "heredoc" || n.Kind() == "nowdoc" {
		body = n.Field("value")
		before := l.File.Source.Text[:n.Field("end_tag").Span().Lo]
		indent = before[len(strings.TrimRight(before, " \t")):]
	}
	var parts []*model.Value
	var literal strings.Builder
	from, at := n.Span().Lo, body.Span().Lo
	flush := func(to uint32) {
		value := strings.ReplaceAll(strings.ReplaceAll(literal.String(), "\r\n", "\n"), "\n"+indent, "\n")
		if body != n && len(parts) == 0 {
			value = strings.TrimPrefix(value, "\n")
		}
		parts = append(parts, l.Named(model.String, value, source.Span{Lo: from, Hi: to}))
		literal.Reset()
	}
	for part := range body.Children() {
		if gap := l.File.Source.Text[at:part.Span().Lo]; body != n {
			literal.WriteString(strings.Trim(gap, "{}")) // a heredoc's line breaks are in no node
		}
		switch part.Kind() {
		case "string_content", "nowdoc_string":
			literal.WriteString(part.Text())
		case "escape_sequence":
			literal.WriteString(unescape(part.Text()))
		default:
			flush(part.Span().Lo)
			parts, from = append(parts, l.required(part)), part.Span().Hi
		}
		at = part.Span().Hi
	}
	if flush(n.Span().Hi); len(parts) == 1 {
		return parts[0]
	}
	return l.Compose(model.Template, "", nil, parts, n.Span())
}

func unescape(sequence string) string {
	if len(sequence) == 2 && strings.Contains(`\$"'`+"`", sequence[1:]) {
		return sequence[1:]
	}
	if value, err := strconv.Unquote(`"` + sequence + `"`); err == nil {
		return value
	}
	return sequence
}
