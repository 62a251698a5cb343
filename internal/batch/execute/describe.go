package execute

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

func (t *trial) describeInput() string { return t.Plan.Data.Describe(t.spec, t.Case, t.Plan.Language) }

func (t *trial) describeRecord(number int, v *oracle.Verdict) string {
	var parts []string
	for i, field := range t.spec.Inputs {
		if t.Field == "" || field.Name == t.Field || slices.Contains(t.spec.Job.Key.Fields, i) || t.difference.Requirement != "" && v.Accepted() {
			parts = append(parts, field.Name+"="+wording.Quote(v.Cells[i]))
		}
	}
	if v.State != spec.None {
		parts = append(parts, t.say("input.state", v.State))
	}
	if len(t.Runs) > 1 || t.Rerun {
		return t.say("input.run-record", t.runs, number, strings.Join(parts, ", "))
	}
	return t.say("input.record", number, strings.Join(parts, ", "))
}
