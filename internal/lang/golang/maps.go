package golang

import (
	"slices"

	"github.com/testvet/testvet/internal/lang/golang/lower"
	"github.com/testvet/testvet/internal/model"
)

// markMapLoops marks the loops over maps, whose order is random. Only a loop that assigns can pass that order on.
func (n *names) markMapLoops() {
	const maxSteps = 8
	for _, loop := range n.file.Blocks {
		if loop.Over != nil && len(loop.Assigns) > 0 && n.isMap(loop.Over, maxSteps) {
			loop.Marks |= model.Unordered
		}
	}
}

// isMap reports whether a value is a map, a map type, or a function that returns a map.
// It goes by declared types and literals, which is all that can be known without the imports.
func (n *names) isMap(value *model.Value, steps int) bool {
	if value == nil || steps == 0 {
		return false
	}
	isMap := func(next *model.Value) bool { return n.isMap(next, steps-1) }
	switch value.Kind {
	case model.Global:
		return value.Name == lower.MapType
	case model.Class:
		return value.Block.Marks&model.Unordered != 0
	case model.Record:
		return isMap(value.X)
	case model.Func:
		return slices.ContainsFunc(value.Block.Returns, isMap)
	case model.Ref:
		return isMap(value.Var.Type) || value.Var.Type == nil && isMap(value.LastWrite().Value)
	case model.Call:
		return isMap(value.X) || value.CalleeName() == "make" && isMap(value.Arg(0))
	case model.Member:
		return value.X.Is(model.Import) && isMap(n.declared(value))
	}
	return false
}

// declared returns the declaration of a package's member, even in the code under test.
func (n *names) declared(member *model.Value) *model.Value {
	found, name := n.find(member.File(), member.X.Name, member.Name)
	if found == nil || found.Ambiguous {
		return nil
	}
	if lowered := found.Lower(n.files); lowered != nil {
		return lowered.Exports[name]
	}
	return nil
}
