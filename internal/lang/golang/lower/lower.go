// Package lower turns Go into the test model, from a file's own bytes alone.
//
// A name that the file does not declare becomes a member of an import of the file's own package.
// A type becomes a class whose first base is an import of its methods, which may be in any file.
package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
)

// The names of the globals that stand for what Go has no name for.
const (
	MapType   = "map"
	OtherType = "type"    // any other type literal
	Escape    = "escape!" // called where a test's T is stored, so that unseen code can fail the test
	Post      = "post!"   // called on a send
	Drain     = "drain!"  // called on a channel from which a statement receives and keeps nothing
)

// The names of operators.
const (
	Receive = "<-"
	Send    = "send"
	Race    = "select" // a receive that is one of several cases of a select
)

// OwnPackage splits the module name of an import of the file's own package, or of one type's methods.
func OwnPackage(module string) (name, receiver string, ok bool) {
	if module, ok = strings.CutPrefix(module, ":"); ok {
		name, receiver, _ = strings.Cut(module, ":")
	}
	return name, receiver, ok
}

type lowerer struct {
	*model.Builder
	unit     Unit
	own      *model.Value            // the import of the file's own package
	imports  map[string]*model.Value // by the name that the file uses
	stack    []*model.Value          // operands being collected, so that no list is allocated twice
	lastCall *model.Value
	dotTime  bool // the file imports time with a dot
	inCase   bool // a plain break would end a case, not a loop
}

// File lowers a unit. The first of its Imports is its own package, and its ReExports are its dot
// imports. Its Exports are its package-level names, with methods as "Type.Method".
func File(unit Unit) *model.File {
	l := &lowerer{Builder: model.NewBuilder(unit.Source, model.Go, nil), unit: unit, imports: map[string]*model.Value{}}
	l.File.Unparsed = unit.Errors
	for _, group := range unit.Syntax.Comments {
		for _, comment := range group.List {
			l.File.Comments = append(l.File.Comments, l.span(comment))
		}
	}
	l.own = l.Named(model.Import, ":"+unit.Syntax.Name.Name, source.Span{})
	for _, spec := range unit.Syntax.Imports {
		l.importSpec(spec)
	}
	for _, decl := range unit.Syntax.Decls {
		l.announce(decl)
	}
	for _, decl := range unit.Syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			l.funcDecl(decl)
		case *ast.GenDecl:
			l.genDecl(decl)
		}
	}
	return l.Finish()
}

func (l *lowerer) importSpec(spec *ast.ImportSpec) {
	name := l.unit.Info.PkgNameOf(spec)
	if name == nil {
		return
	}
	module := l.Named(model.Import, unquote(spec.Path.Value), source.Span{})
	if name.Name() == "." {
		l.File.ReExports = append(l.File.ReExports, module)
		l.dotTime = l.dotTime || module.Name == "time"
	}
	l.imports[name.Name()] = module
}

// announce declares package-level names, which can be used above their declarations.
func (l *lowerer) announce(decl ast.Decl) {
	export := func(name *ast.Ident) {
		if name.Name != "_" && name.Name != "init" {
			use := l.Named(model.Ref, name.Name, l.span(name))
			use.Var, l.File.Exports[name.Name] = l.declare(name), use
		}
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			export(decl.Name)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				export(spec.Name)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					export(name)
				}
			}
		}
	}
}

func (l *lowerer) genDecl(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			l.declare(spec.Name).Bind(l.typeSpec(spec))
		case *ast.ValueSpec:
			l.valueSpec(spec)
		}
	}
}

func (l *lowerer) valueSpec(spec *ast.ValueSpec) {
	kind := l.typeName(spec.Type)
	if len(spec.Values) > 0 {
		targets := make([]ast.Expr, len(spec.Names))
		for i, name := range spec.Names {
			targets[i] = name
		}
		l.assign(targets, model.Define, spec.Values, l.span(spec))
	}
	for _, name := range spec.Names {
		variable := l.declare(name)
		if variable.Type = kind; len(spec.Values) == 0 {
			variable.Bind(nil) // the zero value, so that a later write is not taken for the only one
		}
	}
}

func (l *lowerer) declare(name *ast.Ident) *model.Var { return l.Declare(name.Name, l.span(name)) }

// span clamps, because the nodes around a syntax error can end past the text or nowhere.
func (l *lowerer) span(node ast.Node) source.Span { return l.between(node.Pos(), node.End()) }

func (l *lowerer) between(from, to token.Pos) source.Span {
	size := token.Pos(len(l.unit.Source.Text))
	lo := min(max(from-l.unit.Zero, 0), size)
	return source.Span{Lo: uint32(lo), Hi: uint32(min(max(to-l.unit.Zero, lo), size))}
}

// typedAsMap reports whether a typed driver knows an expression to be a map.
func (l *lowerer) typedAsMap(expr ast.Expr) bool {
	kind := l.unit.Info.Types[expr].Type
	if kind == nil {
		return false
	}
	_, isMap := kind.Underlying().(*types.Map)
	return isMap
}
