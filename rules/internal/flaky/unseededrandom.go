package flaky

import (
	_ "embed"
	"strings"

	"github.com/testvet/testvet/internal/finding"
	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/rule"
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
		trace := drawTrace{file: pass.File, draw: draw, operands: rule.Shared(pass, operandsOf), sides: map[*model.Demand]drawSides{}}
		level, decider := trace.follow()
		if level == finding.Off {
			continue
		}
		found := pass.Reportf(draw.At.Focus(), "`%s` is not seeded, and what it draws can decide whether the test passes", draw.At.Label())
		found.Level, found.Help = level, "use "+advice(pass, draw, model.Random)
		// One seed mends all of a library's draws in the file.
		if draw.Instead != "" && warned[draw.Key] {
			found.Level = finding.Note
		}
		warned[draw.Key] = warned[draw.Key] || level == finding.Warning
		if decider.Focus() != draw.At.Focus() {
			rule.Relate(found, decider, "the value matters here")
		}
		relateSite(found, draw, "it is drawn here")
	}
}

// drawn is what has become of a random value on its way.
type drawn struct {
	name    bool   // it only serves to tell things apart, so any value will do
	changed bool   // it went through arithmetic or the code under test
	field   string // the field of an object that holds it
}

// drawSides is how a draw reaches the two sides of a demand.
type drawSides struct{ left, right, unchanged bool }

type drawTrace struct {
	file     *model.File
	draw     *model.Event
	operands operands
	demands  []*model.Demand
	sides    map[*model.Demand]drawSides
	steers   *model.Value // where it picks a branch or an element, or is computed with
}

// follow returns how loudly to report the draw, and where its value counts.
func (t *drawTrace) follow() (finding.Level, *model.Value) {
	start := drawn{name: t.draw.Has(model.Unique)}
	t.arrive(t.draw.At, start)
	model.Follow(t.file, t.draw.At, start, func(from, into *model.Value, state drawn) (drawn, bool) {
		state, further := t.step(from, into, state)
		if further {
			t.arrive(into, state)
		}
		return state, further
	})
	level, decider := finding.Off, t.steers
	if t.steers != nil {
		level = finding.Note
	}
	for _, demand := range t.demands {
		switch sides := t.sides[demand]; {
		case sides.left && sides.right && sides.unchanged:
			// A round trip: the test gets back what it put in.
		case sides.left && sides.right, demand.Right.Is(model.Null), demand.Relation == model.Present, t.isRoundTrip():
			level, decider = finding.Note, demand.At
		default:
			return finding.Warning, demand.At
		}
	}
	return level, decider
}

// isRoundTrip reports whether the test ever compares the draw with something that is made from it,
// which shows that it is written for any value.
func (t *drawTrace) isRoundTrip() bool {
	for _, sides := range t.sides {
		if sides.left && sides.right || sides.unchanged && sides.right {
			return true
		}
	}
	return false
}

func (t *drawTrace) arrive(at *model.Value, state drawn) {
	for _, side := range t.operands[at] {
		// A made-up name can still turn up by chance where the test says that it must not.
		mustBeAbsent := side.demand.Negated && side.demand.Relation == model.Contains && !side.left
		if state.name && (!mustBeAbsent || !t.draw.Has(model.Unique)) {
			continue
		}
		sides, seen := t.sides[side.demand]
		if !seen {
			t.demands = append(t.demands, side.demand)
		}
		sides.left, sides.right = sides.left || side.left, sides.right || !side.left
		sides.unchanged = sides.unchanged || !state.changed && side.demand.Relation == model.Equal
		t.sides[side.demand] = sides
	}
}

func (t *drawTrace) step(from, into *model.Value, state drawn) (drawn, bool) {
	steer := func() {
		if t.steers == nil && !state.name {
			t.steers = into
		}
	}
	switch {
	case isOnlyShown(t.file, into), t.file.API(into).Has(model.Sleep | model.Seed | model.Checks):
		return state, false
	case becomesText(t.file, from, into):
		state.name = state.name || !t.collides()
	case into.Is(model.Field):
		state.name, state.field = state.name || namesIdentity(into.Name), into.Name
	case into.Is(model.Member):
		if state.field != "" && into.CalledBy() == nil {
			return drawn{name: state.name, changed: state.changed}, into.Name == state.field
		}
	case into.Is(model.Index) && from != into.X:
		// Counting draws by their value makes even unique ones matter.
		state.name = state.name && !(into.IsTarget() && into.In.InLoop() != nil && into.Parent.Arg(0).Is(model.Op))
		steer()
	case into.Is(model.Condition), into.Is(model.Choice) && from == into.X:
		steer()
	case into.Is(model.Op):
		state.changed = state.changed || t.isComputed(from)
	case into.Is(model.Call) && !t.file.API(into).Has(model.Pure|model.Appends):
		if state.changed = true; state.field == "" && from != into.X {
			steer()
		}
	case into.Is(model.Assign):
		if target := into.X; target.Is(model.Member) && target.Var == nil {
			state.field = target.Name
		}
		state.name = state.name || namesIdentity(into.X.Name)
	}
	return state, true
}

// isComputed tells arithmetic on a finished draw from the scaling that is part of drawing it.
func (t *drawTrace) isComputed(v *model.Value) bool { return !v.Span.Contains(t.draw.At.Span) }

// collides reports whether a loop draws from so few values that it counts on which ones come up.
func (t *drawTrace) collides() bool {
	const few = 1000
	bound, known := t.file.Number(t.draw.OperandOf(t.draw.At))
	return known && bound <= few && t.draw.In.InLoop() != nil
}

func namesIdentity(name string) bool {
	lower := strings.ToLower(name)
	for _, word := range []string{"token", "nonce", "suffix", "prefix", "name", "uuid", "seed", "salt", "port"} {
		if strings.HasSuffix(lower, word) {
			return true
		}
	}
	return lower == "id" || strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID") || strings.HasSuffix(lower, "_id")
}
