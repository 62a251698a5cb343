package explore

import (
	"math/big"
	"slices"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

const (
	contexts  = 120 // the records from which a turn is sought
	turnWork  = 6_000_000
	scanSteps = 40
)

// owner is a rule or a transition, seen as its expressions.
type owner struct {
	spec.Requirement
	condition *formula.Expr
	values    []*formula.Expr
	from      []string // nil for a rule
	rejects   bool
}

func (e *Explorer) owners() []owner {
	var owners []owner
	for _, rule := range e.Spec.Rules {
		owners = append(owners, owner{Requirement: rule.Requirement, condition: rule.Condition, values: rule.Values, rejects: rule.Rejects})
	}
	if e.Spec.States != nil {
		for _, t := range e.Spec.States.Transitions {
			owners = append(owners, owner{Requirement: t.Requirement, condition: t.Condition, from: t.From, rejects: true})
		}
	}
	return owners
}

func (o owner) comparisons() []formula.Comparison {
	all := o.condition.Comparisons()
	for _, value := range o.values {
		all = append(all, value.Comparisons()...)
	}
	return all
}

func (o owner) lookups() []formula.Lookup {
	all := o.condition.Lookups()
	for _, value := range o.values {
		all = append(all, value.Lookups()...)
	}
	return all
}

func (o owner) applies(v *oracle.Verdict) bool {
	return o.condition == nil || o.condition.Eval(v.Value).True()
}

// Turn is a set of records that differ in one field, on both sides of a place where a line of the
// specification changes its result.
type Turn struct {
	Requirement spec.Requirement
	Field       int
	Records     []*oracle.Verdict
	Bundle      string // names a set of records that differ in more than Field, and share a case
}

// Turns finds, for each comparison and each field behind it, the records just below, at and just
// above it. It prefers those in which the comparison alone decides, and adds them to the pool.
func (e *Explorer) Turns() []Turn {
	var turns []Turn
	search := turnSearch{Explorer: e, work: turnWork}
	for _, o := range e.owners() {
		conditions := len(o.condition.Comparisons())
		for i, comparison := range o.comparisons() {
			for _, field := range e.Inputs(comparison.Slots()) {
				turns = append(turns, search.along(o, comparison, field, i < conditions)...)
			}
		}
		for _, value := range o.values {
			for _, rounding := range value.Roundings() {
				if records := search.roundingEdges(o, rounding); len(records) > 0 {
					turns = append(turns, Turn{Requirement: o.Requirement, Records: records, Bundle: "case.rounding"})
				}
			}
		}
	}
	for _, turn := range turns {
		e.pool = append(e.pool, turn.Records...)
	}
	return turns
}

// turnSearch counts its work, and stops looking for better turns when a huge specification has used it up.
type turnSearch struct {
	*Explorer
	work int
}

func (t *turnSearch) with(context *oracle.Verdict, field int, value string) *oracle.Verdict {
	cells := slices.Clone(context.Cells)
	cells[field] = value
	t.work -= len(cells) + len(t.Spec.Rules) + len(value)/64
	return oracle.Judge(t.Spec, cells, context.State)
}

func (t *turnSearch) along(o owner, comparison formula.Comparison, field int, inCondition bool) (turns []Turn) {
	looksUp := t.looksUp(comparison.Expr)
	if looksUp && t.MasterOf(field) != nil {
		return nil // keys have no order that matters
	}
	if records := t.best(o, comparison, field, inCondition, t.pool, contexts); len(records) > 0 {
		turns = append(turns, Turn{Requirement: o.Requirement, Field: field, Records: records})
	}
	if looksUp {
		turns = append(turns, t.limits(o, comparison, field, inCondition)...)
	}
	return turns
}

func (t *turnSearch) best(o owner, comparison formula.Comparison, field int, inCondition bool, pool []*oracle.Verdict, tries int) []*oracle.Verdict {
	const perfect = 7
	if constant, _ := comparison.Constant(); t.Samplers[field].Lo == nil && constant.Kind != formula.Empty || t.Samplers[field].Prose {
		return nil
	}
	var best []*oracle.Verdict
	bestScore, tried := -1, 0
	for _, index := range t.Random.Perm(len(pool)) {
		context := pool[index]
		if o.from != nil && !slices.Contains(o.from, context.State) || o.from == nil && !context.Accepted() {
			continue
		}
		records, exact := t.sweep(context, comparison, field)
		score := 0
		applies := len(slices.DeleteFunc(slices.Clone(records), func(v *oracle.Verdict) bool { return !o.applies(v) }))
		if applies > 0 && (applies < len(records) || !inCondition) {
			score += 4
		}
		if o.rejects && slices.ContainsFunc(records, Valid) || !slices.ContainsFunc(records, func(v *oracle.Verdict) bool { return !Valid(v) }) {
			score += 2
		}
		if exact {
			score++
		}
		if len(records) > 0 && score > bestScore {
			best, bestScore = records, score
		}
		if tried++; bestScore == perfect || tried == tries || t.work < 0 {
			break
		}
	}
	return best
}

// sweep varies one field of a record around the comparison. Exact says that one record has both sides equal.
func (t *turnSearch) sweep(context *oracle.Verdict, comparison formula.Comparison, field int) (records []*oracle.Verdict, exact bool) {
	sampler := t.Samplers[field]
	var values []string
	switch constant, _ := comparison.Constant(); {
	case constant.Kind == formula.Empty:
		values, exact = sampler.NearEmpty(), true
	case constant.Kind == formula.Text && sampler.Type == spec.String:
		base := context.Cells[field] // of a code, whose other parts may matter too
		if sampler.Pattern == nil || spec.IsEmpty(base) {
			base = sampler.Typical()
		}
		values, exact = sampler.Near(constant.Text, base), true
	default:
		var places []*big.Int
		places, exact = t.crossing(context, comparison, field)
		values = t.validAt(field, places...)
	}
	for _, value := range values {
		records = append(records, t.with(context, field, value))
	}
	return records, exact
}

// crossing bisects the field's line for the place where the comparison's order changes.
func (t *turnSearch) crossing(context *oracle.Verdict, comparison formula.Comparison, field int) (places []*big.Int, exact bool) {
	const unordered = 2
	sampler := t.Samplers[field]
	order := func(place *big.Int) int {
		if result, ok := comparison.Order(t.with(context, field, sampler.At(place)).Value); ok {
			return result
		}
		return unordered
	}
	lo, hi := sampler.Lo, sampler.Hi
	first := order(lo)
	if first == order(hi) { // not monotonic, as with a remainder, or not crossed at all
		if constant, _ := comparison.Constant(); first == unordered || constant.Kind == formula.Unknown {
			return nil, false
		}
		for hi = lo; order(hi) == first; hi = sample.Shift(hi, 1) {
			if hi.Cmp(sampler.Hi) >= 0 || hi.Cmp(sample.Shift(lo, scanSteps)) >= 0 {
				return nil, false
			}
		}
	}
	for sample.Shift(lo, 1).Cmp(hi) < 0 {
		middle := new(big.Int).Add(lo, hi)
		if middle.Rsh(middle, 1); order(middle) == first {
			lo = middle
		} else {
			hi = middle
		}
	}
	switch last := order(hi); {
	case first == unordered || last == unordered:
		return nil, false
	case last == 0:
		return []*big.Int{lo, hi, sample.Shift(hi, 1)}, true
	case first == 0:
		return []*big.Int{sample.Shift(lo, -1), lo, hi}, true
	}
	return []*big.Int{lo, hi}, false
}

func (t *turnSearch) roundingEdges(o owner, rounding formula.Rounding) []*oracle.Verdict {
	const wanted, tries = 24, 6000
	fields := t.Inputs(rounding.Slots())
	contexts := slices.DeleteFunc(slices.Clone(t.pool), func(v *oracle.Verdict) bool { return !Valid(v) || !o.applies(v) })
	var records []*oracle.Verdict
	for try := 0; try < tries && len(records) < wanted && len(fields) > 0 && len(contexts) > 0 && t.work > 0; try++ {
		field := fields[t.Random.IntN(len(fields))]
		record := t.with(contexts[t.Random.IntN(len(contexts))], field, t.Samplers[field].Typical())
		if Valid(record) && o.applies(record) && rounding.AtEdge(record.Value) {
			records = append(records, record)
		}
	}
	return records
}
