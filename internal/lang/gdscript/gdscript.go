// Package gdscript is the frontend for the tests of Godot games: GUT, gdUnit4 and home-made ones.
package gdscript

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/gdscript/apis"
	"github.com/testvet/testvet/internal/lang/gdscript/lower"
	"github.com/testvet/testvet/internal/workspace"
)

type frontend struct{ reader lang.Reader }

// New returns the frontend.
func New(parse lang.Parser) lang.Frontend {
	return frontend{lang.Reader{Parse: parse, Lower: lower.File}}
}

func (frontend) Handles(file string) bool { return strings.EqualFold(path.Ext(file), ".gd") }

// Classify reads a script in a test folder, since its first test may come after the head that Sniff sees.
func (frontend) Classify(files *workspace.View, file string, named bool) lang.Verdict {
	if !named && slices.Contains(strings.Split(path.Dir(file), "/"), "addons") {
		return lang.NotTest
	}
	if testFolder(file) == "" {
		return lang.Maybe
	}
	if src, err := files.Read(file); err == nil && !strings.Contains(src.Text, "func test_") {
		return lang.NotTest
	}
	return lang.IsTest
}

// testFolder returns the outermost folder of tests that holds a file, or "".
func testFolder(file string) string {
	for _, folder := range slices.Backward(workspace.Upwards(path.Dir(file))) {
		if name := strings.ToLower(path.Base(folder)); name == "test" || name == "tests" {
			return folder
		}
	}
	return ""
}

// Sniff looks for a runner's base class: outside the test folders, a game may have a test_ function of its own.
func (frontend) Sniff(head string) bool {
	for line := range strings.Lines(head) {
		line, _, _ = strings.Cut(line, "#")
		if _, base, ok := strings.Cut(line, "extends "); ok && apis.RunnerOf(strings.Trim(base, "\"': \t\r\n")) != "" {
			return true
		}
	}
	return false
}

func (f frontend) Load(files *workspace.View, src *source.File) (*model.File, error) {
	if lang.IsGenerated(src.Text) {
		return nil, nil
	}
	file, err := f.reader.Read(src)
	if err != nil {
		return nil, err
	}
	l := &loader{files: files, reader: f.reader, test: file}
	runner := l.runner()
	if runner == "" {
		markHomeMadeChecks(file)
	}
	file.Dialect = &model.Dialect{
		Runner:            runner,
		API:               apis.API,
		Canonical:         apis.Canonical,
		Guess:             apis.Guess,
		Matcher:           apis.Matcher,
		Import:            l.member,
		Advice:            l.adviser(runner),
		SharedProcess:     true,
		DemandsAssertions: runner != apis.GdUnit,
		RejectsDuplicates: true,
		TestsRunner:       l.isRunnersProject(),
	}
	return file, nil
}

// markHomeMadeChecks marks the tests that report to a runner of their own: they hand a verdict to one
// of the script's functions, as in record("opens", door.is_open), or keep a tally under a condition.
func markHomeMadeChecks(file *model.File) {
	reports := func(call *model.Value) bool {
		return call.X.Var.Only().Is(model.Func) && (len(call.Args) > 1 || call.Arg(0).Is(model.Op) || call.In.Conditional())
	}
	tallies := func(assign *model.Value) bool {
		return assign.In.Conditional() && assign.X.Var != nil && assign.X.Var.In.Shape == model.ClassBody
	}
	for _, test := range file.Blocks {
		if test.Role == model.Test && (slices.ContainsFunc(test.Calls, reports) || slices.ContainsFunc(test.Assigns, tallies)) {
			test.Marks |= model.MayAssert
		}
	}
}
