package modules

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/js/lower"
	"github.com/testvet/testvet/internal/workspace"
)

// Loader gives one analysis the other modules of the project. It belongs to one goroutine.
type Loader struct {
	Files   *workspace.View
	Parse   lang.Parser
	Aliases []Alias

	resolved map[bareKey]string
}

type (
	helperKey string
	parsedKey string
)

// Lower parses and lowers a file's text.
func Lower(parse lang.Parser, src *source.File) (*model.File, error) {
	return lang.Reader{Parse: parse, Lower: lower.File}.Read(src)
}

// Parsed returns a whole module, or nil. It is kept for the run, so ask only for the few that matter.
func (l *Loader) Parsed(path string) *model.File {
	return workspace.Share(l.Files, parsedKey(path), func(files *workspace.View) *model.File {
		src, err := files.Read(path)
		if err != nil {
			return nil
		}
		return l.lowerOrNote(files, src)
	})
}

// Helper returns as much of a module as can matter to a test, or nil: all of one that supports
// tests, and an outline of product code.
func (l *Loader) Helper(path string) *model.File {
	return workspace.Share(l.Files, helperKey(path), func(files *workspace.View) *model.File {
		src, err := files.Read(path)
		if err != nil {
			files.Problem(path, "tests import it, but "+err.Error())
			return nil
		}
		outline := lower.Outline(src)
		isSupport := supportsTests(src, outline)
		if len(src.Text) > source.MaxCodeSize || !isSupport && !needsParsing(src.Text) {
			return outline
		}
		file := l.lowerOrNote(files, src)
		if file != nil {
			file.Product = !isSupport
		}
		return file
	})
}

func (l *Loader) lowerOrNote(files *workspace.View, src *source.File) *model.File {
	file, err := Lower(l.Parse, src)
	if err != nil {
		files.Problem(src.Path, "tests depend on it, but "+err.Error())
	}
	return file
}

var (
	testPackages = []string{
		"@testing-library/", "vitest", "@vitest/", "@jest/", "@playwright/", "playwright", "cypress", "chai", "sinon", "msw",
		"nock", "supertest", "enzyme", "react-test-renderer", "react-dom/test-utils", "@faker-js/", "node:test", "@vue/test-utils",
	}
	supportNames = []string{"test", "spec", "e2e", "cypress", "playwright", "support", "fixture", "helper", "page-object", "pageobject"}

	sleepDeclarations = []string{"function delay", "function sleep", "function wait(", "const delay = (", "const sleep = ", "const wait = "}
)

func supportsTests(src *source.File, outline *model.File) bool {
	for _, module := range outline.Imports {
		if hasAnyPrefix(module.Name, testPackages) {
			return true
		}
	}
	if containsAny(src.Text, "expect(", ".waitForTimeout(", " cy.", "\tcy.", " jest.", "\njest.", "require('@testing-library/") {
		return true
	}
	// Larger files in test folders are mostly data.
	const small = 6 << 10
	return containsAny(strings.ToLower(src.Path), supportNames...) && !strings.Contains(src.Path, ".stories.") &&
		(len(src.Text) < small && !strings.Contains(src.Text, "</") || containsAny(src.Text, "setTimeout(", "assert", "throw ", "process.env"))
}

// needsParsing reports whether product code may hold a sleep function, or forwards with CommonJS.
func needsParsing(text string) bool {
	const reach, small = 100, 1 << 10
	for rest := text; ; {
		before, after, found := strings.Cut(rest, "setTimeout(")
		if !found {
			break
		}
		last := func(size int) string { return before[max(0, len(before)-size):] }
		isShort := strings.Contains(last(reach), "new Promise") && containsAny("\n"+last(2*reach), "\nexport ", "\nconst ", "\nfunction ", "\nasync function ", "exports")
		if isShort || strings.Contains(last(small), "new Promise") && containsAny(last(small), sleepDeclarations...) {
			return true
		}
		rest = after
	}
	return strings.Contains(text, "timers/promises") || len(text) < small && strings.Contains(text, "module.exports")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
