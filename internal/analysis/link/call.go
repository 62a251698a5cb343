package link

import "github.com/testvet/testvet/internal/analysis/model"

// noEffect is the row of everything that no table knows.
var noEffect = &model.API{Arg: model.NoArg}

// callFacts is what is known of a call whatever its caller passes. Each part is marked as found
// before it is looked for, which ends cycles.
type callFacts struct {
	callee, result       origin
	api                  *model.API
	hasCallee, hasResult bool
}

func (l *linker) facts(call *model.Value) *callFacts {
	if call.Is(model.Call) && call.File() == l.file {
		return &l.ownCalls[call.Order]
	}
	facts := l.otherCalls[call]
	if facts == nil {
		facts = &callFacts{}
		l.otherCalls[call] = facts
	}
	return facts
}

func (l *linker) callee(call *model.Value, in *frame) origin {
	if in != nil {
		return l.whole(l.origin(call.X, in))
	}
	facts := l.facts(call)
	if !facts.hasCallee {
		facts.hasCallee = true
		if facts.callee = l.helpers.standIn(call); !facts.callee.named() {
			facts.callee = l.whole(l.origin(call.X, nil))
		}
	}
	return facts.callee
}

func (l *linker) result(call *model.Value, in *frame) origin {
	if in != nil {
		return l.apply(call, in)
	}
	facts := l.facts(call)
	if !facts.hasResult {
		facts.hasResult = true
		facts.result = l.apply(call, nil)
	}
	return facts.result
}

func (l *linker) apply(call *model.Value, in *frame) origin {
	callee := l.callee(call, in)
	switch {
	case callee.value.Is(model.Func):
		returns := callee.value.Block.Returns
		if found := l.oneOf(returns[:min(len(returns), 4)], callFrame(callee, call, in)); found.known() {
			return found
		}
	case callee.value.Is(model.Class):
		object := origin{value: callee.value}
		if constructor := callee.value.Block.Fields[model.Constructor].Only(); constructor.Is(model.Func) {
			object.frame = &frame{function: constructor.Block, call: call, caller: in, outer: callee.frame}
		}
		return object
	case callee.value.Is(model.Opaque):
		return callee
	}
	if returns := l.API(call).Returns; returns != (model.Symbol{}) {
		return origin{symbol: returns}
	}
	if !callee.named() || call.New {
		return origin{symbol: callee.symbol}
	}
	callee.symbol.Name += "()"
	found := l.external(callee.symbol)
	found.maybe = callee.maybe
	return found
}

func callFrame(callee origin, call *model.Value, in *frame) *frame {
	return &frame{function: callee.value.Block, call: call, caller: in, outer: callee.frame, self: callee.self}
}

// Origin implements model.Resolver.
func (l *linker) Origin(v *model.Value) model.Origin {
	found := l.origin(v, nil)
	if found.value.Is(model.Import) {
		found.value = nil
	}
	return model.Origin{Symbol: found.symbol, Value: found.value}
}

// Body implements model.Resolver.
func (l *linker) Body(call *model.Value) *model.Block {
	if !call.Is(model.Call) {
		return nil
	}
	if callee := l.callee(call, nil); callee.value.Is(model.Func) {
		return callee.value.Block
	}
	return nil
}

// Reached implements model.Resolver.
func (l *linker) Reached(call *model.Value) []model.Symbol {
	if body := l.Body(call); body != nil {
		return l.summary(body).reached
	}
	if callee := l.callee(call, nil); callee.named() {
		return []model.Symbol{callee.symbol}
	}
	return nil
}

// API implements model.Resolver.
func (l *linker) API(v *model.Value) *model.API {
	if !v.Is(model.Call) && !v.Is(model.Assign) {
		return noEffect
	}
	facts := l.facts(v)
	if facts.api != nil {
		return facts.api
	}
	facts.api = noEffect
	var api *model.API
	if v.Is(model.Call) {
		api = l.callRow(v)
	} else {
		api = l.assignmentRow(v)
	}
	if api != nil && api.Refine != nil {
		api = api.Refine(l, v)
	}
	if api != nil {
		facts.api = api
	}
	return facts.api
}

func (l *linker) callRow(call *model.Value) *model.API {
	callee := l.callee(call, nil)
	if callee.value.Is(model.Func) {
		return nil
	}
	if api := l.row(callee.symbol); api != nil {
		return api
	}
	if l.dialect.Guess != nil {
		return l.dialect.Guess(l, call)
	}
	return nil
}

func (l *linker) row(symbol model.Symbol) *model.API {
	if symbol == (model.Symbol{}) {
		return nil
	}
	api, ok := l.rows[symbol]
	if !ok {
		if api = helperRows[symbol]; api == nil {
			api = l.dialect.API(symbol)
		}
		l.rows[symbol] = api
	}
	return api
}

// assignmentRow looks up the target's name followed by "=". It names the target and does not
// follow it: what a variable holds is not what is written to.
func (l *linker) assignmentRow(assign *model.Value) *model.API {
	target := assign.X
	var symbol model.Symbol
	switch target.Kind {
	case model.Global:
		symbol.Name = target.Name
	case model.Member, model.Index:
		owner := l.origin(target.X, nil)
		if symbol = owner.symbol; !owner.named() && isProductsObject(target.X, owner.value) {
			symbol = model.Symbol{Module: model.ProductObjects, Name: target.X.Name}
		}
		if symbol == (model.Symbol{}) {
			return nil
		}
		name := target.Name
		if target.Is(model.Index) {
			name = l.Text(target.Arg(0))
		}
		if symbol.Name != "" {
			name = symbol.Name + "." + name
		}
		symbol.Name = name
	default:
		return nil
	}
	symbol = l.canonical(symbol)
	symbol.Name += "="
	return l.row(symbol)
}

// isProductsObject reports whether a name is imported from the code under test, and so outlives a test.
func isProductsObject(name, held *model.Value) bool {
	return name.Is(model.Ref) && name.Var.Only().Base().Is(model.Import) && (held.Is(model.Opaque) || held.Is(model.Record) && held.File().Product)
}
