package golang

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// stops returns the edits that close what a test makes with the package's functions and leaves open,
// since a bubble ends only when its goroutines have.
func (r *rewriter) stops(test *model.Block) (edits []rewrite.Edit) {
	body, _ := r.tree.function(test)
	for i, statement := range body.List {
		made := asRead(statement)
		if made == nil || made.Tok != token.DEFINE {
			continue
		}
		name := r.tree.text(made.Lhs[0])
		method := r.declared().stopperOf(made.Rhs[0])
		if method == "" || name == "_" || strings.Contains(r.tree.text(body), "defer "+name+"."+method+"(") {
			continue
		}
		if len(made.Lhs) > 1 && i+1 < len(body.List) && strings.Contains(r.tree.text(body.List[i+1]), r.tree.text(made.Lhs[len(made.Lhs)-1])) {
			statement = body.List[i+1] // it checks the error
		}
		edits = append(edits, rewrite.Insert(rewrite.WithRemark(r.Source, spanOf(statement)).Hi, "\n\t"+r.indent(statement)+"defer "+name+"."+method+"()"))
	}
	return edits
}

// stopperOf returns the method that stops what a call of one of the package's functions gives, or "".
func (d declarations) stopperOf(expression ast.Expr) string {
	call, isCall := expression.(*ast.CallExpr)
	if !isCall || len(d.code[baseName(call.Fun)]) != 1 {
		return ""
	}
	maker, isFunction := d.code[baseName(call.Fun)][0].(*ast.FuncDecl)
	if !isFunction || maker.Type.Results.NumFields() == 0 {
		return ""
	}
	for _, name := range []string{"Close", "Stop", "Shutdown"} {
		for _, node := range d.code["."+name] {
			if method := node.(*ast.FuncDecl); method.Type.Params.NumFields() == 0 && method.Recv.NumFields() == 1 &&
				baseName(method.Recv.List[0].Type) == baseName(maker.Type.Results.List[0].Type) {
				return name
			}
		}
	}
	return ""
}

// baseName returns the name of a function or type, without its package, star or type arguments.
func baseName(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.StarExpr:
		return baseName(e.X)
	case *ast.IndexExpr:
		return baseName(e.X)
	case *ast.IndexListExpr:
		return baseName(e.X)
	}
	return ""
}
