package link

import (
	"slices"
	"strconv"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
)

// These bound the work on code that is cyclic or absurdly indirect. Past them a name is unknown.
const (
	maxDepth      = 48
	maxSteps      = 2000
	maxSymbolName = 160
)

// origin is a model.Origin with what is needed to go on from it.
type origin struct {
	symbol model.Symbol
	value  *model.Value
	frame  *frame  // binds the parameters that value can see
	self   *origin // the object that a method was taken from
	maybe  bool    // one of several alternatives
}

func (o origin) named() bool { return o.symbol != model.Symbol{} }
func (o origin) known() bool { return o.named() || o.value != nil && !o.value.Is(model.Null) }

// frame is one call of a project's function.
type frame struct {
	function *model.Block
	call     *model.Value
	caller   *frame // binds the parameters that the arguments can see
	outer    *frame // of the function that this one closes over
	self     *origin
}

// argument returns the value given for a parameter, and the frame to read it in.
func (f *frame) argument(param *model.Var) (*model.Value, *frame, bool) {
	for ; f != nil; f = f.outer {
		if f.function == param.In {
			return f.call.ArgFor(param), f.caller, true
		}
	}
	return nil, nil, false
}

func (l *linker) enter() bool {
	if l.depth == 0 {
		l.steps = 0
	}
	l.depth++
	l.steps++
	return l.depth <= maxDepth && l.steps <= maxSteps
}

func (l *linker) leave() { l.depth-- }

func (l *linker) origin(v *model.Value, in *frame) origin {
	if v == nil {
		return origin{}
	}
	defer l.leave()
	if !l.enter() {
		return origin{}
	}
	switch v.Kind {
	case model.Ref:
		return l.variable(v, in)
	case model.Global:
		return l.external(model.Symbol{Name: v.Name})
	case model.Import:
		return origin{symbol: l.canonical(model.Symbol{Module: v.Name}), value: v}
	case model.This:
		return l.this(v, in)
	case model.Member:
		return l.member(l.origin(v.X, in), v.Name)
	case model.Index:
		return l.index(v, in)
	case model.Call:
		return l.result(v, in)
	case model.Await:
		return l.origin(v.X, in)
	case model.Assign:
		return l.origin(v.Arg(0), in)
	case model.Choice:
		return l.oneOf(v.Args, in)
	case model.Op:
		if v.Name == "||" || v.Name == "??" {
			return l.oneOf(v.Args, in)
		}
	case model.Opaque:
		if v.Name == "" {
			return origin{}
		}
	}
	return origin{value: v, frame: in}
}

func (l *linker) oneOf(values []*model.Value, in *frame) origin {
	for _, value := range values {
		if found := l.origin(value, in); found.known() {
			found.maybe = found.maybe || len(values) > 1
			return found
		}
	}
	return origin{}
}

func (l *linker) variable(use *model.Value, in *frame) origin {
	variable := use.Var
	if variable.Param > 0 {
		return l.parameter(variable, in)
	}
	found := l.origin(flow.LastWrite(use).Value, in)
	if !found.known() && variable.Type != nil {
		return l.whole(l.origin(variable.Type, nil))
	}
	return found
}

func (l *linker) parameter(param *model.Var, in *frame) origin {
	argument, caller, bound := in.argument(param)
	if found := l.origin(argument, caller); found.known() {
		return found
	}
	if found := l.whole(l.origin(param.Type, nil)); found.named() || found.value.Is(model.Class) {
		return found
	}
	if call := param.In.Value.PassedTo(); call != nil {
		if callee := l.callee(call, nil); callee.named() {
			callee.symbol.Name += "(" + strconv.Itoa(param.Param-1) + ")"
			return l.external(callee.symbol)
		}
	}
	if !bound {
		if call := l.firstCall(param.In); call != nil {
			return l.objectOnly(l.origin(call.ArgFor(param), nil))
		}
	}
	return l.objectOnly(l.origin(defaultOf(param), in))
}

// objectOnly drops a literal: one caller's page is like every caller's, but its number is not.
func (l *linker) objectOnly(found origin) origin {
	if found.named() || found.value.Is(model.Class) {
		return found
	}
	return origin{}
}

func defaultOf(param *model.Var) *model.Value {
	if len(param.Writes) > 0 && param.Writes[0].At == nil {
		return param.Writes[0].Value
	}
	return nil
}

// firstCall returns a call of a named function in its own file.
func (l *linker) firstCall(function *model.Block) *model.Value {
	calls, ok := l.callers[function.File]
	if !ok {
		calls = map[*model.Block]*model.Value{}
		for _, call := range slices.Backward(function.File.Calls()) {
			if held := call.X.Var.Only(); held.Is(model.Func) && !call.In.Within(held.Block) {
				calls[held.Block] = call
			}
		}
		l.callers[function.File] = calls
	}
	return calls[function]
}

func (l *linker) this(v *model.Value, in *frame) origin {
	for ; in != nil; in = in.outer {
		if in.self != nil {
			return *in.self
		}
	}
	if class := v.In.Class(); class != nil {
		return origin{value: class.Value}
	}
	// Outside a class, the runner supplies it, as Mocha and Pest do.
	return l.external(model.Symbol{Name: "this"})
}

func (l *linker) index(v *model.Value, in *frame) origin {
	owner := l.origin(v.X, in)
	if key := v.Arg(0); key.Is(model.Number) && owner.value.Is(model.List) {
		return l.origin(owner.value.Arg(int(key.Num)), owner.frame)
	}
	if key := l.origin(v.Arg(0), in); key.value.Is(model.String) {
		return l.member(owner, key.value.Name)
	}
	if owner.named() {
		return l.external(model.Symbol{Module: owner.symbol.Module, Name: owner.symbol.Name + "[]"})
	}
	return origin{}
}

func (l *linker) member(owner origin, name string) origin {
	found := l.memberOfValue(owner, name)
	if !found.known() && owner.named() {
		if owner.symbol.Name != "" {
			name = owner.symbol.Name + "." + name
		}
		found = l.external(model.Symbol{Module: owner.symbol.Module, Name: name})
	}
	found.maybe = found.maybe || owner.maybe
	return found
}

func (l *linker) memberOfValue(owner origin, name string) origin {
	if owner.value == nil {
		return origin{}
	}
	switch owner.value.Kind {
	case model.Import:
		return l.origin(l.imported(owner.value, name), nil)
	case model.Record:
		return bind(l.recordField(owner, name), owner)
	case model.Class:
		return bind(l.classField(owner, name), owner)
	case model.Opaque:
		return origin{value: owner.value}
	}
	return origin{}
}

func bind(method, object origin) origin {
	if method.value.Is(model.Func) {
		method.self = new(object)
	}
	return method
}

func (l *linker) recordField(record origin, name string) origin {
	for _, field := range slices.Backward(record.value.Args) {
		if field.Is(model.Field) && field.Name == name {
			return l.origin(field.X, record.frame)
		}
	}
	for _, spread := range slices.Backward(record.value.Args) {
		if spread.Is(model.Spread) {
			if found := l.member(l.origin(spread.X, record.frame), name); found.known() {
				return found
			}
		}
	}
	if record.value.X != nil {
		return l.member(l.whole(l.origin(record.value.X, nil)), name)
	}
	return origin{}
}

func (l *linker) classField(object origin, name string) origin {
	defer l.leave()
	if !l.enter() {
		return origin{}
	}
	class := object.value.Block
	if field := class.Fields[name]; field != nil {
		for _, write := range field.Writes[:min(len(field.Writes), 4)] {
			if found := l.origin(write.Value, object.frame); found.known() {
				return found
			}
		}
		return l.whole(l.origin(field.Type, nil))
	}
	// Any name is a member of an outside class, so the last base that is one has the last word.
	var inherited origin
	for _, base := range class.Bases {
		found := l.member(l.whole(l.origin(base, nil)), name)
		if found.value != nil {
			return found
		}
		if found.named() && (!inherited.named() || l.row(inherited.symbol) == nil) {
			inherited = found
		}
	}
	return inherited
}

// whole turns a module into what it exports as a whole, such as a class.
func (l *linker) whole(found origin) origin {
	if !found.value.Is(model.Import) {
		return found
	}
	if exported := l.origin(l.imported(found.value, ""), nil); exported.known() {
		return exported
	}
	return origin{symbol: found.symbol}
}

func (l *linker) imported(module *model.Value, name string) *model.Value {
	if l.dialect.Import == nil {
		return nil
	}
	key := importKey{module.File(), module.Name, name}
	value, ok := l.imports[key]
	if !ok {
		value = l.dialect.Import(key.from, key.module, key.name)
		l.imports[key] = value
	}
	return value
}

type importKey struct {
	from         *model.File
	module, name string
}

func (l *linker) canonical(symbol model.Symbol) model.Symbol {
	if l.dialect.Canonical == nil {
		return symbol
	}
	return l.dialect.Canonical(symbol)
}

func (l *linker) external(symbol model.Symbol) origin {
	if len(symbol.Name) > maxSymbolName {
		return origin{}
	}
	symbol = l.canonical(symbol)
	if l.dialect.Define != nil {
		if defined := l.origin(l.dialect.Define(l, symbol), nil); defined.known() {
			if !defined.named() && defined.value.Is(model.Func) {
				defined.symbol = symbol // a custom command still gives what its library's commands give
			}
			return defined
		}
	}
	return origin{symbol: symbol}
}
