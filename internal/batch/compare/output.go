package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

// holds reports whether a text is one of the values that a slot may have. Numbers compare exactly,
// whatever their trailing zeros.
func holds(v *oracle.Verdict, slot int, text string) bool {
	if slot >= 0 && slot < len(v.Cells) && v.Cells[slot] == text {
		return true
	}
	options := v.Expect(slot).Options
	return len(options) == 0 || slices.ContainsFunc(options, func(option formula.Value) bool {
		switch option.Kind {
		case formula.Empty:
			return text == ""
		case formula.Bool: // languages and databases each spell it their own way
			truth, err := strconv.ParseBool(text)
			return err == nil && truth == option.Bool
		}
		order, ordered := formula.Compare(option, formula.Value{Kind: formula.Text, Text: text})
		return ordered && order == 0
	})
}

// shows is holds for an output field, which may state a layout for its dates.
func shows(v *oracle.Verdict, output *spec.Output, text string) bool {
	if output.Layout == "" {
		return holds(v, output.Slot, text)
	}
	day := output.Value(text)
	return day.Kind != formula.Unknown && holds(v, output.Slot, day.String())
}

// wrongField returns the index of an output field that differs, or -1. Of several it picks the one
// that depends on the fewest others, since they inherit its mistake.
func (c *Check) wrongField(v *oracle.Verdict, row []string) int {
	wrong := -1
	for i, output := range c.spec.Outputs {
		_, fraction, _ := strings.Cut(row[i], ".")
		if shows(v, output, row[i]) && (!output.Numeric() || len(fraction) <= output.Decimals) {
			continue
		}
		if wrong < 0 || slices.Contains(c.spec.Sources([]int{c.spec.Outputs[wrong].Slot}), output.Slot) {
			wrong = i
		}
	}
	return wrong
}

func (c *Check) fits(position, row int) bool {
	return position < len(c.accepted) && row < len(c.rows) && c.wrongField(c.accepted[position], c.rows[row]) < 0
}

// copied joins the cells of a row that are copies of input fields, or only those of the key.
func (c *Check) copied(cell func(output int) string, onlyKey bool) string {
	var out strings.Builder
	for i, output := range c.spec.Outputs {
		if output.Slot >= 0 && output.Slot < len(c.spec.Inputs) && (!onlyKey || slices.Contains(c.spec.Job.Key.Fields, output.Slot)) {
			value := output.Value(cell(i))
			if value.Kind == formula.Unknown && output.Type == spec.Date { // in the input's layout
				value = c.spec.Inputs[output.Slot].Value(cell(i))
			}
			out.WriteString(value.String())
			out.WriteString(oracle.KeySeparator)
		}
	}
	return out.String()
}

func (c *Check) ofRecord(v *oracle.Verdict, onlyKey bool) string {
	return c.copied(func(i int) string {
		output := c.spec.Outputs[i]
		if value := v.Value(output.Slot); value.Kind == formula.Date && output.Type == spec.Date {
			return output.Show(value)
		}
		return v.Cells[output.Slot]
	}, onlyKey)
}

func (c *Check) ofRow(row []string, onlyKey bool) string {
	return c.copied(func(i int) string { return row[i] }, onlyKey)
}

// reordered puts the rows into the order of their records, and those without one last.
func (c *Check) reordered() [][]string {
	waiting := map[string][]int{}
	for i, row := range c.rows {
		waiting[c.ofRow(row, false)] = append(waiting[c.ofRow(row, false)], i)
	}
	var ordered [][]string
	rest := slices.Clone(c.rows)
	for position, v := range c.accepted {
		identity := c.ofRecord(v, false)
		if candidates := waiting[identity]; len(candidates) > 0 {
			at := max(slices.IndexFunc(candidates, func(row int) bool { return c.fits(position, row) }), 0)
			ordered, rest[candidates[at]] = append(ordered, c.rows[candidates[at]]), nil
			candidates[at] = candidates[0]
			waiting[identity] = candidates[1:]
		}
	}
	return append(ordered, slices.DeleteFunc(rest, func(row []string) bool { return row == nil })...)
}

// outputRecords explains the first place at which the output and the accepted records part.
func (c *Check) outputRecords() *Difference {
	at := 0
	for c.fits(at, at) {
		at++
	}
	if len(c.spec.Outputs) == 0 || at == len(c.accepted) && at == len(c.rows) {
		return nil
	}
	if invalid := c.invalidAt(at); invalid != nil {
		return c.wronglyAccepted(invalid)
	}
	surplus := len(c.rows) - len(c.accepted)
	if at == len(c.accepted) || surplus > 0 && c.fits(at, at+1) {
		return &Difference{Cause: outcome.ExtraRecord, Requirement: c.spec.Job.Output.ID, Expected: c.Expected(), Actual: c.say("actual.extra", wording.QuoteAll(c.rows[at]))}
	}
	if surplus == 0 && slices.EqualFunc(c.accepted, c.reordered(), func(v *oracle.Verdict, row []string) bool { return c.wrongField(v, row) < 0 }) {
		return &Difference{Cause: outcome.WrongOrder, Requirement: c.spec.Job.Output.ID, Record: c.accepted[at],
			Expected: c.say("expected.position", at+1), Actual: c.say("actual.position", wording.QuoteAll(c.rows[at]))}
	}
	v := c.accepted[at]
	if at == len(c.rows) || c.fits(at+1, at) || c.ofRecord(v, false) != c.ofRow(c.rows[at], false) && (surplus < 0 || c.standsForLater(v, c.rows[at])) {
		return c.leftOut(v, at == len(c.rows))
	}
	return c.wrongValue(v, c.rows[at])
}

// standsForLater reports whether a row is the copy of a record after v.
func (c *Check) standsForLater(v *oracle.Verdict, row []string) bool {
	later, copies := c.Implied.Verdicts[slices.Index(c.Implied.Verdicts, v)+1:], c.ofRow(row, false)
	return slices.ContainsFunc(later[:min(len(later), 3)], func(other *oracle.Verdict) bool { return c.ofRecord(other, false) == copies })
}

// invalidAt returns the invalid record that a row stands for, or nil.
func (c *Check) invalidAt(at int) *oracle.Verdict {
	if at == len(c.rows) {
		return nil
	}
	all := c.Implied.Verdicts
	candidates := all
	if !c.spec.Job.Output.AnyOrder { // those between the accepted records around this place
		if at < len(c.accepted) {
			candidates = all[:slices.Index(all, c.accepted[at])]
		}
		if at > 0 {
			candidates = candidates[slices.Index(all, c.accepted[at-1])+1:]
		}
	}
	surplus := len(c.rows) > len(c.accepted)
	for _, resembles := range []func(*oracle.Verdict) bool{
		func(v *oracle.Verdict) bool {
			copies := c.ofRecord(v, false)
			return copies != "" && copies == c.ofRow(c.rows[at], false)
		},
		func(v *oracle.Verdict) bool {
			key := c.ofRow(c.rows[at], true)
			return c.ofRecord(v, true) == key && (surplus || c.ofRecord(c.accepted[at], true) != key)
		},
		func(*oracle.Verdict) bool { return surplus && (at == len(c.accepted) || c.fits(at, at+1)) },
	} {
		if i := slices.IndexFunc(candidates, func(v *oracle.Verdict) bool { return !v.Accepted() && resembles(v) }); i >= 0 {
			return candidates[i]
		}
	}
	return nil
}

func (c *Check) leftOut(v *oracle.Verdict, andTheRest bool) *Difference {
	difference := &Difference{Cause: outcome.LeftOut, Record: v, Expected: c.Fate(v), Actual: c.say("fate.left-out") + "; " + c.Actual()}
	if at := slices.Index(c.Implied.Verdicts, v); andTheRest && at > 0 && !c.Implied.Verdicts[at-1].Accepted() {
		difference.Requirement, difference.Guessed = c.spec.Job.Invalid.ID, true // the job stops at an invalid record
	}
	return difference
}

func (c *Check) wrongValue(v *oracle.Verdict, row []string) *Difference {
	field := c.wrongField(v, row)
	output := c.spec.Outputs[field]
	difference := &Difference{
		Cause: outcome.ValueChanged, Requirement: output.ID, Record: v,
		Expected: output.Name + "=" + v.Show(output.Slot), Actual: output.Name + "=" + wording.Quote(row[field]),
	}
	if value := v.Expect(output.Slot).Options; output.Layout != "" && len(value) == 1 {
		difference.Expected = output.Name + "=" + wording.Quote(output.Show(value[0]))
	}
	switch {
	case holds(v, output.Slot, row[field]): // only its form is wrong
	case output.Slot == c.spec.NewStateSlot():
		difference.Cause, difference.Requirement = outcome.WrongState, v.Transitions[0].ID
	default:
		c.blameRule(difference, v, output.Slot, row[field])
	}
	return difference
}

// blameRule names the rule behind a wrong value, if rules give it. That is one further up if the
// value would be right had another rule applied there.
func (c *Check) blameRule(difference *Difference, v *oracle.Verdict, slot int, actual string) {
	rules := v.Expect(slot).Rules
	if len(rules) == 0 {
		return
	}
	difference.Cause, difference.Requirement = outcome.WrongValue, rules[0].ID
	difference.Rival = c.rival(v, slot, actual)
	for _, source := range c.spec.Sources([]int{slot}) {
		computed := c.spec.ComputedAt(source)
		if computed == nil || source == slot || computed.Shape.Type != "" || len(v.Expect(source).Rules) == 0 {
			continue // with a shape it is in the output, and right
		}
		applying := v.Expect(source).Rules[0]
		difference.Upstream = append(difference.Upstream, applying.ID)
		for _, other := range computed.Assignments {
			if other.Value == nil {
				continue
			}
			if supposed := v.Suppose(source, other.Value.Eval(v.Value)); len(supposed.Expect(slot).Options) > 0 && holds(supposed, slot, actual) {
				difference.Requirement, difference.Direct = applying.ID, rules[0].ID
			}
		}
	}
}

// rival returns the only rule with a condition that would give a slot the value it has, or "".
func (c *Check) rival(v *oracle.Verdict, slot int, actual string) (id string) {
	for _, other := range c.spec.ComputedAt(slot).Assignments {
		if other.Value == nil || other.Rule.Otherwise {
			continue
		}
		if value := other.Value.Eval(v.Value); value.Kind != formula.Unknown && holds(v.Suppose(slot, value), slot, actual) {
			if id != "" {
				return ""
			}
			id = other.Rule.ID
		}
	}
	return id
}

// Diff shows the expected against the actual output, from the first rows that differ.
// If the output is right, it shows the difference, which may be nil.
func (c *Check) Diff(difference *Difference) string {
	const shown = 20
	from := 0
	for len(c.accepted) > shown && c.fits(from+1, from+1) && c.fits(from, from) {
		from++
	}
	expected, actual := c.Expected()+"\n", c.Actual()+"\n"
	for _, row := range c.rows[from:min(len(c.rows), from+shown)] {
		actual += wording.QuoteAll(row) + "\n"
	}
	for at := from; at < min(len(c.accepted), from+shown) && len(c.spec.Outputs) > 0; at++ {
		cells := make([]string, len(c.spec.Outputs))
		for i, output := range c.spec.Outputs {
			if cells[i] = c.accepted[at].Show(output.Slot); c.fits(at, at) && output.Slot != spec.NoSlot {
				cells[i] = wording.Quote(c.rows[at][i]) // equal, though perhaps written otherwise
			}
		}
		expected += strings.Join(cells, ", ") + "\n"
	}
	if expected == actual && difference != nil {
		expected, actual = difference.Expected+"\n", difference.Actual+"\n"
	}
	if expected == actual {
		return fmt.Sprintf("%s\n%s", c.say("diff.none"), actual)
	}
	return udiff.Unified(c.say("column.expected"), c.say("column.actual"), expected, actual)
}
