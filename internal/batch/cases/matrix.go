package cases

import (
	"slices"

	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/sample"
	"github.com/testvet/testvet/internal/batch/spec"
)

// MatrixRow is a field or a scenario against each of sample.Categories.
type MatrixRow struct {
	Name  string
	Cells []MatrixCell
}

// MatrixCell has cases, or else the reason why it has none.
type MatrixCell struct {
	Cases  []*dataset.Case
	Reason string
}

func (g *generator) buildMatrix() {
	row := func(name string, covers func(*dataset.Case) bool, reason func(sample.Category) string) {
		r := MatrixRow{Name: name}
		for _, category := range sample.Categories() {
			var cell MatrixCell
			for _, c := range g.plan.Data.Cases {
				if c.Category == category && covers(c) {
					cell.Cases = append(cell.Cases, c)
				}
			}
			if len(cell.Cases) == 0 {
				cell.Reason = g.say(reason(category))
			}
			r.Cells = append(r.Cells, cell)
		}
		g.plan.Matrix = append(g.plan.Matrix, r)
	}
	for field, input := range g.Spec.Inputs {
		isKey, moves := slices.Contains(g.job.Key.Fields, field), g.movesState(field)
		row(input.Name, func(c *dataset.Case) bool {
			whole := len(g.scenarios[c]) > 0
			return c.Field == input.Name || whole && (c.Category == sample.Volume ||
				c.Category == sample.State && (isKey || moves) || c.Category == sample.Rerun && isKey)
		}, func(category sample.Category) string { return g.fieldReason(input, category) })
	}
	for _, s := range []scenario{fileScenario, rulesScenario, databaseScenario} {
		absent := s == databaseScenario && g.job.Database.Engine == spec.NoDatabase
		row(g.say("scenario."+string(s)), func(c *dataset.Case) bool { return !absent && slices.Contains(g.scenarios[c], s) },
			func(category sample.Category) string { return g.scenarioReason(s, category) })
	}
}

func (g *generator) movesState(field int) bool {
	return g.Spec.States != nil && slices.ContainsFunc(g.Spec.States.Transitions, func(t *spec.Transition) bool {
		return slices.Contains(g.Inputs(t.Condition.Slots()), field)
	})
}

func (g *generator) fieldReason(field *spec.Field, category sample.Category) string {
	switch {
	case category == sample.State:
		return "na.no-state-effect"
	case category == sample.Rerun && !g.job.Rerun.Stated():
		return "na.no-rerun"
	case category == sample.Rerun:
		return "na.not-key"
	case category == sample.Boundary && len(field.Values) > 0:
		return "na.unordered"
	case category == sample.Encoding && field.Type != spec.String:
		return "na.digits"
	}
	return "na.no-isolated"
}

func (g *generator) scenarioReason(s scenario, category sample.Category) string {
	switch {
	case s == databaseScenario && g.job.Database.Engine == spec.NoDatabase:
		return "na.no-database"
	case category == sample.Rerun && !g.job.Rerun.Stated():
		return "na.no-rerun"
	case category == sample.State && s == databaseScenario:
		return "na.no-key"
	case category == sample.State || category == sample.Rerun:
		return "na.see-database"
	case s == rulesScenario && category == sample.Boundary:
		return "na.no-constants"
	case s == rulesScenario && category == sample.Invalid:
		return "na.no-rejections"
	}
	return "na.see-fields"
}
