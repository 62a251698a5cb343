package js

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// namedImports returns the braces of an import or require of values.
func namedImports(module *model.Value) syntax.Node {
	statement := statementOf(module.Node())
	if statement.Kind() == "import_statement" && !statement.Child("type").Exists() {
		return statement.Child("import_clause").Child("named_imports")
	}
	if pattern := statement.First().Field("name"); pattern.Kind() == "object_pattern" && statement.Parent().Kind() == "program" {
		return pattern
	}
	return syntax.Node{}
}

// Complete imports names where the file imports their like, and removes the imports and helpers that fell out of use.
func (Language) Complete(before, after *model.File, needs []rewrite.Need) (edits []rewrite.Edit) {
	r := &rewriter{File: &rewrite.File{File: after}, quote: "'"}
	r.learnStyle()
	used := namesIn(after)
	unused := fallenOutOfUse(after, namesIn(before), used)
	needs = slices.DeleteFunc(slices.Clone(needs), func(need rewrite.Need) bool { return declared(after, need.Name) != nil || used[need.Name] == 0 })
	slices.SortFunc(needs, func(a, b rewrite.Need) int {
		return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Name, b.Name))
	})
	needs = slices.Compact(needs)
	take := func(module string) (names []string) {
		for _, need := range needs {
			if need.Module == module {
				names = append(names, need.Name)
			}
		}
		needs = slices.DeleteFunc(needs, func(need rewrite.Need) bool { return need.Module == module })
		return names
	}
	var last syntax.Node
	for _, module := range after.Imports {
		if statement := statementOf(module.Node()); statement.Parent().Kind() == "program" && (statement.Kind() == "import_statement" || statement.Kind() == "lexical_declaration") {
			last = statement
		}
		if list := namedImports(module); list.Exists() {
			edits = append(edits, r.relist(list, take(module.Name), unused)...)
		}
	}
	for len(needs) > 0 && last.Exists() {
		module, form := needs[0].Module, map[bool]string{true: "\nimport { %s } from %s%s", false: "\nconst { %s } = require(%s)%s"}[last.Kind() == "import_statement"]
		if names := take(module); strings.HasPrefix(module, "node:") { // a runner's names are global where none is imported
			edits = append(edits, rewrite.Insert(rewrite.WithRemark(after.Source, last.Span()).Hi, fmt.Sprintf(form, strings.Join(names, ", "), r.quoted(module), r.end)))
		}
	}
	return append(edits, removeDeclarations(after, unused)...)
}

func declared(file *model.File, name string) *model.Var {
	if at := slices.IndexFunc(file.Vars, func(variable *model.Var) bool { return variable.Name == name && variable.In == file.Root }); at >= 0 {
		return file.Vars[at]
	}
	return nil
}

// fallenOutOfUse returns the variables whose name the code used before, and now only declares.
func fallenOutOfUse(after *model.File, was, is map[string]int) (unused []*model.Var) {
	for _, variable := range after.Vars {
		if was[variable.Name] > 1 && is[variable.Name] == 1 && variable.Param == 0 {
			unused = append(unused, variable)
		}
	}
	return unused
}

func namesIn(file *model.File) map[string]int {
	names := map[string]int{}
	for node := range file.Tree.Root().Descendants() {
		if kind := node.Kind(); strings.Contains(kind, "identifier") && kind != "property_identifier" && (node.FieldName() != "name" || !node.Parent().Field("alias").Exists()) {
			names[node.Text()]++
		}
	}
	return names
}

// relist rewrites a list of names in its own layout, and keeps it sorted if it was.
func (r *rewriter) relist(list syntax.Node, added []string, unused []*model.Var) []rewrite.Edit {
	var names []string
	var last syntax.Node
	dropped := false
	for last = range list.Children() {
		if slices.ContainsFunc(unused, func(variable *model.Var) bool { return last.Span().Contains(variable.Span) }) {
			dropped = true
		} else {
			names = append(names, last.Text())
		}
	}
	whole, hasComment := list.Span(), list.Child("comment").Exists()
	switch {
	case len(added) == 0 && (!dropped || hasComment) || !last.Exists():
		return nil
	case hasComment:
		return []rewrite.Edit{rewrite.Insert(last.Span().Hi, ", "+strings.Join(added, ", "))}
	case len(names)+len(added) == 0 && !list.Parent().Child("identifier").Exists():
		return []rewrite.Edit{rewrite.Delete(r.Source, statementOf(list).Span())}
	}
	byName := func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) }
	wasSorted := slices.IsSortedFunc(names, byName)
	if names = append(names, added...); wasSorted {
		slices.SortFunc(names, byName)
	}
	opening, separator := r.Source.Text[whole.Lo:list.First().Span().Lo], ", "
	if strings.Contains(opening, "\n") {
		separator = "," + opening[1:]
	}
	return []rewrite.Edit{{Span: whole, Text: opening + strings.Join(names, separator) + r.Source.Text[last.Span().Hi:whole.Hi]}}
}

// removeDeclarations knows functions, and imports of one name.
func removeDeclarations(file *model.File, unused []*model.Var) (edits []rewrite.Edit) {
	for _, variable := range unused {
		name := rewrite.NodeAt(file, variable.Span.Lo)
		statement, value := statementOf(name), name.Parent().Field("value")
		isOnly := !name.Parent().Next().Exists() && name.Parent() == statement.First()
		switch {
		case statement.Kind() == "function_declaration", statement.Kind() == "lexical_declaration" && isOnly && (variable.Only().Is(model.Func) || strings.Contains(value.Text(), "promisify(")):
			edits = append(edits, rewrite.Delete(file.Source, rewrite.WithComments(file.Source, statement.Span())))
		case statement.Kind() == "import_statement" && name.Parent().Kind() == "import_clause" && !name.Next().Exists():
			edits = append(edits, rewrite.Delete(file.Source, statement.Span()))
		}
	}
	return edits
}
