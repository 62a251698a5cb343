// Package wording prepares names that are taken as evidence.
package wording

import (
	"strings"
	"unicode"
)

// Words spells a name in lower case with spaces, whether it is a sentence, camelCase or snake_case.
func Words(name string) string {
	var spelled strings.Builder
	previous := ' '
	for _, r := range strings.ReplaceAll(name, "_", " ") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spelled.WriteByte(' ')
		}
		spelled.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return spelled.String()
}
