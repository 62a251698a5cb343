package wait

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// isRunAsCase reports whether a function is a cell of a table of cases, and a test calls it or makes it a subtest.
// One that is only handed to the code under test is a stub.
func isRunAsCase(function *model.Block) bool {
	cell := function.Value
	if cell == nil || function.Role != model.NoRole || !cell.Parent.Is(model.Field) {
		return false
	}
	column, table := cell.Parent.Name, cell.Parent.Parent.Parent
	if table.Is(model.Field) { // the rows are a map's values
		table = table.Parent
	}
	if !table.Is(model.List) && !table.Is(model.Record) { // the functions themselves are
		column, table = "", cell.Parent.Parent
	}
	for row := range rowsOf(table) {
		if slices.ContainsFunc(row.Reads, func(use *model.Value) bool { return isRun(use, column) }) {
			return true
		}
	}
	return false
}

// rowsOf yields the variables that take a table's rows in a loop.
func rowsOf(table *model.Value) func(yield func(*model.Var) bool) {
	uses := []*model.Value{table}
	if held := table.Parent; held.Is(model.Assign) && held.Name != model.Each {
		uses = flow.ReadsAfter(held.X, held)
	}
	return func(yield func(*model.Var) bool) {
		for _, use := range uses {
			if loop := use.Parent; loop.Is(model.Assign) && loop.Name == model.Each {
				for row := range loop.Targets() {
					if row.Var != nil && !yield(row.Var) {
						return
					}
				}
			}
		}
	}
}

func isRun(use *model.Value, column string) bool {
	if column != "" {
		if use = use.Parent; !use.Is(model.Member) || use.Name != column {
			return false
		}
	}
	declaration, caller := use.PassedTo(), use.In.Owner()
	isStep := use.In.IsStep() || caller.Holder != nil && caller.Parent.IsStep()
	return use.CalledBy() != nil && isStep || use.File().API(declaration).Role == model.Test && declaration.Arg(0) != use
}
