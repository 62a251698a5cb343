package php

import (
	"iter"
	"path"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php/apis"
	"github.com/testvet/testvet/internal/lang/php/lower"
	"github.com/testvet/testvet/internal/workspace"
)

// loader finds the classes that support one test file.
type loader struct {
	files    *workspace.View
	reader   lang.Reader
	packages []*workspace.Composer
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
	for file := range l.candidates(from, class) {
		if helper := l.reader.Helper(l.files, file); helper != nil && helper.Exports[class] != nil {
			return helper.Exports[class]
		}
	}
	return nil
}

// candidates yields the files that may hold a class, the likeliest first.
func (l *loader) candidates(from *model.File, class string) iter.Seq[string] {
	isCase := strings.HasSuffix(class, "TestCase") || strings.HasSuffix(class, "Test")
	return func(yield func(string) bool) {
		for _, p := range l.packages {
			for _, namespace := range p.Namespaces {
				file := namespace.FileOf(class)
				if file != "" && (namespace.ForTests || isCase || inTestFolder(file)) && !strings.Contains(class, `\Factories\`) && !yield(file) {
					return
				}
			}
		}
		// Where a class map or Codeception loads them, helpers still tend to lie beside or above their tests.
		beside := []string{"."}
		if isCase {
			beside = append(beside, "_support", "Support", "includes")
		}
		for _, folder := range workspace.Upwards(path.Dir(from.Path())) {
			for _, below := range beside {
				if file := path.Join(folder, below, lower.ShortName(class)+".php"); (isCase || inTestFolder(file)) && l.files.IsFile(file) && !yield(file) {
					return
				}
			}
		}
	}
}
