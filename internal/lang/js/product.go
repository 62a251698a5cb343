package js

import (
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/js/modules"
)

// product looks one step into code that is otherwise not read: for a sleep in an installed package,
// and for a setter of a module's variable or a static field in the code under test.
type product struct{ loader *modules.Loader }

func (p product) row(r model.Resolver, call *model.Value) *model.API {
	switch {
	case call.Parent.Is(model.Await) && call.Parent.Parent == nil && len(call.Args) == 1:
		return p.installedSleep(r, call)
	case call.Parent == nil && lang.HasPrefix(call.CalleeName(), "set reset restore clear"): // the name spares the parsing of most modules
		return p.setter(r, call)
	}
	return nil
}

func (p product) installedSleep(r model.Resolver, call *model.Value) *model.API {
	symbol := r.Origin(call.X).Symbol
	if _, isNumber := r.Number(call.Arg(0)); !isNumber || symbol.Module == "" || symbol.Module[0] == '.' || strings.ContainsAny(symbol.Name, ".(") {
		return nil
	}
	export, found := p.loader.Installed(call.File().Path(), symbol.Module, symbol.Name)
	sleep := &model.API{Effects: model.Sleep, Unit: time.Millisecond, Async: true, Key: "timers"}
	if function := r.Origin(export).Value; function.Is(model.Func) && len(function.Block.Returns) == 1 {
		if inner := r.API(function.Block.Returns[0].Unawaited()); inner.Has(model.Sleep) && function.Block.IsParam(inner.OperandOf(function.Block.Returns[0].Unawaited())) {
			return sleep
		}
	}
	if sleep.MayBeHarmless = true; !found && symbol.Name == "sleep" {
		return sleep
	}
	return nil
}

func (p product) setter(r model.Resolver, call *model.Value) *model.API {
	export := r.Origin(call.X).Value
	if !export.Is(model.Opaque) || !export.File().Product || call.Receiver() != nil && !call.Receiver().Var.Only().Base().Is(model.Import) {
		return nil
	}
	module := p.loader.Parsed(export.File().Path())
	if module == nil {
		return nil
	}
	at := slices.IndexFunc(module.Vars, func(variable *model.Var) bool { return variable.In == module.Root && variable.Name == export.Name })
	if at < 0 {
		return nil
	}
	function := module.Vars[at].Only()
	if function.Is(model.Class) {
		function = r.Origin(model.Select(function, call.CalleeName())).Value // it may be inherited
		if function.Is(model.Opaque) {
			function = p.inherited(function, call.CalleeName())
		}
	}
	if !function.Is(model.Func) {
		return nil
	}
	return lang.Setter(call, function.Block, stateKey)
}

// inherited returns a method of a base class from another module, or nil.
func (p product) inherited(base *model.Value, method string) *model.Value {
	if module := p.loader.Parsed(base.File().Path()); module != nil {
		if class := flow.LastWrite(module.Exports[base.Name]).Value; class.Is(model.Class) {
			return class.Block.Fields[method].Only()
		}
	}
	return nil
}

// stateKey names the variable of a module, or the field of a class, that a static function writes to.
func stateKey(target *model.Value) string {
	holder := target
	if target.Is(model.Member) {
		holder = target.X
	}
	if target.CalledBy() == nil && (holder.Is(model.This) || holder.Is(model.Ref) && holder.Var.In.Shape == model.Module) {
		return model.ProductObjects + ":" + target.File().Path() + ":" + target.Name
	}
	return ""
}
