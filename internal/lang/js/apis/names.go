// Package apis is what JavaScript's runners and libraries do, as rows for the test model.
package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
)

// Playwright is the module of Page, Locator, BrowserContext and Fixtures, whichever package they come from.
const Playwright = "@playwright/test"

// Table answers for the test files of one runner. The runner's own functions (test, it, describe,
// expect, the hooks, vi, jest and cy) have no module, whether they are imported or global.
type Table struct {
	Runner  string
	Jasmine bool // expect records a failure, and does not throw it
	// Product gives a row to a call that no table knows, by a look at the source of its function.
	Product func(model.Resolver, *model.Value) *model.API
}

// Canonical is model.Dialect.Canonical.
func (t *Table) Canonical(symbol model.Symbol) model.Symbol {
	if symbol.Name == "" || symbol.Name == "default" {
		return canonicalModule(symbol.Module)
	}
	// A module that stands for one function is also its own default export.
	symbol.Name = strings.TrimSuffix(symbol.Name, ".default")
	switch symbol.Module {
	case "":
		return t.canonicalGlobal(symbol.Name)
	case Playwright:
		return canonicalPlaywright(symbol.Name)
	case "vitest", "@jest/globals", "bun:test", "test", "chai", "mocha":
		return t.canonicalGlobal(symbol.Name)
	case "@testing-library/user-event":
		if symbol.Name == "userEvent" {
			symbol.Name = ""
		}
	case faker:
		if !strings.Contains(symbol.Name, ".") && strings.HasPrefix(symbol.Name, "faker") {
			symbol.Name = "faker" // or one of its locales
		}
	case "assert":
		if symbol.Name == "strict" {
			symbol.Name = ""
		}
	case "process":
		return model.Symbol{Name: "process." + symbol.Name}
	case "timers", "perf_hooks":
		return model.Symbol{Name: symbol.Name}
	case "crypto":
		if symbol.Name == "webcrypto" {
			symbol.Name = ""
		}
	case "fs":
		if symbol.Name == "promises" {
			symbol.Name = ""
		}
	default:
		// A package or a file that cannot be read may hand on the runner's functions.
		switch symbol.Name {
		case "test", "it", "describe", "expect", "assert", "beforeEach", "afterEach", "beforeAll", "afterAll":
			symbol.Module = ""
		}
	}
	return symbol
}

const faker = "@faker-js/faker"

func canonicalModule(module string) model.Symbol {
	if module == "node:test" || module == "ava" || module == "tape" {
		return model.Symbol{Name: "test"}
	}
	module = strings.TrimPrefix(module, "node:")
	switch {
	case module == "playwright", module == "playwright-core", module == "playwright/test", strings.HasPrefix(module, "@playwright/"):
		module = Playwright
	case module == "faker":
		return model.Symbol{Module: faker, Name: "faker"}
	case strings.HasPrefix(module, faker):
		module = faker
	case module == "assert/strict":
		module = "assert"
	case module == "fs/promises", module == "fs-extra":
		module = "fs"
	case module == "lodash-es", module == "underscore":
		module = "lodash"
	case strings.HasPrefix(module, "lodash/"), strings.HasPrefix(module, "lodash."):
		return model.Symbol{Module: "lodash", Name: module[len("lodash/"):]}
	case module == "node-fetch", module == "cross-fetch":
		return model.Symbol{Name: "fetch"}
	case module == "process", module == "expect", module == "should":
		return model.Symbol{Name: module}
	case module == "expect.js":
		return model.Symbol{Name: "expect"}
	case module == "should/as-function":
		return model.Symbol{Name: "should"}
	case module == "moment-timezone":
		module = "moment"
	}
	return model.Symbol{Module: module}
}

func (t *Table) canonicalGlobal(name string) model.Symbol {
	root, rest, _ := strings.Cut(name, ".")
	switch root {
	case "globalThis", "global", "window", "self":
		if name = rest; rest == "" {
			name = "globalThis"
		}
	case "vitest":
		name = "vi" + name[len(root):]
	case "Cypress":
		if rest == "_" {
			return model.Symbol{Module: "lodash"}
		}
	case "cy":
		if strings.HasSuffix(rest, "()") {
			name = "cy" // every command continues the chain
		}
	case "test", "it":
		switch rest {
		case "extend()":
			name = root
		case "concurrent(0)", "sequential(0)", "serial(0)", "only(0)", "skip(0)", "failing(0)", "fails(0)", "skipIf()(0)", "runIf()(0)",
			"serial.only(0)", "serial.skip(0)", "serial.failing(0)", "concurrent.only(0)", "ExecutionContext", "TestContext":
			name = root + "(0)"
		case "serial.before", "serial.after", "serial.beforeEach", "serial.afterEach":
			name = lastName(rest)
		case "expect", "describe", "suite", "it", "test", "beforeEach", "afterEach", "beforeAll", "afterAll", "before", "after", "mock":
			name = rest
		}
	case "expect":
		if rest == "extend()" || rest == "configure()" || rest == "expect" { // the package of that name exports it too
			name = root
		}
	case "vi", "jest":
		if strings.HasSuffix(rest, "Timers()") || rest == "setSystemTime()" {
			name = root
		}
	}
	if t.Runner == "playwright" && strings.HasSuffix(name, "(0)") && isTestOrHook(root) {
		return model.Symbol{Module: Playwright, Name: "Fixtures"}
	}
	return model.Symbol{Name: name}
}

func isTestOrHook(root string) bool {
	switch strings.TrimSuffix(root, "(0)") {
	case "test", "it", "beforeEach", "afterEach", "beforeAll", "afterAll":
		return true
	}
	return false
}

func canonicalPlaywright(name string) model.Symbol {
	owner, member, _ := strings.Cut(name, ".")
	switch member {
	case "":
		switch name {
		case "test", "expect":
			return model.Symbol{Name: name}
		case "mergeTests()":
			return model.Symbol{Name: "test"}
		case "mergeExpects()":
			return model.Symbol{Name: "expect"}
		case "Frame":
			name = "Page"
		case "FrameLocator":
			name = "Locator"
		}
	case "page", "page()", "newPage()", "frame()", "mainFrame()", "firstWindow()", "pages()[]":
		name = "Page"
	case "context", "context()", "newContext()":
		name = "BrowserContext"
	case "browser", "launch()":
		name = "Browser"
	case "request":
		name = "APIRequestContext"
	case "locator()", "frameLocator()", "contentFrame()", "first()", "last()", "nth()", "filter()", "and()", "or()", "mount()", "all()[]":
		if owner == "Page" || owner == "Locator" || owner == "Fixtures" {
			name = "Locator"
		}
	default:
		if strings.HasPrefix(member, "getBy") && strings.HasSuffix(member, "()") {
			name = "Locator"
		}
	}
	return model.Symbol{Module: Playwright, Name: name}
}

// API is model.Dialect.API.
func (t *Table) API(symbol model.Symbol) *model.API {
	if name, isAssignment := strings.CutSuffix(symbol.Name, "="); isAssignment {
		return assignmentRow(symbol.Module, name)
	}
	switch {
	case symbol.Module == "":
		return t.globalRow(symbol.Name)
	case symbol.Module == Playwright:
		return playwrightRow(symbol.Name)
	case strings.HasPrefix(symbol.Module, "@testing-library/"):
		return testingLibraryRow(symbol.Name)
	case symbol.Module == "assert":
		return assertRow(symbol.Name)
	}
	for _, row := range []func(model.Symbol) *model.API{timeRow, randomRow, ioRow, libraryRow} {
		if api := row(symbol); api != nil {
			return api
		}
	}
	return nil
}

func (t *Table) globalRow(name string) *model.API {
	if api := t.runnerRow(name); api != nil {
		return api
	}
	if method, ok := strings.CutPrefix(name, "cy."); ok {
		return cypressRow(method)
	}
	if method, ok := strings.CutPrefix(name, "assert"); ok && (method == "" || method[0] == '.') {
		return assertRow(strings.TrimPrefix(method, "."))
	}
	if (t.Runner == "playwright" || t.Runner == "cypress") && strings.Contains(name, "Storage.") {
		return nil // each test gets a clean browser
	}
	symbol := model.Symbol{Name: name}
	for _, row := range []func(model.Symbol) *model.API{mockRow, timeRow, randomRow, ioRow, builtinRow} {
		if api := row(symbol); api != nil {
			return api
		}
	}
	return nil
}

func effect(effects model.Effect) *model.API { return &model.API{Effects: effects} }

func runs(role model.Role) *model.API { return &model.API{Role: role} }

func refined(refine func(model.Resolver, *model.Value) *model.API) *model.API {
	return &model.API{Refine: refine}
}

func lastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
