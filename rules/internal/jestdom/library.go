package jestdom

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	tl "github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/rules/internal/expectation"
)

const module = "@testing-library/jest-dom"

// library says whether a file can use jest-dom's matchers.
type library struct {
	foreign   bool // its elements are not the DOM's, and its matchers of the same names are another library's
	installed bool
	loaded    bool // they are shown to be registered for this file, which a safe fix needs
	math      bool // the file shows MathML, which they throw on
}

func findLibrary(file *model.File) library {
	if runner := file.Dialect.Runner; runner == "playwright" || runner == "cypress" || slices.ContainsFunc(file.Imports, isReactNative) {
		return library{foreign: true}
	}
	math := strings.Contains(file.Source.Text, "<math")
	imported := importsLibrary(file) || slices.ContainsFunc(file.Dialect.Setup, importsLibrary)
	// The import extends the runner's expect, and may not reach that of the package with this name.
	if imported && !slices.ContainsFunc(file.Imports, func(other *model.Value) bool { return other.Name == "expect" }) {
		return library{installed: true, loaded: true, math: math}
	}
	_, listed := file.Outside.Dependency(path.Dir(file.Path()), module)
	installed := imported || listed
	return library{installed: installed, math: math, loaded: installed && slices.ContainsFunc(file.Asserts, func(a *model.Assertion) bool {
		return a.Matcher == "toBeInTheDocument" || a.Matcher == "toHaveAttribute" || a.Matcher == "toHaveTextContent"
	})}
}

func isReactNative(imported *model.Value) bool {
	return imported.Name == "react-native" || tl.Framework(imported.Name) == "react-native"
}

func importsLibrary(file *model.File) bool {
	return slices.ContainsFunc(file.Imports, func(imported *model.Value) bool {
		return strings.HasPrefix(imported.Name, module) && imported.Name != module+"/matchers"
	})
}

// chains yields the assertions to check: none without jest-dom, except in the compat preset.
func chains(pass *rule.Pass) iter.Seq[expectation.Chain] {
	if available := rule.Shared(pass, findLibrary); available.foreign || !pass.Compat && !available.installed {
		return func(func(expectation.Chain) bool) {}
	}
	return expectation.Plain(pass)
}
