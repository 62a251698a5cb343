package execute

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
)

// blameRivals finds a rule whose condition the job has made too wide. Its value then shows where
// other rules apply: several of them, or "otherwise", which has no condition to get wrong.
func (known *evidence) blameRivals(failed []*trial) {
	wrong := filter(failed, func(t *trial) bool { return t.result.Cause == outcome.WrongValue })
	for _, rival := range known.spec.Rules {
		var losers []*spec.Rule
		var lost []*trial
		for _, rule := range known.spec.Rules {
			own := filter(wrong, func(t *trial) bool { return t.result.Requirement == rule.ID })
			if len(own) > 0 && known.handled[trait{requirement: rule.ID}] &&
				!slices.ContainsFunc(own, func(t *trial) bool { return t.difference.Rival != rival.ID }) {
				losers, lost = append(losers, rule), append(lost, own...)
			}
		}
		if len(losers) > 1 || len(losers) == 1 && losers[0].Otherwise {
			putDown(lost, "", rival.ID)
		}
	}
}
