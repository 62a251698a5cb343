package golang

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/golang/apis"
	"github.com/testvet/testvet/internal/lang/golang/lower"
	"github.com/testvet/testvet/internal/lang/golang/packages"
)

// guess is model.Dialect.Guess. It looks one step into the code under test, for a setter of a
// package's variable and for a function that returns a map's elements as they come.
func (n *names) guess(r model.Resolver, call *model.Value) *model.API {
	if row := apis.Guess(r, call); row != nil || !call.X.Is(model.Member) {
		return row
	}
	owner, name := call.X.X, call.X.Name
	maySet, mayList := false, false
	if !owner.Is(model.Import) {
		mayList = call.Parent != nil && packages.IndexOf(n.files, n.folder, false).MayList(name)
	} else if r.Origin(call.X).Value.Is(model.Opaque) {
		if found, _ := n.find(owner.File(), owner.Name, name); found != nil {
			maySet, mayList = found.MaySet && call.Parent == nil, found.MayList && call.Parent != nil
		}
	}
	if !maySet && !mayList {
		return nil
	}
	steps := 64
	function := n.memberOf(owner, name, &steps)
	if function.Is(model.Ref) {
		function = function.Var.Only()
	}
	switch {
	case !function.Is(model.Func):
	case maySet:
		return lang.Setter(call, function.Block, func(target *model.Value) string { return variableKey(owner.Name, target) })
	case n.returnsMapOrder(function.Block):
		return &model.API{Effects: model.Unordered, Arg: model.NoArg}
	}
	return nil
}

// variableKey names the variable of its own package that a function writes to, as a test's own write to it is named.
func variableKey(module string, target *model.Value) string {
	if !target.Is(model.Member) || !target.X.Is(model.Import) {
		return ""
	}
	if _, _, own := lower.OwnPackage(target.X.Name); !own {
		return ""
	}
	return apis.Canonical(model.Symbol{Module: module}).Module + "." + strings.ReplaceAll(target.Name, ".", ":")
}

func (n *names) returnsMapOrder(function *model.Block) bool {
	return slices.ContainsFunc(function.Returns, func(result *model.Value) bool {
		if result.CalleeName() == "Join" || result.CalleeName() == "Collect" {
			result = result.Arg(0)
		}
		if module := result.Receiver(); module.Is(model.Import) && strings.HasSuffix(module.Name, "maps") {
			return result.CalleeName() == "Keys" || result.CalleeName() == "Values"
		}
		return result.Is(model.Ref) && slices.ContainsFunc(result.Var.Reads, n.isFilledFromMap) && !slices.ContainsFunc(result.Var.Reads, func(read *model.Value) bool {
			return read.PassedTo() != nil && read.Parent.Parent == nil // a statement may sort it
		})
	})
}

// isFilledFromMap reports whether a list is given one element for a key, in a loop over a map.
func (n *names) isFilledFromMap(list *model.Value) bool {
	call, loop, steps := list.PassedTo(), list.In.InLoop(), 64
	return call.CalleeName() == "append" && len(call.Args) == 2 && !strings.HasSuffix(call.Source(), "...)") &&
		loop != nil && !list.Var.In.Within(loop) && isMap(n.typeOf(loop.Over, &steps))
}

func isMap(kind *model.Value) bool {
	return kind.Is(model.Global) || kind.Is(model.Class) && kind.Block.Marks&model.Unordered != 0
}
