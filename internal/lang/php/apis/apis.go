// Package apis is what PHP, its test runners and their usual libraries do, as rows for the test model.
//
// Functions have no module and are in lower case. A class's module is its full name, unless
// Canonical folds it into one of the families below.
package apis

import (
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php/lower"
	"github.com/testvet/testvet/internal/model"
)

// The families of classes that behave alike.
const (
	testCase  = "(test case)" // $this in a test, whatever it extends
	anyObject = "(object)"    // methods that one library alone has, or that can only keep a rule silent
	pest      = "(pest)"
	actor     = "(actor)"   // Codeception's $I
	browser   = "(browser)" // Dusk's
	carbon    = "(carbon)"  // the objects of DateTime too
	faker     = "(faker)"
	http      = "(http)" // Laravel's client
)

// The runners.
const (
	PHPUnit     = "phpunit"
	Pest        = "pest"
	Codeception = "codeception"
)

var table = sync.OnceValue(func() lang.Table {
	t := lang.Table{}
	for _, add := range []func(lang.Table){addPHPUnit, addPest, addBrowsers, addMocks, addTime, addRandom, addState, addIO, addLanguage} {
		add(t)
	}
	return t
})

// API is model.Dialect.API.
func API(symbol model.Symbol) *model.API {
	if api := table()[symbol]; api != nil {
		return api
	}
	if target, isAssignment := strings.CutSuffix(symbol.Name, "="); isAssignment {
		return assignmentRow(symbol.Module, target)
	}
	switch symbol.Module {
	case carbon:
		return arithmeticRow(symbol.Name)
	case faker:
		return &model.API{Effects: model.Random | model.Unique, Key: twister, Arg: model.NoArg, Instead: seedFaker}
	case actor:
		return actorRow(symbol.Name)
	}
	return nil
}

// IsLibrary reports whether the tables know a class, so that its source is not needed.
func IsLibrary(class string) bool {
	return family(class) != class || lang.HasPrefix(class, `PHPUnit\Framework\ Illuminate\Foundation\Testing\ Illuminate\Testing\ Mockery`)
}

func family(class string) string {
	switch class {
	case `Carbon\Carbon`, `Carbon\CarbonImmutable`, `Carbon\CarbonInterface`, `Illuminate\Support\Carbon`, `Illuminate\Support\Facades\Date`,
		`Cake\Chronos\Chronos`, "Carbon", "Date":
		return carbon
	case "DateTime", "DateTimeImmutable", `Symfony\Component\Clock\DatePoint`:
		return dateTime
	case `Illuminate\Support\Facades\Http`, "Http":
		return http
	case `Laravel\Dusk\Browser`:
		return browser
	case `Faker\Generator`:
		return faker
	case `Illuminate\Support\Str`, `Illuminate\Support\Arr`:
		return lower.ShortName(class) // as Laravel's aliases have them
	case `Codeception\Actor`:
		return actor
	}
	if strings.Contains(class, `_generated\`) {
		return actor
	}
	if name := lower.ShortName(class); strings.HasSuffix(name, "Tester") && lang.HasPrefix(name, "Acceptance Functional Unit Api Integration Web Cli Ui") {
		return actor
	}
	return class
}

// Canonical is model.Dialect.Canonical.
func Canonical(symbol model.Symbol) model.Symbol {
	module, name := symbol.Module, symbol.Name
	if name == "" {
		return model.Symbol{Module: family(module)}
	}
	switch last := name[strings.LastIndexByte(name, '.')+1:]; last {
	case "$faker", "faker()":
		return model.Symbol{Module: faker}
	case "$tester":
		return model.Symbol{Module: actor}
	case "browse(0)", "browse(1)", "browse(2)":
		return model.Symbol{Module: browser}
	}
	isResult := strings.HasSuffix(name, ")")
	switch {
	case module == pest && isResult, module == http && isResult, module == browser && isResult: // they chain
		return model.Symbol{Module: module}
	case module == faker && (name == "unique()" || name == "optional()" || name == "valid()"):
		return model.Symbol{Module: module}
	case module == dateTime && name != "createFromFormat":
		return model.Symbol{Module: carbon, Name: name}
	case module == carbon && isResult:
		return model.Symbol{Module: carbon}
	}
	return symbol
}

// Guess is model.Dialect.Guess. A test's own methods are known by name, since their class is mostly
// out of sight in vendor.
func Guess(r model.Resolver, call *model.Value) *model.API {
	name, receiver := call.CalleeName(), call.Receiver()
	if call.New || name == "" {
		return nil
	}
	if receiver == nil {
		return guessFunction(name)
	}
	onTestCase := isTestCase(r, receiver)
	if api := table().Row(testCase, name); api != nil && onTestCase {
		return api
	}
	if api := table().Row(anyObject, name); api != nil {
		return api
	}
	switch {
	case strings.HasPrefix(name, "assert"):
		return fluentAssertion(name)
	case onTestCase, lang.HasPrefix(name, checkingVerbs):
		return &model.API{Effects: model.MayAssert}
	}
	return nil
}

const checkingVerbs = "assert expect verify check should ensure see dontSee must"

func guessFunction(name string) *model.API {
	short := lower.ShortName(name)
	if api := methodAsFunction(short); api != nil && lang.HasPrefix(name, `pest\ phpunit\ spatie\ assert`) {
		return api
	}
	if lang.HasPrefix(short, checkingVerbs+" test") {
		return &model.API{Effects: model.MayAssert}
	}
	return nil
}

func isTestCase(r model.Resolver, object *model.Value) bool {
	if object.Is(model.This) || object.Is(model.Choice) && object.X == nil { // or parent
		return true
	}
	origin := r.Origin(object)
	class := origin.Symbol.Module
	if origin.Value.Is(model.Class) {
		class = origin.Value.Block.Name
	}
	return origin.Symbol.Name == "this" || origin.Symbol.Name == "" && (strings.HasSuffix(class, "TestCase") || class == `PHPUnit\Framework\Assert`)
}

// Advice is model.Dialect.Advice.
func Advice(runner string) map[model.Effect]string {
	advice := map[model.Effect]string{
		model.Sleep:     "a loop that polls it until a deadline, or move time on with `Carbon::setTestNow()`",
		model.Clock:     "`Carbon::setTestNow()` (in Laravel, `$this->freezeTime()`) as the test's first statement, or pass in a fixed clock",
		model.FakeClock: "`Carbon::setTestNow()` or a mock clock",
		model.Random:    "a fixed value, or `mt_srand(1)` in `setUp()`",
		model.Network:   "`Http::fake()`, Guzzle's `MockHandler` or a saved response",
		model.Listen:    "port 0, and read the port with `stream_socket_get_name()`",
		model.WriteFile: "a path under `sys_get_temp_dir()`",
		model.SetGlobal: "put the old value back in `tearDown()`",
		model.Unordered: "`assertEqualsCanonicalizing()`",
		model.Assert:    "`$this->assertSame($expected, $actual)`, or `$this->expectNotToPerformAssertions()` if not throwing is the point",
		model.Counts:    "`$this->expectException()`",
	}
	if runner == Pest {
		advice[model.Random] = "a fixed value, or `mt_srand(1)` in `beforeEach()`"
		advice[model.SetGlobal] = "put the old value back in `afterEach()`"
		advice[model.Unordered] = "`toEqualCanonicalizing()`"
		advice[model.Assert] = "`expect($actual)->toBe($expected)`, or `->throwsNoExceptions()` if not throwing is the point"
		advice[model.Counts] = "`expect(fn () => …)->toThrow()`"
	}
	return advice
}

func returns(module string) model.Symbol { return model.Symbol{Module: module} }
