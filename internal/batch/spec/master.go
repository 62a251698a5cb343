package spec

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/formula"
)

// Schema gives the tables that a database's schema makes, with the rows that it inserts. It is
// asked only if a rule names a table, since that may take a server.
type Schema func(Database) (database.Snapshot, error)

// schemaError is why the schema could not be asked.
type schemaError struct{ error }

// table finds a table of the schema and the column of its primary key. It returns nil if there is none.
func (p *parser) table(name string) (table *database.Table, key int, err error) {
	if p.spec.Job.Database.Engine == NoDatabase || p.schema == nil {
		return nil, 0, nil
	}
	tables, err := p.schema()
	if err != nil {
		return nil, 0, schemaError{err}
	}
	if table = tables.Table(name); table == nil {
		return nil, 0, nil
	}
	if keys := table.PrimaryKey(); len(keys) == 1 {
		return table, keys[0], nil
	}
	return nil, 0, fmt.Errorf("the table %s has no primary key of one column", table.Name)
}

// master serves formula.Scope.Table.
func (p *parser) master(name, column string) (*formula.Table, error) {
	table, key, err := p.table(name)
	switch {
	case table == nil:
		return nil, err
	case p.isWritten(table.Name, column):
		return nil, fmt.Errorf("the job writes to %s, so it is no master data", table.Name)
	case len(table.Rows) == 0:
		return nil, fmt.Errorf("the table %s has no rows; insert its master data in %s", table.Name, p.spec.Job.Database.Schema)
	}
	if p.spec.Master[table.Name] = append(p.spec.Master[table.Name], column); p.masters[table.Name] != nil {
		return p.masters[table.Name], nil
	}
	master := &formula.Table{Name: table.Name}
	for _, column := range table.Columns {
		master.Columns = append(master.Columns, column.Name)
	}
	for _, cells := range table.Rows {
		row := make([]formula.Value, len(cells))
		for i, cell := range cells {
			row[i] = StoredValue(table.Columns[i], cell)
		}
		master.Add(row[key], row)
	}
	p.masters[table.Name] = master
	return master, nil
}

// isWritten reports whether what a look-up finds may change while the job runs.
func (p *parser) isWritten(table, column string) bool {
	if states := p.spec.States; states != nil && strings.EqualFold(states.Table, table) {
		return true
	}
	return slices.ContainsFunc(p.spec.Tables, func(t *Table) bool { return strings.EqualFold(t.Name, table) && (t.Create || t.Delete) }) ||
		slices.ContainsFunc(p.assigned, func(name string) bool { return strings.EqualFold(name, table+"."+column) })
}

// StoredValue reads a cell by the type of its column.
func StoredValue(column database.Column, cell database.Cell) formula.Value {
	shape, text := Shape{Type: String}, cell.Text
	switch truth, err := strconv.ParseBool(text); {
	case column.Is("bool") && err == nil:
		shape.Type, text = Boolean, strconv.FormatBool(truth)
	case column.Numeric():
		shape.Type = Decimal
	case column.Is("date", "timestamp"):
		shape.Type, text = Date, strings.TrimSuffix(text, " 00:00:00")
	}
	if value := shape.Value(text); value.Kind != formula.Unknown {
		return value
	}
	return Shape{Type: String}.Value(cell.Text)
}

var totalForm = lazy.Regexp(`(?i)^ *(sum|count|min|max) *\((.*)\) *by +(.+?) *$`)

// isTotal reports whether an assignment has the form `table.column = sum(x) by field`.
func isTotal(name, value string) bool {
	return strings.Contains(name, ".") && totalForm().MatchString(strings.Map(formula.Narrow, value))
}

// readTotal returns nil for a total that cannot be computed.
func (p *parser) readTotal(rule *Rule, name, value string) *Total {
	match := totalForm().FindStringSubmatch(strings.Map(formula.Narrow, value))
	dot := strings.LastIndexByte(name, '.')
	total := &Total{Rule: rule, Column: name[dot+1:], Function: strings.ToLower(match[1]), By: p.spec.SlotOf(match[3])}
	if total.Function == "count" && strings.Trim(match[2], " *") == "" {
		match[2] = "1"
	}
	table, _, err := p.table(name[:dot])
	switch {
	case err != nil:
	case table == nil || table.Column(total.Column) < 0:
		err = fmt.Errorf("the schema has no column %s", name)
	case total.By == NoSlot:
		err = fmt.Errorf("%s is not one field", match[3])
	case rule.Otherwise:
		err = errors.New(`a total takes "always" or a condition`)
	case slices.ContainsFunc(p.spec.Totals, func(other *Total) bool {
		return other.Table == table.Name && (other.By != total.By || strings.EqualFold(other.Column, total.Column))
	}):
		err = fmt.Errorf("another total fills this column, or groups %s by another field", table.Name)
	}
	if err != nil {
		p.cannotCompute(rule.Line, value, rule.Level, err)
		return nil
	}
	if total.Table, total.Of = table.Name, p.expression(rule.Line, match[2], true, rule.Level); total.Of == nil {
		return nil
	}
	return total
}

// HasTotals reports whether totals fill a table.
func (s *Spec) HasTotals(table string) bool {
	return slices.ContainsFunc(s.Totals, func(t *Total) bool { return strings.EqualFold(t.Table, table[strings.LastIndexByte(table, '.')+1:]) })
}
