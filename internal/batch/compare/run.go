// Package compare holds what a job did against what its specification implies, and names the line
// that each difference breaks.
package compare

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

// Observation is what one run did.
type Observation struct {
	Exit          int
	TimedOut      bool
	Output        []byte
	OutputErr     error  // why there is none
	Rejects       []byte // nil if there is no such file
	Before, After database.Snapshot
	DatabaseErr   error // why there is no After
}

// Difference is the first way in which a run departs from the specification.
type Difference struct {
	Cause            outcome.Cause
	Requirement      string          // empty if only the case knows what is being tested
	Guessed          bool            // the record itself may be to blame instead
	Direct           string          // the rule that gives a wrong value, if Requirement is one further up
	Rival            string          // the one rule that does not apply, and would give the wrong value
	Upstream         []string        // the rules behind a wrong value whose own results cannot be seen
	Record           *oracle.Verdict // the one concerned, if that is known
	Expected, Actual string
}

// Check is one run under comparison.
type Check struct {
	*Comparer
	Observation
	Implied   oracle.Run
	Malformed bool
	First     bool // the database is as the case began
	Repeated  bool // the same file was run just before

	accepted []*oracle.Verdict
	rows     [][]string
	rowsErr  error
	summed   []*spec.Total // those that were compared
}

func (c *Comparer) say(key string, args ...any) string { return c.language.Say(key, args...) }

// ShowExit says how a process ended.
func (c *Comparer) ShowExit(code int) string {
	if code < 0 {
		return c.say("sum.killed")
	}
	return c.say("sum.exit", code)
}

// Difference returns nil if the run did what the specification implies.
func (c *Check) Difference() *Difference {
	c.readOutput()
	checks := []func() *Difference{c.finished, c.wroteOutput, c.outputRecords, c.rejects, c.unchangedByRerun, c.mainTable, c.totals, c.otherTables, c.exitCode}
	if c.refuses() {
		checks = []func() *Difference{c.finished, c.refusal}
	}
	for _, check := range checks {
		if difference := check(); difference != nil {
			return difference
		}
	}
	return nil
}

func (c *Check) refuses() bool { return c.Malformed || c.Implied.Aborted }

func (c *Check) expectedExit() int {
	if c.Malformed {
		return c.spec.Job.Malformed.Exit
	}
	return c.Implied.Exit
}

func (c *Check) readOutput() {
	if !c.refuses() {
		c.accepted = slices.DeleteFunc(slices.Clone(c.Implied.Verdicts), func(v *oracle.Verdict) bool { return !v.Accepted() })
	}
	if c.rowsErr = c.OutputErr; c.rowsErr != nil || len(c.spec.Outputs) == 0 {
		return
	}
	if c.rows, c.rowsErr = c.spec.Job.Output.Read(c.Output); c.spec.Job.Output.AnyOrder {
		c.rows = c.reordered()
	}
}

func (c *Check) finished() *Difference {
	switch {
	case c.TimedOut:
		return &Difference{Cause: outcome.Timeout, Expected: c.Expected(), Actual: c.say("actual.timeout")}
	case c.DatabaseErr != nil:
		return &Difference{Cause: outcome.WrongRows, Requirement: c.spec.Job.Database.ID, Expected: c.Expected(), Actual: c.DatabaseErr.Error()}
	}
	return nil
}

func (c *Check) refusal() *Difference {
	line := c.spec.Job.Malformed.Requirement
	if !c.Malformed {
		line = c.spec.Job.Invalid.Requirement
	}
	difference := &Difference{Requirement: line.ID, Expected: c.Expected(), Actual: c.Actual()}
	stored := changedTable(c.Before, c.After) != nil || c.spec.Job.Database.Engine == spec.NoDatabase && len(c.rows) > 0
	switch {
	case c.Exit == c.expectedExit() && !stored:
		return nil
	case c.Exit == c.expectedExit():
		difference.Cause = outcome.PartlyStored
	case !c.Malformed && c.Exit == 0:
		invalid := slices.IndexFunc(c.Implied.Verdicts, func(v *oracle.Verdict) bool { return !v.Accepted() })
		return c.wronglyAccepted(c.Implied.Verdicts[invalid])
	case stored || c.Exit == 0:
		difference.Cause = outcome.NotRefused
	default:
		difference.Cause = outcome.WrongExit
	}
	return difference
}

func (c *Check) wroteOutput() *Difference {
	job := c.spec.Job
	difference := &Difference{Cause: outcome.Crashed, Expected: c.Expected(), Actual: c.Actual()}
	incomplete := c.rowsErr != nil || len(c.rows) < len(c.accepted)
	if len(c.spec.Outputs) == 0 {
		incomplete = changedTable(c.Before, c.After) == nil
	}
	switch {
	case incomplete && c.Exit != 0 && (c.Exit != job.Invalid.Exit || job.Invalid.Aborts):
		if c.Exit == job.Malformed.Exit || c.Exit == job.Invalid.Exit {
			difference.Cause = outcome.FileRefused
		}
	case len(c.spec.Outputs) == 0 || c.rowsErr == nil:
		return nil
	case c.OutputErr != nil && c.Exit != c.expectedExit() || c.OutputErr != nil && c.Exit != 0 && changedTable(c.Before, c.After) == nil && len(c.accepted) > 0:
	default:
		difference.Cause, difference.Requirement = outcome.BadOutput, job.Output.ID
	}
	return difference
}

func (c *Check) exitCode() *Difference {
	if c.Exit == c.expectedExit() {
		return nil
	}
	difference := &Difference{Cause: outcome.WrongExit, Expected: c.Expected(), Actual: c.Actual()}
	if len(c.accepted) < len(c.Implied.Verdicts) {
		difference.Requirement = c.spec.Job.Invalid.ID
	}
	return difference
}

func (c *Check) wronglyAccepted(v *oracle.Verdict) *Difference {
	return &Difference{Cause: outcome.Accepted, Requirement: v.Breaks[0].Requirement, Record: v, Expected: c.Fate(v), Actual: c.say("fate.accepted")}
}

// Expected sums up what the run should do.
func (c *Check) Expected() string {
	if c.refuses() {
		return c.say("sum.exit", c.expectedExit()) + c.say("sum.nothing-stored")
	}
	sum := c.say("sum.exit", c.expectedExit())
	if len(c.spec.Outputs) > 0 {
		sum += c.say("sum.written", len(c.accepted))
	}
	if c.Main != nil {
		sum += c.say("sum.rows", len(c.Implied.After), c.Main.Name)
	}
	return sum
}

// Actual sums up what the run did.
func (c *Check) Actual() string {
	sum := c.ShowExit(c.Exit)
	switch table := changedTable(c.Before, c.After); {
	case c.TimedOut:
		return c.say("actual.timeout")
	case c.refuses() && table != nil:
		return sum + c.say("sum.changed", table.Name, len(c.Before.Table(table.Name).Rows), len(table.Rows))
	case c.refuses() && (c.Before != nil || len(c.rows) == 0):
		return sum + c.say("sum.nothing-stored")
	case len(c.spec.Outputs) == 0:
	case c.OutputErr != nil:
		sum += c.say("sum.no-output")
	case c.rowsErr != nil:
		sum += c.say("sum.bad-output", c.rowsErr)
	default:
		sum += c.say("sum.written", len(c.rows))
	}
	if c.Main != nil && c.After != nil {
		sum += c.say("sum.rows", len(c.After.Table(c.Main.Name).Rows), c.Main.Name)
	}
	return sum
}

// Fate says what should happen to a record.
func (c *Comparer) Fate(v *oracle.Verdict) string {
	if !v.Accepted() {
		broken := v.Breaks[0]
		reason := wording.T("break.rule", broken.Requirement)
		for _, field := range c.spec.Inputs {
			if field.ID == broken.Requirement {
				reason = wording.T("break."+string(broken.Constraint), field.Name)
			}
		}
		return c.say("fate.invalid", reason)
	}
	parts := []string{c.say("fate.accepted")}
	for _, output := range c.spec.Outputs {
		if c.spec.ComputedAt(output.Slot) != nil {
			parts = append(parts, output.Name+"="+v.Show(output.Slot))
		}
	}
	return strings.Join(parts, ", ")
}

// Observed says what the output shows of a record, in the form of Fate, for a run without a difference.
func (c *Check) Observed(v *oracle.Verdict) string {
	at := slices.Index(c.accepted, v)
	if at < 0 {
		return c.say("fate.left-out")
	}
	parts := []string{c.say("fate.accepted")}
	for i, output := range c.spec.Outputs {
		if c.spec.ComputedAt(output.Slot) != nil {
			parts = append(parts, output.Name+"="+wording.Quote(c.rows[at][i]))
		}
	}
	return strings.Join(parts, ", ")
}
