package lower

import (
	"go/ast"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
)

// bare strips what does not change a type's methods: pointers, parentheses and type arguments.
func bare(kind ast.Expr) ast.Expr {
	for {
		switch wrapper := kind.(type) {
		case *ast.StarExpr:
			kind = wrapper.X
		case *ast.ParenExpr:
			kind = wrapper.X
		case *ast.IndexExpr:
			kind = wrapper.X
		case *ast.IndexListExpr:
			kind = wrapper.X
		default:
			return kind
		}
	}
}

// lastName returns T for T and for pkg.T, or else "".
func lastName(kind ast.Expr) string {
	switch kind := bare(kind).(type) {
	case *ast.Ident:
		return kind.Name
	case *ast.SelectorExpr:
		return kind.Sel.Name
	}
	return ""
}

// typeName returns an expression for a named type or a map, and nil for any other type.
func (l *lowerer) typeName(kind ast.Expr) *model.Value {
	switch kind := bare(kind).(type) {
	case *ast.Ident:
		if name := l.ident(kind); !name.Is(model.Global) {
			return name
		}
	case *ast.SelectorExpr:
		return l.selector(kind)
	case *ast.MapType:
		return l.Named(model.Global, MapType, l.span(kind))
	}
	return nil
}

func (l *lowerer) typeSpec(spec *ast.TypeSpec) *model.Value {
	if spec.Assign.IsValid() {
		return l.typeName(spec.Type)
	}
	class := l.Open(model.ClassBody, l.span(spec))
	class.Name, class.NameSpan = spec.Name.Name, l.span(spec.Name)
	class.Bases = []*model.Value{l.Named(model.Import, l.own.Name+":"+class.Name, source.Span{})}
	switch kind := spec.Type.(type) {
	case *ast.StructType:
		for _, field := range kind.Fields.List {
			l.field(class, field)
		}
	case *ast.InterfaceType:
		for _, method := range kind.Methods.List {
			if len(method.Names) == 0 {
				l.field(class, method)
			}
		}
	case *ast.MapType:
		class.Marks |= model.Unordered
	}
	return l.Close()
}

func (l *lowerer) field(class *model.Block, field *ast.Field) {
	kind := l.typeName(field.Type)
	for _, name := range field.Names {
		l.FieldOf(class, name.Name, l.span(name)).Type = kind
	}
	if len(field.Names) == 0 && kind != nil {
		l.FieldOf(class, kind.Name, kind.Span).Type = kind
		class.Bases = append(class.Bases, kind)
	}
}

// fieldNames names the values of a literal that lists them in the order of a struct type in sight.
func fieldNames(literal *ast.CompositeLit, kind ast.Expr) (names []string) {
	structure, ok := bare(kind).(*ast.StructType)
	if !ok || len(literal.Elts) == 0 {
		return nil
	}
	if _, keyed := literal.Elts[0].(*ast.KeyValueExpr); keyed {
		return nil
	}
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
		if len(field.Names) == 0 {
			names = append(names, lastName(field.Type))
		}
	}
	return names
}
