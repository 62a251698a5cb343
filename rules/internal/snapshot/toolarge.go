package snapshot

import (
	_ "embed"
	"fmt"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/snapshot"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

//go:embed toolarge.md
var tooLargePage string

var tooLarge = &rule.Rule{
	ID:         "snapshot/too-large",
	Summary:    "Snapshot is too long to review",
	Page:       tooLargePage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      withSnapshots,
	Aliases:    []string{"jest/no-large-snapshots", "vitest/no-large-snapshots"},
	Options:    func() any { return &tooLargeOptions{MaxLines: 100} },
	Check:      checkTooLarge,
}

type tooLargeOptions struct {
	MaxLines int `yaml:"max-lines" json:"max-lines" doc:"The most lines that a snapshot may have."`
}

// loudestPerFile keeps a file of generated output from drowning the report: the rest are notes.
const loudestPerFile = 5

// reportedLarge holds the assertions that tooLarge has reported, so that each gets one finding.
type reportedLarge map[*snapshot.Taken]bool

func noneReported(*model.File) reportedLarge { return reportedLarge{} }

func checkTooLarge(pass *rule.Pass) {
	limit, set := rule.Options[tooLargeOptions](pass).MaxLines, rule.Shared(pass, snapshot.Of)
	reported := 0
	report := func(file *source.File, span source.Span, lines int, stored []*snapshot.Stored) {
		var large *finding.Finding
		message := fmt.Sprintf("%s, over the limit of %d; nobody reviews a diff that long", size(lines, len(stored)), limit)
		if file == pass.File.Source {
			large = pass.Reportf(span, "%s", message)
		} else {
			large = pass.ReportIn(file, span, "%s", message)
		}
		large.Help = "assert the few facts that matter, or take the snapshot of a smaller part"
		if len(stored) > 0 && file == pass.File.Source {
			large.Related = []finding.Related{{Location: finding.Locate(stored[0].File, stored[0].Span), Message: "the stored snapshot"}}
		}
		reported++
		rule.Weigh(large, reported > loudestPerFile, rule.Minor("the file has louder findings of the same kind"))
	}
	over := map[*snapshot.Taken][]*snapshot.Stored{}
	var tests []*model.Block
	ofTest := map[*model.Block][]*snapshot.Stored{}
	for _, stored := range set.Stored {
		switch {
		case stored.Lines <= limit || stored.Obsolete:
		case stored.Taken != nil:
			over[stored.Taken] = append(over[stored.Taken], stored)
		default:
			if ofTest[stored.Test] == nil {
				tests = append(tests, stored.Test)
			}
			ofTest[stored.Test] = append(ofTest[stored.Test], stored)
		}
	}
	for _, taken := range set.Taken {
		if taken.Lines > limit {
			rule.Shared(pass, noneReported)[taken] = true
			report(pass.File.Source, taken.Span(), taken.Lines, over[taken])
		}
	}
	// Where a helper or a loop takes the snapshot, the test stands for the call.
	for _, test := range tests {
		stored, lines := ofTest[test], 0
		for _, one := range stored {
			lines = max(lines, one.Lines)
		}
		if test != nil {
			report(pass.File.Source, test.NameSpan, lines, stored)
		} else {
			report(stored[0].File, stored[0].Span, lines, stored)
		}
	}
}

func size(lines, snapshots int) string {
	if snapshots > 1 {
		return fmt.Sprintf("%d snapshots have up to %d lines", snapshots, lines)
	}
	return fmt.Sprintf("snapshot has %d lines", lines)
}
