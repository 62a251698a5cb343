package flow

import "github.com/testvet/testvet/internal/analysis/model"

// Certain reports whether an event happens whenever its test, hook or suite runs.
func Certain(event *model.Event) bool {
	owner := event.In.Owner()
	if !event.At.In.Within(owner) { // it is said of the declaration
		return !owner.Parent.Conditional()
	}
	if event.Sometimes || event.In.InLoop() != nil {
		return false
	}
	for at := event.At; Unavoidable(at); at = at.In.Func().Value {
		if function := at.In.Func(); function == owner || function.Role == model.OnFailure {
			return function == owner
		}
	}
	return false
}

// Skipped reports whether a block lies in a test or suite that never runs.
func Skipped(block *model.Block) bool {
	for ; block != nil; block = block.Parent {
		if !block.Has(model.Skip | model.Todo) {
			continue
		}
		known := analysisOf(block)
		known.skipOnce.Do(func() {
			known.skipped = block.Marks&(model.Skip|model.Todo) != 0
			for skip := range block.With(model.Skip | model.Todo) {
				known.skipped = known.skipped || Certain(skip)
			}
		})
		if known.skipped {
			return true
		}
	}
	return false
}
