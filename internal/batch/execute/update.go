package execute

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/outcome"
)

// blameUpdate moves failures from the transitions to the table, where the fault is in the statement
// that they share: it moves rows which no record names, or spoils rows under several transitions.
func (e *executor) blameUpdate(failed []*trial) {
	if e.spec.States == nil {
		return
	}
	wrongState := filter(failed, func(t *trial) bool { return t.result.Cause == outcome.WrongState })
	if slices.ContainsFunc(wrongState, func(t *trial) bool { return t.difference.Record == nil }) {
		putDown(wrongState, outcome.WrongRows, e.Comparer.MainLine.ID)
	}
	var spoilt []*trial
	lines := 0
	for _, transition := range e.spec.States.Transitions {
		if own := filter(failed, func(t *trial) bool {
			return t.result.Cause == outcome.WrongRows && t.result.Requirement == transition.ID
		}); len(own) > 0 {
			spoilt, lines = append(spoilt, own...), lines+1
		}
	}
	if lines > 1 {
		putDown(spoilt, "", e.Comparer.MainLine.ID)
	}
}
