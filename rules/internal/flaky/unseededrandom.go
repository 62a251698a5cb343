package flaky

import (
	_ "embed"

	"github.com/testvet/testvet/internal/analysis/flow"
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
	warned, paired := map[string]bool{}, map[*model.Event]bool{}
	for draw := range executed(pass.File, model.Random) {
		if !feedsTests(draw) || paired[draw] || flow.Under(draw, model.Seed) != flow.Never {
			continue
		}
		trace := followDraw(pass.File, rule.Shared(pass, operandsOf), draw)
		if twin := trace.twin(); twin != nil && !draw.In.InPollingLoop() {
			paired[twin] = true
			found := pass.Reportf(draw.At.Focus(), "`%s` is drawn twice and the two must differ, but now and then they are the same", draw.At.Label())
			found.Help = "use two fixed values"
			rule.Relate(found, twin.At, "the other draw is here")
			rule.Relate(found, trace.differs.demand.At, "they must differ here")
			continue
		}
		decider, certain := trace.decider()
		if decider == nil {
			continue
		}
		found := pass.Reportf(draw.At.Focus(), "`%s` is not seeded, and what it draws can decide whether the test passes", draw.At.Label())
		found.Help = "use " + advice(pass, draw, model.Random)
		rule.Weigh(found, !certain, rule.Doubt("the test may be written to pass for any value"))
		rule.Weigh(found, draw.Instead != "" && warned[draw.Key], rule.Repeat)
		rule.Weigh(found, draw.Sometimes, rule.Doubt("the helper may not draw for this test"))
		rule.Weigh(found, draw.In.InPollingLoop(), rule.Doubt("the loop draws until the value fits"))
		rule.Weigh(found, pass.File.Dialect.TestsRunner, rule.RunnersInput)
		rule.Weigh(found, isSubjectOfFile(draw), rule.Doubt("the draw is what the file tests"))
		warned[draw.Key] = warned[draw.Key] || certain
		if decider.Focus() != draw.At.Focus() {
			rule.Relate(found, decider, "the value matters here")
		}
		relateSite(found, draw, "it is drawn here")
	}
}

// decider returns where a draw's value counts, or nil, and whether it surely decides the test there.
func (t *drawTrace) decider() (decider *model.Value, certain bool) {
	// A test that expects the draw back, or something made from it, is written for any value.
	anyValue, roundTrip := false, false
	for _, reach := range t.reaches {
		anyValue = anyValue || reach.left && reach.right || !reach.processed && !reach.againstConstant
		roundTrip = roundTrip || reach.isRoundTrip()
	}
	if t.picksRow() && len(t.reaches) > 0 { // that it comes back says nothing of the other rows
		decider = t.reaches[0].demand.At
	} else if !roundTrip {
		decider = t.steers
	}
	for _, reach := range t.reaches {
		switch checksForError := reach.demand.Right.Is(model.Null) || reach.demand.Relation == model.Present || reach.demand.Relation == model.Defined; {
		case reach.isRoundTrip(), roundTrip && (checksForError || reach.incidental):
		case anyValue, checksForError, reach.incidental, !reach.againstConstant:
			decider = reach.demand.At
		default:
			return reach.demand.At, true
		}
	}
	return decider, false
}
