package lower

import (
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
)

func (l *lowerer) moduleOf(n syntax.Node) *model.Value {
	if specifier := n.Field("source"); specifier.Exists() {
		return l.From(specifier, l.Named(model.Import, stringValue(specifier), specifier.Span()))
	}
	return nil
}

func (l *lowerer) importStatement(n syntax.Node) {
	bind := func(name syntax.Node, value *model.Value) { l.Declare(name.Text(), name.Span()).Bind(value) }
	if clause := n.Child("import_require_clause"); clause.Exists() {
		bind(clause.First(), l.moduleOf(clause))
		return
	}
	module := l.moduleOf(n)
	for part := range n.Child("import_clause").Children() {
		switch part.Kind() {
		case "identifier":
			bind(part, model.Select(module, "default"))
		case "namespace_import":
			bind(part.First(), module)
		case "named_imports":
			for specifier := range part.Children() {
				name, alias := specifierNames(specifier)
				bind(alias, model.Select(module, keyName(name)))
			}
		}
	}
}

func specifierNames(specifier syntax.Node) (name, alias syntax.Node) {
	name, alias = specifier.Field("name"), specifier.Field("alias")
	if !alias.Exists() {
		alias = name
	}
	return name, alias
}

func (l *lowerer) exportStatement(n syntax.Node) {
	exports, module := l.File.Exports, l.moduleOf(n)
	switch declaration, clause := n.Field("declaration"), n.Child("export_clause"); {
	case declaration.Exists():
		l.exportDeclaration(declaration, n.Child("default").Exists())
	case n.Field("value").Exists():
		exports["default"] = l.expression(n.Field("value"))
	case clause.Exists():
		for specifier := range clause.Children() {
			name, alias := specifierNames(specifier)
			if exports[keyName(alias)] = model.Select(module, keyName(name)); module == nil {
				exports[keyName(alias)] = l.Name(name.Text(), name.Span())
			}
		}
	case n.Child("namespace_export").Exists():
		exports[keyName(n.Child("namespace_export").First())] = module
	case module != nil:
		l.File.ReExports = append(l.File.ReExports, module)
	case n.Child("=").Exists():
		exports[Whole] = l.expression(n.First())
	}
}

func (l *lowerer) exportDeclaration(declaration syntax.Node, isDefault bool) {
	before := len(l.File.Vars)
	l.statement(declaration)
	for _, variable := range l.File.Vars[before:] {
		if variable.In != l.File.Root {
			continue
		}
		name := variable.Name
		if isDefault {
			name = "default"
		}
		l.File.Exports[name] = &model.Value{Kind: model.Ref, Name: variable.Name, Var: variable, Span: declaration.Span(), In: variable.In}
	}
}

func (l *lowerer) commonJSExport(assign *model.Value) {
	target := assign.X
	if !target.Is(model.Member) || l.Block().Func() != l.File.Root {
		return
	}
	switch owner := target.X.Source(); {
	case owner == "module" && target.Name == "exports":
		l.File.Exports[Whole] = assign.Arg(0)
	case owner == "exports", owner == "module.exports":
		l.File.Exports[target.Name] = assign.Arg(0)
	}
}
