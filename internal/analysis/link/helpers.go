package link

import (
	"path"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Helpers are functions that the user has named because their source cannot be followed, such as
// those of a private package. Each entry is a pattern, with *, for the last name of a callee.
type Helpers struct {
	Sleep  []string // the first argument is in milliseconds, or in Go a time.Duration
	Render []string // they render with Testing Library and return its result
	Assert []string
}

var (
	sleepHelper  = model.Symbol{Module: "testvet", Name: "sleep"}
	assertHelper = model.Symbol{Module: "testvet", Name: "assert"}
	renderHelper = model.Symbol{Module: "@testing-library/react", Name: "render"}

	helperRows = map[model.Symbol]*model.API{
		sleepHelper:  {Refine: sleepsUnlessTold},
		assertHelper: {Effects: model.MayAssert},
	}
)

// sleepsUnlessTold makes a call without arguments a sleep of unknown length, not of zero.
func sleepsUnlessTold(_ model.Resolver, call *model.Value) *model.API {
	api := &model.API{Effects: model.Sleep, Unit: time.Millisecond, Key: "timers"}
	if call.File().Lang == model.Go {
		api.Unit = time.Nanosecond
	}
	if len(call.Args) == 0 {
		api.Operand = call
	}
	return api
}

func (h Helpers) standIn(call *model.Value) origin {
	if len(h.Sleep)+len(h.Render)+len(h.Assert) == 0 {
		return origin{}
	}
	switch name := call.CalleeName(); {
	case matchesAny(h.Sleep, name):
		return origin{symbol: sleepHelper}
	case matchesAny(h.Render, name):
		return origin{symbol: renderHelper}
	case matchesAny(h.Assert, name):
		return origin{symbol: assertHelper}
	}
	return origin{}
}

func matchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if matched, _ := path.Match(pattern, name); matched && name != "" {
			return true
		}
	}
	return false
}
