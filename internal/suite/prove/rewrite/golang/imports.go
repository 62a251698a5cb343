package golang

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// Complete adds imports in their place among the standard library's, and removes those and the helpers that fell out of use.
func (Language) Complete(before, after *model.File, needs []rewrite.Need) (edits []rewrite.Edit) {
	old, now := parse(before.Source), parse(after.Source)
	was, is := namesIn(old.File), namesIn(now.File)
	for _, declaration := range now.Decls {
		function, isFunction := declaration.(*ast.FuncDecl)
		if !isFunction || function.Recv != nil || function.Name.IsExported() {
			continue
		}
		if name := function.Name.Name; is[name] == 1 && was[name] > 1 && !isUsedBeside(after, name) {
			edits = append(edits, rewrite.Delete(after.Source, rewrite.WithComments(after.Source, spanOf(function))))
			for name, count := range namesIn(function) {
				is[name] -= count
			}
		}
	}
	have := map[string]bool{}
	for _, spec := range now.Imports {
		module, _ := strconv.Unquote(spec.Path.Value)
		if have[module] = spec.Name == nil; spec.Name == nil && is[path.Base(module)] == 0 && was[path.Base(module)] > 0 {
			edits = append(edits, rewrite.Delete(after.Source, spanOf(spec)))
		}
	}
	slices.SortFunc(needs, func(a, b rewrite.Need) int { return strings.Compare(a.Module, b.Module) })
	var missing []string
	for _, need := range slices.Compact(needs) {
		if !have[need.Module] && is[path.Base(need.Module)] > 0 {
			missing = append(missing, strconv.Quote(need.Module))
		}
	}
	return append(edits, now.importing(missing)...)
}

func (t tree) importing(modules []string) (edits []rewrite.Edit) {
	if len(modules) == 0 || len(t.Imports) == 0 {
		return nil
	}
	imports := t.Decls[0].(*ast.GenDecl)
	if imports.Lparen == token.NoPos {
		modules = append(modules, t.text(imports.Specs[0]))
		slices.Sort(modules)
		return []rewrite.Edit{{Span: spanOf(imports), Text: "import (\n\t" + strings.Join(modules, "\n\t") + "\n)"}}
	}
	for _, module := range modules {
		after := offset(imports.Lparen) + 1
		for _, spec := range imports.Specs {
			quoted := spec.(*ast.ImportSpec).Path.Value
			if first, _, _ := strings.Cut(quoted, "/"); !strings.Contains(first, ".") && quoted < module {
				after = rewrite.WithRemark(t.source, spanOf(spec)).Hi
			}
		}
		edits = append(edits, rewrite.Insert(after, "\n\t"+module))
	}
	return edits
}

// namesIn counts the names in code, but for those of fields and methods.
func namesIn(root ast.Node) map[string]int {
	names := map[string]int{}
	for node := range ast.Preorder(root) {
		switch node := node.(type) {
		case *ast.Ident:
			names[node.Name]++
		case *ast.SelectorExpr:
			names[node.Sel.Name]--
		}
	}
	return names
}

func isUsedBeside(file *model.File, name string) bool {
	folder := path.Dir(file.Path())
	for _, entry := range file.Outside.List(folder) {
		if other := path.Join(folder, entry.Name); other != file.Path() && strings.HasSuffix(other, ".go") && strings.Contains(file.Outside.Text(other), name) {
			return true
		}
	}
	return false
}
