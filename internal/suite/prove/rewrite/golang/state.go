package golang

import (
	"fmt"
	"go/ast"
	"net"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// own returns the test in whose own code an event is, with its body and the name of its *testing.T.
func (r *rewriter) own(event *model.Event) (test *model.Block, body *ast.BlockStmt, t string) {
	if test = event.In.Owner(); test.Role == model.Test && event.Site == event.At {
		body, t = r.tree.function(test)
	}
	return test, body, t
}

// first returns the edit that makes a line the first of a body.
func (r *rewriter) first(body *ast.BlockStmt, line string) rewrite.Edit {
	return rewrite.Insert(rewrite.WithRemark(r.Source, source.Span{Hi: offset(body.Lbrace) + 1}).Hi, "\n"+r.indent(body.List[0])+line)
}

// qualifier returns the name by which a call of a package's function names the package, or "".
func qualifier(call *model.Value) string {
	if !call.Receiver().Is(model.Import) {
		return ""
	}
	return strings.TrimSuffix(call.X.Source(), "."+call.CalleeName())
}

// seed gives the test a generator of its own, for all its draws.
func (r *rewriter) seed(draw *model.Event) (*rewrite.Change, string) {
	test, body, t := r.own(draw)
	module := r.Origin(draw.At.X).Symbol.Module
	if t == "" || !strings.HasPrefix(module, "math/rand") || qualifier(draw.At) == "" {
		return nil, "only a test's own draws from math/rand are seeded"
	}
	name, random := rewrite.FreeName(r.File.File, "rng"), qualifier(draw.At)
	generator := random + ".NewSource(1)"
	if slices.ContainsFunc(r.tree.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"math/rand/v2"` }) {
		generator = random + ".NewPCG(1, 2)"
	}
	change := &rewrite.Change{Title: "Draw from a seeded generator", Edits: []rewrite.Edit{r.first(body, fmt.Sprintf("%s := %s.New(%s)", name, random, generator))}}
	for other := range test.With(model.Random) {
		if other.Site == other.At && qualifier(other.At) == random && other.In.Func() == test {
			change.Edits = append(change.Edits, rewrite.Edit{Span: other.At.X.Span, Text: name + "." + other.At.CalleeName()})
		}
	}
	if len(change.Edits) == 1 {
		return nil, "the draw is in a callback, which may share a generator with other goroutines"
	}
	return change, ""
}

func (r *rewriter) restore(set *model.Event) (*rewrite.Change, string) {
	_, _, t := r.own(set)
	statements := r.tree.statementsFrom(set.At.Span)
	if t == "" || len(statements) == 0 || !r.allows("1.14") {
		return nil, ""
	}
	isAlone, indent := r.tree.alone(set.At) != nil, "\n"+r.indent(statements[0])
	saving := func(what, read, write string) (*rewrite.Change, string) {
		old := rewrite.FreeName(r.File.File, "old"+strings.ToUpper(what[:1])+what[1:])
		text := fmt.Sprintf("%s := %s%s%s.Cleanup(func() { %s })%[3]s", old, read, indent, t, fmt.Sprintf(write, old))
		return &rewrite.Change{Title: "Put the old value back in `Cleanup`", Edits: []rewrite.Edit{rewrite.Insert(offset(statements[0].Pos()), text)}}, ""
	}
	symbol := r.Origin(set.At.X).Symbol
	getters := map[model.Symbol]string{
		{Module: "log", Name: "SetOutput"}: "Writer", {Module: "log", Name: "SetFlags"}: "Flags", {Module: "log", Name: "SetPrefix"}: "Prefix",
		{Module: "log/slog", Name: "SetDefault"}: "Default",
	}
	switch target := set.At.X; {
	case set.At.Is(model.Assign) && isAlone && target.Name != "" && !target.Is(model.Index):
		return saving(target.Name, target.Source(), target.Source()+" = %s")
	case getters[symbol] != "" && qualifier(set.At) != "":
		return saving(getters[symbol], qualifier(set.At)+"."+getters[symbol]+"()", target.Source()+"(%s)")
	case symbol == model.Symbol{Module: "os", Name: "Chdir"} && isAlone && r.allows("1.24"):
		return &rewrite.Change{Title: "Use `Chdir` of the test, which goes back", Edits: []rewrite.Edit{{Span: target.Span, Text: t + ".Chdir"}}}, ""
	}
	return nil, ""
}

// freePort lets the system pick the port, and asks the listener for it wherever the test wrote the address.
func (r *rewriter) freePort(listen *model.Event) (*rewrite.Change, string) {
	_, body, t := r.own(listen)
	address, holder := listen.At.Arg(1), listen.At.Parent
	host, port, err := net.SplitHostPort(listen.Text)
	if t == "" || err != nil || !address.Is(model.String) || r.Origin(listen.At.X).Symbol != (model.Symbol{Module: "net", Name: "Listen"}) || !holder.Is(model.Assign) || holder.X.Arg(0) == nil {
		return nil, "only a `net.Listen` with the address written out, in the test itself, is rewritten"
	}
	change := &rewrite.Change{Title: "Listen on a free port", Edits: []rewrite.Edit{{Span: address.Span, Text: strconv.Quote(net.JoinHostPort(host, "0"))}}}
	for node := range ast.Preorder(body) {
		literal, isLiteral := node.(*ast.BasicLit)
		if !isLiteral || spanOf(literal) == address.Span || !strings.Contains(literal.Value, port) {
			continue
		}
		text, _ := strconv.Unquote(literal.Value)
		head, tail, found := strings.Cut(strings.Replace(text, "localhost:", "127.0.0.1:", 1), "127.0.0.1:"+port)
		if !found || spanOf(literal).Lo < address.Span.Lo {
			return nil, fmt.Sprintf("line %d uses the port in a way that cannot follow it", r.Source.LineOf(spanOf(literal).Lo))
		}
		change.Edits = append(change.Edits, rewrite.Edit{Span: spanOf(literal), Text: joined(head, holder.X.Arg(0).Source()+".Addr().String()", tail)})
	}
	return change, ""
}

func joined(head, code, tail string) string {
	if head != "" {
		code = strconv.Quote(head) + " + " + code
	}
	if tail != "" {
		code += " + " + strconv.Quote(tail)
	}
	return code
}

// temporaryFolder moves a file that the test writes, wherever the test names it.
func (r *rewriter) temporaryFolder(write *model.Event) (*rewrite.Change, string) {
	test, body, t := r.own(write)
	if t == "" || !r.allows("1.15") || strings.Contains(write.Text, model.Unknown) || strings.Contains(write.Text, "testdata") {
		return nil, "only a path that the test itself writes out, outside testdata, is moved"
	}
	name := rewrite.FreeName(r.File.File, "tmpDir")
	change := &rewrite.Change{Title: "Write in `TempDir`", Needs: []rewrite.Need{{Module: "path/filepath"}}, Edits: []rewrite.Edit{r.first(body, name+" := "+t+".TempDir()")}}
	for node := range ast.Preorder(body) {
		if literal, isLiteral := node.(*ast.BasicLit); isLiteral {
			text, _ := strconv.Unquote(literal.Value)
			if rest, found := strings.CutPrefix(text, write.Text); found && (rest == "" || rest[0] == '/') {
				change.Edits = append(change.Edits, rewrite.Edit{Span: spanOf(literal), Text: fmt.Sprintf("filepath.Join(%s, %q)", name, path.Base(write.Text)+rest)})
			}
		}
	}
	return change, r.RefuseMoving(test, write.Text, len(change.Edits)-1)
}
