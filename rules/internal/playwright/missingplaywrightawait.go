package playwright

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/rules/internal/expectation"
	"github.com/testvet/testvet/rules/internal/promise"
	"github.com/testvet/testvet/rules/internal/rewrite"
)

//go:embed missingplaywrightawait.md
var missingPlaywrightAwaitPage string

var missingPlaywrightAwait = &rule.Rule{
	ID:         "playwright/missing-playwright-await",
	Summary:    "Playwright assertion or wait is not awaited",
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
	IncludePageLocatorMethods bool     `yaml:"include-page-locator-methods" json:"includePageLocatorMethods" doc:"Also check the actions of pages and locators, such as click and goto."`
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
		} else if assertion := unawaitedInHelper(pass.File, call); assertion != nil {
			found := pass.Reportf(call.Focus(), "nothing waits for `%s`, so the test goes on, and may end, while its assertion is still retrying", call.Label())
			rewrite.AskForAwait(pass, found, call)
			rule.Relate(found, assertion, "the assertion is here")
		}
	}
	if !rule.Options[awaitOptions](pass).IncludePageLocatorMethods {
		return
	}
	for call := range methods(pass, "blur", "check", "clear", "click", "dblclick", "dispatchEvent", "dragAndDrop", "dragTo", "evaluate",
		"fill", "focus", "goBack", "goForward", "goto", "hover", "isChecked", "isDisabled", "isEnabled", "isHidden", "isVisible",
		"press", "pressSequentially", "reload", "route", "screenshot", "selectOption", "setChecked", "setInputFiles", "tap", "type", "uncheck") {
		if !isUsedRead(pass.File, call) && onPage(pass.File, call) { // arrays and the DOM have fill, clear and click too
			report(call, call.Focus(), call.CalleeName(), "the test goes on before it has happened")
		}
	}
}

// isUsedRead reports whether a call reads the page, and the test goes on to use the result.
func isUsedRead(file *model.File, call *model.Value) bool {
	_, reads := readerOf(call.CalleeName())
	return reads && call.Parent != nil && onLocator(file, call)
}

// unawaitedInHelper returns the web-first assertion in a helper or page object's method that nothing waits for, or nil.
func unawaitedInHelper(file *model.File, call *model.Value) *model.Value {
	if file.Body(call) == nil || !promise.Floats(call) {
		return nil
	}
	return promise.Inside(file, call, func(inner *model.Value) bool { return isWebFirst(inner.CalleeName()) })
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
