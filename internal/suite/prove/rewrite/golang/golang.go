// Package golang rewrites Go tests.
package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/version"
	"path"
	"slices"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/tools/go/ast/astutil"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// Language is Go's.
type Language struct{}

// tree is a file's syntax, which the model does not keep.
type tree struct {
	*ast.File
	source *source.File
}

// parse takes what it can get of a file with errors, which the compiler will report.
func parse(file *source.File) tree {
	parsed, _ := parser.ParseFile(token.NewFileSet(), file.Path, file.Text, parser.SkipObjectResolution)
	return tree{parsed, file}
}

// offset relies on the file's being the first of its set.
func offset(pos token.Pos) uint32 { return uint32(pos) - 1 }

func spanOf(node ast.Node) source.Span {
	return source.Span{Lo: offset(node.Pos()), Hi: offset(node.End())}
}

func (t tree) text(node ast.Node) string { return t.source.Slice(spanOf(node)) }

// around returns the nodes that hold a span, innermost first.
func (t tree) around(span source.Span) []ast.Node {
	nodes, _ := astutil.PathEnclosingInterval(t.File, token.Pos(span.Lo+1), token.Pos(span.Hi+1))
	return nodes
}

// statementsFrom returns the statement of a block that holds a span, and those after it.
func (t tree) statementsFrom(span source.Span) []ast.Stmt {
	nodes := t.around(span)
	for i := 1; i < len(nodes); i++ {
		var list []ast.Stmt
		switch parent := nodes[i].(type) {
		case *ast.BlockStmt:
			list = parent.List
		case *ast.CaseClause:
			list = parent.Body
		case *ast.CommClause:
			list = parent.Body
		}
		switch nodes[i-1].(type) {
		case *ast.CaseClause, *ast.CommClause:
			continue
		}
		if at := slices.IndexFunc(list, func(statement ast.Stmt) bool { return statement == nodes[i-1] }); at >= 0 {
			return list[at:]
		}
	}
	return nil
}

// alone is statementsFrom for a value that is a whole statement, and nil for others.
func (t tree) alone(v *model.Value) []ast.Stmt {
	if statements := t.statementsFrom(v.Span); len(statements) > 0 && spanOf(statements[0]) == v.Span {
		return statements
	}
	return nil
}

// function returns the body of a test, and the name of its *testing.T, which is "" if it has none.
func (t tree) function(test *model.Block) (body *ast.BlockStmt, name string) {
	for _, node := range t.around(source.Span{Lo: test.Span.Hi - 1, Hi: test.Span.Hi}) {
		var signature *ast.FuncType
		switch function := node.(type) {
		case *ast.FuncDecl:
			signature, body = function.Type, function.Body
		case *ast.FuncLit:
			signature, body = function.Type, function.Body
		default:
			continue
		}
		if list := signature.Params.List; len(list) == 1 && len(list[0].Names) == 1 && list[0].Names[0].Name != "_" && t.text(list[0].Type) == "*testing.T" {
			name = list[0].Names[0].Name
		}
		break
	}
	return body, name
}

// rewriter proposes the changes to one file.
type rewriter struct {
	*rewrite.File
	tree     tree
	module   *modfile.File
	declared func() declarations
}

func (Language) Propose(file *rewrite.File) {
	r := &rewriter{File: file, tree: parse(file.Source), module: &modfile.File{}}
	r.declared = sync.OnceValue(r.readPackage)
	manifest := file.Outside.Upward(path.Dir(file.Path()), "go.mod")
	if module, err := modfile.ParseLax(manifest, []byte(file.Outside.Text(manifest)), nil); err == nil {
		r.module = module
	}
	for _, sleeper := range file.Sleepers() {
		r.virtualTime(sleeper)
	}
	for _, w := range file.Waits {
		if w.Finding != nil {
			change, refusal := r.poll(w)
			file.Offer(change, refusal, w.Finding)
		}
	}
	file.Each("flaky/wall-clock", model.Clock, r.freeze)
	file.Each("flaky/unseeded-random", model.Random, r.seed)
	file.Each("flaky/leaked-state", model.SetGlobal, r.restore)
	file.Each("flaky/fixed-port", model.Listen, r.freePort)
	file.Each("flaky/external-io", model.WriteFile, r.temporaryFolder)
}

// allows reports whether go.mod asks for a version of Go.
func (r *rewriter) allows(wanted string) bool {
	return r.module.Go != nil && version.Compare("go"+r.module.Go.Version, "go"+wanted) >= 0
}

func (r *rewriter) indent(node ast.Node) string { return rewrite.Indent(r.Source, offset(node.Pos())) }
