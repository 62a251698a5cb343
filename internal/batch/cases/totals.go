package cases

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/explore"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

// grouping builds the cases of the totals that go into one table.
type grouping struct {
	*generator
	totals []*spec.Total
	fields []int             // that decide a record's group
	groups []*oracle.Verdict // a record of each of some groups, by ascending key
	header header
}

func (g *generator) addTotals() {
	var done []string
	for _, first := range g.Spec.Totals {
		if slices.Contains(done, first.Table) {
			continue
		}
		done = append(done, first.Table)
		t := &grouping{generator: g, fields: g.Inputs([]int{first.By})}
		t.header = header{category: sample.Normal, priority: dataset.Critical, scenarios: in(rulesScenario, databaseScenario)}
		for _, total := range g.Spec.Totals {
			if total.Table == first.Table {
				t.totals, t.header.about = append(t.totals, total), append(t.header.about, total.Rule.Requirement)
			}
		}
		t.header.about = append(t.header.about, g.listed(first.Table)...)
		if t.findGroups(first.By); len(t.groups) > 0 {
			t.addShapes()
			t.addExtremes()
			t.addRefusals()
			t.addSecondRuns()
		}
	}
}

func (t *grouping) findGroups(by int) {
	const wanted = 5
	for try := 0; try < 20*wanted && len(t.groups) < wanted; try++ {
		record := t.Find(explore.Query{States: t.live, Wants: explore.Valid})
		if record != nil && record.Value(by).String() != "" &&
			!slices.ContainsFunc(t.groups, func(other *oracle.Verdict) bool { return other.Value(by).String() == record.Value(by).String() }) {
			t.groups = append(t.groups, record)
		}
	}
	slices.SortStableFunc(t.groups, func(a, b *oracle.Verdict) int {
		order, _ := formula.Compare(a.Value(by), b.Value(by))
		return order
	})
}

// groupKey fixes the fields that put a record into a group. Groups are counted from 0, round and round.
func (t *grouping) groupKey(group int) map[int]string {
	return pick(t.groups[group%len(t.groups)].Cells, t.fields)
}

// members adds a valid record to each group in turn.
func (t *grouping) members(s *script, groups ...int) *script {
	for _, group := range groups {
		s.placeUnder(t.groupKey(group))
	}
	return s
}

func (t *grouping) addCase(name string, category sample.Category, s *script) *dataset.Case {
	h := t.header
	h.name, h.category = t.totals[0].Table+": "+t.say(name), category
	return t.add(h, s)
}

func (t *grouping) addShapes() {
	last := len(t.groups) - 1
	t.addCase("case.group-single", sample.Boundary, t.members(t.script(), 0))
	t.addCase("case.group-one", sample.Normal, t.members(t.script(), 0, 0, 0, 0, 0, 0))
	var ascending, interleaved, many []int
	for group := range t.groups {
		ascending = append(ascending, group, group, group)
	}
	for i := range ascending {
		interleaved = append(interleaved, i)
	}
	for range min(t.volume(), 500) {
		many = append(many, t.Random.IntN(len(t.groups)))
	}
	if last > 0 {
		t.addCase("case.group-sorted", sample.Normal, t.members(t.script(), ascending...))
		t.addCase("case.group-ends", sample.Boundary, t.members(t.script(), ascending[2:len(ascending)-2]...))
		slices.Reverse(ascending)
		t.addCase("case.group-descending", sample.Normal, t.members(t.script(), ascending...))
		t.addCase("case.group-interleaved", sample.Normal, t.members(t.script(), interleaved...))
	}
	t.addCase("case.group-large", sample.Volume, t.members(t.script(), many...))

	s := t.script()
	if first := s.placeUnder(t.groupKey(0)); first != nil { // a job that drops duplicates loses the second
		s.place(first, t.groupKey(0), true)
		t.addCase("case.group-twins", sample.Normal, s)
	}
	s = t.script()
	for _, pair := range t.lookalikes(t.fields) {
		for _, key := range []map[int]string{pair[0], pair[1], pair[0]} {
			s.placeUnder(key)
		}
	}
	if !s.empty() {
		t.addCase("case.group-lookalikes", sample.Normal, s)
	}
}

// addExtremes fills a group with each kind of value that goes into a total: all zero or negative, all
// at the maximum, all empty. Then one group has them all.
func (t *grouping) addExtremes() {
	var slots []int
	for _, total := range t.totals {
		slots = slices.Concat(slots, total.Of.Slots(), total.Rule.Condition.Slots())
	}
	for _, field := range slices.Compact(t.Inputs(slots)) {
		if slices.Contains(t.fields, field) {
			continue
		}
		place := func(s *script, group int, level string) {
			fixed := t.groupKey(group)
			fixed[field] = level
			s.placeUnder(fixed)
		}
		levels, together := t.Levels(field), t.script()
		for chunk := range slices.Chunk(levels[:min(len(levels), 12)], len(t.groups)) {
			apart := t.script()
			for i := range 3 * len(chunk) {
				place(apart, i/3, chunk[i/3])
			}
			if !apart.empty() {
				t.addCase("case.group-extremes", sample.Boundary, apart).Name += " (" + t.Spec.Inputs[field].Name + ")"
			}
			for _, level := range chunk {
				place(t.members(together, 0), 0, level)
			}
		}
		t.addCase("case.group-mixed", sample.Boundary, together).Name += " (" + t.Spec.Inputs[field].Name + ")"
	}
}

// refusals lists ways to add an invalid record to a group: one for each other field, and one for each rule.
func (t *grouping) refusals() (ways []func(s *script, group int)) {
	for field := range t.Spec.Inputs {
		if bad := t.badValues(field); len(bad) > 0 && !slices.Contains(t.fields, field) {
			b := slices.MaxFunc(bad, func(a, b badValue) int { return a.rank() - b.rank() }) // one that a job could still add up
			ways = append(ways, func(s *script, group int) {
				if s.placeUnder(t.groupKey(group)) != nil {
					s.spoil(field, b.value, b.constraint)
				}
			})
		}
	}
	ways = ways[:min(len(ways), 8)]
	for _, rule := range t.Spec.Rules {
		if rule.Rejects && rule.Level == spec.Automatic {
			ways = append(ways, func(s *script, group int) {
				s.place(t.Find(explore.Query{Fixed: t.groupKey(group), States: t.live, Wants: refusedBy(rule)}), t.groupKey(group), true)
			})
		}
	}
	return ways
}

func refusedBy(rule *spec.Rule) func(*oracle.Verdict) bool {
	return func(v *oracle.Verdict) bool {
		return len(v.Breaks) == 1 && v.Breaks[0].Requirement == rule.ID && v.Undecided == nil
	}
}

func (t *grouping) addRefusals() {
	ways := t.refusals()
	if len(ways) == 0 || t.job.Invalid.Aborts {
		return
	}
	refuse := func(s *script, group int) *script {
		for _, way := range ways {
			way(s, group)
		}
		return s
	}
	last := len(t.groups) - 1
	s := t.script()
	for group := range t.groups { // at a group's start, in its middle and at its end
		refuse(t.members(refuse(t.members(refuse(s, group), group), group), group), group)
	}
	t.addCase("case.group-refusals", sample.Invalid, s)
	if last > 0 {
		t.addCase("case.group-first-refused", sample.Invalid, t.members(refuse(t.script(), 0), last, last))
		t.addCase("case.group-last-refused", sample.Invalid, refuse(t.members(t.script(), 0, 0), last))
	}
}

func (t *grouping) addSecondRuns() {
	if t.job.Rerun.Stated() {
		c := t.addCase("case.rerun", sample.Rerun, t.members(t.script(), 0, 1, 0, 1, 2))
		c.Rerun, c.Requirements = true, slices.Insert(c.Requirements, 0, t.job.Rerun.ID)
		t.checkRerun(c)
	}
	if len(t.groups) > 1 {
		s := t.members(t.script(), 0, 0)
		s.nextRun()
		t.addCase("case.group-later", sample.Rerun, t.members(s, 1, 1))
	}
}
