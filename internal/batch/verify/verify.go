// Package verify holds test data to the specification before anything runs. It shares no code
// with the generator's judgement of a value, and it reads each file back as the job would get it.
package verify

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

// Counts says what was checked.
type Counts struct{ Valid, Invalid, Open, Malformed, Rows int }

const maxErrors = 20

type checker struct {
	spec   *spec.Spec
	data   *dataset.Dataset
	forms  forms
	counts Counts
	bulk   bool // the shared records have been checked
}

// Check returns an error with a line for each case whose data is not what it claims to be.
func Check(s *spec.Spec, data *dataset.Dataset) (Counts, error) {
	if !slices.EqualFunc(s.Inputs, data.Fields, func(f *spec.Field, name string) bool { return f.Name == name }) {
		return Counts{}, errors.New("its fields are not the specification's input fields")
	}
	if len(data.Cases) == 0 || slices.Contains(data.Cases, nil) {
		return Counts{}, errors.New("it has no cases, or an empty one")
	}
	v := &checker{spec: s, data: data, forms: newForms()}
	var faults []error
	id, seen := regexp.MustCompile(`^TC-\d{3,9}$`), map[string]bool{}
	for _, c := range data.Cases {
		err := v.checkCase(c)
		if !id.MatchString(c.ID) || seen[c.ID] {
			err = errors.New("its ID must be its own, in the form TC-001")
		}
		if seen[c.ID] = true; err != nil && len(faults) < maxErrors {
			faults = append(faults, fmt.Errorf("%s: %w", c.ID, err))
		}
	}
	return v.counts, errors.Join(faults...)
}

func (v *checker) checkHeader(c *dataset.Case) error {
	switch {
	case c.Level < spec.Automatic || c.Level > spec.HandedOff || !slices.Contains(sample.Categories(), c.Category):
		return errors.New("its level or category is not known")
	case len(c.Requirements) == 0 || slices.ContainsFunc(c.Requirements, func(id string) bool { return !v.spec.Requirement(id).Stated() }):
		return errors.New("it must name requirements of the specification")
	case len(c.Runs) == 0 && c.Level != spec.HandedOff:
		return errors.New("it has no file to run")
	case c.Interruption != nil && (len(c.Runs) != 1 || c.Runs[0].Malformed() ||
		!slices.ContainsFunc(v.spec.Interruptions, func(in *spec.Interruption) bool {
			return in.ID == c.Interruption.ID && in.Level <= c.Level && in.Level != spec.HandedOff
		})):
		return errors.New("its interruption needs one well-formed file and a line of the specification that can be carried out")
	}
	return nil
}

func (v *checker) checkCase(c *dataset.Case) error {
	if err := v.checkHeader(c); err != nil {
		return err
	}
	for _, row := range v.data.Before(c) {
		known := row.State == spec.None
		if v.spec.States != nil {
			known = slices.Contains(v.spec.States.Names[1:], row.State)
		}
		if len(row.Values) != len(v.spec.Inputs) || len(v.forms.breaks(v.spec, row.Values)) > 0 || !known {
			return fmt.Errorf("the stored row %q is not valid", row.Values)
		}
	}
	v.counts.Rows += len(c.Before)
	world := v.data.World(v.spec, c)
	var broken []string
	for _, file := range c.Runs {
		if file.Bulk && v.bulk && len(c.Runs) == 1 && len(c.Before) == 0 && len(file.Records) == 0 && file.Form == dataset.Plain {
			continue
		}
		records := v.data.Records(file)
		if err := v.checkFile(c, file, records); err != nil {
			return err
		}
		if file.Malformed() {
			v.counts.Malformed++
			continue
		}
		v.bulk = v.bulk || file.Bulk
		run := world.Apply(v.spec, dataset.Cells(records))
		for i, record := range records {
			if err := v.checkRecord(c, record, run.Verdicts[i]); err != nil {
				return fmt.Errorf("record %d %w", i+1, err)
			}
			broken = append(broken, record.Breaks...)
		}
		world = run.After
	}
	slices.Sort(broken)
	if broken = slices.Compact(broken); len(broken) > 1 && !c.Several {
		return fmt.Errorf("it breaks %v but is not marked breaks_several", broken)
	}
	return nil
}

func (v *checker) checkFile(c *dataset.Case, file dataset.File, records []dataset.Record) error {
	if !file.Known() {
		return errors.New("a file's form or a record's damage is not known")
	}
	if slices.ContainsFunc(records, func(r dataset.Record) bool { return len(r.Values) != len(v.spec.Inputs) }) {
		return errors.New("a record does not have one value for each field")
	}
	if c.Level != spec.Automatic {
		return nil // what such a file means is the question
	}
	read, err := v.spec.Job.Input.Read(v.data.Render(v.spec, file))
	switch {
	case file.Malformed() && err == nil:
		return errors.New("its file is meant to be malformed but can be read")
	case !file.Malformed() && (err != nil || !slices.EqualFunc(read, dataset.Cells(records), slices.Equal)):
		return errors.New("its file does not read back as its records")
	}
	return nil
}

func (v *checker) checkRecord(c *dataset.Case, record dataset.Record, verdict *oracle.Verdict) error {
	if record.Open || verdict.Undecided != nil {
		if v.counts.Open++; c.Level == spec.Automatic {
			return errors.New("is left open by the specification, so the case cannot be level 1")
		}
		return nil
	}
	actual := v.forms.breaks(v.spec, record.Values)
	var judged []string
	for _, broken := range verdict.Breaks {
		if judged = append(judged, broken.String()); broken.Constraint == "" {
			actual = append(actual, broken.String()) // rules and states need the records before it
		}
	}
	claimed := slices.Sorted(slices.Values(record.Breaks))
	slices.Sort(actual)
	slices.Sort(judged)
	if !slices.Equal(claimed, actual) || !slices.Equal(claimed, judged) {
		return fmt.Errorf("claims to break %v but breaks %v", claimed, slices.Compact(slices.Sorted(slices.Values(append(actual, judged...)))))
	}
	if len(claimed) == 0 {
		v.counts.Valid++
	} else {
		v.counts.Invalid++
	}
	return nil
}
