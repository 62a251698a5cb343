package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/formula"
	"github.com/testvet/testvet/internal/batch/oracle"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/wording"
)

// Comparer knows how a specification's names map to the output and to the database.
type Comparer struct {
	spec     *spec.Spec
	language wording.Language
	// Main is the table with a row for each key, or nil if the specification implies none.
	Main        *database.Table
	MainLine    spec.Requirement // the line that says what Main holds
	initial     database.Snapshot
	keyColumns  []int
	stateColumn int
	slots       []int // by column of Main
}

// New ties the specification to the schema's tables. Its error starts with a line of the specification.
func New(s *spec.Spec, language wording.Language, tables database.Snapshot) (*Comparer, error) {
	c := &Comparer{spec: s, language: language, initial: tables, stateColumn: -1, MainLine: s.Job.Database.Requirement}
	for _, table := range s.Tables {
		if tables.Table(table.Name) == nil {
			return nil, fmt.Errorf("%d: the schema %s has no table %s; correct one of them", table.Line, s.Job.Database.Schema, table.Name)
		}
	}
	for _, total := range s.Totals { // they were found in the schema as it was when the data was generated
		if table := tables.Table(total.Table); table == nil || table.Column(total.Column) < 0 || len(table.PrimaryKey()) != 1 {
			return nil, fmt.Errorf("%d: the table %s is no longer as it was; start a new run", total.Rule.Line, total.Table)
		}
	}
	if states := s.States; states != nil {
		if c.Main = tables.Table(states.Table); c.Main != nil {
			c.stateColumn, c.keyColumns = c.Main.Column(states.Column), c.findKey(c.Main, true)
		}
		if c.stateColumn < 0 {
			return nil, fmt.Errorf("%d: the schema %s has no column %s.%s; correct one of them", states.Line, s.Job.Database.Schema, states.Table, states.Column)
		}
		if c.keyColumns == nil {
			return nil, fmt.Errorf("%d: the table %s has no columns named like the key, and no primary key that could be it; rename them", s.Job.Key.Line, states.Table)
		}
	} else if c.Main = c.findMain(tables); c.Main == nil {
		return c, nil
	} else {
		c.keyColumns = c.findKey(c.Main, false)
	}
	for _, table := range s.Tables {
		if tables.Table(table.Name) == c.Main {
			c.MainLine = table.Requirement
		}
	}
	for _, column := range c.Main.Columns {
		slot := s.SlotOf(column.Name)
		if slices.ContainsFunc(s.Outputs, func(o *spec.Output) bool { return strings.EqualFold(o.Name, column.Name) && o.Slot == spec.NoSlot }) {
			slot = spec.NoSlot
		}
		c.slots = append(c.slots, slot)
	}
	for i, column := range c.keyColumns {
		c.slots[column] = s.Job.Key.Fields[i]
	}
	return c, nil
}

// findMain picks, without states, the table with the key that the job creates rows in and that
// holds the most fields.
func (c *Comparer) findMain(tables database.Snapshot) *database.Table {
	var best *database.Table
	most := 0
	for _, table := range tables {
		creates := len(c.spec.Tables) == 0 && len(table.Rows) == 0 ||
			slices.ContainsFunc(c.spec.Tables, func(t *spec.Table) bool { return t.Create && tables.Table(t.Name) == table })
		known := len(slices.DeleteFunc(slices.Clone(table.Columns), func(column database.Column) bool { return c.spec.SlotOf(column.Name) == spec.NoSlot }))
		if creates && !c.spec.HasTotals(table.Name) && c.findKey(table, false) != nil && known > most {
			best, most = table, known
		}
	}
	return best
}

func (c *Comparer) findKey(table *database.Table, orPrimary bool) []int {
	var named []int
	for _, field := range c.spec.Job.Key.Fields {
		named = append(named, table.Column(c.spec.Inputs[field].Name))
	}
	switch primary := table.PrimaryKey(); {
	case !slices.Contains(named, -1):
		return named
	case orPrimary && len(primary) == len(named):
		return primary
	}
	return nil
}

// Stored returns the values by column with which a row is put into Main.
func (c *Comparer) Stored(row dataset.Row) map[int]string {
	verdict := oracle.Judge(c.spec, row.Values, spec.None)
	values := map[int]string{}
	for column, slot := range c.slots {
		if options := verdict.Expect(slot).Options; len(options) > 0 {
			if values[column] = c.spec.ShapeAt(slot).Show(options[0]); c.Main.Columns[column].Is("date", "timestamp") {
				values[column] = options[0].String() // whatever its layout in the input
			}
		}
	}
	if c.stateColumn >= 0 {
		values[c.stateColumn] = row.State
	}
	return values
}

// World returns what Main holds, in the oracle's terms.
func (c *Comparer) World(snapshot database.Snapshot) oracle.World {
	world := oracle.World{}
	if c.Main == nil {
		return world
	}
	for _, row := range snapshot.Table(c.Main.Name).Rows {
		state := spec.None
		if c.stateColumn >= 0 {
			state = row[c.stateColumn].Text
		}
		world[c.rowKey(row)] = oracle.Row{State: state}
	}
	return world
}

// rowKey writes a row's key as an input file would.
func (c *Comparer) rowKey(row []database.Cell) string {
	parts := make([]string, len(c.keyColumns))
	for i, column := range c.keyColumns {
		field := c.spec.Inputs[c.spec.Job.Key.Fields[i]]
		parts[i] = row[column].Text
		if field.Type == spec.Decimal || field.Type == spec.Date {
			if value := (spec.Shape{Type: field.Type}).Value(parts[i]); value.Kind != formula.Unknown {
				parts[i] = field.Show(value)
			}
		}
	}
	return strings.Join(parts, oracle.KeySeparator)
}
