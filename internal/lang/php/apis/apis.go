// Package apis is what PHP, its test runners and their usual libraries do, as rows for the test model.
//
// Functions have no module and are in lower case. A class's module is its full name, unless
// Canonical folds it into one of the families below.
package apis

import (
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php/lower"
)

// The families of classes that behave alike.
const (
	testCase  = "(test case)" // $this in a test, whatever it extends
	anyObject = "(object)"    // methods that one library alone has, or that can only keep a rule silent
	pest      = "(pest)"
	actor     = "(actor)"   // Codeception's $I
	browser   = "(browser)" // Dusk's
	pestPage  = "(page)"    // that of Pest's browser plugin, which is like Dusk's but retries
	carbon    = "(carbon)"  // the objects of DateTime too
	faker     = "(faker)"
	http      = "(http)" // Laravel's client
)

// The runners.
const (
	PHPUnit     = "phpunit"
	Pest        = "pest"
	Codeception = "codeception"
	PhpSpec     = "phpspec"
)

var table = sync.OnceValue(func() lang.Table {
	t := lang.Table{}
	for _, add := range []func(lang.Table){addPHPUnit, addPest, addBrowsers, addMocks, addTime, addRandom, addState, addIO, addQueries, addLanguage} {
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
	if symbol.Name == "(base)" {
		return baseRow(symbol.Module)
	}
	switch symbol.Module {
	case carbon:
		return arithmeticRow(symbol.Name)
	case faker:
		return madeUpText(symbol.Name)
	case browser:
		return browserRow(symbol.Name)
	case pestPage:
		return table().Row(browser, symbol.Name)
	case actor:
		return actorRow(symbol.Name)
	}
	return nil
}

// IsLibrary reports whether the tables know a class, so that its source is not needed.
func IsLibrary(class string) bool {
	return family(class) != class || lang.HasPrefix(class, `PHPUnit\Framework\ Illuminate\Foundation\Testing\ Illuminate\Testing\ Symfony\Component\Clock\ Mockery`)
}

func family(class string) string {
	switch class {
	case `Carbon\Carbon`, `Carbon\CarbonImmutable`, `Carbon\CarbonInterface`, `Illuminate\Support\Carbon`, `Illuminate\Support\Facades\Date`,
		`Cake\Chronos\Chronos`, `Cake\I18n\DateTime`, `Cake\I18n\FrozenTime`, "Carbon", "Date":
		return carbon
	case "DateTime", "DateTimeImmutable":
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
	case module == pest && isResult, module == http && isResult, module == browser && isResult, module == pestPage && isResult: // they chain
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
	switch {
	case checksInStub(call.X) || checksInStub(receiver) || call.X.Is(model.This) && !call.New:
		return &model.API{Effects: model.MayAssert}
	case call.New:
		return nil
	case receiver == nil && call.X.Is(model.Global):
		return guessFunction(name)
	case receiver == nil:
		return guessCallable(call.X)
	}
	onTestCase := isTestCase(r, receiver)
	if api := table().Row(testCase, name); api != nil && onTestCase {
		return api
	}
	if !strings.HasPrefix(name, "assert") && isCheckingClass(r.Origin(call.X).Symbol.Module) {
		return &model.API{Effects: model.MayAssert}
	}
	if api := table().Row(anyObject, name); api != nil {
		return api
	}
	if api := unorderedQuery(call); api != nil {
		return api
	}
	if api := guessBrowserStep(call); api != nil {
		return api
	}
	switch {
	case strings.HasPrefix(name, "assert"):
		return fluentAssertion(call, onTestCase)
	case isExpectedCall(call):
		return expectsArguments
	case isFluentWhere(call):
		return &model.API{Effects: model.Assert, Relation: model.Equal, Arg: model.ReceiverArg, Expected: []int{1}}
	case onTestCase, lang.HasPrefix(name, checkingVerbs):
		return unseenStep(name)
	}
	return resetsClass(call)
}

// isCheckingClass knows libraries whose methods check without saying so, as Assert::eq() does.
func isCheckingClass(class string) bool {
	return lang.HasPrefix(lower.ShortName(class), "Assert Approvals Expected WP_Mock") || strings.HasPrefix(class, `PHPUnit\Framework\Constraint\`)
}

// checksInStub reports whether a class is one of the file's stubs and has checks for the code under test to run.
func checksInStub(class *model.Value) bool {
	if class.Is(model.Import) {
		class = class.File().Exports[class.Name]
	}
	return class.Is(model.Class) && class.Block.Role != model.Suite && slices.ContainsFunc(class.Block.Calls, func(call *model.Value) bool {
		return lang.HasPrefix(call.CalleeName(), "assert expect should")
	})
}

// guessCallable takes a closure that comes from out of sight, such as a data provider, for a check.
func guessCallable(callable *model.Value) *model.API {
	for part := range flow.Sources(callable) {
		if part.Is(model.Ref) && (part.Var.Param > 0 || strings.Contains(strings.ToLower(part.Name), "assert")) {
			return &model.API{Effects: model.MayAssert}
		}
	}
	return nil
}

const checkingVerbs = "assert expect verify check should ensure see dontSee must"

// unseenStep is the row of a method that may check, though only one with a checking name is taken to look for its arguments.
func unseenStep(name string) *model.API {
	return &model.API{Effects: model.MayAssert, MayBeHarmless: !lang.HasPrefix(name, checkingVerbs+" canSee cantSee")}
}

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

func returns(module string) model.Symbol { return model.Symbol{Module: module} }
