// Package js rewrites tests in JavaScript and TypeScript.
package js

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
	"github.com/testvet/testvet/internal/workspace"
)

// Language is that of JavaScript and TypeScript.
type Language struct{}

// toolkit is what a runner gives its tests, and from which version on.
type toolkit struct {
	mocker        rewrite.Need // vi or jest
	drivesBrowser bool

	advanceSince, waitForSince, pollSince, finishedSince string
}

func toolkitOf(dialect *model.Dialect) toolkit {
	return map[string]toolkit{
		"vitest":     {mocker: rewrite.Need{Module: "vitest", Name: "vi"}, advanceSince: "0.30.0", waitForSince: "0.34.5", finishedSince: "1.3.0", pollSince: "2.0.0"},
		"jest":       {mocker: rewrite.Need{Module: "@jest/globals", Name: "jest"}, advanceSince: "29.5.0"},
		"playwright": {drivesBrowser: true},
	}[dialect.Runner]
}

// rewriter proposes the changes to one file.
type rewriter struct {
	*rewrite.File
	toolkit
	uses  *tl.Uses
	reach func() reach
	end   string // of a statement: a semicolon or nothing
	quote string
	step  string // of indentation
}

func (Language) Propose(file *rewrite.File) {
	r := &rewriter{File: file, toolkit: toolkitOf(file.Dialect), uses: tl.Decode(file.File), quote: "'", step: "  "}
	r.reach = sync.OnceValue(r.findReach)
	r.learnStyle()
	r.virtualTime()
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

func (r *rewriter) learnStyle() {
	at := slices.IndexFunc(r.Tests, func(test *model.Block) bool { return bodyOf(test).Exists() })
	if at < 0 {
		return
	}
	test := r.Tests[at]
	if strings.HasSuffix(statementOf(test.Value.Node()).Text(), ";") {
		r.end = ";"
	}
	if title := test.Decl.Arg(0); title != nil && strings.HasPrefix(title.Source(), `"`) {
		r.quote = `"`
	}
	r.step = cmp.Or(strings.TrimPrefix(r.indent(bodyOf(test).First()), r.indent(bodyOf(test))), r.step)
}

func (r *rewriter) indent(node syntax.Node) string { return rewrite.Indent(r.Source, node.Span().Lo) }

func (r *rewriter) quoted(text string) string { return r.quote + text + r.quote }

// since reports whether the runner has what came with a version, as far as is known. "" stands for never.
func (r *rewriter) since(wanted string) bool {
	version := r.Outside.Version(path.Dir(r.Path()), r.Dialect.Runner)
	return wanted != "" && (version == "" || workspace.AtLeast(version, wanted))
}

// bodyOf returns the statements of a file, or of a function that has some between braces.
func bodyOf(block *model.Block) syntax.Node {
	if block.Shape == model.Module {
		return block.File.Tree.Root()
	}
	if block.Value == nil || block.Bodiless {
		return syntax.Node{}
	}
	if body := block.Value.Node().Field("body"); body.Kind() == "statement_block" && body.First().Exists() {
		return body
	}
	return syntax.Node{}
}

// statementOf returns the statement of a block that holds a node, in the node's own function.
func statementOf(node syntax.Node) syntax.Node {
	for ; node.Exists(); node = node.Parent() {
		switch node.Parent().Kind() {
		case "statement_block", "program", "switch_case", "switch_default":
			return node
		case "arrow_function":
			return syntax.Node{}
		}
	}
	return node
}

// alone returns the statement that does nothing but await a wait, perhaps inside act.
func (r *rewriter) alone(wait *model.Value) syntax.Node {
	for wait.Parent.Is(model.Await) {
		wait = wait.Parent
	}
	statement := statementOf(wait.Node())
	if r.isInAct(wait) && !statement.Next().Exists() && statement == statement.Parent().First() {
		return r.alone(wait.In.Func().Value.PassedTo())
	}
	if wait.Parent != nil || !wait.Is(model.Await) || statement.Kind() != "expression_statement" || statement.First().Span() != wait.Span {
		return syntax.Node{}
	}
	return statement
}

func (r *rewriter) isInAct(v *model.Value) bool {
	return v.In.Func().Value.PassedTo().CalleeName() == "act"
}

// first returns the edit that makes lines the first of a body.
func (r *rewriter) first(body syntax.Node, lines ...string) rewrite.Edit {
	indent := "\n" + r.indent(body.First())
	text := indent + strings.Join(lines, r.end+indent) + r.end
	if r.Source.LineOf(body.First().Span().Lo) == r.Source.LineOf(body.Span().Lo) {
		text += indent
	}
	return rewrite.Insert(rewrite.WithRemark(r.Source, source.Span{Hi: body.Span().Lo + 1}).Hi, text)
}

// hook returns the edit that gives a suite or file a hook of one statement, before the first statement that is wanted.
func (r *rewriter) hook(suite *model.Block, name, statement string, before func(*model.Block) bool) rewrite.Edit {
	body := bodyOf(suite)
	next := body.First()
	var previous syntax.Node
	for ; next.Next().Exists(); previous, next = next, next.Next() {
		if slices.ContainsFunc(r.Blocks, func(block *model.Block) bool { return before(block) && next.Span().Contains(block.Span) }) {
			break
		}
	}
	indent := r.indent(next)
	text := indent + name + "(() => {\n" + indent + r.step + statement + r.end + "\n" + indent + "})" + r.end
	switch {
	case previous.Exists():
		end := rewrite.WithRemark(r.Source, previous.Span()).Hi
		if r.Source.LineOf(next.Span().Lo) == r.Source.LineOf(end)+1 {
			text += "\n"
		}
		return rewrite.Insert(end, "\n\n"+text)
	case suite.Shape == model.Module:
		return rewrite.Insert(next.Span().Lo, text+"\n\n")
	}
	return rewrite.Insert(rewrite.WithRemark(r.Source, source.Span{Hi: body.Span().Lo + 1}).Hi, "\n"+text+"\n")
}

func holdsTests(block *model.Block) bool {
	return block.Role == model.Test || block.Role == model.Suite
}

// afterEach makes a change run a statement after each test of the outermost suite around a block.
func (r *rewriter) afterEach(change *rewrite.Change, block *model.Block, statement string) {
	suite := r.Root
	for ; block != nil; block = block.Parent {
		if block.Role == model.Suite && bodyOf(block).Exists() {
			suite = block
		}
	}
	change.Edits = append(change.Edits, r.hook(suite, "afterEach", statement, holdsTests))
	change.Needs = append(change.Needs, r.mocker, rewrite.Need{Module: r.mocker.Module, Name: "afterEach"})
}

// fromLibrary returns the need for a name of Testing Library, from the module that the file renders or queries with.
func (r *rewriter) fromLibrary(name string) (need rewrite.Need, found bool) {
	for _, module := range r.Imports {
		if symbol := r.Origin(model.Select(module, name)).Symbol; tl.Framework(symbol.Module) != "" && symbol.Name == name && namedImports(module).Exists() {
			return rewrite.Need{Module: module.Name, Name: name}, true
		}
	}
	return need, false
}
