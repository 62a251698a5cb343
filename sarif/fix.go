package sarif

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// newFix returns nil if the finding has no fix, or one that a consumer would apply wrongly.
func newFix(found finding.Finding, files *sources) *gosarif.Fix {
	if found.Fix == nil {
		return nil
	}
	edits := found.Fix.Edits
	if file := files.get(found.Location.File); file != nil {
		edits = fitEdits(edits, file)
	}
	if len(edits) == 0 {
		return nil
	}
	change := &gosarif.ArtifactChange{ArtifactLocation: *artifact(found.Location.File)}
	for _, edit := range edits {
		change.Replacements = append(change.Replacements, &gosarif.Replacement{
			DeletedRegion:   *newRegion(edit.Location),
			InsertedContent: &gosarif.ArtifactContent{Text: &edit.Text},
		})
	}
	title := found.Fix.Title
	if !found.Fix.Safe {
		title += " (unsafe: run the test afterwards)"
	}
	fix := &gosarif.Fix{Description: gosarif.NewTextMessage(inert(title)), ArtifactChanges: []*gosarif.ArtifactChange{change}}
	fix.Properties = gosarif.Properties{"safe": found.Fix.Safe}
	return fix
}

// fitEdits rewrites edits to the same effect so that none starts in a line's indentation, which
// the VS Code viewer skips. It returns nil if one is preceded on its line by text that is not
// ASCII, where reviewdog counts columns differently.
func fitEdits(edits []finding.Edit, file *source.File) []finding.Edit {
	edits = slices.SortedStableFunc(slices.Values(edits), func(a, b finding.Edit) int {
		return cmp.Compare(a.Location.Span.Lo, b.Location.Span.Lo)
	})
	var fitted []finding.Edit
	for _, edit := range edits {
		span, text := edit.Location.Span, edit.Text
		if span.Lo > span.Hi || int(span.Hi) > len(file.Text) {
			return nil
		}
		start := outsideIndentation(file, span.Lo)
		if last := len(fitted) - 1; last >= 0 && start < fitted[last].Location.Span.Hi {
			previous := fitted[last].Location.Span
			if span.Lo < previous.Hi {
				return nil
			}
			text = fitted[last].Text + file.Text[previous.Hi:span.Lo] + text
			span.Lo, fitted = previous.Lo, fitted[:last]
		} else {
			text, span.Lo = file.Text[start:span.Lo]+text, start
		}
		if !asciiBefore(file, span.Lo) || !asciiBefore(file, span.Hi) {
			return nil
		}
		fitted = append(fitted, finding.Edit{Location: finding.Locate(file, span), Text: text})
	}
	return fitted
}

// outsideIndentation moves an offset in a line's indentation back to the last character before it.
func outsideIndentation(file *source.File, offset uint32) uint32 {
	line := file.Line(file.LineOf(offset))
	firstVisible := line.Hi - uint32(len(strings.TrimLeft(file.Slice(line), " \t")))
	before := strings.TrimRight(file.Text[:offset], " \t\r\n")
	if offset >= firstVisible || before == "" {
		return offset
	}
	_, size := utf8.DecodeLastRuneInString(before)
	return uint32(len(before) - size)
}

func asciiBefore(file *source.File, offset uint32) bool {
	before := file.Text[file.Line(file.LineOf(offset)).Lo:offset]
	return !strings.ContainsFunc(before, func(r rune) bool { return r >= utf8.RuneSelf })
}
