package execute

import (
	"cmp"
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/tabular"
)

// locate gives each result its line, in the light of what the other cases have shown.
func (e *executor) locate(trials []*trial) {
	failed := filter(trials, func(t *trial) bool { return t.result.Status == outcome.Fail })
	if len(failed) > 0 {
		e.blame(trials, failed)
		e.blameLeakyRule(failed)
		untangle(failed)
	}
	for _, t := range trials {
		r := t.result
		if r.Line = e.spec.Requirement(r.Requirement).Line; r.Status == outcome.Fail {
			r.Error = e.say("error.at", e.say("cause."+string(r.Cause)), r.Requirement, r.Line)
		}
	}
}

// blame corrects the line of each failure: first by the traits of its own records, and then, where
// those say little, by what the failures have in common.
func (e *executor) blame(trials, failed []*trial) {
	known, first := e.gather(trials), trials[0]
	nothingWorks := first == failed[0] && len(known.handled) == 0
	var unsolved, weak []*trial
	for _, t := range failed {
		switch support := known.solve(t); {
		case support == 0 || nothingWorks && first.unexplained():
			unsolved = append(unsolved, t)
		case support < often:
			weak = append(weak, t)
		}
	}
	known.blameRivals(failed)
	e.blameUpdate(failed)
	e.blameKey(failed)

	manyRefused := len(filter(unsolved, (*trial).refused)) >= often
	switch cause, line := e.doubtOwnData(nothingWorks); {
	case manyRefused && line != "":
		putDown(unsolved, cause, line)
	case nothingWorks:
		putDown(unsolved, first.result.Cause, cmp.Or(first.difference.Requirement, first.Requirements[0]))
	case e.forgetsRows(failed):
		putDown(failed, "", e.Comparer.MainLine.ID)
	case manyRefused:
		putDown(filter(slices.Concat(unsolved, weak), (*trial).refused), "", e.wrongCheck(failed))
	default:
		e.followSmall(filter(unsolved, (*trial).large), filter(failed, (*trial).small))
	}
}

// blameKey moves a line's failures to the key, if its rows are wrong only where keys are alike.
func (e *executor) blameKey(failed []*trial) {
	small := filter(failed, (*trial).small)
	for _, t := range filter(small, func(t *trial) bool { return t.confusesKeys(small) }) {
		line := t.result.Requirement
		putDown(filter(failed, func(other *trial) bool { return other.result.Requirement == line }), "", e.spec.Job.Key.ID)
	}
}

// blameLeakyRule moves refusals to a rule that also lets invalid records through, from the fields that
// it reads and from no line in particular.
func (e *executor) blameLeakyRule(failed []*trial) {
	for _, rule := range e.spec.Rules {
		if !slices.ContainsFunc(failed, func(t *trial) bool { return t.result.Cause == outcome.Accepted && t.result.Requirement == rule.ID }) {
			continue
		}
		lines := []string{e.spec.Job.Invalid.ID}
		for _, slot := range e.spec.Sources(rule.Condition.Slots()) {
			if slot < len(e.spec.Inputs) {
				lines = append(lines, e.spec.Inputs[slot].ID)
			}
		}
		putDown(filter(failed, func(t *trial) bool { return t.refused() && slices.Contains(lines, t.result.Requirement) }), "", rule.ID)
	}
}

// followSmall puts large failures down to a small one, since among many records a mistake with one
// shows only at a later one. At the full volume, only a mistake with keys explains that much.
func (e *executor) followSmall(large, small []*trial) {
	for _, t := range large {
		if i := slices.IndexFunc(small, func(other *trial) bool { return !t.bulk() || other.result.Requirement == e.spec.Job.Key.ID }); i >= 0 {
			putDown([]*trial{t}, small[i].result.Cause, small[i].result.Requirement)
		}
	}
}

// untangle puts a tangled failure down to a plain one, unless a plain one bears its line out.
func untangle(failed []*trial) {
	plain := filter(failed, func(t *trial) bool { return !t.tangled && t.small() })
	for _, t := range failed {
		if t.tangled && len(plain) > 0 && !slices.ContainsFunc(plain, func(other *trial) bool { return other.result.Requirement == t.result.Requirement }) {
			putDown([]*trial{t}, plain[0].result.Cause, plain[0].result.Requirement)
		}
	}
}

// often is the number of failures that is no longer chance.
const often = 5

func filter(trials []*trial, keep func(*trial) bool) []*trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return !keep(t) })
}

// putDown gives failures one line, and one cause unless that is empty.
func putDown(trials []*trial, cause outcome.Cause, line string) {
	for _, t := range trials {
		t.result.Cause, t.result.Requirement = cmp.Or(cause, t.result.Cause), line
	}
}

// solve corrects a failure's line, and returns how many failures speak for it. When a job refuses
// a valid record, the run alone cannot say why; the line is then that of a trait which the record
// has and no handled record has.
func (known *evidence) solve(t *trial) (support int) {
	r := t.result
	switch {
	case t.unexplained():
		culprit, found := known.culprit(t.suspects)
		if !found || t.large() && known.failed[culprit] == 1 { // among many records, one rare trait is chance
			return 0
		}
		r.Requirement = culprit.requirement
		return known.failed[culprit]
	case t.difference.Guessed:
		if culprit, found := known.culprit(t.suspects); found && known.failed[culprit] > 0 {
			r.Requirement = culprit.requirement
		}
	case t.difference.Direct != "" && known.wrong[t.difference.Direct]:
		r.Requirement = t.difference.Direct
	case known.handled[trait{requirement: r.Requirement}]:
		if i := slices.IndexFunc(t.difference.Upstream, func(id string) bool { return !known.handled[trait{requirement: id}] }); i >= 0 {
			r.Requirement = t.difference.Upstream[i]
		}
	}
	return often
}

// doubtOwnData looks for a reason in the specification why the job refuses records that seem ordinary.
func (e *executor) doubtOwnData(nothingWorks bool) (cause outcome.Cause, line string) {
	for _, field := range e.spec.Inputs {
		if field.Prose && len(field.Examples) == 0 {
			return outcome.ProseRefused, field.ID
		}
	}
	for _, rule := range e.spec.Rules {
		if rule.Rejects && rule.Condition == nil {
			return outcome.ProseRefused, rule.ID
		}
	}
	if input := e.spec.Job.Input; nothingWorks && input.Format == tabular.JSONL && !input.QuotedValues {
		return outcome.JSONRefused, input.ID
	}
	return "", ""
}

// wrongCheck names the line for valid records that are refused with nothing in common. A check that
// also lets invalid records through is the likeliest.
func (e *executor) wrongCheck(failed []*trial) string {
	if i := slices.IndexFunc(failed, func(t *trial) bool { return t.result.Cause == outcome.Accepted }); i >= 0 {
		return failed[i].result.Requirement
	}
	return cmp.Or(e.spec.Job.Invalid.ID, e.spec.Job.Command.ID)
}

// forgetsRows reports whether the job misjudges records only when their rows come from before its run.
func (e *executor) forgetsRows(failed []*trial) bool {
	return slices.ContainsFunc(failed, func(t *trial) bool { return t.refused() && t.small() }) && !slices.ContainsFunc(failed, func(t *trial) bool {
		record := t.difference.Record
		return record == nil || record.State == spec.None || t.runs == 1 && len(e.Plan.Data.Before(t.Case)) == 0
	})
}

func (t *trial) refused() bool {
	return t.result.Cause == outcome.LeftOut || t.result.Cause == outcome.FileRefused
}

// confusesKeys reports whether a row is wrong only where keys are alike, which a few other cases have by chance.
func (t *trial) confusesKeys(failed []*trial) bool {
	aboutKey := func(t *trial) bool { return t.Requirements[0] == t.spec.Job.Key.ID }
	return aboutKey(t) && (t.result.Cause == outcome.WrongRows || t.result.Cause == outcome.WrongState) &&
		len(filter(failed, func(other *trial) bool {
			return !aboutKey(other) && other.Field == "" && other.result.Requirement == t.result.Requirement
		})) < often/2+1
}

func (t *trial) unexplained() bool {
	return t.result.Status == outcome.Fail && t.difference.Requirement == ""
}

// large reports whether the case is about the number of its records.
func (t *trial) large() bool {
	return t.Category == sample.Volume && t.Field == ""
}

func (t *trial) small() bool { return !t.large() }

func (t *trial) bulk() bool {
	return slices.ContainsFunc(t.Runs, func(file dataset.File) bool { return file.Bulk })
}
