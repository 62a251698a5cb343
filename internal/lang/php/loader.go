package php

import (
	"path"
	"strings"

	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php/apis"
	"github.com/testvet/testvet/internal/lang/php/lower"
	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/outside"
)

// loader finds the classes that support one test file. Product code is never parsed.
type loader struct {
	files    *outside.View
	reader   lang.Reader
	packages []*composerPackage
	classes  map[string]*model.Value
}

// member is model.Dialect.Import.
func (l *loader) member(from *model.File, class, name string) *model.Value {
	found := l.class(from, class)
	if name == "" {
		return found
	}
	return model.Select(found, name)
}

func (l *loader) class(from *model.File, name string) *model.Value {
	if own := from.Exports[name]; own != nil {
		return own
	}
	found, asked := l.classes[name]
	if !asked && !apis.IsLibrary(name) {
		if l.classes == nil {
			l.classes = map[string]*model.Value{}
		}
		found = l.find(from, name)
		l.classes[name] = found
	}
	return found
}

func (l *loader) find(from *model.File, class string) *model.Value {
	for _, file := range l.candidates(from, class) {
		if helper := l.reader.Helper(l.files, file); helper != nil && helper.Exports[class] != nil {
			return helper.Exports[class]
		}
	}
	return nil
}

func (l *loader) candidates(from *model.File, class string) (files []string) {
	supportsTests := func(file string) bool {
		return inTestFolder(file) || strings.HasSuffix(class, "TestCase") || strings.HasSuffix(class, "Test")
	}
	for _, p := range l.packages {
		for _, namespace := range p.namespaces {
			if file := namespace.fileOf(class); file != "" && (namespace.forTests || supportsTests(file)) && !strings.Contains(class, `\Factories\`) {
				files = append(files, file)
			}
		}
	}
	// Where a class map or Codeception loads them, helpers still tend to lie beside or above their tests.
	name := lower.ShortName(class) + ".php"
	for _, folder := range outside.Upwards(path.Dir(from.Path())) {
		if file := path.Join(folder, name); len(files) == 0 && supportsTests(file) && l.files.IsFile(file) {
			return []string{file}
		}
	}
	return files
}
