package execute

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/testvet/testvet/internal/batch/compare"
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

// trial is one case on its way to a result.
type trial struct {
	*dataset.Case
	*site
	result  *outcome.Result
	blocked bool

	difference *compare.Difference
	tangled    bool              // the record concerned shares its key with valid and invalid ones, which could each be to blame
	suspects   []*oracle.Verdict // the valid records that a failure may be due to
	handled    []*oracle.Verdict // those that the job is seen to handle
	evaluated  map[string]bool   // the rules and outputs whose values were compared
}

func (e *executor) newTrial(c *dataset.Case) *trial {
	t := &trial{Case: c, evaluated: map[string]bool{}, site: &site{executor: e, name: c.ID, folder: filepath.Join(e.Folder, c.ID)}}
	t.result = &outcome.Result{
		ID: c.ID, Name: c.Name, Category: c.Category, Priority: c.Priority, Level: c.Level, Status: outcome.Pass,
		Requirement: c.Requirements[0], Instructions: c.Instructions,
	}
	return t
}

func (t *trial) skip(reason outcome.Reason, why string) {
	t.result.Status, t.result.Reason, t.result.Error = outcome.Skip, reason, why
}

func (t *trial) run(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	defer t.Done()
	t.result.Input = t.describeInput()
	var err error
	switch in := t.interruption(); {
	case t.Level == spec.HandedOff:
		err = t.handOff()
	case t.blocked:
		t.skip(outcome.NotCarriedOut, t.say("skip.blocked"))
	case in != nil && len(in.Command.Args) > 0 && !t.Allowed[in.ID]:
		t.result.Expected = in.Then
		t.skip(outcome.NotAllowed, t.say("skip.not-allowed"))
	case in != nil:
		err = t.runInterrupted(ctx, in)
	default:
		err = t.runFiles(ctx)
	}
	t.conclude()
	t.release(ctx, t.result.Status != outcome.Pass && ctx.Err() == nil)
	return firstError(ctx, err)
}

// handOff leaves the case's input in its folder, and says what to do with it.
func (t *trial) handOff() error {
	t.skip(outcome.Handoff, t.say("skip.handoff"))
	t.result.Expected = t.spec.Expected(t.Requirements[0])
	if err := os.MkdirAll(t.folder, 0o777); err != nil {
		return cannotWrite(err)
	}
	for _, file := range t.Runs {
		if err := t.stage(t.Plan.Data.Render(t.spec, file)); err != nil {
			return err
		}
		t.result.Input += " (" + filepath.Base(t.Folder) + "/" + t.ID + "/" + filepath.Base(t.input) + ")"
	}
	return nil
}

func (t *trial) conclude() {
	r := t.result
	r.Log, r.Seconds = t.log.String(), t.seconds
	switch d := t.difference; {
	case r.Status == outcome.Skip:
	case t.Level == spec.Judged:
		r.Expected = t.Instructions
		t.skip(outcome.AwaitingVerdict, t.say("skip.awaiting"))
	case d != nil:
		r.Status, r.Cause, r.Expected, r.Actual = outcome.Fail, d.Cause, d.Expected, d.Actual
		if !t.overstepsGuard() {
			r.Requirement = cmp.Or(d.Requirement, r.Requirement)
		}
	}
	t.stored = nil
}

// overstepsGuard reports whether a record just outside a transition's condition was accepted. That
// transition says more than the line by which the record is invalid.
func (t *trial) overstepsGuard() bool {
	states := t.spec.States
	return states != nil && t.Category == sample.Boundary && t.difference.Cause == outcome.Accepted && t.difference.Requirement == states.ID &&
		slices.ContainsFunc(states.Transitions, func(guarded *spec.Transition) bool {
			return guarded.ID == t.Requirements[0] && slices.Contains(guarded.From, t.difference.Record.State)
		})
}

// prepare makes the folder and the database, and reports whether the case can go on.
func (t *trial) prepare(ctx context.Context, s *site) (bool, error) {
	if err := s.open(ctx); err != nil {
		return false, err
	}
	before := t.Plan.Data.Before(t.Case)
	if len(before) == 0 {
		return true, nil
	}
	err := errors.New(t.say("skip.no-table"))
	if t.Comparer.Main != nil {
		err = s.seed(ctx, before)
	}
	if err == nil {
		return true, nil
	}
	s.log.WriteString(t.say("skip.no-rows", err) + "\n")
	world := t.Plan.Data.World(t.spec, t.Case)
	for _, file := range t.Runs {
		if slices.ContainsFunc(t.Plan.Data.Records(file), func(record dataset.Record) bool {
			_, needed := world[oracle.Key(t.spec, record.Values)]
			return needed && !file.Malformed()
		}) {
			t.skip(outcome.NotCarriedOut, t.say("skip.no-rows", err))
			return false, nil
		}
	}
	return true, nil // the rows were only bystanders
}

func (t *trial) runFiles(ctx context.Context) error {
	if ready, err := t.prepare(ctx, t.site); !ready {
		return err
	}
	files := t.Runs
	if t.Rerun {
		files = append(slices.Clone(files), files[len(files)-1])
	}
	world := t.Comparer.World(t.stored)
	for i, file := range files {
		if err := t.stage(t.Plan.Data.Render(t.spec, file)); err != nil {
			return err
		}
		check := &compare.Check{Comparer: t.Comparer, Malformed: file.Malformed(), First: i == 0, Repeated: i == len(t.Runs)}
		var err error
		if check.Observation, err = t.observe(ctx); err != nil {
			return err
		}
		records := t.Plan.Data.Records(file)
		if !check.Malformed {
			check.Implied = world.Apply(t.spec, dataset.Cells(records))
			world = check.Implied.After
		}
		if file.Form == dataset.OtherColumns {
			byName := &compare.Check{Comparer: t.Comparer, Observation: check.Observation, First: check.First, Implied: world.Apply(t.spec, dataset.Cells(records))}
			if byName.Difference() == nil {
				check, world = byName, byName.Implied.After
			}
		}
		t.assess(check, records)
		if t.difference != nil && (t.Level == spec.Automatic || check.TimedOut || check.DatabaseErr != nil || i < len(t.Runs)-1) {
			break
		}
		if t.difference != nil {
			world = t.Comparer.World(t.stored)
		}
	}
	return nil
}

// The most records of a file that are worth remembering.
const maxHandled, maxSuspects = 100, 10_000

func (t *trial) assess(check *compare.Check, records []dataset.Record) {
	r := t.result
	t.difference = check.Difference()
	r.Expected, r.Actual = check.Expected(), check.Actual()
	if t.Level == spec.Judged {
		r.Diff = check.Diff(t.difference) + check.Tables(t.Instructions)
	} else if check.NoteEvaluated(t.evaluated); t.difference != nil {
		r.Diff = check.Diff(t.difference)
	}
	var subjects, valid []*oracle.Verdict
	for i, v := range check.Implied.Verdicts {
		if records[i].Subject {
			subjects = append(subjects, v)
		}
		if v.Accepted() {
			valid = append(valid, v)
		}
	}
	switch {
	case t.difference != nil && t.difference.Record != nil:
		t.suspects = []*oracle.Verdict{t.difference.Record}
		t.tangled = len(t.spec.Job.Key.Fields) > 0 && slices.ContainsFunc(check.Implied.Verdicts, func(v *oracle.Verdict) bool {
			return v.Accepted() != t.difference.Record.Accepted() && oracle.Key(t.spec, v.Cells) == oracle.Key(t.spec, t.difference.Record.Cells)
		})
		if t.Level == spec.Automatic {
			r.Input = t.describeRecord(slices.Index(check.Implied.Verdicts, t.difference.Record)+1, t.difference.Record)
		}
	case t.difference != nil:
		t.suspects = slices.Clone(valid[:min(len(valid), maxSuspects)])
	case t.Level == spec.Automatic && !check.Implied.Aborted:
		if t.handled = append(t.handled, valid[:min(len(valid), maxHandled)]...); len(subjects) == 1 {
			r.Expected = t.Comparer.Fate(subjects[0]) + "; " + r.Expected
			r.Actual = check.Observed(subjects[0]) + "; " + r.Actual
		}
	}
}
