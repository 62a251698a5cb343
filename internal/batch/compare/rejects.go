package compare

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/wording"
)

// rejects holds the second output to the invalid records. It may repeat the input's header, and be absent if there are none.
func (c *Check) rejects() *Difference {
	setting, layout := c.spec.Job.Rejects, c.spec.Job.Input.Layout
	if !setting.AsRead {
		return nil
	}
	invalid := slices.DeleteFunc(slices.Clone(c.Implied.Verdicts), (*oracle.Verdict).Accepted)
	difference := &Difference{Cause: outcome.WrongRejects, Requirement: setting.ID, Expected: c.say("rejects.count", len(invalid))}
	hasHeader := layout.Header
	layout.Header = false
	rows, err := layout.Read(c.Rejects)
	if err != nil {
		difference.Actual = c.say("rejects.unreadable", err)
		return difference
	}
	if hasHeader && len(rows) > 0 && slices.Equal(slices.Sorted(slices.Values(rows[0])), slices.Sorted(slices.Values(layout.Names()))) {
		rows = rows[1:]
	}
	at := 0
	for at < min(len(rows), len(invalid)) && slices.Equal(rows[at], invalid[at].Cells) {
		at++
	}
	difference.Actual = c.say("rejects.count", len(rows))
	if at < len(invalid) {
		difference.Record, difference.Expected = invalid[at], c.say("rejects.record", at+1, wording.QuoteAll(invalid[at].Cells))
	}
	if at < len(rows) {
		difference.Actual = c.say("rejects.record", at+1, wording.QuoteAll(rows[at]))
	}
	switch {
	case at == len(rows) && at == len(invalid):
		return nil
	case len(c.spec.Outputs) > 0: // they have shown that each record had its fate
	case len(rows) > len(invalid):
		if i := slices.IndexFunc(c.accepted, func(v *oracle.Verdict) bool { return slices.Equal(v.Cells, rows[at]) }); i >= 0 {
			return c.leftOut(c.accepted[i], false)
		}
	case len(rows) < len(invalid) && (c.Exit != c.expectedExit() || c.totals() != nil):
		return c.wronglyAccepted(invalid[at])
	}
	return difference
}
