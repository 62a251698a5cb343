package php

import (
	"path"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/php/apis"
	"github.com/testvet/testvet/internal/workspace"
)

// adviser words advice in the tools that a test file can use.
type adviser struct {
	file   *model.File
	loader *loader
	runner string
}

// provides is model.Dialect.Provides.
func (a adviser) provides(name, since string) bool {
	if !slices.ContainsFunc(a.loader.packages, func(p *workspace.Composer) bool { return p.Needs(name) }) {
		return false
	}
	version := a.loader.files.ComposerVersion(path.Dir(a.file.Path()), name)
	return since == "" || version == "" || workspace.AtLeast(version, since)
}

// spelling is what differs between the runners.
type spelling struct{ before, after, inAnyOrder, equal, throws string }

var spellings = map[string]spelling{
	apis.Pest:    {"beforeEach()", "afterEach()", ", or use `toEqualCanonicalizing()`", "`expect($actual)->toBe($expected)`, or add `->throwsNoExceptions()`", "`expect(fn () => …)->toThrow()`"},
	apis.PhpSpec: {"let()", "letGo()", "", "`shouldReturn()` or `shouldBeCalled()`", "`$this->shouldThrow()->during()`"},
	apis.PHPUnit: {"setUp()", "tearDown()", ", or use `assertEqualsCanonicalizing()`", "`$this->assertSame($expected, $actual)`, or call `$this->expectNotToPerformAssertions()`", "`$this->expectException()`"},
}

func (a adviser) spelling() spelling {
	switch spelled, known := spellings[a.runner]; {
	case a.runner == apis.Codeception && !slices.ContainsFunc(a.file.Blocks, func(class *model.Block) bool { return len(class.Bases) > 0 }):
		return spelling{"_before()", "_after()", "", "one of the actor's `see` or `assert` steps", "`$I->expectThrowable()`"}
	case known && (a.runner != apis.PHPUnit || !a.provides("phpunit/phpunit", "") || a.provides("phpunit/phpunit", "7.5")):
		return spelled
	case known:
		return spelling{spelled.before, spelled.after, "", "`$this->assertSame($expected, $actual)`", spelled.throws}
	}
	return spellings[apis.PHPUnit]
}

// advise is model.Dialect.Advice.
func (a adviser) advise(effect model.Effect) string {
	switch effect {
	case model.Sleep:
		return "a loop that polls it until a deadline"
	case model.FakeClock:
		return a.fakeClock()
	case model.Random:
		return "a fixed value, or `mt_srand(1)` in `" + a.spelling().before + "`"
	case model.Network:
		return "a local server or a saved response"
	case model.Listen:
		return "port 0, and read the port with `stream_socket_get_name()`"
	case model.WriteFile:
		return "a path from `tempnam(sys_get_temp_dir(), 'test')`"
	case model.SetGlobal:
		return "put the old value back in `" + a.spelling().after + "`"
	case model.Unordered:
		return "sort both sides" + a.spelling().inAnyOrder
	case model.Counts:
		return a.spelling().throws
	}
	return a.spelling().equal
}

func (a adviser) fakeClock() string {
	switch {
	case a.provides("laravel/framework", "9.3") && !extendsPHPUnit(a.file):
		return "`$this->freezeTime()` and `$this->travel()`"
	case a.provides("nesbot/carbon", ""), a.provides("laravel/framework", ""), a.provides("illuminate/support", ""), a.provides("orchestra/testbench", ""):
		return "`Carbon::setTestNow()`"
	case a.provides("cakephp/chronos", ""):
		return "`Chronos::setTestNow()`"
	case a.provides("symfony/clock", ""):
		return "a `MockClock`"
	case a.provides("symfony/phpunit-bridge", ""):
		return "the bridge's `ClockMock`"
	}
	return "a clock that the test passes in"
}
