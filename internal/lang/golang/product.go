package golang

import (
	"slices"
	"sort"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/golang/apis"
	"github.com/testvet/testvet/internal/lang/golang/lower"
	"github.com/testvet/testvet/internal/lang/golang/packages"
)

// guess is model.Dialect.Guess. It looks one step into the code under test: for a setter of a package's
// variable, a function that returns a map's elements as they come, and one that starts a goroutine.
func (n *names) guess(r model.Resolver, call *model.Value) *model.API {
	if row := apis.Guess(r, call); row != nil || !call.X.Is(model.Member) {
		return row
	}
	owner, name := call.X.X, call.X.Name
	maySet, mayList := false, false
	if !owner.Is(model.Import) {
		mayList = call.Parent != nil && slices.ContainsFunc(n.inSight(), func(index *packages.Index) bool { return index.MayList(name) })
	} else if r.Origin(call.X).Value.Is(model.Opaque) {
		if found, _ := n.find(owner.File(), owner.Name, name); found != nil {
			maySet, mayList = found.MaySet && call.Parent == nil, found.MayList && call.Parent != nil
		}
	}
	mayStart := isBeforeDefault(call)
	if !maySet && !mayList && !mayStart {
		return nil
	}
	steps := 64
	function := n.memberOf(owner, name, &steps)
	if function.Is(model.Ref) {
		function = function.Var.Only()
	}
	switch {
	case !function.Is(model.Func):
	case mayStart && slices.ContainsFunc(function.Block.Inner, func(task *model.Block) bool { return task.Role == model.Background }):
		return &model.API{Effects: model.Spawns, Arg: model.NoArg}
	case maySet:
		return lang.Setter(call, function.Block, func(target *model.Value) string { return variableKey(owner.Name, target) })
	case mayList && n.returnsMapOrder(function.Block):
		return &model.API{Effects: model.Unordered, Arg: model.NoArg}
	}
	return nil
}

// inSight returns the indexes of the test's own package, and of those in the project that its file imports.
func (n *names) inSight() []*packages.Index {
	if n.indexes == nil {
		n.indexes = []*packages.Index{packages.IndexOf(n.files, n.folder, false)}
		for _, module := range n.file.Imports {
			if folder, ok := n.module.Folder(n.folder, module.Name); ok {
				n.indexes = append(n.indexes, packages.IndexOf(n.files, folder, false))
			}
		}
	}
	return n.indexes
}

// isBeforeDefault reports whether a call is the last before a select with a default. Only there does it matter what it starts.
func isBeforeDefault(call *model.Value) bool {
	inner := call.In.Inner
	next := sort.Search(len(inner), func(i int) bool { return inner[i].Order > call.Order })
	return next < len(inner) && inner[next].Order <= call.Order+3 &&
		slices.ContainsFunc(inner[next].Arms, func(arm *model.Block) bool { return arm.Comm != nil }) &&
		slices.ContainsFunc(inner[next].Arms, func(arm *model.Block) bool { return arm.Else })
}

// variableKey names the variable of its own package that a function writes to, as a test's own write to it is named.
func variableKey(module string, target *model.Value) string {
	if target.CalledBy() != nil {
		if target.Name != "Store" { // of an atomic value
			return ""
		}
		target = target.X
	}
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
		if lang.HasPrefix(result.CalleeName(), "Join Collect Trim") {
			result = result.Arg(0)
		}
		if result.CalleeName() == "String" { // of a builder
			result = result.Receiver()
		}
		if module := result.Receiver(); module.Is(model.Import) && strings.HasSuffix(module.Name, "maps") {
			return result.CalleeName() == "Keys" || result.CalleeName() == "Values"
		}
		if !result.Is(model.Ref) || slices.ContainsFunc(result.Var.Reads, mayBeSorted) {
			return false
		}
		return slices.ContainsFunc(function.Steps, func(step *model.Value) bool {
			loop, steps := step.In.InLoop(), 64
			return loop != nil && grown(step) == result.Var && !result.Var.In.Within(loop) && isMap(n.typeOf(loop.Over, &steps))
		})
	})
}

func mayBeSorted(list *model.Value) bool {
	call := list.PassedTo()
	return call != nil && call.Parent == nil && !strings.HasPrefix(call.CalleeName(), "Fprint")
}

// grown returns the list or text that a step adds one piece to the end of, or nil.
func grown(step *model.Value) *model.Var {
	var whole *model.Value
	switch name := step.CalleeName(); {
	case name == "append" && len(step.Args) == 2 && !strings.HasSuffix(step.Source(), "...)"), strings.HasPrefix(name, "Fprint"):
		whole = step.Arg(0)
	case name == "WriteString":
		whole = step.Receiver()
	case !step.Is(model.Assign):
	case step.Name == "+=" && step.X.Var != nil && len(step.X.Var.Writes) > 0 && step.X.Var.Writes[0].Value.Is(model.String):
		whole = step.X
	case step.X.Is(model.Index) && step.X.Arg(0).Is(model.Ref) &&
		slices.ContainsFunc(step.X.Arg(0).Var.Writes, func(write model.Write) bool {
			return write.At != nil && write.At.Name == model.Step && write.At.In == step.In
		}):
		whole = step.X.X
	}
	if whole == nil {
		return nil
	}
	return whole.Var
}

func isMap(kind *model.Value) bool {
	return kind.Is(model.Global) || kind.Is(model.Class) && kind.Block.Marks&model.Unordered != 0
}
