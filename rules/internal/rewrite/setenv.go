package rewrite

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// Setenv returns the fix that turns a Go test's os.Setenv into t.Setenv, or nil. It is unsafe,
// because a later test may rely on the value.
func Setenv(pass *rule.Pass, write *model.Event) *finding.Fix {
	const title = "Use t.Setenv"
	edit, ok := setenvEdit(pass, write.At)
	if !ok {
		return nil
	}
	// An unused import does not compile, so the last uses of the package go together with it. Of many, the first carries that fix.
	const few = 16
	switch all := rule.Shared(pass, func(*model.File) lastUsesOfOS { return lastUses(pass) }); {
	case all == nil:
		return Unsafe(title, edit)
	case len(all) <= few || all[0] == edit:
		return Unsafe(title, slices.Clone(all)...)
	}
	return nil
}

// lastUsesOfOS are the edits of all of a file's calls, and of the import, if nothing else needs that.
type lastUsesOfOS []finding.Edit

func lastUses(pass *rule.Pass) (all lastUsesOfOS) {
	for _, call := range pass.File.Calls() {
		if edit, ok := setenvEdit(pass, call); ok {
			all = append(all, edit)
		}
	}
	uses, spec := scanForOS(pass.File.Source.Text)
	if uses > len(all) {
		return nil
	}
	return append(all, Delete(pass, spec))
}

func setenvEdit(pass *rule.Pass, call *model.Value) (finding.Edit, bool) {
	if pass.File.Lang != model.Go || !call.Is(model.Call) || call.X.Source() != "os.Setenv" || !call.Receiver().Is(model.Import) {
		return finding.Edit{}, false
	}
	// t.Setenv gives no error to check, and panics in a parallel test.
	test, line := call.In.Func(), pass.File.Source.Line(pass.File.Source.LineOf(call.Span.Lo))
	before := pass.File.Source.Text[line.Lo:call.Span.Lo]
	lead := strings.TrimLeft(before, " \t")
	if test.Role != model.Test || len(test.Params) != 1 || test.Params[0].Name == "_" || test.Params[0].Name == "" ||
		test.Inherits(model.Parallel) || lead != "_ = " && (lead != "" || call.Parent != nil) {
		return finding.Edit{}, false
	}
	if pass.File.Origin(test.Params[0].Type).Symbol.Module != "testing" { // Ginkgo's context has no Setenv
		return finding.Edit{}, false
	}
	return pass.Edit(source.Span{Lo: call.Span.Lo - uint32(len(lead)), Hi: call.X.Span.Hi}, test.Params[0].Name+".Setenv"), true
}

// scanForOS counts the mentions of package os, in types too, and finds its import.
func scanForOS(text string) (uses int, spec source.Span) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), nil, 0)
	previous, previousOffset := token.ILLEGAL, 0
	for {
		position, kind, literal := s.Scan()
		offset := file.Offset(position)
		switch {
		case kind == token.EOF:
			return uses, spec
		case kind == token.IDENT && literal == "os":
			uses++
		case kind == token.STRING && literal == `"os"` && spec.Hi == 0:
			spec = source.Span{Lo: uint32(offset), Hi: uint32(offset + len(literal))}
			if previous == token.IMPORT {
				spec.Lo = uint32(previousOffset)
			}
		}
		previous, previousOffset = kind, offset
	}
}
