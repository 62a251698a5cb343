package snapshot

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/snapshot"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed wholecomponent.md
var wholeComponentPage string

var wholeComponent = &rule.Rule{
	ID:         "snapshot/whole-component",
	Summary:    "Snapshot holds all the markup of a component",
	Page:       wholeComponentPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      withSnapshots,
	Check:      checkWholeComponent,
}

// Up to this size a snapshot of markup is read at a glance, and so only a note.
const fewLines, fewBytes = 20, 600

func checkWholeComponent(pass *rule.Pass) {
	isWhole := pass.File.Dialect.IsWholeMarkup
	for _, taken := range rule.Shared(pass, snapshot.Of).Taken {
		if taken.Subject == nil || rule.Shared(pass, noneReported)[taken] || isWhole == nil || !isWhole(pass.File, taken.Subject) {
			continue
		}
		found := pass.Reportf(taken.Span(), "snapshot holds the whole rendered output, so any change of markup fails the test and none explains why")
		found.Help = "assert the text, roles and states that this test is about"
		small := taken.Lines > 0 && taken.Lines <= fewLines && taken.Bytes <= fewBytes || holdsOnlyText(pass.File, taken)
		rule.Weigh(found, small, rule.Minor("it is read at a glance"))
	}
}

// holdsOnlyText recognises the inline snapshot of a component that only prints a value for its test.
func holdsOnlyText(file *model.File, taken *snapshot.Taken) bool {
	const tagsOfOneElement = 2
	return taken.Inline() && slices.ContainsFunc(taken.Expected, func(expected *model.Value) bool {
		tags := strings.Count(file.Text(expected), "<")
		return tags > 0 && tags <= tagsOfOneElement
	})
}
