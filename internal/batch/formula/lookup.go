package formula

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// Table is master data: rows that are found by their primary key.
type Table struct {
	Name    string
	Columns []string
	Keys    []Value
	rows    map[string][]Value
}

// Add puts a row under its key.
func (t *Table) Add(key Value, row []Value) {
	if t.rows == nil {
		t.rows = map[string][]Value{}
	}
	t.Keys, t.rows[key.String()] = append(t.Keys, key), row
}

func (t *Table) row(key Value) []Value {
	if key.Kind == Empty {
		return nil
	}
	return t.rows[key.as(t.Keys[0].Kind).String()]
}

// lookUp reads `table[key].column`, or without a column `key in table`. It returns nil if the node names no table.
func (c *converter) lookUp(node, key ast.Node, column string) *Expr {
	identifier, ok := node.(*ast.IdentifierNode)
	if !ok || c.scope.Table == nil {
		return nil
	}
	name := identifier.Value
	if i := slices.IndexFunc(c.scope.Names, func(known Name) bool { return name == slotPrefix+strconv.Itoa(known.Slot) }); i >= 0 {
		if same, _ := key.(*ast.IdentifierNode); column == "" && (same == nil || same.Value != name) {
			return nil // one text is sought in another
		}
		name = c.scope.Names[i].Text
	}
	table, err := c.scope.Table(name, column)
	if err != nil {
		return c.fail(err)
	} else if table == nil {
		return nil
	}
	found := c.apply(opLookup, key)
	found.table, found.column = table, slices.IndexFunc(table.Columns, func(other string) bool { return strings.EqualFold(other, column) })
	if column != "" && found.column < 0 {
		return c.fail(fmt.Errorf("the table %s has no column %s", table.Name, column))
	}
	return found
}

// rowColumn returns nil unless the node has the form `table[key].column`.
func (c *converter) rowColumn(node *ast.MemberNode) *Expr {
	row, isRow := node.Node.(*ast.MemberNode)
	column, isColumn := node.Property.(*ast.StringNode)
	if !isRow || !isColumn {
		return nil
	}
	return c.lookUp(row.Node, row.Property, column.Value)
}

func (e *Expr) read(key Value) Value {
	switch row := e.table.row(key); {
	case key.Kind == Unknown:
	case e.column < 0:
		return truth(row != nil)
	case row != nil:
		return row[e.column]
	}
	return Value{}
}

// Lookup is a place where an expression reads master data.
type Lookup struct {
	*Expr
	Table *Table
	Key   *Expr
}

// Lookups lists the look-ups and the tests of membership, nested ones too.
func (e *Expr) Lookups() []Lookup {
	var found []Lookup
	e.walk(func(part *Expr) {
		if part.op == opLookup {
			found = append(found, Lookup{part, part.table, part.args[0]})
		}
	})
	return found
}

// Finds reports whether the table has a row with the key.
func (l Lookup) Finds(env Env) bool {
	key := l.Key.Eval(env)
	return key.Kind != Unknown && l.Table.row(key) != nil
}

// Misses reports whether some look-up of the expression finds no row.
func (e *Expr) Misses(env Env) bool {
	return slices.ContainsFunc(e.Lookups(), func(l Lookup) bool { return !l.Finds(env) })
}
