package lower

import (
	"go/ast"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
)

// assign returns the first value, or nil.
func (l *lowerer) assign(targets []ast.Expr, operator string, values []ast.Expr, span source.Span) *model.Value {
	from := l.collect(values, l.stored)
	if len(targets) == len(values) {
		for i, target := range targets {
			l.Assign(l.target(target, operator), operator, l.stack[from+i], span)
		}
	} else if len(values) > 0 {
		// Of several results the first is the call's value, and the rest are mostly errors.
		pattern := l.collect(targets, func(target ast.Expr) *model.Value { return l.target(target, operator) })
		l.Takes(l.stack[pattern], l.stack[from])
		list := l.Compose(model.List, "", nil, l.take(pattern), l.between(targets[0].Pos(), targets[len(targets)-1].End()))
		l.Assign(list, operator, l.stack[from], span)
	}
	if lowered := l.take(from); len(lowered) > 0 {
		return lowered[0]
	}
	return nil
}

// target lowers what is assigned to. A path that starts at a variable of another file or package
// becomes one member, such as "Config.Port", so that the write has a name whatever the variable holds.
func (l *lowerer) target(target ast.Expr, operator string) *model.Value {
	if name, ok := target.(*ast.Ident); ok && name.Name == "_" {
		return l.New(model.Opaque, l.span(name))
	} else if ok && operator == model.Define {
		return l.Ref(l.declare(name), l.span(name))
	}
	value := l.expression(target)
	if value.Is(model.Index) && value.Arg(0).Is(model.String) && value.Base().Is(model.Import) {
		value = l.Member(value.X, value.Arg(0).Name, value.Span)
	}
	for value.Is(model.Member) && value.X.Is(model.Member) && value.X.Base().Is(model.Import) {
		value = l.Member(value.X.X, value.X.Name+"."+value.Name, value.Span)
	}
	return value
}

// stored lowers a value that is kept for later. Whoever holds a test's T, or one of its methods,
// can fail the test where that cannot be seen.
func (l *lowerer) stored(expr ast.Expr) *model.Value {
	value := l.expression(expr)
	if holder := value; value != nil {
		if value.Is(model.Member) {
			holder = value.X
		}
		if holder.Is(model.Ref) && holder.Var.Type.Is(model.Member) && holder.Var.Type.X.Is(model.Import) && holder.Var.Type.X.Name == "testing" {
			l.Call(l.Named(model.Global, Escape, value.Span), nil, value.Span)
		}
	}
	return value
}
