package flaky

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed unseededrandom.md
var unseededRandomPage string

var unseededRandom = &rule.Rule{
	ID:         "flaky/unseeded-random",
	Summary:    "A random value that no seed fixes can decide the test",
	Page:       unseededRandomPage,
	Level:      finding.Warning,
	Confidence: finding.Medium,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      rule.EveryLang,
	Check:      checkUnseededRandom,
}

func checkUnseededRandom(pass *rule.Pass) {
	warned := map[string]bool{}
	for draw := range executed(pass.File, model.Random) {
		if !feedsTests(draw) || draw.Under(model.Seed) {
			continue
		}
		level, decider := followDraw(pass.File, rule.Shared(pass, operandsOf), draw).weight()
		if level == finding.Off {
			continue
		}
		found := pass.Reportf(draw.At.Focus(), "`%s` is not seeded, and what it draws can decide whether the test passes", draw.At.Label())
		found.Level, found.Help = level, "use "+advice(pass, draw, model.Random)
		// One seed mends all of a library's draws in the file, and a helper may not draw at all for this test.
		// A loop that draws until the value fits has ruled out those that would fail.
		if draw.Instead != "" && warned[draw.Key] || draw.Sometimes || draw.In.InPollingLoop() || pass.File.Dialect.TestsRunner || isSubjectOfFile(draw) {
			found.Level = finding.Note
		}
		warned[draw.Key] = warned[draw.Key] || level == finding.Warning
		if decider.Focus() != draw.At.Focus() {
			rule.Relate(found, decider, "the value matters here")
		}
		relateSite(found, draw, "it is drawn here")
	}
}

// weight returns how loudly to report a draw, and where its value counts.
func (t *drawTrace) weight() (finding.Level, *model.Value) {
	// A test that expects the draw back, or something made from it, is written for any value.
	anyValue, roundTrip := false, false
	for _, reach := range t.reaches {
		anyValue = anyValue || reach.left && reach.right || !reach.processed && !reach.againstConstant
		roundTrip = roundTrip || reach.isRoundTrip()
	}
	level, decider := finding.Off, t.steers
	if t.steers != nil && !roundTrip {
		level = finding.Note
	}
	for _, reach := range t.reaches {
		switch checksForError := reach.demand.Right.Is(model.Null) || reach.demand.Relation == model.Present; {
		case reach.isRoundTrip(), roundTrip && (checksForError || reach.incidental):
		case anyValue, checksForError, reach.incidental, !reach.againstConstant:
			level, decider = finding.Note, reach.demand.At
		default:
			return finding.Warning, reach.demand.At
		}
	}
	return level, decider
}
