package modules

import (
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
	key := exportKey{file: l.Resolve(from.Path(), specifier), name: name, aliases: len(l.Aliases)}
	if key.file == "" {
		return nil
	}
	if len(l.Aliases) > 0 {
		key.firstAlias = l.Aliases[0].Pattern
	}
	// A barrel can have hundreds of `export *`, and hundreds of tests ask it for the same names.
	return workspace.Share(l.Files, key, func(files *workspace.View) *model.Value {
		search := exportSearch{loader: &Loader{Files: files, Parse: l.Parse, Aliases: l.Aliases}, name: name}
		if found := search.in(key.file); found != nil || name == lower.Whole {
			return found
		}
		return model.Select(search.outsider, name)
	})
}

// exportKey tells lists of aliases apart by the first: it is the nearest config's, and the rest are from those above.
type exportKey struct {
	file, name string
	firstAlias *regexp.Regexp
	aliases    int
}

type exportSearch struct {
	loader   *Loader
	name     string
	seen     map[string]bool
	outsider *model.Value // an installed package that is re-exported whole, and so may have the name
}

func (s *exportSearch) in(file string) *model.Value {
	if file == "" || s.seen[file] {
		return nil
	}
	module := s.loader.Helper(file)
	if module == nil {
		return nil
	}
	if value := module.Exports[s.name]; value != nil {
		return value
	}
	switch whole := module.Exports[lower.Whole]; {
	case s.name == lower.Whole:
		return nil
	case s.name == "default":
		return whole
	case whole != nil:
		return model.Select(whole, s.name)
	}
	if s.seen == nil && len(module.ReExports) > 0 {
		s.seen = map[string]bool{}
	}
	for _, other := range module.ReExports {
		s.seen[file] = true
		target := s.loader.Resolve(file, other.Name)
		if found := s.in(target); found != nil {
			return found
		}
		if target == "" && (s.outsider == nil || strings.HasPrefix(other.Name, "@testing-library/") && !strings.HasPrefix(s.outsider.Name, "@testing-library/")) {
			s.outsider = other
		}
	}
	return nil
}
