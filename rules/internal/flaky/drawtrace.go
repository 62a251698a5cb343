package flaky

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// drawn is what has become of a random value on its way.
type drawn struct {
	name      bool   // it only serves to tell things apart, so any value will do
	scaled    bool   // it was drawn from a range that the test chose
	computed  bool   // the test has done arithmetic on the finished draw
	processed bool   // it has been through the code under test
	filler    bool   // it is one of many inputs, or picks among equals, as in a test of a general property
	joined    bool   // it is part of a longer text
	field     string // the field of an object that holds it
}

// drawReach is how a draw arrives at one demand.
type drawReach struct {
	demand          *model.Demand
	left, right     bool
	unchanged       bool // one side is the draw itself
	processed       bool
	againstConstant bool
	incidental      bool // it is one field or element among others, which may not matter
}

func (r *drawReach) isRoundTrip() bool {
	sameValue := r.demand.Relation == model.Equal || r.demand.Relation == model.Contains || r.demand.Relation == model.Length
	return r.unchanged && sameValue && !r.demand.Negated && !r.againstConstant
}

// drawTrace is everywhere that one random value goes.
type drawTrace struct {
	file       *model.File
	draw       *model.Event
	operands   operands
	reaches    []*drawReach
	steers     *model.Value          // where it picks a branch, an element or an input
	differs    operand               // where it must not be equal to something
	differsRaw bool                  // and is there as it was drawn
	sent       map[*model.Value]bool // the events and messages that it has been followed through
}

func followDraw(file *model.File, all operands, draw *model.Event) *drawTrace {
	t := &drawTrace{file: file, draw: draw, operands: all, sent: map[*model.Value]bool{}}
	start := drawn{name: draw.Has(model.Unique) || draw.Site != draw.At && makesText(draw.At.CalleeName()), scaled: len(draw.At.Args) > 0}
	t.follow(draw.At, start)
	return t
}

func (t *drawTrace) follow(from *model.Value, start drawn) {
	t.arrive(from, start)
	flow.Follow(t.file, from, start, func(from, into *model.Value, state drawn) (drawn, bool) {
		state, further := t.step(from, into, state)
		if further {
			t.arrive(into, state)
		}
		return state, further
	})
}

// deliver follows a draw that is sent to where it is received: the parameters of an emitter's listeners, or a channel's reads.
func (t *drawTrace) deliver(send *model.Value, state drawn) {
	medium := t.file.API(send).OperandOf(send)
	if t.sent[send] || medium == nil || medium.Var == nil {
		return
	}
	t.sent[send] = true
	for _, read := range medium.Var.Reads {
		listen := read.Parent.CalledBy()
		switch listener := cmp.Or(listen.Arg(1), listen.Arg(0)); {
		case read == medium || read.In.Enclosing(model.Test) != send.In.Enclosing(model.Test):
		case read.Parent.Is(model.Op) && len(read.Parent.Args) == 1:
			t.follow(read.Parent, state)
		case listener.Is(model.Func):
			heard := state
			heard.processed = state.processed || len(listen.Args) > 1 && !model.Same(listen.Arg(0), send.Arg(0))
			for _, param := range listener.Block.Params {
				for _, use := range param.Reads {
					t.follow(use, heard)
				}
			}
		}
	}
}

func (t *drawTrace) arrive(at *model.Value, state drawn) {
	for _, side := range t.operands[at] {
		if !t.differsRaw && side.demand.Negated && side.demand.Relation == model.Equal && !state.computed && !state.joined && !side.other().IsLiteral() {
			t.differs, t.differsRaw = side, !state.processed
		}
		// A made-up name can still turn up by chance where the test says that it must not.
		mustBeAbsent := side.demand.Negated && side.demand.Relation == model.Contains && !side.left
		if state.name && (!mustBeAbsent || !t.draw.Has(model.Unique)) {
			continue
		}
		// The size or type of a draw is the same whatever is drawn.
		if relation := side.demand.Relation; (at == t.draw.At || flow.LastWrite(at).Value == t.draw.At) && side.left && (relation == model.Length || relation == model.OtherRelation && side.other() == nil) {
			continue
		}
		index := slices.IndexFunc(t.reaches, func(reach *drawReach) bool { return reach.demand == side.demand })
		if index < 0 {
			index, t.reaches = len(t.reaches), append(t.reaches, &drawReach{demand: side.demand, incidental: true})
		}
		reach := t.reaches[index]
		reach.left, reach.right = reach.left || side.left, reach.right || !side.left
		reach.unchanged = reach.unchanged || !state.computed && !state.processed
		reach.processed = reach.processed || state.processed
		reach.incidental = reach.incidental && (state.field != "" || state.filler || t.isOneOfMany(at))
		_, isNumber := t.file.Number(side.other())
		reach.againstConstant = side.other() == nil || side.other().IsLiteral() || isNumber
	}
}

// isOneOfMany reports whether a loop draws and checks round after round, as a test of a general property does.
func (t *drawTrace) isOneOfMany(checked *model.Value) bool {
	loop := t.draw.In.InLoop()
	return loop != nil && checked.In.Within(loop)
}

func (t *drawTrace) step(from, into *model.Value, state drawn) (drawn, bool) {
	steers := false
	switch api := t.file.API(into); {
	case isOnlyShown(t.file, into), api.Has(model.Sleep | model.Seed | model.Expect | model.Assert),
		into.Is(model.Call) && len(t.operands[from]) > 0:
		return state, false
	case api.Has(model.Random) && from == into.X:
		return state, false // it seeds a generator, whose draws are judged themselves
	case becomesText(t.file, from, into):
		state.name, state.joined = state.name || !t.collides() && !t.picksRow(), true
	case api.Has(model.Signals) && from != into.X:
		t.deliver(into, state)
		steers = true
	case into.Is(model.Op) && t.file.API(into.Parent).Has(model.Signals) && t.file.API(into.Parent).Operand == into.Arg(0):
		// It is sent on a channel as it is.
	case into.Is(model.Field):
		state.name, state.field = state.name || namesIdentity(into.Name), into.Name
	case into.Is(model.Member) && state.field != "" && into.CalledBy() == nil:
		further := strings.TrimPrefix(into.Name, "$") == strings.TrimPrefix(state.field, "$")
		state.field = ""
		return state, further
	case into.Is(model.Index) && from != into.X:
		state.name = state.name && !countsDraws(into)
		state.processed, steers = state.processed || into.IsTarget(), true
		state.filler = state.filler || !into.IsTarget() && !t.file.Origin(into.X).Value.Is(model.List)
	case api.Has(model.Appends):
		state.filler = state.filler || into.In.InLoop() != nil
	case into.Is(model.Condition), into.Is(model.Choice) && from == into.X:
		steers = true
	case into.Is(model.Return) && into.In.Func().Role == model.Provider:
		steers = state.scaled && state.field == ""
	case into.Is(model.Op):
		state.scaled, state.computed = true, state.computed || !from.Span.Contains(t.draw.At.Span)
	case into.Is(model.Call) && !api.Has(model.Pure|model.Appends|model.Compare):
		state.processed, steers = true, state.scaled && state.field == "" && from != into.X
		state.filler = state.filler || from != into.X && len(into.Args) > 3
	case into.Is(model.Opaque):
		state.filler = state.filler || t.draw.Has(model.Shuffles) // it may be a slice that keeps nothing
	case into.Is(model.Assign):
		if target := into.X; target.Is(model.Member) && target.Var == nil {
			state.field = target.Name
		}
		state.name = state.name || namesIdentity(into.X.Name)
		state.filler = state.filler || into.Name == model.Each || into.X.Is(model.Index) && from != into.X
	}
	if steers && t.steers == nil && !state.name {
		t.steers = into
	}
	return state, true
}

// picksRow reports whether the draw is one of the records that exist, each of which may be a case of its own.
func (t *drawTrace) picksRow() bool { return t.draw.Has(model.Repeats) && !t.draw.Has(model.Unique) }

// twin returns another draw of the same kind in the test, if the two must differ and come from few enough values not to.
func (t *drawTrace) twin() *model.Event {
	const few = 10_000
	scaled := func(draw *model.Value) *model.Value { // as in Math.random() * 6
		if draw.Parent.Is(model.Op) && (draw.Parent.Name == "*" || draw.Parent.Name == "%") {
			return draw.Parent
		}
		return draw
	}
	bound, isBounded := t.file.Number(t.draw.OperandOf(t.draw.At))
	if product := scaled(t.draw.At); product != t.draw.At && (product.Name == "%" || product.PassedTo() != nil) { // only a rounded product has few values
		bound, isBounded = t.file.Number(product.Arg(1))
	}
	if t.differs.demand == nil || !t.draw.Has(model.Repeats) && (t.draw.Has(model.Unique) || !isBounded || bound > few) {
		return nil
	}
	for other := range t.draw.In.Owner().With(model.Random) {
		if other == t.draw || !model.Same(scaled(other.At), scaled(t.draw.At)) || other.In.InLoop() != t.draw.In.InLoop() || other.In.Conditional() {
			continue
		}
		if outer := scaled(other.At).Parent; outer.Is(model.Op) && !model.Same(outer, scaled(t.draw.At).Parent) {
			continue // it is moved out of this one's range
		}
		// The other side is made from the twin, or is taken for what the code under test stored it in.
		if slices.Contains(slices.Collect(flow.Sources(t.differs.other())), other.At) || t.differsRaw {
			return other
		}
	}
	return nil
}

// countsDraws recognises counts[draw] = counts[draw] + 1, where even unique values matter by how they are spread.
func countsDraws(element *model.Value) bool {
	return element.IsTarget() && element.In.InLoop() != nil && (element.Parent.Name != model.Set || element.Parent.Arg(0).Is(model.Op))
}

// collides reports whether a loop draws from so few values that it counts on which ones come up.
func (t *drawTrace) collides() bool {
	const few = 1000
	bound, known := t.file.Number(t.draw.OperandOf(t.draw.At))
	return known && bound <= few && t.draw.In.InLoop() != nil
}

// makesText recognises helpers such as randString, which pick letters by number.
func makesText(helper string) bool {
	return namesIdentity(helper) || strings.Contains(strings.ToLower(helper), "string")
}

func namesIdentity(name string) bool {
	lower := strings.ToLower(strings.TrimPrefix(name, "$"))
	for _, word := range []string{"token", "nonce", "suffix", "prefix", "name", "email", "uuid", "seed", "salt"} {
		if strings.HasSuffix(lower, word) {
			return true
		}
	}
	return lower == "id" || lower == "port" || strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID") || strings.HasSuffix(lower, "_id")
}
