package spec

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/spec/document"
)

var headingExtras = lazy.Regexp(`^[^\pL]+|\(.*\)`)

func headingOf(section *document.Section) string {
	return fold(headingExtras().ReplaceAllString(plain(section.Heading), ""))
}

// nameSections gives each section's meaning, or "". A meaning that no heading has goes to the one
// section that is laid out for it.
func nameSections(sections []*document.Section) []string {
	names := make([]string, len(sections))
	for i, section := range sections {
		if len(section.Rows) > 0 || section.Depth > 1 {
			names[i] = sectionWords.meaning(headingOf(section))
		}
	}
	for _, entry := range sectionWords {
		words := strings.Fields(entry)
		var fitting []int
		for i, section := range sections {
			if names[i] == "" && laidOutAs(section, words) {
				fitting = append(fitting, i)
			}
		}
		if len(fitting) == 1 && !slices.Contains(names, words[0]) {
			names[fitting[0]] = words[0]
		}
	}
	return names
}

// laidOutAs reports whether a section has the table of the one that words name. Where other tables
// can look the same, its heading must hold one of the words too, as "Input file layout" does.
func laidOutAs(section *document.Section, words []string) bool {
	if len(section.Rows) == 0 {
		return false
	}
	has := func(column string) bool {
		return slices.ContainsFunc(section.Rows[0].Cells, func(cell document.Cell) bool { return columnWords.meaning(cell.Column) == column })
	}
	named := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(headingOf(section), word) })
	switch words[0] {
	case "job":
		return has("value") && slices.ContainsFunc(section.Rows, func(r document.Row) bool { return strings.Contains(rowText(r), InputPlaceholder) })
	case "inputs", "outputs":
		return named && has("name") && has("type")
	case "rules":
		return named && has("when") && (has("then") || has("action"))
	case "states":
		return has("from") && has("when") && has("to")
	case "tables":
		return named && has("name") && has("action")
	}
	return named && has("action") && has("then")
}
