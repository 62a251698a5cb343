package compare

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

// tally counts a table's rows by their content in the columns that keep accepts.
func tally(table *database.Table, keep func(database.Column) bool) map[string]int {
	var columns []int
	for i, column := range table.Columns {
		if keep == nil || keep(column) {
			columns = append(columns, i)
		}
	}
	counts := make(map[string]int, len(table.Rows))
	var line []byte
	for _, row := range table.Rows {
		line = line[:0]
		for _, i := range columns {
			line = strconv.AppendBool(append(append(line, row[i].Text...), 0), row[i].Null)
		}
		counts[string(line)]++
	}
	return counts
}

func differingTable(a, b database.Snapshot, keep func(database.Column) bool) *database.Table {
	for i, table := range b {
		if len(table.Rows) != len(a[i].Rows) || !maps.Equal(tally(a[i], keep), tally(table, keep)) {
			return table
		}
	}
	return nil
}

// changedTable returns a table of after that is not as it was before, or nil.
func changedTable(before, after database.Snapshot) *database.Table {
	return differingTable(before, after, nil)
}

// Unlike compares the databases of two separate runs, and describes a difference or returns "".
// Columns that the specification does not name count only if they hold amounts, since clocks and
// generated IDs differ between any two runs.
func (c *Comparer) Unlike(reference, other database.Snapshot) string {
	table := differingTable(reference, other, func(column database.Column) bool {
		name := strings.ToLower(column.Name)
		incidental := slices.ContainsFunc([]string{"id", "_at", "_on", "_ms", "time", "date", "stamp", "seq", "run", "created", "updated", "日時"},
			func(word string) bool { return strings.HasSuffix(name, word) || strings.HasPrefix(name, word) })
		return c.spec.SlotOf(column.Name) != spec.NoSlot || column.Numeric() && !column.PrimaryKey && !incidental
	})
	if table == nil {
		return ""
	}
	return c.say("actual.table-differs", table.Name, len(table.Rows), len(reference.Table(table.Name).Rows))
}

func (c *Check) unchangedByRerun() *Difference {
	if !c.Repeated {
		return nil
	}
	table := changedTable(c.Before, c.After)
	if table == nil {
		return nil
	}
	return &Difference{
		Cause: outcome.NotIdempotent, Requirement: c.spec.Job.Rerun.ID, Expected: c.say("expected.unchanged"),
		Actual: c.ShowExit(c.Exit) + c.say("sum.changed", table.Name, len(c.Before.Table(table.Name).Rows), len(table.Rows)),
	}
}

// byKey groups rows by key. A numeric column drops a key's leading zeros, so they are put back.
func (c *Check) byKey(snapshot database.Snapshot) map[string][][]database.Cell {
	table := snapshot.Table(c.Main.Name)
	written := map[string]string{}
	if len(c.keyColumns) == 1 && table.Columns[c.keyColumns[0]].Numeric() {
		for key := range c.Implied.After {
			if number, ok := formula.ParseNumber(key); ok {
				written[number.String()] = key
			}
		}
	}
	rows := make(map[string][][]database.Cell, len(table.Rows))
	for _, row := range table.Rows {
		key := c.rowKey(row)
		key = cmp.Or(written[key], key)
		rows[key] = append(rows[key], row)
	}
	return rows
}

func (c *Check) mainTable() *Difference {
	if c.Main == nil {
		return nil
	}
	before, after := c.byKey(c.Before), c.byKey(c.After)
	records := map[string]*oracle.Verdict{} // for each key its last invalid record, or else its last
	var keys []string
	for _, v := range c.Implied.Verdicts {
		key := oracle.Key(c.spec, v.Cells)
		if records[key] == nil {
			keys = append(keys, key)
		}
		if !v.Accepted() || records[key] == nil || records[key].Accepted() {
			records[key] = v
		}
	}
	unnamed := func(rows map[string][][]database.Cell) []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(rows)), func(key string) bool { return records[key] != nil })
	}
	// A change to a row that no record names explains more than any other difference.
	for _, key := range slices.Concat(unnamed(before), keys, unnamed(after)) {
		if difference := c.mainRow(key, before[key], after[key]); difference != nil {
			return c.blame(difference, records[key])
		}
	}
	return nil
}

// blame ties a wrong row to the record that caused it.
func (c *Check) blame(difference *Difference, record *oracle.Verdict) *Difference {
	switch difference.Record = record; {
	case record == nil:
	case !record.Accepted() && len(c.spec.Outputs) == 0:
		return c.wronglyAccepted(record)
	case !record.Accepted() && !c.Repeated && c.untouchedByValid(record):
		difference.Cause, difference.Requirement = outcome.InvalidStored, c.spec.Job.Invalid.ID
	case len(c.spec.Outputs) == 0 && c.Exit != c.expectedExit():
		return c.leftOut(record, false)
	case record.Accepted() && len(record.Transitions) > 0 && record.NewState() == spec.None:
		difference.Requirement = record.Transitions[0].ID // the row should be gone
	}
	return difference
}

func (c *Check) untouchedByValid(record *oracle.Verdict) bool {
	return c.Implied.After[oracle.Key(c.spec, record.Cells)].Changed == nil
}

func (c *Check) mainRow(key string, before, after [][]database.Cell) *Difference {
	row, exists := c.Implied.After[key]
	where := c.Main.Name + "[" + wording.Quote(strings.ReplaceAll(key, oracle.KeySeparator, "/")) + "]"
	count := 0
	if exists {
		count = 1
	}
	if row.Changed == nil && exists {
		count = len(before)
	}
	if len(after) != count {
		return &Difference{Cause: outcome.WrongRows, Requirement: c.MainLine.ID, Expected: c.say("rows.count", where, count), Actual: c.say("rows.count", where, len(after))}
	}
	for i, column := range c.Main.Columns {
		slot := c.slots[i]
		if count != 1 || slot == spec.NoSlot {
			continue
		}
		cell := after[0][i]
		difference := Difference{Cause: outcome.WrongRows, Requirement: c.MainLine.ID}
		switch {
		case i == c.stateColumn && cell.Text != row.State:
			difference.Cause, difference.Expected = outcome.WrongState, wording.Quote(row.State)
		case i != c.stateColumn && row.Created == nil && cell != before[0][i]:
			difference.Expected = wording.Quote(before[0][i].Text)
		case i != c.stateColumn && row.Created != nil && !c.stores(row.Created, slot, column, cell):
			difference.Expected = row.Created.Show(slot)
		default:
			continue
		}
		changed := row.Changed
		if i != c.stateColumn {
			changed = cmp.Or(c.sourceOf(key, slot, cell), changed)
		}
		if changed != nil && !changed.Accepted() {
			difference.Cause, difference.Requirement = outcome.InvalidStored, c.spec.Job.Invalid.ID
		} else if changed != nil && len(changed.Transitions) > 0 && (i == c.stateColumn || changed != row.Created) {
			difference.Requirement = changed.Transitions[0].ID
		} else if row.Created != nil && (len(c.spec.Outputs) == 0 || c.spec.ShapeAt(slot).Type == "") { // the output does not show it
			c.blameRule(&difference, row.Created, slot, cell.Text)
		}
		where += "." + column.Name + "="
		difference.Expected, difference.Actual = where+difference.Expected, where+wording.Quote(cell.Text)
		return new(difference)
	}
	return nil
}

// sourceOf returns the record of a key that a stored value came from, preferring a valid one, or nil.
func (c *Check) sourceOf(key string, slot int, cell database.Cell) (source *oracle.Verdict) {
	for _, v := range c.Implied.Verdicts {
		if oracle.Key(c.spec, v.Cells) == key && len(v.Expect(slot).Options) > 0 && holds(v, slot, cell.Text) && (source == nil || !source.Accepted()) {
			source = v
		}
	}
	return source
}

// stores allows for what a column's type does to a value.
func (c *Check) stores(v *oracle.Verdict, slot int, column database.Column, cell database.Cell) bool {
	if holds(v, slot, cell.Text) {
		return true
	}
	if input := slices.IndexFunc(c.spec.Inputs, func(f *spec.Field) bool { return f.Name == column.Name }); input >= 0 && holds(v, input, cell.Text) {
		return true // a rule gives the same name a new value, and either may be meant
	}
	return slices.ContainsFunc(v.Expect(slot).Options, func(option formula.Value) bool {
		switch {
		case option.Kind == formula.Date:
			return cell.Text == option.String()+" 00:00:00"
		case cell.Float || column.Numeric():
			wanted, err := strconv.ParseFloat(option.String(), 64)
			got, gotErr := strconv.ParseFloat(cell.Text, 64)
			return err == nil && gotErr == nil && (cell.Float || option.Kind == formula.Text) && math.Abs(wanted-got) <= math.Abs(wanted)*1e-15
		}
		return false
	})
}

// otherTables holds each listed table to its actions.
func (c *Check) otherTables() *Difference {
	for _, listed := range c.spec.Tables {
		before, after := c.Before.Table(listed.Name), c.After.Table(listed.Name)
		if c.Main != nil && after.Name == c.Main.Name {
			continue
		}
		forbidden := ""
		switch {
		case !listed.Create && len(after.Rows) > len(before.Rows):
			forbidden = "create"
		case !listed.Delete && len(after.Rows) < len(before.Rows):
			forbidden = "delete"
		case !listed.Update && !listed.Delete && len(before.Rows) > 0:
			remaining := tally(after, nil)
			for row, count := range tally(before, nil) {
				if remaining[row] < count {
					forbidden = "update"
				}
			}
		}
		if forbidden != "" {
			return &Difference{
				Cause: outcome.WrongRows, Requirement: listed.ID, Expected: c.say("expected.no-action", forbidden, listed.Name),
				Actual: c.ShowExit(c.Exit) + c.say("sum.changed", after.Name, len(before.Rows), len(after.Rows)),
			}
		}
	}
	return nil
}

// Tables shows a person the tables that a text names, and those that the run has changed.
func (c *Check) Tables(text string) string {
	const shown = 12
	var out strings.Builder
	for i, table := range c.After {
		if !strings.Contains(strings.ToLower(text), strings.ToLower(table.Name)) && changedTable(c.Before[i:i+1], c.After[i:i+1]) == nil {
			continue
		}
		cells := make([]string, len(table.Columns))
		for j, column := range table.Columns {
			cells[j] = column.Name
		}
		out.WriteString(c.say("diff.table", table.Name, len(c.Before[i].Rows), len(table.Rows)) + "\n  " + strings.Join(cells, ", ") + "\n")
		for _, row := range table.Rows[:min(len(table.Rows), shown)] {
			for j, cell := range row {
				if cells[j] = wording.Quote(cell.Text); cell.Null {
					cells[j] = "NULL"
				}
			}
			out.WriteString("  " + strings.Join(cells, ", ") + "\n")
		}
	}
	return out.String()
}
