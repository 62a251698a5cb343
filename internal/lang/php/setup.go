package php

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/php/apis"
	"github.com/testvet/testvet/internal/lang/php/lower"
	"github.com/testvet/testvet/internal/workspace"
)

// setupFiles returns the files that run before a test file, with the test code that they or it include.
func setupFiles(file *model.File, runner string, s *workspace.PHPUnit, l *loader) (files []*model.File) {
	add := func(paths []string) {
		for _, path := range paths {
			if setup := l.reader.Helper(l.files, path); setup != nil && path != file.Path() && !slices.Contains(files, setup) {
				files = append(files, setup)
			}
		}
	}
	add(setupPaths(file, runner, s, l))
	for _, from := range append(slices.Clone(files), file) {
		add(includedPaths(from))
	}
	return files
}

// includedPaths reads the `require __DIR__ . '/mocks.php'` at the top of a file.
func includedPaths(file *model.File) (paths []string) {
	for _, call := range file.Calls() {
		if call.In != file.Root || call.X.Name != "include" || !call.Arg(0).Is(model.Template) {
			continue
		}
		folder, rest := call.Arg(0).Arg(0), call.Arg(0).Arg(1)
		if !rest.Is(model.String) || folder.Source() != "__DIR__" && strings.ReplaceAll(folder.Source(), " ", "") != "dirname(__FILE__)" {
			continue
		}
		if included := path.Join(path.Dir(file.Path()), rest.Name); inTestFolder(included) && !inFolder(included, "vendor") && !strings.HasSuffix(included, "Test.php") {
			paths = append(paths, included)
		}
	}
	return paths
}

// setupPaths returns the files that may run before a test file. Not all of them exist.
func setupPaths(file *model.File, runner string, s *workspace.PHPUnit, l *loader) (paths []string) {
	for _, p := range l.packages {
		paths = append(paths, p.TestFiles...)
	}
	if bootstrap := s.Path(s.Bootstrap); s.Bootstrap != "" && !inFolder(bootstrap, "vendor") {
		paths = append(paths, bootstrap)
	}
	if runner != apis.Pest {
		return paths
	}
	for _, folder := range workspace.Upwards(path.Dir(file.Path())) {
		if l.files.IsFile(path.Join(folder, "Pest.php")) {
			paths = append(paths, path.Join(folder, "Pest.php"), path.Join(folder, "Helpers.php"))
			for _, entry := range l.files.List(path.Join(folder, "Helpers")) {
				if path.Ext(entry.Name) == ".php" {
					paths = append(paths, path.Join(folder, "Helpers", entry.Name))
				}
			}
		}
	}
	return paths
}

// addExtensions adds the hooks of the project's extensions to PHPUnit, and of the subscribers that they make.
func addExtensions(dialect *model.Dialect, file *model.File, s *workspace.PHPUnit, l *loader) {
	for _, class := range s.Extensions {
		extension := l.class(file, class)
		if extension == nil {
			continue
		}
		lendHooks(dialect, extension.Block)
		for _, call := range extension.Block.Calls {
			made := call.X
			if made.Is(model.Import) {
				made = l.class(extension.File(), made.Name)
			}
			if call.New && made.Is(model.Class) {
				lendHooks(dialect, made.Block)
			}
		}
	}
}

// lendHooks has a class stand as a setup file, which puts its hooks around every test.
func lendHooks(dialect *model.Dialect, class *model.Block) {
	dialect.Setup = append(dialect.Setup, &model.File{Source: class.File.Source, Lang: model.PHP, Root: class})
}

// setupFunction returns the function that a test's call reaches in a setup file, or nil.
func setupFunction(setup []*model.File, test *model.File, symbol model.Symbol) *model.Value {
	if symbol.Module != "" || strings.ContainsAny(symbol.Name, ".($") {
		return nil
	}
	key := lower.FunctionKey(symbol.Name)
	for _, file := range setup {
		// A time() of the test's own namespace takes the place of PHP's.
		if function := file.Exports[key]; function != nil && (apis.API(symbol) == nil || namespaceOf(file) != "" && namespaceOf(file) == namespaceOf(test)) {
			return function
		}
	}
	return nil
}

func namespaceOf(file *model.File) string {
	_, rest, _ := strings.Cut(file.Source.Text, "\nnamespace ")
	return rest[:max(0, strings.IndexAny(rest, "; {\r\n"))]
}
