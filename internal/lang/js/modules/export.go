package modules

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/js/lower"
	"github.com/testvet/testvet/internal/workspace"
)

// installed are packages that the tables know, so that they mean the same inside their own repositories.
var installed = []string{"@testing-library/", "@playwright/", "@faker-js/", "@jest/", "node:"}

// Resolve returns the project's file that an import in another names, or "".
func (l *Loader) Resolve(from, specifier string) string {
	if specifier == "" || specifier == "vitest" || hasAnyPrefix(specifier, installed) {
		return ""
	}
	key := bareKey{path.Dir(from), specifier}
	file, ok := l.resolved[key]
	if !ok {
		if l.resolved == nil {
			l.resolved = map[bareKey]string{}
		}
		file = Resolve(l.Files, key.scope, specifier, l.Aliases)
		l.resolved[key] = file
	}
	return file
}

// Import is model.Dialect.Import: it follows re-exports to the value behind a name.
func (l *Loader) Import(from *model.File, specifier, name string) *model.Value {
	file := l.Resolve(from.Path(), specifier)
	if file == "" {
		return nil
	}
	// Hundreds of tests ask a barrel for the same names.
	return workspace.Share(l.Files, exportKey{l.keyOf(file), name}, func(files *workspace.View) *model.Value {
		found, outsider := l.on(files).export(file, name)
		if found != nil || name == lower.Whole {
			return found
		}
		return model.Select(outsider, name)
	})
}

// on returns a loader with the same settings for another view.
func (l *Loader) on(files *workspace.View) *Loader {
	return &Loader{Files: files, Parse: l.Parse, Aliases: l.Aliases}
}

// moduleKey tells lists of aliases apart by the first: it is the nearest config's, and the rest are from those above.
type moduleKey struct {
	file       string
	firstAlias *regexp.Regexp
	aliases    int
}

type exportKey struct {
	moduleKey
	name string
}

func (l *Loader) keyOf(file string) moduleKey {
	key := moduleKey{file: file, aliases: len(l.Aliases)}
	if len(l.Aliases) > 0 {
		key.firstAlias = l.Aliases[0].Pattern
	}
	return key
}

// export returns what a module exports under a name, or else an installed package that may have the name.
func (l *Loader) export(file, name string) (found, outsider *model.Value) {
	const few = 16 // past that many modules, one index for all names is cheaper
	walk, visited := starWalk{loader: l}, 0
	ended := walk.from(file, func(module *model.File) bool {
		found, visited = exportOf(module, name), visited+1
		return found == nil && visited < few && name != lower.Whole && name != "default"
	})
	if ended || found != nil || visited < few {
		return found, walk.outsider
	}
	all := l.barrel(file)
	if owner := cmp.Or(all.owners[name], all.open); owner != nil {
		return exportOf(owner, name), nil
	}
	return nil, all.outsider
}

// exportOf returns what a module itself exports under a name, or nil.
func exportOf(module *model.File, name string) *model.Value {
	if value := module.Exports[name]; value != nil {
		return value
	}
	if name == "default" {
		return module.Exports[lower.Whole]
	}
	return model.Select(module.Exports[lower.Whole], name)
}

// barrel is an index of what a module passes on.
type barrel struct {
	owners   map[string]*model.File
	open     *model.File // it exports one value as a whole, which may have any name
	outsider *model.Value
}

func (l *Loader) barrel(file string) barrel {
	return workspace.Share(l.Files, l.keyOf(file), func(files *workspace.View) barrel {
		all, walk := barrel{owners: map[string]*model.File{}}, starWalk{loader: l.on(files)}
		walk.from(file, func(module *model.File) bool {
			for name, value := range module.Exports {
				if value != nil && all.owners[name] == nil {
					all.owners[name] = module
				}
			}
			if module.Exports[lower.Whole] != nil {
				all.open = module
			}
			return all.open == nil
		})
		all.outsider = walk.outsider
		return all
	})
}

// starWalk goes depth first through a module and those that it passes on with `export *`.
type starWalk struct {
	loader   *Loader
	seen     map[string]bool
	outsider *model.Value // an installed package that is re-exported whole
}

// from reports whether it got to the end, which it does unless visit returns false.
func (w *starWalk) from(file string, visit func(*model.File) bool) bool {
	if file == "" || w.seen[file] {
		return true
	}
	module := w.loader.Helper(file)
	if module == nil {
		return true
	}
	if !visit(module) {
		return false
	}
	if w.seen == nil && len(module.ReExports) > 0 {
		w.seen = map[string]bool{}
	}
	for _, other := range module.ReExports {
		w.seen[file] = true
		target := w.loader.Resolve(file, other.Name)
		if !w.from(target, visit) {
			return false
		}
		if target == "" && (w.outsider == nil || strings.HasPrefix(other.Name, "@testing-library/") && !strings.HasPrefix(w.outsider.Name, "@testing-library/")) {
			w.outsider = other
		}
	}
	return true
}
