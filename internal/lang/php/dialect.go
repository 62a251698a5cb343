package php

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php/apis"
	"github.com/testvet/testvet/internal/workspace"
)

func newDialect(file *model.File, l *loader) *model.Dialect {
	runner, settings := runnerOf(file), l.files.PHPUnitAround(path.Dir(file.Path()))
	advice := adviser{file: file, loader: l, runner: runner}
	dialect := &model.Dialect{
		Runner:            runner,
		API:               l.rows(file),
		Canonical:         apis.Canonical,
		Guess:             l.guess,
		Matcher:           apis.Matcher,
		Import:            l.member,
		Advice:            advice.advise,
		Provides:          advice.provides,
		IsWholeMarkup:     isWholeMarkup,
		DemandsAssertions: runner != apis.PhpSpec,
		AllowsUnchecked:   allowsUnchecked(settings, file.Path()),
		RejectsDuplicates: true,
		SingleThreaded:    true,
		TestsRunner:       slices.ContainsFunc(l.packages, isRunner),
		Setup:             setupFiles(file, runner, settings, l),
		Settings:          restores(settings),
		SharedProcess:     !settings.ProcessIsolation.On(),
	}
	addExtensions(dialect, file, settings, l)
	if settings.FailOnRisky.On() && !dialect.AllowsUnchecked {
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
	if slices.ContainsFunc(l.packages, usesLaravel) && !extendsPHPUnit(file) {
		dialect.Settings = append(dialect.Settings, apis.LaravelResets())
	}
	if slices.ContainsFunc(dialect.Setup, loadsWordPress) && !extendsPHPUnit(file) {
		dialect.Settings = append(dialect.Settings, apis.WordPressResets())
	}
	if usesClockMock(settings) && runsOnClockMock(file, l.files) {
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
func allowsUnchecked(s *workspace.PHPUnit, file string) bool {
	return s.StrictAboutAssertions != "" && !s.StrictAboutAssertions.On() || len(s.Suites) > 0 && s.SuiteOf(file) == nil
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
func restores(s *workspace.PHPUnit) []*model.API {
	var keys []string
	if s.ProcessIsolation.On() {
		keys = append(keys, "*")
	}
	if s.BackupGlobals.On() {
		keys = append(keys, apis.Superglobals()...)
	}
	if s.BackupStaticProperties.On() || s.BackupStaticAttributes.On() {
		keys = append(keys, apis.StaticProperties)
	}
	if keys == nil {
		return nil
	}
	return []*model.API{{Effects: model.Restore, Covers: keys}}
}

func usesLaravel(p *workspace.Composer) bool {
	return p.Name != "laravel/framework" && (p.Needs("laravel/framework") || p.Needs("orchestra/testbench"))
}

func isRunner(p *workspace.Composer) bool {
	return slices.Contains([]string{"phpunit/phpunit", "pestphp/pest", "codeception/codeception", "symfony/phpunit-bridge", "brianium/paratest"}, p.Name)
}
