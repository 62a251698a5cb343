// Package promise tells whether anything waits for a promise.
package promise

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Floats reports whether it is certain that nothing waits for the promise v. One that is handed
// to unknown code, or dropped on purpose with void, does not float.
func Floats(v *model.Value) bool { return floats(v, 0) }

func floats(v *model.Value, depth int) bool {
	const maxDepth = 8 // variables can be assigned to each other
	parent := v.Parent
	switch {
	case parent == nil:
		return true
	case depth > maxDepth:
		return false
	}
	switch parent.Kind {
	case model.Condition:
		return true
	case model.Op:
		return parent.Name == "!" || (parent.Name == "&&" || parent.Name == "||") && floats(parent, depth+1)
	case model.Choice:
		return floats(parent, depth+1)
	case model.Member, model.Index:
		return !IsHandler(parent.Name)
	case model.Return:
		return LoopAround(v) != ""
	case model.List:
		all := parent.PassedTo()
		return all.Receiver().Is(model.Global) && all.Receiver().Name == "Promise" && floats(all, depth+1)
	case model.Assign:
		return takenApart(parent) || storedInVain(parent, depth)
	case model.Call:
		return parent.CalleeName() == "expect" && takenForAValue(parent)
	}
	return false
}

// IsHandler reports whether a method gives a callback to a promise.
func IsHandler(method string) bool {
	return method == "then" || method == "catch" || method == "finally"
}

// LoopAround returns the array method whose callback v is in, if it drops what the callback returns, or "".
func LoopAround(v *model.Value) string {
	loop := v.In.Func().Value.PassedTo()
	if name := loop.CalleeName(); name == "forEach" || name == "map" && loop.Parent == nil {
		return name
	}
	return ""
}

// Inside returns the first wanted call that a helper waits for, itself or through other helpers, or nil.
// Whoever does not wait for the helper does not wait for that call either.
func Inside(file *model.File, call *model.Value, wanted func(*model.Value) bool) *model.Value {
	const maxHelpers = 16
	seen := make([]*model.Block, 0, maxHelpers)
	var search func(*model.Value) *model.Value
	search = func(call *model.Value) *model.Value {
		body := file.Body(call)
		if body == nil || call.New || len(seen) == maxHelpers || slices.Contains(seen, body) {
			return nil
		}
		seen = append(seen, body)
		for _, inner := range body.Calls {
			if inner.In.Func() != body || !isPassedOn(inner) {
				continue
			}
			if wanted(inner) {
				return inner
			}
			if deeper := search(inner); deeper != nil {
				return deeper
			}
		}
		return nil
	}
	return search(call)
}

// isPassedOn reports whether a function awaits or returns a promise: itself, as one side of a choice, among others, or with handlers.
func isPassedOn(v *model.Value) bool {
	for {
		switch parent := v.Parent; {
		case parent.Is(model.Choice) && parent.X != v, parent.Is(model.Op) && (parent.Name == "&&" || parent.Name == "||" || parent.Name == "??"):
			v = parent
		case parent.Is(model.List) && parent.PassedTo().Receiver().Is(model.Global) && parent.Parent.Receiver().Name == "Promise",
			parent.Is(model.Member) && IsHandler(parent.Name) && parent.CalledBy() != nil:
			v = parent.Parent
		default:
			return parent.Is(model.Await) || parent.Is(model.Return)
		}
	}
}

// LateCheck returns an assertion that an async helper makes, if a step of a test calls the helper and nothing waits for it.
func LateCheck(file *model.File, call *model.Value) *model.Value {
	if file.Body(call) == nil || call.New || call.X.Is(model.Func) || !call.In.IsStep() || !Floats(call) {
		return nil
	}
	for check := range call.In.Owner().With(model.Expect | model.Assert) {
		runsAsync := func(call *model.Value) bool {
			return file.Body(call) == check.Site.In.Func() && file.Body(call).Value.Node().Child("async").Exists()
		}
		isLate := func(inner *model.Value) bool {
			return runsAsync(inner) || inner.Span.Contains(check.Site.Span) && settlesLater(inner, check)
		}
		if check.At == call && (runsAsync(call) || Inside(file, call, isLate) != nil) {
			return check.Site
		}
	}
	return nil
}

// settlesLater reports whether a call that holds a check gives a promise for its outcome.
func settlesLater(call *model.Value, check *model.Event) bool {
	link := check.Site.Parent
	return call.File() == check.Site.File() && (call.Parent.Is(model.Await) || IsHandler(call.CalleeName()) || check.Async ||
		link.Is(model.Member) && (link.Name == "resolves" || link.Name == "rejects"))
}

// takenApart reports whether a loop or a pattern reads the parts of what is assigned, which a promise does not have.
func takenApart(assign *model.Value) bool {
	return assign.Name == model.Each || assign.X.Node().Kind() == "array_pattern"
}

func storedInVain(assign *model.Value, depth int) bool {
	if !assign.X.Is(model.Ref) || assign.Name != model.Define && assign.Name != model.Set {
		return false
	}
	return !slices.ContainsFunc(assign.X.Var.Reads, func(read *model.Value) bool { return !floats(read, depth+1) })
}

// takenForAValue reports whether an expect call's matchers ignore that its subject is a promise.
func takenForAValue(expect *model.Value) bool {
	for v := expect.Parent; v.Is(model.Member); v = v.Parent {
		switch v.Name {
		case "resolves", "rejects", "toResolve", "toReject", "eventually", "fulfilled", "rejected", "rejectedWith", "toBeInstanceOf":
			return false
		}
	}
	return true
}
