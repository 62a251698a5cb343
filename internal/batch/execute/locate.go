package execute

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/sample"
)

// locate gives each result its line. When a job refuses a valid record, the run alone cannot say
// why; the line is then that of a trait which the record has and no handled record has.
func (e *executor) locate(trials []*trial) {
	known := e.gather(trials)
	first := trials[0].result
	nothingWorks := first.Status == outcome.Fail && len(known.handled) == 0
	for _, t := range trials {
		switch r := t.result; {
		case r.Status != outcome.Fail:
		case nothingWorks && (t.unexplained() || trials[0].unexplained()):
			r.Cause, r.Requirement = first.Cause, first.Requirement
		case t.unexplained():
			if culprit, found := known.culprit(t.suspects); found {
				r.Requirement = culprit.requirement
			} else if other := slices.IndexFunc(trials, (*trial).explained); other >= 0 && t.interleaves() {
				r.Cause, r.Requirement = trials[other].result.Cause, trials[other].result.Requirement
			}
		case t.difference.Guessed:
			if culprit, found := known.culprit(t.suspects); found && known.failed[culprit] > 0 {
				r.Requirement = culprit.requirement
			}
		case known.handled[trait{requirement: r.Requirement}]:
			if i := slices.IndexFunc(t.difference.Upstream, func(id string) bool { return !known.handled[trait{requirement: id}] }); i >= 0 {
				r.Requirement = t.difference.Upstream[i]
			}
		}
	}
	for _, t := range trials {
		r := t.result
		if r.Line = e.spec.Requirement(r.Requirement).Line; r.Status == outcome.Fail {
			r.Error = e.say("error.at", e.say("cause."+string(r.Cause)), r.Requirement, r.Line)
		}
	}
}

func (t *trial) unexplained() bool { return t.result.Status == outcome.Fail && !t.explained() }

func (t *trial) explained() bool {
	return t.result.Status == outcome.Fail && t.difference.Requirement != ""
}

// interleaves reports whether the case mixes the lives of many rows. A mistake with one record shows
// there only at a later one, so it is put down to a mistake that a smaller case has found.
func (t *trial) interleaves() bool {
	return t.Category == sample.Volume && t.Field == "" && !slices.ContainsFunc(t.Runs, func(file dataset.File) bool { return file.Bulk })
}
