package golang

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/golang/lower"
)

// markUnorderedLoops marks the loops over maps, and over what goroutines send, if they can pass that order on.
func (n *names) markUnorderedLoops() {
	collects := func(assign *model.Value) bool { return assign.Name == "+=" || assign.Name == model.Step }
	appends := func(call *model.Value) bool {
		return lang.HasPrefix(call.CalleeName(), "append WriteString Fprint Print")
	}
	for _, loop := range n.file.Blocks {
		if loop.Shape != model.Loop || !slices.ContainsFunc(loop.Calls, appends) && !slices.ContainsFunc(loop.Assigns, collects) {
			continue
		}
		steps := 64
		if isMap(n.typeOf(loop.Over, &steps)) || collectsFromRivals(loop) {
			loop.Marks |= model.Unordered
		}
	}
}

// collectsFromRivals reports whether a loop appends what it takes from a channel on which
// goroutines that another loop starts send their results.
func collectsFromRivals(loop *model.Block) bool {
	for _, call := range loop.Calls {
		for part := range flow.Sources(call.Arg(1)) {
			var channel *model.Value
			if taken := flow.LastWrite(part).At; taken != nil && taken.Name == model.Each && taken.Arg(0) == loop.Over {
				channel = loop.Over
			} else if part.Is(model.Op) && (part.Name == lower.Receive || part.Name == lower.Race) {
				channel = part.Arg(0)
			}
			if call.CalleeName() == "append" && channel.Is(model.Ref) && slices.ContainsFunc(channel.Var.Reads, isSentOnByRivals) {
				return true
			}
		}
	}
	return false
}

func isSentOnByRivals(channel *model.Value) bool {
	task := channel.In.Func()
	if !channel.Parent.Is(model.Op) || channel.Parent.Name != lower.Send || task.Role != model.Background && task.Value.PassedTo().CalleeName() != "Go" {
		return false
	}
	starts := task.Parent.InLoop()
	return starts != nil && !channel.Var.In.Within(starts)
}

// typeOf returns the map type or the class of a value, of a type, or of a function's result, or nil.
// It goes by the project's declared types and literals, which is all that can be known without the imports.
func (n *names) typeOf(value *model.Value, steps *int) *model.Value {
	if *steps--; value == nil || *steps < 0 {
		return nil
	}
	switch value.Kind {
	case model.Global:
		if value.Name == lower.MapType {
			return value
		}
	case model.Class:
		return value
	case model.Record:
		return n.typeOf(value.X, steps)
	case model.Func:
		for _, result := range slices.Backward(value.Block.Returns[:min(len(value.Block.Returns), 4)]) { // the declared type first
			if kind := n.typeOf(result, steps); kind != nil {
				return kind
			}
		}
	case model.Ref:
		if value.Var.Type != nil {
			return n.typeOf(value.Var.Type, steps)
		}
		return n.typeOf(flow.LastWrite(value).Value, steps)
	case model.Call:
		if value.X.Is(model.Global) && (value.X.Name == "make" || value.X.Name == "new") {
			return n.typeOf(value.Arg(0), steps)
		}
		return n.typeOf(value.X, steps)
	case model.Member:
		return n.typeOf(n.memberOf(value.X, value.Name, steps), steps)
	}
	return nil
}

// memberOf returns the type of a field, or the declaration of a method or of a package's member,
// even in the code under test.
func (n *names) memberOf(owner *model.Value, name string, steps *int) *model.Value {
	if !owner.Is(model.Import) {
		class := n.typeOf(owner, steps)
		if !class.Is(model.Class) {
			return nil
		}
		if field := class.Block.Fields[name]; field != nil {
			return field.Type
		}
		owner = class.Block.Bases[0]
	}
	found, name := n.find(owner.File(), owner.Name, name)
	if found == nil || found.Ambiguous {
		return nil
	}
	if lowered := found.Lower(n.files); lowered != nil {
		return lowered.Exports[name]
	}
	return nil
}
