package php

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php/apis"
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
		Setup:             setupFiles(file, runner, settings, l),
		Settings:          settings.restores(),
		SharedProcess:     !isOn(settings.ProcessIsolation),
	}
	addExtensions(dialect, file, settings, l)
	if isOn(settings.FailOnRisky) && !dialect.AllowsUnchecked {
		countAssertions(file)
	}
	var testCase *model.Value
	if runner == apis.Pest {
		testCase = bindTestCase(dialect, file, l)
	}
	dialect.Define = func(_ model.Resolver, symbol model.Symbol) *model.Value {
		if symbol == (model.Symbol{Name: "this"}) {
			return testCase
		}
		return setupFunction(dialect.Setup, file, symbol)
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

// countAssertions marks the tests that assert only on some paths, which PHPUnit then fails on the others for being risky.
func countAssertions(file *model.File) {
	for _, function := range file.Blocks {
		if function.Shape != model.Function {
			continue
		}
		always, sometimes := false, false
		for _, call := range function.Calls {
			if lang.HasPrefix(call.CalleeName(), "assert expect should") && call.In.Func() == function {
				always, sometimes = always || !call.In.Conditional(), true
			}
		}
		if sometimes && !always {
			function.Marks |= model.Counts
		}
	}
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
