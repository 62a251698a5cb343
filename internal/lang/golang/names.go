package golang

import (
	"path"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/golang/apis"
	"github.com/testvet/testvet/internal/lang/golang/lower"
	"github.com/testvet/testvet/internal/lang/golang/packages"
	"github.com/testvet/testvet/internal/workspace"
)

// names resolves package-level names for one test file, and for the helpers that it reaches.
type names struct {
	files  *workspace.View
	file   *model.File
	folder string
	module packages.Module

	indexes []*packages.Index // see inSight
}

func newNames(files *workspace.View, file *model.File) *names {
	folder := path.Dir(file.Path())
	return &names{files: files, file: file, folder: folder, module: packages.ModuleOf(files, folder)}
}

func (n *names) dialect() *model.Dialect {
	dialect := &model.Dialect{
		Runner: "go", SharedProcess: true,
		API: n.row, Canonical: apis.Canonical, Guess: n.guess, Import: n.value,
		Advice: n.advise,
	}
	own, _, _ := lower.OwnPackage(n.file.Imports[0].Name)
	for _, setup := range packages.IndexOf(n.files, n.folder, true).Setup(own) {
		if setup.Path() == n.file.Path() {
			continue
		}
		if lowered := setup.Lower(n.files); lowered != nil {
			dialect.Setup = append(dialect.Setup, lowered)
		}
	}
	return dialect
}

func (n *names) row(symbol model.Symbol) *model.API {
	if symbol == apis.GlobalSeed && !n.module.SeedWorks {
		return nil
	}
	variable, isWrite := strings.CutSuffix(symbol.Name, "=")
	if !isWrite && symbol.Module == "os" {
		return n.fitRow(apis.Row(symbol))
	}
	if !isWrite {
		return apis.Row(symbol)
	}
	return &model.API{Refine: func(_ model.Resolver, assign *model.Value) *model.API {
		module := assign.X.X
		if !assign.X.Is(model.Member) || !module.Is(model.Import) {
			return nil // a field of an object
		}
		// The tests' own variables are mostly counters and sinks, which are meant to be written.
		name, _, _ := strings.Cut(variable, ".")
		if found, _ := n.find(assign.File(), module.Name, name); found != nil && !found.Product() {
			return nil
		}
		return apis.Assignment(symbol.Module, variable, assign)
	}}
}

// find returns a declaration in a package of the project, and the name that it goes by there.
func (n *names) find(from *model.File, module, name string) (*packages.Declaration, string) {
	folder := path.Dir(from.Path())
	packageName, receiver, own := lower.OwnPackage(module)
	if receiver != "" {
		name = receiver + "." + name
	}
	if !own {
		var ok bool
		if folder, ok = n.module.Folder(n.folder, module); !ok || apis.IsLibrary(module) {
			return nil, name
		}
		packageName = packages.IndexOf(n.files, folder, false).Name
	}
	key := strings.TrimSuffix(name, lower.HookSuffix)
	if folder == n.folder { // no other package's test files are compiled with this test
		if found := packages.IndexOf(n.files, folder, true).Find(packageName, key); found != nil {
			return found, name
		}
	}
	return packages.IndexOf(n.files, folder, false).Find(packageName, key), name
}

// value implements model.Dialect's Import.
func (n *names) value(from *model.File, module, name string) *model.Value {
	_, receiver, own := lower.OwnPackage(module)
	if name == "" {
		if receiver == "" {
			return nil
		}
		return &model.Value{Kind: model.Import, Name: module, In: from.Root} // a type's methods are a whole
	}
	found, name := n.find(from, module, name)
	switch {
	case found == nil && own && receiver == "":
		return n.dotImported(from, name)
	case found == nil:
		return nil
	case found.Path() == n.file.Path():
		return n.file.Exports[name]
	case !found.Ambiguous && (!found.Product() || found.Keyword == "const" || found.MaySleep && path.Dir(found.Path()) != n.folder):
		if lowered := found.Lower(n.files); lowered != nil {
			return lowered.Exports[name]
		}
	}
	return &model.Value{Kind: model.Opaque, Name: name, In: from.Root}
}

// dotImported finds a name among the packages that a file imports with a dot.
func (n *names) dotImported(from *model.File, name string) *model.Value {
	for _, module := range from.ReExports {
		found, _ := n.find(from, module.Name, name)
		symbol := apis.Canonical(model.Symbol{Module: module.Name})
		if symbol.Name = name; found != nil || apis.Declares(symbol) {
			return model.Select(module, name)
		}
	}
	return nil
}
