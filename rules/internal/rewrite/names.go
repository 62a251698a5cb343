package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

// QueryName returns the edits that make calls of one query, all through the same variable or all on
// an object, call another. It fails where that query is not at hand, as from a helper that returns only some.
func QueryName(pass *rule.Pass, name string, calls ...tl.Call) (edits []finding.Edit, ok bool) {
	callee := calls[0].X
	member := callee
	if callee.Is(model.Ref) {
		member = callee.Var.Only()
	}
	if !member.Is(model.Member) || !tl.IsPackage(pass.File.Origin(model.Select(member.X, name)).Symbol.Module) {
		return nil, false
	}
	for _, call := range calls {
		edits = append(edits, pass.Edit(call.X.NameSpan(), name))
	}
	if callee == member {
		return edits, true
	}
	binding := declaration(pass.File, callee.Var)
	list := binding.Parent()
	if list.Kind() != "object_pattern" && list.Kind() != "named_imports" || binding.Text() != member.Name || HasComment(pass.File, list.Span()) {
		return nil, false
	}
	existing, unused := visible(pass, name, callee.In), len(calls) == len(callee.Var.Reads)
	switch {
	case existing != nil && !list.Span().Contains(existing.Span):
		return nil, false
	case existing != nil && unused:
		return append(edits, withoutNames(pass, list, binding)), true
	case unused:
		return append(edits, inList(pass, list, binding.Span(), name)), true
	case existing == nil:
		return append(edits, inList(pass, list, binding.Span(), name+", "+binding.Text())), true
	}
	return append(edits, pass.Edit(list.Span(), list.Text())), true // holds off a fix that would remove the name
}

// inList replaces a whole list of names to change one, so that two fixes never add the same name.
func inList(pass *rule.Pass, list syntax.Node, part source.Span, text string) finding.Edit {
	whole, code := list.Span(), pass.File.Source.Text
	return pass.Edit(whole, code[whole.Lo:part.Lo]+text+code[part.Hi:whole.Hi])
}

// withoutNames rewrites a list of names without some of them, in the list's own layout.
func withoutNames(pass *rule.Pass, list syntax.Node, dropped ...syntax.Node) finding.Edit {
	whole, code := list.Span(), pass.File.Source.Text
	var kept []string
	var last syntax.Node
	for name := range list.Children() {
		if last = name; !slices.Contains(dropped, name) {
			kept = append(kept, name.Text())
		}
	}
	opening, separator := code[whole.Lo:list.First().Span().Lo], ", "
	if strings.Contains(opening, "\n") {
		separator = "," + opening[1:]
	}
	return pass.Edit(whole, opening+strings.Join(kept, separator)+code[last.Span().Hi:whole.Hi])
}

// Undeclare returns the edit that removes variables of one declaration and keeps its right side.
func Undeclare(pass *rule.Pass, variables []*model.Var) (edit finding.Edit, ok bool) {
	var names []syntax.Node
	for _, variable := range variables {
		names = append(names, declaration(pass.File, variable))
	}
	target := names[0]
	if list := target.Parent(); list.Kind() == "object_pattern" {
		if HasComment(pass.File, list.Span()) || slices.ContainsFunc(names, func(name syntax.Node) bool { return name.Parent() != list }) {
			return finding.Edit{}, false
		}
		if len(slices.Collect(list.Children())) > len(names) {
			return withoutNames(pass, list, names...), true
		}
		target = list
	}
	declarator := target.Parent()
	statement, value := declarator.Parent(), declarator.Field("value")
	if declarator.Kind() != "variable_declarator" || !value.Exists() || statement.First().Next().Exists() || statement.Parent().Kind() != "statement_block" {
		return finding.Edit{}, false
	}
	return pass.Edit(source.Span{Lo: statement.Span().Lo, Hi: value.Span().Lo}, ""), true
}

// Import returns the edits, if any are needed, that bring a name of Testing Library into scope at a
// value. It extends an import that the file has, so a project's own wrapper module is used.
func Import(pass *rule.Pass, name string, at *model.Value) (edits []finding.Edit, ok bool) {
	file := pass.File
	provides := func(v *model.Value) bool {
		symbol := file.Origin(v).Symbol
		return tl.Framework(symbol.Module) != "" && symbol.Name == name
	}
	if existing := visible(pass, name, at.In); existing != nil {
		if len(existing.Reads) == 1 { // holds off a fix that would release the name
			edits = append(edits, pass.Edit(existing.Span, name))
		}
		return edits, existing.Only() != nil && provides(existing.Only())
	}
	for _, module := range file.Imports {
		statement := module.Node().Parent()
		names := slices.Collect(statement.Child("import_clause").Child("named_imports").Children())
		if len(names) > 0 && !statement.Child("type").Exists() && provides(model.Select(module, name)) {
			last := names[len(names)-1]
			return []finding.Edit{inList(pass, last.Parent(), source.Span{Lo: last.Span().Hi, Hi: last.Span().Hi}, ", "+name)}, true
		}
	}
	return nil, false
}

// Release returns the edits that go with removing one use of a variable: the last takes its import
// along, since TypeScript can refuse to run a file with an unused one. Where it has to stay, tidy is false.
func Release(pass *rule.Pass, use *model.Value) (edits []finding.Edit, tidy bool) {
	if !use.Is(model.Ref) || use != use.Var.Reads[len(use.Var.Reads)-1] {
		return nil, true
	}
	if first := use.Var.Reads[0]; first != use {
		// This collides with a fix that removes the first use, and so waits until the others have gone.
		return []finding.Edit{pass.Edit(first.Span, first.Source())}, true
	}
	binding := declaration(pass.File, use.Var)
	list := binding.Parent()
	if list.Kind() != "named_imports" || HasComment(pass.File, list.Span()) || !list.First().Next().Exists() {
		return nil, false
	}
	return []finding.Edit{withoutNames(pass, list, binding)}, true
}

// Module returns the fix that imports from another module, or nil if the name is not written out.
func Module(pass *rule.Pass, module *model.Value, name string) *finding.Fix {
	at := strings.Index(module.Source(), module.Name)
	if at < 0 {
		return nil
	}
	lo := module.Span.Lo + uint32(at)
	return Unsafe("Import from "+name, pass.Edit(source.Span{Lo: lo, Hi: lo + uint32(len(module.Name))}, name))
}

type scopedName struct {
	block *model.Block
	name  string
}

// visible returns the innermost variable of a name that code in a block may see, or nil.
func visible(pass *rule.Pass, name string, from *model.Block) *model.Var {
	variables := rule.Shared(pass, func(file *model.File) map[scopedName]*model.Var {
		all := make(map[scopedName]*model.Var, len(file.Vars))
		for _, variable := range file.Vars {
			all[scopedName{variable.In, variable.Name}] = variable
		}
		return all
	})
	for block := from; block != nil; block = block.Parent {
		if variable := variables[scopedName{block, name}]; variable != nil {
			return variable
		}
	}
	return nil
}

// declaration returns the outermost node that spans exactly a variable's name.
func declaration(file *model.File, variable *model.Var) syntax.Node {
	entries := file.Tree.Entries
	at, _ := slices.BinarySearchFunc(entries, variable.Span.Lo, func(entry syntax.Entry, lo uint32) int { return cmp.Compare(entry.Lo, lo) })
	for ; at < len(entries) && entries[at].Lo == variable.Span.Lo; at++ {
		if entries[at].Hi == variable.Span.Hi {
			return file.Tree.Node(uint32(at))
		}
	}
	return syntax.Node{}
}
