// Package explore searches the space of valid records: for one that a case needs, for the places
// where rules turn, and for gaps and overlaps between them.
package explore

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/tabular"
)

const (
	poolCells   = 240_000 // bounds the pool by the work of judging it
	poolRecords = 3000
	poolRandom  = 150
	draws       = 24
)

// Explorer holds a pool of records that together take each way through the rules.
type Explorer struct {
	Spec     *spec.Spec
	Samplers []*sample.Sampler
	Random   *rand.Rand
	States   []string
	Masters  []*Master

	pool     []*oracle.Verdict // each has valid fields
	deciding []int             // the inputs that some condition depends on
	events   []int             // the fields with listed values that a transition depends on
	leastOdd int               // the least oddness of an accepted record in the pool
}

// New fills the pool. Its error starts with the line of a field that can have no value.
func New(s *spec.Spec, seed uint64) (*Explorer, error) {
	e := &Explorer{Spec: s, Random: rand.New(rand.NewPCG(seed, 0)), States: []string{spec.None}}
	if s.States != nil {
		e.States = s.States.Names
	}
	for _, field := range s.Inputs {
		sampler, err := sample.New(field, e.Random)
		if err != nil {
			return nil, fmt.Errorf("%d: %w", field.Line, err)
		}
		e.Samplers = append(e.Samplers, sampler)
	}
	e.findMasters()
	e.fillPool()
	e.settleMasters()
	return e, nil
}

// Typical returns a record of ordinary values.
func (e *Explorer) Typical() []string {
	cells := make([]string, len(e.Samplers))
	for i, sampler := range e.Samplers {
		cells[i] = sampler.Typical()
	}
	return cells
}

// Inputs lists the input fields that some slots depend on.
func (e *Explorer) Inputs(slots []int) []int {
	return slices.DeleteFunc(e.Spec.Sources(slots), func(slot int) bool { return slot >= len(e.Spec.Inputs) })
}

// findDeciding notes the fields that decide a record's fate, and returns the values at which they do.
func (e *Explorer) findDeciding() [][]string {
	candidates := make([][]string, len(e.Samplers))
	for _, owner := range e.owners() {
		inputs := e.Inputs(owner.condition.Slots())
		e.deciding = append(e.deciding, inputs...)
		for _, field := range inputs {
			if owner.from != nil && len(e.Samplers[field].Values) > 0 && !slices.Contains(e.events, field) {
				e.events = append(e.events, field)
			}
		}
		for _, comparison := range owner.comparisons() {
			constant, _ := comparison.Constant()
			for _, field := range e.Inputs(comparison.Slots()) {
				e.deciding = append(e.deciding, field)
				candidates[field] = append(candidates[field], e.near(field, constant)...)
			}
		}
	}
	for _, m := range e.Masters {
		e.deciding = append(e.deciding, m.Field)
		candidates[m.Field] = slices.Concat(candidates[m.Field], m.keys[:min(len(m.keys), pooledKeys)], m.strangers[:min(len(m.strangers), 1)])
	}
	for _, output := range e.Spec.Outputs {
		if e.Spec.Job.Output.Format == tabular.Fixed && output.Slot != spec.NoSlot { // a value may be too wide for it
			e.deciding = append(e.deciding, e.Inputs([]int{output.Slot})...)
		}
	}
	slices.Sort(e.deciding)
	e.deciding = slices.Compact(e.deciding)
	return candidates
}

func (e *Explorer) fillPool() {
	candidates := e.findDeciding()
	limit := max(min(poolRecords, poolCells/len(e.States)/(len(e.Samplers)+len(e.Spec.Rules))), 1)
	combinations := 1
	for _, field := range e.deciding {
		candidates[field] = append(candidates[field], e.Levels(field)...)
		slices.Sort(candidates[field])
		candidates[field] = slices.Compact(candidates[field])
		combinations = min(combinations*len(candidates[field]), limit+1)
	}
	for range min(poolRandom, limit) {
		e.addToPool(e.Typical())
	}
	for index := range min(combinations, limit) {
		cells := e.Typical()
		for _, field := range e.deciding {
			choices := candidates[field]
			if combinations > limit {
				index = e.Random.IntN(len(choices))
			}
			cells[field], index = choices[index%len(choices)], index/len(choices)
		}
		e.addToPool(cells)
	}
	e.leastOdd = len(e.Spec.Rules)
	for _, verdict := range e.pool {
		if Valid(verdict) {
			e.leastOdd = min(e.leastOdd, e.oddness(verdict))
		}
	}
}

func (e *Explorer) addToPool(cells []string) {
	for _, state := range e.States {
		e.pool = append(e.pool, oracle.Judge(e.Spec, cells, state))
	}
}

// near returns a field's valid values at a constant and on both sides of it.
func (e *Explorer) near(field int, constant formula.Value) []string {
	sampler := e.Samplers[field]
	if sampler.Type == spec.String && constant.Kind == formula.Text {
		return sampler.Near(constant.Text, sampler.Typical())
	}
	if place := sampler.Place(constant); place != nil {
		return e.validAt(field, sample.Shift(place, -1), place, sample.Shift(place, 1))
	}
	return nil
}

func (e *Explorer) validAt(field int, places ...*big.Int) []string {
	var values []string
	for _, place := range places {
		if value := e.Samplers[field].At(place); value != "" && e.Samplers[field].Accepts(value) {
			values = append(values, value)
		}
	}
	return values
}

// Levels returns a value of each kind that a field has without regard to rules: each choice, the
// ends of its range, zero between them, and empty if it may be.
func (e *Explorer) Levels(field int) []string {
	sampler := e.Samplers[field]
	levels := slices.Clone(sampler.Values)
	if len(levels) == 0 {
		levels = slices.Clone(sampler.Keys[:min(len(sampler.Keys), 12)])
	}
	if sampler.Lo != nil && !sampler.Prose && !sampler.OnlyKeys {
		isText := sampler.Type == spec.String
		if sampler.Min != nil || isText {
			levels = append(levels, e.validAt(field, sampler.Lo)...)
		}
		if sampler.Numeric() && sampler.Lo.Sign() < 0 && sampler.Hi.Sign() > 0 {
			levels = append(levels, e.validAt(field, new(big.Int))...)
		}
		if sampler.Max != nil || isText && sampler.Hi.Int64() <= 1000 && (sampler.MaxLength != spec.Unlimited || sampler.MaxBytes > 0) {
			levels = append(levels, e.validAt(field, sampler.Hi)...)
		}
	}
	if len(levels) < 2 {
		levels = append(levels, sampler.Typical())
	}
	if !sampler.Required {
		levels = append(levels, "")
	}
	return slices.Compact(levels)
}

// Valid reports whether the specification is sure that a record is accepted.
func Valid(v *oracle.Verdict) bool { return v.Accepted() && v.Undecided == nil }

// oddness counts the rules in prose that a record sets off. What they do is unknown, so ordinary
// records keep clear of them.
func (e *Explorer) oddness(v *oracle.Verdict) int {
	count := 0
	for _, rule := range e.Spec.Rules {
		if rule.Level != spec.Automatic && rule.Condition != nil && rule.Condition.Eval(v.Value).True() {
			count++
		}
	}
	return count
}

// Query describes a record to find.
type Query struct {
	Fixed  map[int]string
	States []string // in order of preference; nil for all
	Wants  func(*oracle.Verdict) bool
}

// Find returns a record that suits the query, with fresh ordinary values elsewhere, or nil.
func (e *Explorer) Find(q Query) *oracle.Verdict {
	if q.States == nil {
		q.States = e.States
	}
	cells := e.Typical()
	for _, state := range q.States {
		var fallback *oracle.Verdict
		start := e.Random.IntN(len(e.pool))
		for try := 0; try < draws+len(e.pool) && (fallback == nil || try < draws); try++ {
			var source *oracle.Verdict
			if try >= draws {
				source = e.pool[(start+try)%len(e.pool)]
				if source.State != state || !e.movesAlike(source, q.Fixed) || !q.Wants(source) {
					continue
				}
			}
			if cells = slices.Clone(cells); !e.redraw(cells, q.Fixed, source) && try > 0 {
				break
			}
			if verdict := oracle.Judge(e.Spec, cells, state); q.Wants(verdict) {
				if fallback = verdict; e.oddness(verdict) <= e.leastOdd {
					break
				}
			}
		}
		if fallback != nil {
			return fallback
		}
	}
	return nil
}

// FindWith returns a valid record with some fixed values, or else one with at most one reason to be refused.
func (e *Explorer) FindWith(fixed map[int]string, states []string) *oracle.Verdict {
	if record := e.Find(Query{Fixed: fixed, States: states, Wants: Valid}); record != nil {
		return record
	}
	return e.Find(Query{Fixed: fixed, States: states, Wants: func(v *oracle.Verdict) bool { return len(v.Breaks) <= 1 }})
}

// movesAlike reports whether a record has the fixed values of the fields that choose a transition.
// The others would each be judged in vain.
func (e *Explorer) movesAlike(v *oracle.Verdict, fixed map[int]string) bool {
	return !slices.ContainsFunc(e.events, func(field int) bool {
		value, isFixed := fixed[field]
		return isFixed && v.Cells[field] != value && !spec.IsEmpty(value)
	})
}

// redraw changes the deciding cells, to those of source if there is one. It reports whether any was free.
func (e *Explorer) redraw(cells []string, fixed map[int]string, source *oracle.Verdict) bool {
	free := false
	for _, field := range e.deciding {
		if _, isFixed := fixed[field]; isFixed {
			continue
		}
		if free = true; source != nil {
			cells[field] = source.Cells[field]
		} else {
			cells[field] = e.Samplers[field].Typical()
		}
	}
	for field, value := range fixed {
		cells[field] = value
	}
	return free
}

// Possible reports whether the pool holds a record in that state which suits.
func (e *Explorer) Possible(state string, wants func(*oracle.Verdict) bool) bool {
	return slices.ContainsFunc(e.pool, func(v *oracle.Verdict) bool { return v.State == state && wants(v) })
}
