// Package reach follows imports into the code under test without parsing it.
package reach

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/js/lower"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/lang/js/settings"
	"github.com/testvet/testvet/internal/workspace"
)

// Graph is the project's imports as one goroutine sees them. Parse reads only runners' configurations.
type Graph struct {
	Files *workspace.View
	Parse lang.Parser
}

func (g Graph) resolve(from, specifier string) string {
	var aliases []modules.Alias
	if !strings.HasPrefix(specifier, ".") {
		for _, suite := range settings.Around(g.Files, g.Parse, path.Dir(from)) {
			aliases = append(aliases, suite.Aliases...)
		}
	}
	return modules.Resolve(g.Files, path.Dir(from), specifier, aliases)
}

// use is an export of a module, or the whole module if the name is "".
type use struct{ module, name string }

// module is what a file's text shows. Its paths are specifiers until they are followed.
type module struct {
	imports   []use
	exports   map[string]use // the zero use for one that the module declares itself
	reExports []string
	testIDs   []string
}

type moduleKey string

func load(files *workspace.View, path string) *module {
	return workspace.Share(files, moduleKey(path), func(files *workspace.View) *module {
		src, err := files.Read(path)
		if err != nil || len(src.Text) > source.MaxCodeSize {
			return &module{}
		}
		return scan(src)
	})
}

func scan(src *source.File) *module {
	m := &module{exports: map[string]use{}, testIDs: scanTestIDs(src.Text)}
	// An import of types runs no code.
	outline := lower.Outline(&source.File{Path: src.Path, Text: strings.ReplaceAll("\n"+src.Text, "\nimport type ", "\n ")})
	for _, variable := range outline.Vars {
		if imported := useOf(variable.Only()); imported.module != "" {
			m.imports = append(m.imports, imported)
		}
	}
	for _, opening := range [...]string{"import(", "require("} {
		for rest, found := src.Text, true; found; {
			if _, rest, found = strings.Cut(rest, opening); found && quotedAt(rest) != "" {
				m.imports = append(m.imports, use{module: quotedAt(rest)})
			}
		}
	}
	for name, value := range outline.Exports {
		m.exports[name] = useOf(value)
	}
	// A default export that wraps the module's own component in an imported function is its own.
	if _, rest, found := strings.Cut(src.Text, "\nexport default "); found && strings.ContainsAny(rest[:strings.IndexByte(rest+"\n", '\n')], "(<`") {
		m.exports["default"] = use{}
	}
	for _, value := range outline.ReExports {
		m.reExports = append(m.reExports, value.Name)
	}
	return m
}

func useOf(value *model.Value) use {
	switch {
	case value.Is(model.Import):
		return use{module: value.Name}
	case value.Is(model.Member) && value.X.Is(model.Import):
		return use{value.X.Name, value.Name}
	}
	return use{}
}

// quotedAt returns the content of the string with which some text starts, or "".
func quotedAt(text string) string {
	text = strings.TrimLeft(text, " \t\r\n")
	if text == "" || !strings.Contains("'\"`", text[:1]) {
		return ""
	}
	end := strings.IndexAny(text[1:], text[:1]+"\n")
	return strings.Clone(text[1 : 1+max(end, 0)])
}

type starsKey string

// behindStars maps each name that a module passes on with `export *` to the module that exports it.
func (g Graph) behindStars(path string) map[string]string {
	return workspace.Share(g.Files, starsKey(path), func(files *workspace.View) map[string]string {
		owners, seen := map[string]string{}, map[string]bool{path: true}
		for queue := []string{path}; len(queue) > 0; queue = queue[1:] {
			m := load(files, queue[0])
			for name := range m.exports {
				if owners[name] == "" {
					owners[name] = queue[0]
				}
			}
			for _, specifier := range m.reExports {
				if next := (Graph{files, g.Parse}).resolve(queue[0], specifier); next != "" && !seen[next] {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
		return owners
	})
}

type importsKey string

// Imports returns the project's modules whose code a module uses. An index file that only passes
// a name on stands for the module that declares it, so that one import does not reach everything.
// The caller must not change the result.
func (g Graph) Imports(path string) []string {
	return workspace.Share(g.Files, importsKey(path), func(files *workspace.View) []string {
		return Graph{files, g.Parse}.imports(path, load(files, path))
	})
}

func (g Graph) imports(path string, importer *module) []string {
	files, used, seen := g.Files, map[string]bool{}, map[use]bool{}
	var follow func(from string, wanted use)
	follow = func(from string, wanted use) {
		if wanted.module = g.resolve(from, wanted.module); wanted.module == "" || seen[wanted] {
			return
		}
		seen[wanted] = true
		m := load(files, wanted.module)
		if _, own := m.exports[wanted.name]; !own && wanted.name != "" && len(m.reExports) > 0 {
			if wanted.module = g.behindStars(wanted.module)[wanted.name]; wanted.module == "" {
				return // a type, or a library's
			}
			m = load(files, wanted.module)
		}
		if onward := m.exports[wanted.name]; wanted.name != "" && onward.module != "" {
			follow(wanted.module, onward)
			return
		}
		if used[wanted.module] = true; wanted.name == "" {
			for _, onward := range m.exports {
				if onward.module != "" {
					follow(wanted.module, onward)
				}
			}
			for _, specifier := range m.reExports {
				follow(wanted.module, use{module: specifier})
			}
		}
	}
	for _, imported := range importer.imports {
		follow(path, imported)
	}
	return slices.Sorted(maps.Keys(used))
}
