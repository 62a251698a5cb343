// Package database gives each case a database made from the job's schema, and reads it back.
package database

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Server hands out databases that hold the schema and nothing else.
type Server interface {
	// Fresh returns a database for one case. If it is a file, it is at path.
	Fresh(ctx context.Context, path string) (*Database, error)
	// Initial is the content of a fresh database.
	Initial() Snapshot
	// Shared reports whether Fresh resets one database, so that cases must take turns.
	Shared() bool
	Close() error
}

// Column is a column of a table.
type Column struct {
	Name       string `json:"name"`
	Type       string `json:"type"` // in lower case
	PrimaryKey bool   `json:"primary_key,omitempty"`

	notNull, hasDefault bool
	firstLabel          string // of an enum
}

// Is reports whether the column's type starts with one of the words.
func (c Column) Is(words ...string) bool {
	return c.firstLabel == "" && slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(c.Type, word) })
}

// Numeric reports whether the column holds numbers.
func (c Column) Numeric() bool {
	return c.Is("int", "bigint", "smallint", "tinyint", "mediumint", "unsigned", "real", "float", "double", "num", "dec") &&
		!c.Is("interval") && !strings.HasSuffix(c.Type, "range") && !strings.HasSuffix(c.Type, "[]")
}

// Table is a table's columns and rows.
type Table struct {
	Name    string   `json:"name"`
	Columns []Column `json:"columns"`
	Rows    [][]Cell `json:"rows"`

	from string // its name in SQL
}

// Cell is a stored value.
type Cell struct {
	Text  string `json:"text,omitempty"`
	Null  bool   `json:"null,omitempty"`
	Float bool   `json:"float,omitempty"`
}

// Snapshot is every table of the schema.
type Snapshot []*Table

// Table finds a table, whose name may have a schema before it, or returns nil.
func (s Snapshot) Table(name string) *Table {
	name = name[strings.LastIndexByte(name, '.')+1:]
	if i := slices.IndexFunc(s, func(t *Table) bool { return strings.EqualFold(t.Name, name) }); i >= 0 {
		return s[i]
	}
	return nil
}

// Only keeps every table's columns, and of the rows only the primary keys and the given columns of the given tables.
func (s Snapshot) Only(columns map[string][]string) Snapshot {
	kept := make(Snapshot, len(s))
	for i, table := range s {
		kept[i] = &Table{Name: table.Name, Columns: table.Columns, Rows: [][]Cell{}}
		if columns[table.Name] == nil {
			continue
		}
		wanted := table.PrimaryKey()
		for _, name := range columns[table.Name] {
			if column := table.Column(name); column >= 0 {
				wanted = append(wanted, column)
			}
		}
		for _, row := range table.Rows {
			cells := make([]Cell, len(row))
			for _, column := range wanted {
				cells[column] = row[column]
			}
			kept[i].Rows = append(kept[i].Rows, cells)
		}
	}
	return kept
}

// WellFormed reports whether each row has a cell for each column, which a stored snapshot may not.
func (s Snapshot) WellFormed() bool {
	return !slices.ContainsFunc(s, func(t *Table) bool {
		return t == nil || slices.ContainsFunc(t.Rows, func(row []Cell) bool { return len(row) != len(t.Columns) })
	})
}

// Column finds a column's index, or returns -1.
func (t *Table) Column(name string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// PrimaryKey lists the columns of the primary key.
func (t *Table) PrimaryKey() (columns []int) {
	for i, column := range t.Columns {
		if column.PrimaryKey {
			columns = append(columns, i)
		}
	}
	return columns
}

// Database is one case's database.
type Database struct {
	Address  string // what the job gets for {database}
	Redacted string // a URL without its password

	tables  Snapshot
	dialect dialect
	// connect lends a connection. For a file it is closed again, so that we hold no lock while the job runs.
	connect func() (db *sql.DB, release func(), err error)
	written func(context.Context) func() bool
}

type dialect struct {
	selectColumn string // a format that reads a column without the driver's conversions
	parameter    string // before a parameter's number
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Watch returns a function that reports whether anything has been written since.
func (d *Database) Watch(ctx context.Context) func() bool { return d.written(ctx) }

// Read returns every table's rows.
func (d *Database) Read(ctx context.Context) (Snapshot, error) {
	db, release, err := d.connect()
	if err != nil {
		return nil, err
	}
	defer release()
	snapshot := make(Snapshot, len(d.tables))
	for i, layout := range d.tables {
		table := *layout
		if table.Rows, err = d.readRows(ctx, db, layout); err != nil {
			return nil, fmt.Errorf("%s: %w", layout.Name, err)
		}
		snapshot[i] = &table
	}
	return snapshot, nil
}

func (d *Database) readRows(ctx context.Context, db *sql.DB, table *Table) ([][]Cell, error) {
	columns := make([]string, len(table.Columns))
	values := make([]any, len(columns))
	targets := make([]any, len(columns))
	for i, column := range table.Columns {
		columns[i], targets[i] = fmt.Sprintf(d.dialect.selectColumn, quote(column.Name)), &values[i]
	}
	// A context that cannot end spares the driver a goroutine for every row.
	rows, err := db.QueryContext(context.WithoutCancel(ctx), "SELECT "+strings.Join(columns, ", ")+" FROM "+table.from)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all [][]Cell
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		row := make([]Cell, len(values))
		for i, value := range values {
			row[i] = cellOf(value, table.Columns[i])
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func cellOf(value any, column Column) Cell {
	switch value := value.(type) {
	case nil:
		return Cell{Null: true}
	case float64:
		return Cell{Text: strconv.FormatFloat(value, 'f', -1, 64), Float: true}
	case []byte:
		return Cell{Text: string(value)}
	case string:
		return Cell{Text: value, Float: column.Type == "real" || column.Type == "double precision"}
	}
	return Cell{Text: fmt.Sprint(value)}
}

// Insert adds rows, given as values by column index. A column that needs a value and has none gets
// a neutral one of its type.
func (d *Database) Insert(ctx context.Context, table *Table, rows []map[int]string) error {
	db, release, err := d.connect()
	if err != nil {
		return err
	}
	defer release()
	transaction, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = transaction.Rollback() }() // it fails once the commit is done
	for number, row := range rows {
		var names, parameters []string
		var values []any
		for i, column := range table.Columns {
			text, given := row[i]
			if text == "" && !column.notNull || !given && column.hasDefault {
				continue
			}
			names, values = append(names, quote(column.Name)), append(values, column.value(text, given, number))
			parameters = append(parameters, d.dialect.parameter+strconv.Itoa(len(values)))
		}
		statement := fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", table.from, strings.Join(names, ", "), strings.Join(parameters, ", "))
		if _, err := transaction.ExecContext(ctx, statement, values...); err != nil {
			return err
		}
	}
	return transaction.Commit()
}

func (c Column) value(text string, given bool, row int) string {
	switch isFlag := c.Numeric() || c.Is("bool"); {
	case given && isFlag && text == "true":
		return "1"
	case given && isFlag && text == "false", !given && c.Is("bool"):
		return "0"
	case given:
		return text
	case c.firstLabel != "":
		return c.firstLabel
	case strings.HasSuffix(c.Type, "[]") || c.Is("json"):
		return "{}"
	case c.Is("uuid"):
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", row+1)
	case c.Is("timestamp", "datetime"):
		return "2000-01-01 00:00:00"
	case c.Is("time"):
		return "00:00:00"
	case c.Is("date"):
		return "2000-01-01"
	case c.Is("inet", "cidr"):
		return "192.0.2.1"
	}
	return strconv.Itoa(row + 1)
}

// describe reads the layout from a query that gives, for each column in order: the table's name,
// its name in SQL, and the fields of a Column.
func describe(ctx context.Context, db *sql.DB, query string) (Snapshot, error) {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var tables Snapshot
	for rows.Next() {
		var table Table
		var c Column
		if err := rows.Scan(&table.Name, &table.from, &c.Name, &c.Type, &c.notNull, &c.hasDefault, &c.PrimaryKey, &c.firstLabel); err != nil {
			return nil, err
		}
		if len(tables) == 0 || tables[len(tables)-1].from != table.from {
			tables = append(tables, &table)
		}
		tables[len(tables)-1].Columns = append(tables[len(tables)-1].Columns, c)
	}
	return tables, rows.Err()
}

// SchemaError is the database's refusal of the job's schema.
type SchemaError struct{ error }
