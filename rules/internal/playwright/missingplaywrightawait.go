package playwright

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/flow"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang/js/apis"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/promise"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed missingplaywrightawait.md
var missingPlaywrightAwaitPage string

var missingPlaywrightAwait = &rule.Rule{
	ID:         "playwright/missing-playwright-await",
	Summary:    "Playwright assertion, action or wait is not awaited",
	Page:       missingPlaywrightAwaitPage,
	Level:      finding.Error,
	Confidence: finding.High,
	Presets:    rule.Recommended | rule.Compat,
	Langs:      []model.Lang{model.JS},
	Fixable:    true,
	Options:    func() any { return &awaitOptions{} },
	Check:      checkMissingPlaywrightAwait,
}

type awaitOptions struct {
	CustomMatchers            []string `yaml:"custom-matchers" json:"customMatchers" doc:"Your own matchers that return a promise."`
	IncludePageLocatorMethods bool     `yaml:"include-page-locator-methods" json:"includePageLocatorMethods" doc:"Also check evaluate, route and screenshot, and the actions of a page that is known only by its name."`
}

func checkMissingPlaywrightAwait(pass *rule.Pass) {
	if !isPlaywright(pass) {
		return
	}
	report := func(call *model.Value, span source.Span, name, consequence string) {
		if promise.Floats(call) {
			rewrite.AskForAwait(pass, pass.Reportf(span, "nothing waits for `%s`, so %s", name, consequence), call)
		}
	}
	custom := rule.Options[awaitOptions](pass).CustomMatchers
	for _, chain := range expectation.All(pass) {
		if chain.Called() && (chain.Retries() || isWebFirst(chain.Matcher) || slices.Contains(custom, chain.Matcher)) && !chain.Unwraps() {
			report(chain.End, chain.Focus(), chain.Matcher, "the test goes on, and may end, while the assertion is still retrying")
		}
	}
	for call := range methods(pass, "step") {
		if call.Arg(1).Is(model.Func) {
			report(call, call.Focus(), call.Label(), "the step runs beside the rest of the test")
		}
	}
	for call := range methods(pass, "waitFor", "waitForEvent", "waitForFunction", "waitForLoadState", "waitForNavigation",
		"waitForRequest", "waitForResponse", "waitForSelector", "waitForTimeout", "waitForURL") {
		report(call, call.Focus(), call.CalleeName(), "the test goes on at once")
	}
	for _, call := range pass.File.Calls() {
		if isUsedRead(pass.File, call) {
			report(call, call.Focus(), call.CalleeName(), "the test looks at a promise in place of its answer")
		} else if isAction(pass, call) {
			reportAction(pass, call, call)
		} else {
			checkHelper(pass, call)
		}
	}
}

// isAction reports whether a call acts on a page. Upstream leaves actions to an option, which also trusts a receiver's name.
func isAction(pass *rule.Pass, call *model.Value) bool {
	switch call.CalleeName() {
	case "blur", "check", "clear", "click", "dblclick", "dispatchEvent", "dragAndDrop", "dragTo", "fill", "focus", "goBack", "goForward", "goto",
		"hover", "press", "pressSequentially", "reload", "selectOption", "setChecked", "setInputFiles", "tap", "type", "uncheck":
		if !pass.Compat && (onLocator(pass.File, call) || onDevice(pass.File, call)) {
			return true
		}
	case "evaluate", "isChecked", "isDisabled", "isEnabled", "isHidden", "isVisible", "route", "screenshot":
	default:
		return false
	}
	// Arrays and the DOM have fill, clear and click too.
	return rule.Options[awaitOptions](pass).IncludePageLocatorMethods && isOwnMethod(pass.File, call) && onPage(pass.File, call)
}

func onDevice(file *model.File, call *model.Value) bool {
	symbol := file.Origin(call.Receiver()).Symbol
	return symbol.Module == apis.Playwright && (symbol.Name == "Page.keyboard" || symbol.Name == "Page.mouse")
}

func reportAction(pass *rule.Pass, call, action *model.Value) {
	if !promise.Floats(call) {
		return
	}
	found := pass.Reportf(call.Focus(), "nothing waits for `%s`, so the test goes on before it has happened", call.CalleeName())
	rewrite.AskForAwait(pass, found, call)
	if action != call {
		rule.Relate(found, action, "the action is here")
	}
	if !rule.Options[awaitOptions](pass).IncludePageLocatorMethods {
		rule.Weigh(found, true, rule.Certain("the action runs beside the steps after it", rule.Misleading))
		rule.Weigh(found, startsAwaitedEvent(call), rule.Doubt("the test goes on to wait for what the action causes"))
		rule.Weigh(found, call.In.Func().Role == model.NoRole && call.In.Func().Value.PassedTo() != nil, rule.Doubt("it is in a listener, which nothing can wait for"))
	}
}

// startsAwaitedEvent reports whether the next step waits for an event, which an action that was awaited first could let pass.
func startsAwaitedEvent(action *model.Value) bool {
	for next := range flow.CallsAfter(action) {
		if next.Parent.Is(model.Await) {
			return slices.Contains([]string{"waitForEvent", "waitForNavigation", "waitForRequest", "waitForResponse"}, next.CalleeName())
		}
	}
	return false
}

// checkHelper reports a helper or a page object's method that asserts or acts, and that nothing waits for.
func checkHelper(pass *rule.Pass, call *model.Value) {
	if pass.File.Body(call) == nil || call.X.Is(model.Func) || !promise.Floats(call) {
		return
	}
	assertion := promise.Inside(pass.File, call, func(inner *model.Value) bool { return isWebFirst(inner.CalleeName()) })
	lack := "while its assertion is still retrying"
	if assertion == nil && !pass.Compat {
		assertion, lack = promise.LateCheck(pass.File, call), "without the result of its assertion"
	}
	if assertion != nil {
		found := pass.Reportf(call.Focus(), "nothing waits for `%s`, so the test goes on, and may end, %s", call.Label(), lack)
		rewrite.AskForAwait(pass, found, call)
		rule.Relate(found, assertion, "the assertion is here")
	} else if action := promise.Inside(pass.File, call, func(inner *model.Value) bool { return isAction(pass, inner) }); action != nil {
		reportAction(pass, call, action)
	}
}

// isUsedRead reports whether a call reads the page, and the test goes on to use the result.
func isUsedRead(file *model.File, call *model.Value) bool {
	_, reads := readerOf(call.CalleeName())
	return reads && call.Parent != nil && onLocator(file, call)
}

func isWebFirst(matcher string) bool {
	switch matcher {
	case "toBeAttached", "toBeChecked", "toBeDisabled", "toBeEditable", "toBeEmpty", "toBeEnabled", "toBeFocused",
		"toBeHidden", "toBeInViewport", "toBeOK", "toBeVisible", "toContainClass", "toContainText",
		"toHaveAccessibleDescription", "toHaveAccessibleErrorMessage", "toHaveAccessibleName", "toHaveAttribute",
		"toHaveClass", "toHaveCount", "toHaveCSS", "toHaveId", "toHaveJSProperty", "toHaveRole", "toHaveScreenshot",
		"toHaveText", "toHaveTitle", "toHaveURL", "toHaveValue", "toHaveValues", "toMatchAriaSnapshot", "toPass":
		return true
	}
	return false
}
