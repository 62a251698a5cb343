package link

import (
	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// spin returns the row of a reading of the clock that an empty loop compares with a bound, and so sleeps.
func (l *linker) spin(reading *model.Value, clock *model.API) model.API {
	row := model.API{Effects: model.Sleep, Key: model.Spin, Unit: max(clock.Unit, 1), Operand: reading}
	bound := reading.In.Cond.Arg(len(reading.In.Cond.Args) - 1)
	if bound == nil || bound.Span.Contains(reading.Span) || clock.Unit == 0 {
		return row
	}
	if deadline := flow.LastWrite(bound).Value; deadline.Is(model.Op) && deadline.Name == "+" || l.API(deadline).Has(model.Shift) {
		bound = deadline.Arg(len(deadline.Args) - 1)
	}
	if bound != nil {
		row.Operand = bound
	}
	return row
}
