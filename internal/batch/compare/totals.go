package compare

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

// totals compares each group's row. What a later file does to the row of an earlier one is not specified.
func (c *Check) totals() *Difference {
	for i, total := range c.spec.Totals {
		if slices.ContainsFunc(c.spec.Totals[:i], func(other *spec.Total) bool { return other.Table == total.Table }) {
			continue
		}
		if groups, known := oracle.Groups(c.accepted, total.By); known {
			if difference := c.groupRows(total, groups); difference != nil {
				return difference
			}
		}
	}
	return nil
}

func byPrimaryKey(table *database.Table) map[string][]database.Cell {
	rows, key := map[string][]database.Cell{}, table.PrimaryKey()[0]
	for _, row := range table.Rows {
		rows[spec.StoredValue(table.Columns[key], row[key]).String()] = row
	}
	return rows
}

// storedKey returns the spelling of a group's key that some rows have.
func (c *Check) storedKey(v *oracle.Verdict, by int, table *database.Table, rows map[string][]database.Cell) string {
	value := v.Value(by)
	spellings := []string{value.String(), c.spec.ShapeAt(by).Show(value)}
	if value.Kind == formula.Bool {
		spellings = append(spellings, map[bool]string{false: "0", true: "1"}[value.Bool])
	}
	if number, ok := formula.ParseNumber(value.Text); ok && table.Columns[table.PrimaryKey()[0]].Numeric() {
		spellings = append(spellings, number.String())
	}
	return spellings[max(slices.IndexFunc(spellings, func(key string) bool { return key != "" && rows[key] != nil }), 0)]
}

func (c *Check) groupRows(first *spec.Total, groups []oracle.Group) *Difference {
	table := c.After.Table(first.Table)
	initial, before, after := byPrimaryKey(c.initial.Table(first.Table)), byPrimaryKey(c.Before.Table(first.Table)), byPrimaryKey(table)
	named := map[string]bool{"": true} // the specification does not say where records without a value go
	for _, group := range groups {
		key := c.storedKey(group[0], first.By, table, after)
		isNew := !named[key] && (before[key] == nil || initial[key] != nil && c.First)
		if named[key] = true; !isNew {
			continue
		}
		for _, total := range c.spec.Totals {
			if total.Table != first.Table {
				continue
			}
			if difference := c.groupCell(total, group, table, key, after[key]); difference != nil {
				return difference
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(after)) {
		if !named[key] && before[key] == nil {
			where := table.Name + "[" + wording.Quote(key) + "]"
			return &Difference{Cause: outcome.WrongTotal, Requirement: first.Rule.ID, Expected: c.say("rows.count", where, 0), Actual: c.say("rows.count", where, 1)}
		}
	}
	return nil
}

func (c *Check) groupCell(total *spec.Total, group oracle.Group, table *database.Table, key string, row []database.Cell) *Difference {
	wanted, where := group.Total(total), table.Name+"["+wording.Quote(key)+"]"
	difference := &Difference{Cause: outcome.WrongTotal, Requirement: total.Rule.ID, Actual: c.say("rows.count", where, 0)}
	if wanted.Kind == formula.Unknown || wanted.Kind == formula.Empty && row == nil {
		return nil
	}
	if !slices.Contains(c.summed, total) {
		c.summed = append(c.summed, total)
	}
	if column := table.Column(total.Column); row != nil {
		if sameTotal(wanted, c.shapeOf(total), table.Columns[column], row[column]) {
			return nil
		}
		difference.Actual = where + "." + total.Column + "=" + wording.Quote(row[column].Text)
	}
	difference.Expected = c.say("expected.total", where+"."+total.Column+"="+wording.Quote(wanted.String()), len(group))
	return difference
}

// shapeOf is that of the field whose least or greatest value a total is, since a date may be stored as it was read.
func (c *Check) shapeOf(total *spec.Total) spec.Shape {
	if slots := total.Of.Slots(); len(slots) == 1 {
		return c.spec.ShapeAt(slots[0])
	}
	return spec.Shape{}
}

// sameTotal takes zero or NULL for a total of nothing, and allows a binary float the error of adding up.
func sameTotal(wanted formula.Value, shape spec.Shape, column database.Column, cell database.Cell) bool {
	got := spec.StoredValue(column, cell)
	switch order, ordered := formula.Compare(wanted, got); {
	case wanted.Kind == formula.Empty:
		return strings.Trim(cell.Text, "0.") == ""
	case cell.Float && wanted.Kind == formula.Number && got.Kind == formula.Number:
		a, _ := wanted.Num.Float64()
		b, _ := got.Num.Float64()
		return math.Abs(a-b) <= max(math.Abs(a)*1e-13, 1e-7)
	default:
		return ordered && order == 0 || cell.Text == shape.Show(wanted)
	}
}
