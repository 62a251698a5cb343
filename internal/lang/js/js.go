// Package js is the frontend for JavaScript, TypeScript and JSX.
package js

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/lang/js/settings"
	"github.com/testvet/testvet/internal/workspace"
)

type frontend struct{ parse lang.Parser }

// New returns the frontend.
func New(parse lang.Parser) lang.Frontend { return frontend{parse} }

func (frontend) Handles(file string) bool {
	return slices.Contains(workspace.ScriptExtensions, strings.ToLower(path.Ext(file)))
}

func (f frontend) Classify(files *workspace.View, file string, _ bool) lang.Verdict {
	name := strings.ToLower(path.Base(file))
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch {
	case strings.HasSuffix(stem, ".d"), strings.HasSuffix(stem, ".min"), strings.HasSuffix(stem, ".bundle"):
		return lang.NotTest
	case followsConvention(file, stem):
		return lang.IsTest
	}
	for _, suite := range settings.Around(files, f.parse, path.Dir(file)) {
		if suite.Lists(file) {
			return lang.IsTest
		}
	}
	if isFixture(file) {
		return lang.NotTest
	}
	if isUnder(file, "test", "tests", "spec", "specs") && f.declaresTestsLate(files, file) {
		return lang.IsTest
	}
	return lang.Maybe
}

// declaresTestsLate reports whether a file's first sign of a test comes after the head that Sniff is given.
func (f frontend) declaresTestsLate(files *workspace.View, file string) bool {
	src, err := files.Read(file)
	return err == nil && len(src.Text) > source.HeadSize && !f.Sniff(src.Text[:source.HeadSize]) && f.Sniff(src.Text)
}

func followsConvention(file, stem string) bool {
	switch path.Ext(stem) {
	case ".test", ".spec", ".cy", ".e2e", ".e2e-spec", ".test-d", ".spec-d":
		return true
	}
	return isUnder(file, "__tests__", "cypress/e2e", "cypress/integration", "cypress/component", "cypress/tests") && !isFixture(file)
}

// isFixture reports whether a file is among the inputs of tests, which may look like tests or be broken on purpose.
func isFixture(file string) bool {
	return isUnder(file, "fixtures", "__fixtures__", "__testfixtures__", "testdata")
}

func isUnder(file string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains("/"+file, "/"+folder+"/") })
}

// Sniff looks for a runner's import, or for a suite or test that starts a line, since runners can be global.
func (frontend) Sniff(head string) bool {
	for line := range strings.Lines(head) {
		if declaresTest(line) {
			return true
		}
	}
	for _, opening := range [...]string{"from ", "require("} {
		for _, rest, found := strings.Cut(head, opening); found; _, rest, found = strings.Cut(rest, opening) {
			var specifier string
			if specifier, rest, _ = strings.Cut(rest, "\n"); runnerOfModule(strings.Trim(specifier, "'\");\r ")) != "" {
				return true
			}
		}
	}
	return false
}

// declaresTest wants a title after an indented call, as in a function that declares tests for other files.
func declaresTest(line string) bool {
	code := line
	for code != "" && (code[0] == ' ' || code[0] == '\t') { // TrimLeft takes longer than all the rest
		code = code[1:]
	}
	for _, name := range [...]string{"describe", "it", "test"} {
		if rest, ok := strings.CutPrefix(code, name); ok && len(rest) > 1 {
			hasTitle := rest[0] == '(' && strings.IndexByte("'\"`", rest[1]) >= 0
			return hasTitle || len(code) == len(line) && (rest[0] == '(' || rest[0] == '.')
		}
	}
	return false
}

func (f frontend) Load(files *workspace.View, src *source.File) (*model.File, error) {
	if lang.IsGenerated(src.Text) {
		return nil, nil
	}
	file, err := modules.Lower(f.parse, src)
	if err != nil {
		return nil, err
	}
	attachDialect(file, &modules.Loader{Files: files, Parse: f.parse})
	return file, nil
}

// Loader returns what gives a linked file's rules the project's other modules.
func Loader(file *model.File) *modules.Loader { return file.Dialect.Frontend.(*modules.Loader) }
