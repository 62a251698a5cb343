package rewrite

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

// RefuseFreezing says why a test, which may be nil, cannot run on a stopped clock, or is "".
func (f *File) RefuseFreezing(test *model.Block) string {
	if test == nil {
		return "the clock is read outside a test"
	}
	for _, check := range test.Asserts() {
		if slices.ContainsFunc(f.Demands(check), func(d model.Demand) bool {
			return (d.Relation == model.Less || d.Relation == model.Greater) && (f.isSpan(d.Left) || f.isSpan(d.Right))
		}) {
			return "the test measures how long something takes, which on a stopped clock it could never find too long"
		}
	}
	return ""
}

// isSpan reports whether a value is the difference between two readings of the clock.
func (f *File) isSpan(v *model.Value) bool {
	if v.Is(model.Ref) && v.Var.Only() != nil {
		v = v.Var.Only()
	}
	for part := range v.Parts() {
		if f.API(part).Has(model.Elapsed) || part.Is(model.Op) && part.Name == "-" && len(part.Args) == 2 && f.Varies(part.Args[0]) && f.Varies(part.Args[1]) {
			return true
		}
	}
	return false
}

// RefuseMoving says why a path that a test names some times cannot move to a temporary folder, or is "".
// What else names it would go on looking in the old place, where a check for its absence always passes.
func (f *File) RefuseMoving(test *model.Block, file string, named int) string {
	if strings.Count(f.Source.Slice(test.Span), file) > named {
		return "the test also names the path in a way that cannot follow it"
	}
	if named < 2 && !f.isNamedThroughVariable(test, file) {
		return "the test names the path only once, so the code under test may know it by itself"
	}
	return ""
}

func (f *File) isNamedThroughVariable(test *model.Block, file string) bool {
	return slices.ContainsFunc(f.Vars, func(variable *model.Var) bool {
		value := variable.Only()
		return variable.In.Within(test) && value.Is(model.String) && value.Name == file && len(variable.Reads) > 1
	})
}
