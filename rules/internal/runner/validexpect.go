package runner

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/promise"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

var (
	//go:embed validexpect.jest.md
	jestValidExpectPage string
	//go:embed validexpect.vitest.md
	vitestValidExpectPage string
	//go:embed validexpect.playwright.md
	playwrightValidExpectPage string
)

func validExpect(maxArgs int, asyncMatchers ...string) rule.Rule {
	return rule.Rule{
		ID:         "valid-expect",
		Summary:    "expect cannot fail the test",
		Level:      finding.Error,
		Confidence: finding.High,
		Presets:    rule.Recommended | rule.Compat,
		Langs:      []model.Lang{model.JS},
		Fixable:    true,
		Options: func() any {
			return &expectOptions{MinArgs: 1, MaxArgs: maxArgs, AsyncMatchers: slices.Clone(asyncMatchers)}
		},
		Check: checkExpect,
	}
}

type expectOptions struct {
	AlwaysAwait   bool     `yaml:"always-await" json:"alwaysAwait" doc:"Do not accept return in place of await."`
	AsyncMatchers []string `yaml:"async-matchers" json:"asyncMatchers" doc:"Matchers that return a promise."`
	MinArgs       int      `yaml:"min-args" json:"minArgs" doc:"The fewest arguments of expect."`
	MaxArgs       int      `yaml:"max-args" json:"maxArgs" doc:"The most arguments of expect."`
}

func checkExpect(pass *rule.Pass) {
	options := rule.Options[expectOptions](pass)
	for _, chain := range expectation.All(pass) {
		switch {
		case chain.Matcher == "", !chain.Called() && isModifier(chain.Matcher):
			reportNoMatcher(pass, chain)
		case !isMatcherName(chain.Matcher): // Chai's chains assert without a call
		case !chain.Called():
			reportUncalled(pass, chain)
		case chain.Unwraps() || slices.Contains(options.AsyncMatchers, chain.Matcher):
			reportUnawaited(pass, chain, options.AlwaysAwait)
		default:
			checkArguments(pass, chain, options)
		}
	}
	if !pass.Compat {
		checkOtherPromises(pass)
	}
}

// checkOtherPromises finds the asynchronous assertions of other libraries, and helpers that assert, which nothing waits for.
func checkOtherPromises(pass *rule.Pass) {
	const message = "nothing waits for `%s`, so the test goes on, and may end, without the result of its assertion"
	var last *model.Value
	for check := range pass.File.With(model.Expect | model.Assert) {
		call := check.At
		if call == last || !call.Is(model.Call) {
			continue
		}
		if last = call; check.Site == call {
			if check.Async && promise.Floats(call) {
				rewrite.AskForAwait(pass, pass.Reportf(call.Focus(), message, call.Label()), call)
			}
		} else if site := promise.LateCheck(pass.File, call); site != nil && !isAnotherRulesPromise(pass, call) {
			found := pass.Reportf(call.Focus(), message, call.Label())
			rule.Weigh(found, true, rule.Certain("its failure comes late, or as an unhandled rejection", rule.Misleading))
			rule.Weigh(found, rewrite.TakesDone(call.In.Owner()), rule.Doubt("the test ends by a callback, which the helper may lead to"))
			rewrite.AskForAwait(pass, found, call)
			rule.Relate(found, site, "the assertion is here")
		}
	}
}

// isAnotherRulesPromise reports whether a helper waits for a call that a library's own rule, which is on, reports it for.
func isAnotherRulesPromise(pass *rule.Pass, call *model.Value) bool {
	if pass.File.Dialect.Runner == "playwright" {
		return pass.Runs("playwright/missing-playwright-await")
	}
	return pass.Runs("testing-library/await-async-utils") && promise.Inside(pass.File, call, func(inner *model.Value) bool {
		source := tl.Classify(pass.File, inner)
		return source.Variant == tl.Find || source.Kind == tl.UserEvent || source.Kind == tl.WaitFor || source.Kind == tl.WaitForRemoval
	}) != nil
}

func isModifier(name string) bool { return name == "not" || name == "resolves" || name == "rejects" }

func isMatcherName(name string) bool {
	return len(name) > 2 && strings.HasPrefix(name, "to") && unicode.IsUpper(rune(name[2]))
}

// isDropped reports whether a value is a statement, or the result of a callback that is run for its checks.
func isDropped(v *model.Value) bool {
	for v.Parent.Is(model.Await) {
		v = v.Parent
	}
	return v.Parent == nil || v.Parent.Is(model.Return) && v.In.Func().Role != model.NoRole
}

func reportNoMatcher(pass *rule.Pass, chain expectation.Chain) {
	if !isDropped(chain.End) {
		return
	}
	found := pass.Reportf(chain.Focus(), "this `expect` has no matcher, so it checks nothing")
	found.Help = "end it with a matcher, such as `.toBe(true)`"
	subject := chain.Subject.Unawaited()
	switch query := rule.Shared(pass, tl.Decode).OfAny(subject); {
	case query.Variant == tl.Get, query.Variant == tl.Find && subject != chain.Subject:
		if found.Help = "end it with `.toBeTruthy()`"; pass.File.Dialect.Provides("@testing-library/jest-dom", "") {
			found.Help = "end it with `.toBeInTheDocument()`"
		}
	case subject.Is(model.Call) && asserts(subject):
		found.Help = "remove the outer `expect`"
	default:
		return
	}
	found.Message = "this `expect` has no matcher; only `" + subject.Label() + "` itself can fail the test"
	rule.Weigh(found, !pass.Compat, rule.Minor("its subject still checks something"))
}

// asserts reports whether a call runs an assertion, in a helper or a callback.
func asserts(call *model.Value) bool {
	for event := range call.In.Owner().With(model.Expect | model.Assert) {
		if event.At == call {
			return true
		}
	}
	return slices.ContainsFunc(call.Args, func(arg *model.Value) bool { return arg.Is(model.Func) && len(arg.Block.Asserts()) > 0 })
}

func reportUncalled(pass *rule.Pass, chain expectation.Chain) {
	if !isDropped(chain.End) {
		return
	}
	found := pass.Reportf(chain.MatcherSpan(), "`%s` is never called, so it checks nothing", chain.Matcher)
	if !takesNoArgument(chain.Matcher) {
		found.Help = "call it, with what you expect"
		return
	}
	found.Help = "add the parentheses"
	found.Fix = rewrite.Unsafe("Call the matcher", pass.Edit(source.Span{Lo: chain.End.Span.Hi, Hi: chain.End.Span.Hi}, "()"))
}

func takesNoArgument(matcher string) bool {
	switch matcher {
	case "toBeTruthy", "toBeFalsy", "toBeNull", "toBeUndefined", "toBeDefined", "toBeNaN", "toThrow", "toThrowError",
		"toHaveBeenCalled", "toBeCalled", "toHaveBeenCalledOnce", "toHaveReturned", "toBeInTheDocument", "toBeEmptyDOMElement",
		"toBeVisible", "toBeHidden", "toBeAttached", "toBeEnabled", "toBeDisabled", "toBeChecked", "toBeRequired", "toBeValid",
		"toBeInvalid", "toBeEmpty", "toBeEditable", "toBeFocused", "toHaveFocus", "toBeOK":
		return true
	}
	return false
}

func reportUnawaited(pass *rule.Pass, chain expectation.Chain, alwaysAwait bool) {
	switch {
	case promise.Floats(chain.End):
		found := pass.Reportf(chain.Focus(), "nothing waits for this asynchronous assertion, so the test goes on without its result")
		rewrite.AskForAwait(pass, found, chain.End)
	case alwaysAwait && chain.End.Parent.Is(model.Return) && chain.End.Parent.Node().Kind() == "return_statement":
		found := pass.Reportf(chain.Focus(), "this asynchronous assertion is returned, where the project has chosen `await`")
		found.Help = "await it"
		rule.Weigh(found, true, rule.Certain("the assertion still counts", rule.Misleading))
	}
}

func checkArguments(pass *rule.Pass, chain expectation.Chain, options *expectOptions) {
	args := chain.Start.Args
	switch {
	case len(args) < options.MinArgs:
		pass.Reportf(chain.Start.Focus(), "this `expect` has too few arguments: it needs %d", options.MinArgs).Help = "pass it the value to check"
	case len(args) > options.MaxArgs && !acceptsMessage(pass.File):
		found := pass.Reportf(args[options.MaxArgs].Focus(), "this `expect` has too many arguments: it takes %d", options.MaxArgs)
		found.Help = "pass the expected value to the matcher"
	}
}

// acceptsMessage reports whether a file that counts as Jest's may have an expect that takes a message.
func acceptsMessage(file *model.File) bool {
	_, extended := file.Outside.Dependency(path.Dir(file.Path()), "jest-expect-message")
	return extended || resemblesJest(file.Dialect) || hasNoFamily(file.Dialect)
}
