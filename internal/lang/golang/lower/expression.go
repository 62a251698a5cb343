package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
)

// collect lowers expressions onto the stack, and returns where they start.
func (l *lowerer) collect(list []ast.Expr, lower func(ast.Expr) *model.Value) int {
	from := len(l.stack)
	for _, expr := range list {
		value := lower(expr)
		l.stack = append(l.stack, value)
	}
	return from
}

// take pops the stack. The result is valid until the next push.
func (l *lowerer) take(from int) []*model.Value {
	values := l.stack[from:]
	l.stack = l.stack[:from]
	return values
}

func (l *lowerer) expression(expr ast.Expr) *model.Value {
	switch e := expr.(type) {
	case nil:
		return nil
	case *ast.Ident:
		return l.ident(e)
	case *ast.BasicLit:
		return l.literal(e)
	case *ast.SelectorExpr:
		return l.selector(e)
	case *ast.CallExpr:
		return l.call(e)
	case *ast.CompositeLit:
		return l.composite(e, e.Type)
	case *ast.FuncLit:
		return l.function(e, nil, e.Type, e.Body)
	case *ast.ParenExpr:
		return l.expression(e.X)
	case *ast.BinaryExpr:
		return l.binary(e)
	case *ast.UnaryExpr:
		return l.unary(e)
	case *ast.StarExpr:
		return l.Member(l.expression(e.X), "*", l.span(e))
	case *ast.IndexExpr:
		owner := l.expression(e.X)
		return l.Compose(model.Index, "", owner, []*model.Value{l.expression(e.Index)}, l.span(e))
	case *ast.IndexListExpr:
		return l.expression(e.X)
	case *ast.SliceExpr:
		return l.Compose(model.Opaque, "", nil, l.take(l.collect([]ast.Expr{e.X, e.Low, e.High, e.Max}, l.expression)), l.span(e))
	case *ast.TypeAssertExpr:
		return l.Compose(model.Opaque, "", l.expression(e.X), nil, l.span(e))
	case *ast.MapType:
		return l.Named(model.Global, MapType, l.span(e))
	case *ast.ArrayType, *ast.ChanType, *ast.FuncType, *ast.InterfaceType, *ast.StructType:
		return l.Named(model.Global, OtherType, l.span(e))
	}
	return l.New(model.Opaque, l.span(expr))
}

func (l *lowerer) ident(name *ast.Ident) *model.Value {
	span := l.span(name)
	if variable := l.Lookup(name.Name); variable != nil {
		return l.Ref(variable, span)
	}
	switch name.Name {
	case "nil":
		return l.New(model.Null, span)
	case "true":
		return l.Numeric(model.Bool, 1, span)
	case "false":
		return l.Numeric(model.Bool, 0, span)
	}
	if types.Universe.Lookup(name.Name) != nil {
		return l.Named(model.Global, name.Name, span)
	}
	if l.dotTime && timeUnit(name.Name) != 0 {
		return l.Numeric(model.Number, float64(timeUnit(name.Name)), span)
	}
	return l.Member(l.own, name.Name, span)
}

func (l *lowerer) selector(e *ast.SelectorExpr) *model.Value {
	if qualifier, ok := e.X.(*ast.Ident); ok {
		if module := l.imports[qualifier.Name]; module != nil && l.Lookup(qualifier.Name) == nil {
			if unit := timeUnit(e.Sel.Name); unit != 0 && module.Name == "time" {
				return l.Numeric(model.Number, float64(unit), l.span(e))
			}
			return l.Member(module, e.Sel.Name, l.span(e))
		}
	}
	return l.Member(l.expression(e.X), e.Sel.Name, l.span(e))
}

func timeUnit(name string) time.Duration {
	switch name {
	case "Nanosecond":
		return time.Nanosecond
	case "Microsecond":
		return time.Microsecond
	case "Millisecond":
		return time.Millisecond
	case "Second":
		return time.Second
	case "Minute":
		return time.Minute
	case "Hour":
		return time.Hour
	}
	return 0
}

func (l *lowerer) literal(e *ast.BasicLit) *model.Value {
	span := l.span(e)
	switch e.Kind {
	case token.STRING:
		return l.Named(model.String, unquote(e.Value), span)
	case token.INT:
		if number, err := strconv.ParseInt(e.Value, 0, 53); err == nil { // more bits would be rounded
			return l.Numeric(model.Number, float64(number), span)
		}
	case token.FLOAT:
		if number, err := strconv.ParseFloat(e.Value, 64); err == nil {
			return l.Numeric(model.Number, number, span)
		}
	}
	return l.New(model.Opaque, span)
}

func unquote(quoted string) string {
	if len(quoted) >= 2 && (quoted[0] == '`' || strings.IndexByte(quoted, '\\') < 0) {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := strconv.Unquote(quoted) // a bad one is a syntax error, which is reported
	return text
}

func (l *lowerer) call(e *ast.CallExpr) *model.Value {
	callee := l.expression(e.Fun)
	if callee.Is(model.Index) && (callee.X.Var.Only().Is(model.Func) || callee.X.Is(model.Member) && callee.X.X.Is(model.Import)) {
		callee = callee.X // type arguments
	}
	args := l.take(l.collect(e.Args, l.expression))
	if callee.Is(model.Global) && callee.Name == "panic" && len(args) == 1 {
		return l.Wrap(model.Throw, args[0], l.span(e))
	}
	l.lastCall = l.Call(callee, args, l.span(e))
	return l.lastCall
}

func (l *lowerer) binary(e *ast.BinaryExpr) *model.Value {
	// The span comes from the operands: asking each node of a long chain for its start is quadratic.
	left, right := l.expression(e.X), l.expression(e.Y)
	span := source.Span{Lo: left.Span.Lo, Hi: max(left.Span.Lo, l.span(e.Y).Hi)}
	if _, chained := e.X.(*ast.BinaryExpr); !chained {
		span.Lo = min(span.Lo, l.span(e.X).Lo)
	}
	return l.Compose(model.Op, e.Op.String(), nil, []*model.Value{left, right}, span)
}

func (l *lowerer) unary(e *ast.UnaryExpr) *model.Value {
	if e.Op != token.AND {
		return l.operation(e.Op.String(), l.span(e), e.X)
	}
	operand := l.expression(e.X)
	if operand.Is(model.Ref) && len(operand.Var.Writes) == 0 {
		operand.Var.Bind(nil) // anything can be written through the pointer
	}
	return operand
}

func (l *lowerer) operation(operator string, span source.Span, operands ...ast.Expr) *model.Value {
	return l.Compose(model.Op, operator, nil, l.take(l.collect(operands, l.expression)), span)
}

// composite lowers a literal whose type may be left to the literal around it.
func (l *lowerer) composite(e *ast.CompositeLit, kind ast.Expr) *model.Value {
	var elementKind ast.Expr
	list, isList := kind.(*ast.ArrayType)
	table, isMap := kind.(*ast.MapType)
	if isList {
		elementKind = list.Elt
	} else if isMap {
		elementKind = table.Value
	}
	element := func(value ast.Expr) *model.Value {
		if inner, ok := value.(*ast.CompositeLit); ok && inner.Type == nil {
			return l.composite(inner, elementKind)
		}
		return l.stored(value)
	}
	fields, index := fieldNames(e, kind), -1
	from := l.collect(e.Elts, func(part ast.Expr) *model.Value {
		pair, ok := part.(*ast.KeyValueExpr)
		if index++; !ok && index < len(fields) {
			return l.Compose(model.Field, fields[index], element(part), nil, l.span(part))
		} else if !ok {
			return element(part)
		}
		if name, ok := pair.Key.(*ast.Ident); ok && !isMap {
			return l.Compose(model.Field, name.Name, element(pair.Value), nil, l.span(pair))
		}
		key := l.expression(pair.Key)
		return l.Compose(model.Field, "", element(pair.Value), []*model.Value{key}, l.span(pair))
	})
	if isList {
		return l.Compose(model.List, "", nil, l.take(from), l.span(e))
	}
	return l.Compose(model.Record, "", l.typeName(kind), l.take(from), l.span(e))
}
