package explore

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

const (
	maxMasterRows = 200 // that each get a record of their own
	maxKinds      = 30  // a column with more values, such as a name or a limit, makes no kinds of row
	pooledKeys    = 24
)

// Master is an input field that finds rows of master data.
type Master struct {
	Field   int
	Lines   []spec.Requirement // that look it up
	Tables  []string
	Rows    []*oracle.Verdict // a record for each row, or each kind of row; valid if one can be
	Missing []*oracle.Verdict // a record for each of some keys without a row

	lookups         []formula.Lookup // all that depend on it, nested ones too
	keys, strangers []string
}

// MasterOf returns nil for a field that finds no rows.
func (e *Explorer) MasterOf(field int) *Master {
	if i := slices.IndexFunc(e.Masters, func(m *Master) bool { return m.Field == field }); i >= 0 {
		return e.Masters[i]
	}
	return nil
}

func (e *Explorer) judgeWith(base []string, field int, value string) *oracle.Verdict {
	cells := slices.Clone(base)
	cells[field] = value
	return oracle.Judge(e.Spec, cells, spec.None)
}

// findMasters learns which values of which fields find a row.
func (e *Explorer) findMasters() {
	base := e.Typical()
	for field, sampler := range e.Samplers {
		m := &Master{Field: field}
		for _, o := range e.owners() {
			for _, lookup := range o.lookups() {
				if slices.Contains(e.Inputs(lookup.Slots()), field) {
					m.Lines, m.lookups = append(m.Lines, o.Requirement), append(m.lookups, lookup)
					if !slices.Contains(m.Tables, lookup.Table.Name) {
						m.Tables = append(m.Tables, lookup.Table.Name)
						m.keys = append(m.keys, e.keysOf(field, lookup, base)...)
					}
				}
			}
		}
		if m.keys = sample.Distinct(m.keys); len(m.keys) > 0 {
			m.strangers = sampler.Strangers(m.keys)
			m.keys = e.byKind(m, base)
			e.Masters, sampler.Keys = append(e.Masters, m), m.keys
		}
	}
}

// keysOf lists the values with which a look-up finds a row. Its key may be only a part of the field.
func (e *Explorer) keysOf(field int, lookup formula.Lookup, base []string) (keys []string) {
	const maxSearched = 1000
	sampler := e.Samplers[field]
	finds := func(value string) bool {
		return value != "" && sampler.Plain(value) && lookup.Finds(e.judgeWith(base, field, value).Value)
	}
	for i, key := range lookup.Table.Keys {
		if whole := sampler.Written(key); finds(whole) {
			keys = append(keys, whole)
		} else if i < maxSearched {
			values := sampler.Near(key.String(), sampler.Typical())
			if at := slices.IndexFunc(values, finds); at >= 0 {
				keys = append(keys, values[at])
			}
		}
	}
	return keys
}

// byKind puts the first and the last key first, then one for each other kind of row, then the rest in any order.
func (e *Explorer) byKind(m *Master, base []string) []string {
	keys := slices.Clone(m.keys)
	if last := len(keys) - 1; last > 1 {
		keys[1], keys[last] = keys[last], keys[1]
		e.Random.Shuffle(last-1, func(i, j int) { keys[i+2], keys[j+2] = keys[j+2], keys[i+2] })
	}
	kinds, records := make([]string, len(keys)), make([]*oracle.Verdict, len(keys))
	for i, key := range keys {
		records[i] = e.judgeWith(base, m.Field, key)
	}
	for _, lookup := range m.lookups {
		values := make([]string, len(keys))
		for i, record := range records {
			values[i] = lookup.Eval(record.Value).String()
		}
		many := len(sample.Distinct(values)) > maxKinds
		for i, value := range values {
			if !many || value == "" {
				kinds[i] += value + "."
			}
			kinds[i] += "\n"
		}
	}
	var first, rest []string
	seen := map[string]bool{}
	for i, key := range keys {
		if seen[kinds[i]] && i > 1 {
			rest = append(rest, key)
		} else {
			first, seen[kinds[i]] = append(first, key), true
		}
	}
	return append(first, rest...)
}

// settleMasters finds a record for each row, and from then on draws ordinary values from those that can be valid.
func (e *Explorer) settleMasters() {
	for _, m := range e.Masters {
		sampler, chosen := e.Samplers[m.Field], m.keys[:min(len(m.keys), maxMasterRows)]
		for _, key := range chosen {
			e.addMatching(m, key)
		}
		m.Rows, m.Missing = e.recordsWith(m.Field, chosen), e.recordsWith(m.Field, m.strangers)
		sampler.Keys, sampler.OnlyKeys = nil, !slices.ContainsFunc(m.Missing, Valid)
		for _, row := range m.Rows {
			if Valid(row) {
				sampler.Keys = append(sampler.Keys, row.Cells[m.Field])
			}
		}
		if len(sampler.Keys) > 0 {
			sampler.Keys = append(sampler.Keys, m.keys[len(chosen):]...)
		}
	}
}

// addMatching pools a record whose fields equal what they are compared with in its row, which chance would not give.
func (e *Explorer) addMatching(m *Master, key string) {
	record := e.judgeWith(e.Typical(), m.Field, key)
	for _, o := range e.owners() {
		for _, comparison := range o.comparisons() {
			fields := e.Inputs(comparison.Slots())
			if len(fields) != 2 || !slices.Contains(fields, m.Field) {
				continue
			}
			other := fields[0] + fields[1] - m.Field
			for _, side := range comparison.Sides(record.Value) {
				if value := e.Samplers[other].Written(side); value != "" && value != record.Cells[other] && e.Samplers[other].Plain(value) {
					record = e.judgeWith(record.Cells, other, value)
					e.addToPool(record.Cells)
					break
				}
			}
		}
	}
}

func (e *Explorer) recordsWith(field int, values []string) (records []*oracle.Verdict) {
	for _, value := range values {
		if record := e.FindWith(map[int]string{field: value}, nil); record != nil {
			records, e.pool = append(records, record), append(e.pool, record)
		}
	}
	return records
}

// looksUp reports whether an expression depends on master data.
func (e *Explorer) looksUp(expression *formula.Expr) bool {
	return len(expression.Lookups()) > 0 || slices.ContainsFunc(e.Spec.Sources(expression.Slots()), func(slot int) bool {
		computed := e.Spec.ComputedAt(slot)
		return computed != nil && slices.ContainsFunc(computed.Assignments, func(a spec.Assignment) bool { return len(a.Value.Lookups()) > 0 })
	})
}

// limits sweeps a field once for each master row that a comparison takes a limit from. It gives
// all records below their limit, then all at it, then all above.
func (t *turnSearch) limits(o owner, comparison formula.Comparison, field int, inCondition bool) (turns []Turn) {
	const maxRows, contextsOfARow = 60, 8
	for _, m := range t.Masters {
		if m.Field == field || !slices.Contains(t.Inputs(comparison.Slots()), m.Field) {
			continue
		}
		var sides [3][]*oracle.Verdict
		for _, row := range m.Rows[:min(len(m.Rows), maxRows)] {
			own := slices.DeleteFunc(slices.Clone(t.pool), func(v *oracle.Verdict) bool { return v.Cells[m.Field] != row.Cells[m.Field] })
			for i, record := range t.best(o, comparison, field, inCondition, own, contextsOfARow) {
				if i < len(sides) && record.Undecided == nil {
					sides[i] = append(sides[i], record)
				}
			}
		}
		for _, records := range sides {
			if len(records) > 0 {
				turns = append(turns, Turn{Requirement: o.Requirement, Field: field, Records: records, Bundle: "case.limits"})
			}
		}
	}
	return turns
}
