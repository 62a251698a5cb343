package lower

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
)

func stringValue(n syntax.Node) string {
	if text := n.Text(); len(text) >= 2 {
		return unescape(text[1 : len(text)-1])
	}
	return ""
}

func keyName(key syntax.Node) string {
	switch key.Kind() {
	case "string":
		return stringValue(key)
	case "computed_property_name":
		return model.Unknown
	}
	return key.Text()
}

func numberValue(text string) float64 {
	text = strings.TrimSuffix(strings.ReplaceAll(text, "_", ""), "n")
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number
	}
	whole, _ := strconv.ParseInt(text, 0, 64) // out of range gives the nearest
	return float64(whole)
}

// unescape returns the value of a string's or template's text, in which CRLF counts as LF.
func unescape(text string) string {
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		if out.WriteString(before); !found || rest == "" {
			return out.String()
		}
		if r, after, ok := codePoint(rest); ok {
			out.WriteRune(r)
			text = after
			continue
		}
		if index := strings.IndexByte("ntrbfv0", rest[0]); index >= 0 {
			out.WriteByte("\n\t\r\b\f\v\x00"[index])
		} else if rest[0] != '\n' {
			out.WriteByte(rest[0])
		}
		text = rest[1:]
	}
}

// codePoint reads xHH, uHHHH, a surrogate pair or u{H...} after a backslash.
func codePoint(text string) (r rune, rest string, ok bool) {
	var digits string
	switch {
	case strings.HasPrefix(text, "u{"):
		digits, rest, _ = strings.Cut(text[2:], "}")
	case text[0] == 'u' && len(text) >= 5:
		digits, rest = text[1:5], text[5:]
	case text[0] == 'x' && len(text) >= 3:
		digits, rest = text[1:3], text[3:]
	}
	value, err := strconv.ParseInt(digits, 16, 32)
	if r = rune(value); utf16.IsSurrogate(r) && strings.HasPrefix(rest, `\u`) && len(rest) >= 6 {
		if low, err := strconv.ParseInt(rest[2:6], 16, 32); err == nil {
			return utf16.DecodeRune(r, rune(low)), rest[6:], true
		}
	}
	return r, rest, err == nil
}
