package snapshot

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/snapshot"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed toomany.md
var tooManyPage string

var tooMany = &rule.Rule{
	ID:         "snapshot/too-many",
	Summary:    "Test takes too many snapshots",
	Page:       tooManyPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      withSnapshots,
	Options:    func() any { return &tooManyOptions{Max: 10} },
	Check:      checkTooMany,
}

type tooManyOptions struct {
	Max       int `yaml:"max" json:"max" doc:"The most snapshots that one test may take."`
	MaxInFile int `yaml:"max-in-file" json:"max-in-file" doc:"The most snapshots that may be stored for one test file; 0 for no limit."`
}

func checkTooMany(pass *rule.Pass) {
	limit, set := rule.Options[tooManyOptions](pass).Max, rule.Shared(pass, snapshot.Of)
	checkTooManyInFile(pass, set, rule.Options[tooManyOptions](pass).MaxInFile)
	all, apart := map[*model.Block]int{}, map[*model.Block]int{}
	for _, taken := range set.Taken {
		if all[taken.Test]++; !taken.Inline() {
			apart[taken.Test]++
		}
	}
	for _, stored := range set.Stored {
		// The counter shows what a loop or helper takes; the cases of a table may share it.
		if test := stored.Test; test != nil && !stored.Obsolete && !repeated(test) {
			all[test], apart[test] = max(all[test], stored.Number), max(apart[test], stored.Number)
		}
	}
	for _, test := range pass.File.Tests {
		if all[test] <= limit {
			continue
		}
		found := pass.Reportf(test.NameSpan, "test takes %d snapshots; with more than %d, a failure does not tell what broke", all[test], limit)
		found.Help = "split the test by behaviour, and assert what changes from one step to the next"
		rule.Weigh(found, apart[test] <= limit, rule.Minor("inline ones are at least read together with their test"))
	}
}

func checkTooManyInFile(pass *rule.Pass, set *snapshot.Set, limit int) {
	count := 0
	for _, stored := range set.Stored {
		if !stored.Obsolete {
			count++
		}
	}
	for _, taken := range set.Taken {
		if len(set.Stored) == 0 && !taken.Inline() { // none has been stored yet
			count++
		}
	}
	if limit > 0 && count > limit && len(pass.File.Tests) > 0 {
		found := pass.Reportf(pass.File.Tests[0].NameSpan, "this file stores %d snapshots; with more than %d, reviewers approve them unread", count, limit)
		found.Help = "assert what each test is about, and keep snapshots for the few results that are too long for that"
	}
}

// repeated reports whether one declaration may stand for several tests of one name.
func repeated(test *model.Block) bool {
	for at := test.Parent; at != nil; at = at.Parent {
		if at.Shape == model.Loop || at.Shape == model.Function && at.Role != model.Suite {
			return true
		}
	}
	return test.Inherits(model.Parameterised)
}
