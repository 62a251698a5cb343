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
		found.Help = "end it with `.toBeInTheDocument()`"
	case subject.Is(model.Call) && asserts(subject):
		found.Help = "remove the outer `expect`"
	default:
		return
	}
	found.Message = "this `expect` has no matcher; only `" + subject.Label() + "` itself can fail the test"
	if !pass.Compat {
		found.Level = finding.Note
	}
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
		found.Help, found.Level = "await it", finding.Warning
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
	return extended || resemblesJest(file.Dialect)
}
