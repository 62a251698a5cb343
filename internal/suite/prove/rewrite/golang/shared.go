package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"path"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
)

// Through some things a test in a bubble can depend on real time: a worker that an earlier test has started, or a
// moment on the real clock. A trial shows neither if the test checks that nothing happens. This file finds them by name.

// declarations holds a package's by name. That of a method starts with a dot.
type declarations struct {
	name   string
	code   map[string][]ast.Node
	shared map[string]string // what it is, in words
}

var (
	handsOver = lazy.Regexp(`\bchan\b|\bsync\.(Once|Cond)|\btime\.(Now\(|Timer|Ticker|AfterFunc)`)
	// holdsObject knows a variable of one of the package's own types, or from one of its functions.
	holdsObject = lazy.Regexp(`^\w+\s+(\*?\w+$|=\s*(&?\w+\{|\w+\())`)
	works       = lazy.Regexp(`(?m)^\s*go |\btime\.AfterFunc\(`)
	basicType   = lazy.Regexp(`\s(=\s*)?(bool|string|error|byte|rune|u?int\d*|float\d+|func|make)\b`)
)

func (r *rewriter) readPackage() declarations {
	all := declarations{strings.TrimSuffix(r.tree.Name.Name, "_test"), map[string][]ast.Node{}, map[string]string{".ModTime": "the time of a file"}}
	folder, objects, hasWorkers := path.Dir(r.Path()), map[string]string{}, false
	for _, entry := range r.Outside.List(folder) {
		file := path.Join(folder, entry.Name)
		if !strings.HasSuffix(file, ".go") {
			continue
		}
		parsed := parse(&source.File{Path: file, Text: r.Outside.Text(file)})
		hasWorkers = hasWorkers || works().MatchString(parsed.source.Text)
		for _, declaration := range parsed.Decls {
			all.add(parsed, declaration, objects)
		}
	}
	if hasWorkers {
		maps.Copy(all.shared, objects)
	}
	return all
}

func (d declarations) add(file tree, declaration ast.Decl, objects map[string]string) {
	switch declaration := declaration.(type) {
	case *ast.FuncDecl:
		name := declaration.Name.Name
		if declaration.Recv != nil {
			name = "." + name
		}
		d.code[name] = append(d.code[name], declaration)
	case *ast.GenDecl:
		for _, spec := range declaration.Specs {
			variable, isValue := spec.(*ast.ValueSpec)
			if !isValue || declaration.Tok != token.VAR {
				continue
			}
			name, text := variable.Names[0].Name, file.text(spec)
			what := fmt.Sprintf("what stands behind `%s` in %s", name, file.source.Path)
			if d.code[name] = append(d.code[name], spec); handsOver().MatchString(text) && !strings.Contains(text, "= func(") {
				d.shared[name] = what
			} else if holdsObject().MatchString(text) && !basicType().MatchString(text) {
				objects[name] = what
			}
		}
	}
}

// sharedBy names the first such thing that some code can reach, or is "".
func (d declarations) sharedBy(code ast.Node) (found string) {
	seen, queue := map[string]bool{}, []ast.Node{code}
	meet := func(name string) {
		if !seen[name] && found == "" {
			seen[name], found, queue = true, d.shared[name], append(queue, d.code[name]...)
		}
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil {
				ast.Inspect(node.Body, visit)
			}
			return false
		case *ast.SelectorExpr:
			if owner, isName := node.X.(*ast.Ident); isName && owner.Name == d.name {
				meet(node.Sel.Name)
			}
			meet("." + node.Sel.Name)
			ast.Inspect(node.X, visit)
			return false
		case *ast.Ident:
			meet(node.Name)
		}
		return true
	}
	for ; len(queue) > 0 && found == ""; queue = queue[1:] {
		ast.Inspect(queue[0], visit)
	}
	return found
}
