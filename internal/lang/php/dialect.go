package php

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/lang/php/apis"
	"github.com/testvet/testvet/internal/lang/php/lower"
	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/outside"
)

func newDialect(file *model.File, l *loader) *model.Dialect {
	runner, settings := runnerOf(file), runnerSettings(l.files, path.Dir(file.Path()))
	dialect := &model.Dialect{
		Runner:            runner,
		API:               apis.API,
		Canonical:         apis.Canonical,
		Guess:             apis.Guess,
		Matcher:           apis.Matcher,
		Import:            l.member,
		Advice:            apis.Advice(runner),
		DemandsAssertions: runner != apis.PhpSpec,
		AllowsUnchecked:   settings.allowsUnchecked(file.Path()),
		RejectsDuplicates: true,
		TestsRunner:       slices.ContainsFunc(l.packages, (*composerPackage).isRunner),
		Settings:          settings.restores(),
		SharedProcess:     !isOn(settings.ProcessIsolation),
	}
	for _, path := range setupPaths(file, runner, settings, l) {
		if setup := l.reader.Helper(l.files, path); setup != nil && path != file.Path() && !slices.Contains(dialect.Setup, setup) {
			dialect.Setup = append(dialect.Setup, setup)
		}
	}
	addExtensions(dialect, file, settings, l)
	var testCase *model.Value
	if runner == apis.Pest {
		testCase = bindTestCase(dialect, file, l)
	}
	dialect.Define = func(_ model.Resolver, symbol model.Symbol) *model.Value {
		if symbol == (model.Symbol{Name: "this"}) {
			return testCase
		}
		return setupFunction(dialect.Setup, symbol)
	}
	if slices.ContainsFunc(l.packages, (*composerPackage).usesLaravel) && !extendsPHPUnit(file) {
		dialect.Settings = append(dialect.Settings, apis.LaravelResets())
	}
	if slices.ContainsFunc(dialect.Setup, loadsWordPress) && !extendsPHPUnit(file) {
		dialect.Settings = append(dialect.Settings, apis.WordPressResets())
	}
	if settings.usesClockMock() && runsOnClockMock(file, l.files) {
		dialect.Settings = append(dialect.Settings, &model.API{Effects: model.FakeClock, Covers: []string{"*"}})
	}
	return dialect
}

func runnerOf(file *model.File) string {
	for _, call := range file.Calls() {
		if name := call.X.Name; call.In.Func() == file.Root && call.X.Is(model.Global) && (name == "it" || name == "test" || name == "describe" || name == "arch") {
			return apis.Pest
		}
	}
	if strings.HasSuffix(file.Path(), "Cest.php") || strings.HasSuffix(file.Path(), "Cept.php") || strings.Contains(file.Source.Text, `Codeception\`) {
		return apis.Codeception
	}
	if strings.HasSuffix(file.Path(), "Spec.php") && strings.Contains(file.Source.Text, "function it") {
		return apis.PhpSpec
	}
	return apis.PHPUnit
}

// loadsWordPress knows the bootstrap of WordPress's test library, whose base classes are seldom where PSR-4 would have them.
func loadsWordPress(setup *model.File) bool {
	return strings.Contains(setup.Source.Text, "tests_add_filter") || strings.Contains(setup.Source.Text, "WP_TESTS_")
}

// extendsPHPUnit reports whether a file's tests do without a framework's test case.
func extendsPHPUnit(file *model.File) bool {
	return slices.ContainsFunc(file.Blocks, func(class *model.Block) bool {
		return class.Role == model.Suite && len(class.Bases) > 0 && class.Bases[len(class.Bases)-1].Name == `PHPUnit\Framework\TestCase`
	})
}

// allowsUnchecked reports whether PHPUnit is told not to mind a test without assertions, or does not run the file by itself.
func (s *settings) allowsUnchecked(file string) bool {
	return s.StrictAboutAssertions != "" && !isOn(s.StrictAboutAssertions) || len(s.Suites) > 0 && !s.lists(file)
}

// restores returns what PHPUnit puts back after each test.
func (s *settings) restores() []*model.API {
	var keys []string
	if isOn(s.ProcessIsolation) {
		keys = append(keys, "*")
	}
	if isOn(s.BackupGlobals) {
		keys = append(keys, apis.Superglobals()...)
	}
	if isOn(s.BackupStaticProperties) || isOn(s.BackupStaticAttributes) {
		keys = append(keys, apis.StaticProperties)
	}
	if keys == nil {
		return nil
	}
	return []*model.API{{Effects: model.Restore, Covers: keys}}
}

// setupPaths returns the files that may run before a test file. Not all of them exist.
func setupPaths(file *model.File, runner string, s *settings, l *loader) (paths []string) {
	for _, p := range l.packages {
		paths = append(paths, p.testFiles...)
	}
	if bootstrap := s.path(s.Bootstrap); s.Bootstrap != "" && !inFolder(bootstrap, "vendor") {
		paths = append(paths, bootstrap)
	}
	if runner != apis.Pest {
		return paths
	}
	for _, folder := range outside.Upwards(path.Dir(file.Path())) {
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
func addExtensions(dialect *model.Dialect, file *model.File, s *settings, l *loader) {
	for _, element := range slices.Concat(s.Bootstraps, s.Extensions, s.Listeners) {
		extension := l.class(file, strings.TrimPrefix(element.Class, `\`))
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

func setupFunction(setup []*model.File, symbol model.Symbol) *model.Value {
	if symbol.Module != "" || strings.ContainsAny(symbol.Name, ".($") || apis.API(symbol) != nil {
		return nil
	}
	key := lower.FunctionKey(symbol.Name)
	for _, file := range setup {
		if function := file.Exports[key]; function != nil {
			return function
		}
	}
	return nil
}
