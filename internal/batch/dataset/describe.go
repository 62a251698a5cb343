package dataset

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

// Describe says in a line what a case gives the job.
func (d *Dataset) Describe(s *spec.Spec, c *Case, language wording.Language) string {
	var parts []string
	if before := len(d.Before(c)); before > 0 {
		parts = append(parts, language.Say("input.before", before))
	}
	if field := slices.Index(d.Fields, c.Field); field >= 0 {
		parts = append(parts, c.Field+"="+probed(c, field))
	} else {
		for _, file := range c.Runs {
			parts = append(parts, d.describeFile(s, file, language))
		}
	}
	if c.Rerun {
		parts = append(parts, language.Say("input.again"))
	}
	return strings.Join(parts, "; ")
}

// probed shows the first values that a case tries in its field.
func probed(c *Case, field int) string {
	const shown = 4
	var values []string
	for _, file := range c.Runs {
		for _, record := range file.Records {
			if record.Subject {
				values = append(values, wording.Quote(record.Values[field]))
			}
		}
	}
	if values = slices.Compact(values); len(values) > shown {
		values = append(values[:shown], "…")
	}
	return strings.Join(values, " / ")
}

func (d *Dataset) describeFile(s *spec.Spec, file File, language wording.Language) string {
	count := len(file.Records)
	if file.Bulk {
		count += len(d.Bulk.Records)
	}
	subjects := slices.DeleteFunc(slices.Clone(file.Records), func(r Record) bool { return !r.Subject })
	var details []string
	switch {
	case file.Form != Plain:
		details = append(details, language.Say("form."+string(file.Form)))
	case file.Malformed():
		at := slices.IndexFunc(file.Records, func(r Record) bool { return r.Damage != Plain })
		details = append(details, language.Say("input.record", count-len(file.Records)+at+1, wording.T("damage."+string(file.Records[at].Damage))))
	case len(subjects) == 1:
		for i, value := range subjects[0].Values {
			if !slices.Contains(s.Job.Key.Fields, i) {
				details = append(details, d.Fields[i]+"="+wording.Quote(value))
			}
		}
		return strings.Join(details, ", ")
	}
	return strings.Join(append([]string{language.Say("input.records", count)}, details...), ", ")
}
