package lower

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"strings"

	"github.com/testvet/testvet/internal/base/source"
)

// Unit is parsed Go: a whole file, or one declaration of it.
type Unit struct {
	Source *source.File
	Syntax *ast.File
	Zero   token.Pos   // the position of the source's first byte
	Info   *types.Info // names the imports at least; a typed driver's has the types of expressions too
	Errors []source.Span

	Fset    *token.FileSet
	Package *types.Package
}

// Parse parses a file, and checks its imports against stubs. The code itself is not type-checked:
// that takes thrice as long as parsing and, without the imports, finds little that the model does not.
func Parse(src *source.File) Unit {
	unit := parse(src, src.Text, parser.AllErrors|parser.ParseComments)
	unit.checkImports()
	return unit
}

// ParseHeader is Parse for the package clause and the imports alone.
func ParseHeader(src *source.File, end uint32) Unit {
	unit := parse(src, src.Text[:end], parser.ImportsOnly)
	unit.checkImports()
	return unit
}

// Declaration parses one declaration of the file whose header u is.
func (u Unit) Declaration(span source.Span) Unit {
	const clause = "package p;"
	unit := parse(u.Source, clause+u.Source.Slice(span), 0)
	unit.Zero += token.Pos(len(clause)) - token.Pos(span.Lo)
	unit.Syntax.Name, unit.Syntax.Imports, unit.Info = u.Syntax.Name, u.Syntax.Imports, u.Info
	return unit
}

func parse(src *source.File, text string, mode parser.Mode) Unit {
	fset := token.NewFileSet()
	unit := Unit{Source: src, Fset: fset, Zero: token.Pos(fset.Base())}
	var err error
	unit.Syntax, err = parser.ParseFile(fset, src.Path, text, mode|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, problem := range list {
			// A legacy encoding in a string or comment leaves the tree as it is.
			if at := uint32(problem.Pos.Offset); !strings.HasPrefix(problem.Msg, "illegal UTF-8") {
				unit.Errors = append(unit.Errors, source.Span{Lo: at, Hi: at})
			}
		}
		unit.closeBodies()
	}
	return unit
}

// closeBodies lets a function whose closing brace was lost reach the end of the file, and so hold the error.
func (u *Unit) closeBodies() {
	for _, decl := range u.Syntax.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Body != nil && !function.Body.Rbrace.IsValid() {
			function.Body.Rbrace = u.Syntax.FileEnd - 1
		}
	}
}

func (u *Unit) checkImports() {
	header := *u.Syntax
	header.Decls = nil
	for _, decl := range u.Syntax.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			header.Decls = append(header.Decls, decl)
		}
	}
	u.Info = &types.Info{Defs: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{}}
	config := types.Config{Importer: stubs{}, IgnoreFuncBodies: true, Error: func(error) {}}
	u.Package, _ = config.Check(header.Name.Name, u.Fset, []*ast.File{&header}, u.Info) // a bad import is left out
}

// stubs imports every path as an empty package, so that nothing has to be downloaded or compiled.
type stubs struct{}

func (stubs) Import(path string) (*types.Package, error) {
	stub := types.NewPackage(path, usualName(path))
	stub.MarkComplete()
	return stub, nil
}

// usualName guesses a package's name from its path: "go-cmp", "yaml.v3" and "rand/v2" are cmp, yaml and rand.
func usualName(path string) string {
	parts := strings.Split(path, "/")
	name := parts[len(parts)-1]
	// Kubernetes has packages named v1, but no module's path ends in it.
	if len(parts) > 1 && len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && name != "v1" {
		name = parts[len(parts)-2]
	}
	name = strings.TrimPrefix(name, "go-")
	if end := strings.IndexAny(name, ".-"); end > 0 {
		name = name[:end]
	}
	return name
}
