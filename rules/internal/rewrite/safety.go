package rewrite

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
)

// FailsUnseen reports whether an error thrown at v goes straight to the runner. Code that catches
// the error can tell its type and message, which a fix changes even where it fails in the same cases.
func FailsUnseen(v *model.Value) bool {
	for block := range v.In.UpToOwner() {
		if block.Shape == model.Try && slices.ContainsFunc(block.Arms, func(arm *model.Block) bool { return arm.Shape == model.Catch }) ||
			block.Shape == model.Function && !Alone(block.Value.PassedTo()).Exists() {
			return false
		}
	}
	return v.In.IsStep()
}
