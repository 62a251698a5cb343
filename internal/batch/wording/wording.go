// Package wording holds every phrase of the batch reports, in each language.
package wording

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// Language is a column of the catalogue.
type Language string

// The languages.
const (
	English  Language = "en"
	Japanese Language = "ja"
)

// ParseLanguage reads a language's code or name.
func ParseLanguage(name string) (Language, error) {
	code, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-"), "-")
	switch code {
	case "en", "english":
		return English, nil
	case "ja", "jp", "japanese", "日本語":
		return Japanese, nil
	}
	return "", fmt.Errorf("there is no wording in the language %q; use en or ja", name)
}

// catalogueFile has a phrase on each line: its key, then its text in each language of the first
// line, separated by tabs. {1} stands for the first argument.
//
//go:embed catalogue.tsv
var catalogueFile string

var catalogue = sync.OnceValue(func() map[Language]map[string]string {
	lines := strings.FieldsFunc(catalogueFile, func(r rune) bool { return r == '\n' || r == '\r' })
	phrases := map[Language]map[string]string{}
	for column, code := range strings.Split(lines[0], "\t")[1:] {
		texts := map[string]string{}
		for _, line := range lines[1:] {
			cells := strings.Split(line, "\t")
			texts[cells[0]] = cells[column+1]
		}
		phrases[Language(code)] = texts
	}
	return phrases
})

// Text is a phrase that is not yet in a language.
type Text struct {
	Key  string
	Args []any // a Text among them is translated too
}

// T names a phrase and its arguments.
func T(key string, args ...any) Text { return Text{key, args} }

// Of puts a text into the language.
func (l Language) Of(text Text) string { return l.Say(text.Key, text.Args...) }

// Say returns a phrase. Arguments are inserted as they are, and never read for placeholders.
func (l Language) Say(key string, args ...any) string {
	phrase, ok := catalogue()[l][key]
	if !ok {
		return "?" + key + "?"
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(phrase, "{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		var number string
		number, phrase, _ = strings.Cut(rest, "}")
		if index, err := strconv.Atoi(number); err != nil || index > len(args) {
			out.WriteString("?{" + number + "}?")
		} else if text, nested := args[index-1].(Text); nested {
			out.WriteString(l.Of(text))
		} else {
			fmt.Fprint(&out, args[index-1])
		}
	}
}

// Quote shows a cell briefly, so that empty and blank ones can be seen.
func Quote(cell string) string {
	const shown = 48
	if runes := []rune(cell); len(runes) > shown {
		return fmt.Sprintf("%q… (%d)", string(runes[:shown/2]), len(runes))
	}
	if cell == "" || strings.ContainsAny(cell, " ,=") || strconv.Quote(cell) != `"`+cell+`"` {
		return strconv.Quote(cell)
	}
	return cell
}

// QuoteAll shows a row of cells.
func QuoteAll(cells []string) string {
	quoted := make([]string, len(cells))
	for i, cell := range cells {
		quoted[i] = Quote(cell)
	}
	return strings.Join(quoted, ", ")
}
