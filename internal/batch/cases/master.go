package cases

import (
	"fmt"
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
)

// addMasters names each row of the master data, and keys that it lacks.
func (g *generator) addMasters() {
	for _, m := range g.Masters {
		h := header{category: sample.Normal, priority: dataset.Critical, about: append(g.listed(m.Tables...), m.Lines[0]), scenarios: in(rulesScenario, databaseScenario)}
		slices.Reverse(h.about)
		h.name = g.say("case.master-rows", g.Spec.Inputs[m.Field].Name, m.Tables[0])
		g.addBundle(h, m.Rows, m.Field)
		h.name = g.say("case.master-missing", g.Spec.Inputs[m.Field].Name, m.Tables[0])
		g.addBundle(h, m.Missing, m.Field)
	}
}

// addBundle gives records a case for each fate that they have. They keep their value of a field, unless that is -1.
func (g *generator) addBundle(h header, records []*oracle.Verdict, kept int) {
	fate := func(v *oracle.Verdict) string { return fmt.Sprint(v.Breaks, v.Undecided != nil) }
	for len(records) > 0 {
		s, first, own := g.script(), records[0], h
		for _, record := range records {
			fixed := map[int]string{kept: ""} // place asks only which fields are fixed
			if fate(record) == fate(first) && (record.Accepted() || s.separate()) {
				s.place(record, fixed, true)
			}
		}
		records = slices.DeleteFunc(slices.Clone(records), func(v *oracle.Verdict) bool { return fate(v) == fate(first) })
		if !first.Accepted() {
			broken := g.Spec.Requirement(first.Breaks[0].Requirement)
			own.name, own.category, own.about = g.say("case.refused-by", h.name, broken.ID), sample.Invalid, append(about(broken), h.about...)
		}
		g.add(own, s)
	}
}
