package js

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/js/settings"
	"github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/internal/workspace"
)

// adviser words advice in the tools that a test file can use.
type adviser struct {
	file   *model.File
	files  *workspace.View
	runner string
}

// provides is model.Dialect.Provides.
func (a adviser) provides(name, since string) bool {
	folder := path.Dir(a.file.Path())
	if _, listed := a.files.Dependency(folder, name); !listed && !a.imports(name) {
		return false
	}
	return a.isSince(name, since)
}

// isSince takes a package whose version is not known for the newest.
func (a adviser) isSince(name, since string) bool {
	if since == "" {
		return true
	}
	version := a.files.Version(path.Dir(a.file.Path()), name)
	return version == "" || workspace.AtLeast(version, since)
}

func (a adviser) imports(name string) bool {
	return slices.ContainsFunc(a.file.Imports, func(module *model.Value) bool { return workspace.Within(module.Name, name) })
}

// usesTestingLibrary goes by the file, since a project's tests of its server have no use for the library.
func (a adviser) usesTestingLibrary() bool {
	return slices.ContainsFunc(a.file.Imports, func(module *model.Value) bool { return testinglibrary.Framework(module.Name) != "" }) ||
		slices.ContainsFunc(a.file.Calls(), func(call *model.Value) bool {
			return (call.CalleeName() == "render" || strings.Contains(call.CalleeName(), "By")) && testinglibrary.Framework(a.file.Origin(call.X).Symbol.Module) != ""
		})
}

// advise is model.Dialect.Advice.
func (a adviser) advise(effect model.Effect) string {
	switch effect {
	case model.Sleep:
		return a.polling()
	case model.FakeClock:
		return a.fakeClock()
	case model.Random:
		if mocks := map[string]string{settings.Vitest: "vi", settings.Jest: "jest"}[a.runner]; mocks != "" {
			return "a fixed value, a table of cases, or `" + mocks + ".spyOn(Math, 'random')`"
		}
		return "a fixed value or a table of cases"
	case model.Network:
		return a.interceptor() + "a local server"
	case model.Listen:
		return "port 0, and read the port from `server.address()`"
	case model.WriteFile:
		return "a folder from `fs.mkdtemp`, under `os.tmpdir()`"
	case model.SetGlobal:
		return "put the old value back in `" + choose(map[string]string{"ava": "t.teardown", "tape": "t.teardown", settings.Playwright: "test.afterEach"}, a.runner, "afterEach") + "`"
	case model.Unordered:
		return "sort both sides"
	}
	style := a.assertionStyle()
	if effect == model.Counts {
		return style.throws
	}
	return style.equal
}

func choose(byRunner map[string]string, runner, otherwise string) string {
	if chosen, ok := byRunner[runner]; ok {
		return chosen
	}
	return otherwise
}

func (a adviser) polling() string {
	switch {
	case a.runner == settings.Playwright:
		return "an assertion that retries, such as `await expect(locator).toBeVisible()`, or `expect.poll`"
	case a.runner == settings.Cypress:
		return "`.should(...)`, which retries, or `cy.wait('@alias')` on an intercepted request"
	case a.usesTestingLibrary():
		return "`await waitFor(...)` or a `findBy*` query"
	case a.runner == settings.Vitest && a.isSince("vitest", "0.34.5"):
		return "`await vi.waitFor(...)`"
	case a.provides("p-wait-for", ""):
		return "`await pWaitFor(...)`"
	case a.provides("wait-for-expect", ""):
		return "`await waitForExpect(...)`"
	}
	return "the promise, event or callback that announces it, or a loop that polls until a deadline"
}

func (a adviser) fakeClock() string {
	switch {
	case a.runner == settings.Playwright && a.isSince("@playwright/test", "1.45"):
		return "`page.clock`"
	case a.runner == settings.Playwright:
	case a.runner == settings.Cypress:
		return "`cy.clock` and `cy.tick`"
	case a.runner == settings.Vitest && a.isSince("vitest", "0.29.5"):
		return "`vi.useFakeTimers()` and `vi.advanceTimersByTimeAsync`"
	case a.runner == settings.Vitest:
		return "`vi.useFakeTimers()` and `vi.advanceTimersByTime`"
	case a.runner == settings.Jest && a.isSince("jest", "27"):
		return "`jest.useFakeTimers()` and `jest.advanceTimersByTime`"
	case a.runner == settings.Jest && a.isSince("jest", "26"):
		return "`jest.useFakeTimers('modern')` and `jest.advanceTimersByTime`"
	case a.runner == settings.Jest:
		return "`jest.useFakeTimers()`, and a spy on `Date.now`"
	case a.provides("sinon", ""):
		return "`sinon.useFakeTimers()` and `clock.tick`"
	case a.provides("@sinonjs/fake-timers", ""):
		return "`FakeTimers.install()` and `clock.tick`"
	case a.runner == "node":
		return "`mock.timers`, of Node 20.4 and later"
	case a.usesJasmine():
		return "`jasmine.clock()`"
	}
	return "a clock that the test passes in"
}

func (a adviser) usesJasmine() bool {
	return a.runner == "" && (a.provides("jasmine", "") || a.provides("jasmine-core", ""))
}

func (a adviser) interceptor() string {
	switch {
	case a.runner == settings.Playwright:
		return "`page.route` or "
	case a.runner == settings.Cypress:
		return "`cy.intercept` or "
	case a.provides("msw", ""):
		return "a handler of msw, or "
	case a.provides("nock", ""):
		return "`nock` or "
	}
	return "a stub of the client, or "
}

func isJestStyle(assertion *model.Assertion) bool {
	return strings.HasPrefix(assertion.Matcher, "toBe") || strings.HasPrefix(assertion.Matcher, "toEqual")
}

type assertionStyle struct{ equal, throws string }

func (a adviser) assertionStyle() assertionStyle {
	nodes := assertionStyle{"`assert.strictEqual(actual, expected)`", "`assert.throws` or `await assert.rejects`"}
	chai := assertionStyle{"`expect(actual).to.equal(expected)`", "`expect(fn).to.throw()`, or a failure after the call"}
	switch {
	case a.runner == "ava":
		return assertionStyle{"`t.is(actual, expected)`", "`t.throws` or `await t.throwsAsync`"}
	case a.runner == "tape":
		return assertionStyle{"`t.equal(actual, expected)`", "`t.throws`"}
	case a.runner == settings.Cypress:
		return assertionStyle{"`.should(...)`", chai.throws}
	case a.usesJasmine():
		return assertionStyle{"`expect(actual).toBe(expected)`", "`expect(fn).toThrow()` or `await expectAsync(promise).toBeRejected()`"}
	case a.runner != "" && a.runner != "mocha" && a.runner != "node", a.imports("expect"), slices.ContainsFunc(a.file.Asserts, isJestStyle):
		return assertionStyle{"`expect(actual).toBe(expected)`", "`expect(fn).toThrow()` or `await expect(promise).rejects`"}
	case a.imports("assert") || a.imports("node:assert"):
	case a.provides("chai", ""):
		return chai
	case a.provides("should", ""):
		return assertionStyle{"`actual.should.equal(expected)`", "`should.throws` or `promise.should.be.rejected()`"}
	case a.runner == "" && slices.ContainsFunc(a.file.Calls(), func(call *model.Value) bool { return call.CalleeName() == "expect" }):
		return assertionStyle{"`expect`", "the matcher for a throw, or a failure after the call"}
	}
	return nodes
}
