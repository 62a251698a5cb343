package compare

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/spec"
)

// Evaluable lists the lines that say something only through a value or a row.
func (c *Comparer) Evaluable() []string {
	var ids []string
	for _, rule := range c.spec.Rules {
		if !rule.Rejects || rule.Level != spec.Automatic {
			ids = append(ids, rule.ID)
		}
	}
	for _, output := range c.spec.Outputs {
		ids = append(ids, output.ID)
	}
	for _, table := range c.spec.Tables {
		if table.Create && table.ID != c.MainLine.ID && !c.spec.HasTotals(table.Name) {
			ids = append(ids, table.ID)
		}
	}
	return ids
}

// NoteEvaluated adds those of Evaluable on which this run's comparison depends.
func (c *Check) NoteEvaluated(ids map[string]bool) {
	shown := slices.Clone(c.slots)
	for _, output := range c.spec.Outputs {
		shown = append(shown, output.Slot)
	}
	for _, rule := range c.spec.Rules {
		if rule.Rejects && rule.Level == spec.Automatic {
			shown = append(shown, rule.Condition.Slots()...)
		}
	}
	for _, total := range c.summed {
		ids[total.Rule.ID], shown = true, slices.Concat(shown, total.Of.Slots(), total.Rule.Condition.Slots(), []int{total.By})
	}
	for _, v := range c.accepted {
		slots := shown
		for _, transition := range v.Transitions {
			slots = slices.Concat(slots, transition.Condition.Slots())
		}
		v.Behind(slots, ids)
		for _, output := range c.spec.Outputs {
			ids[output.ID] = ids[output.ID] || len(v.Expect(output.Slot).Options) > 0
		}
	}
}
