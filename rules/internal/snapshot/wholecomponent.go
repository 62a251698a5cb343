package snapshot

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/analysis/snapshot"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/lang/js/testinglibrary"
)

//go:embed wholecomponent.md
var wholeComponentPage string

var wholeComponent = &rule.Rule{
	ID:         "snapshot/whole-component",
	Summary:    "Snapshot holds all the markup of a component",
	Page:       wholeComponentPage,
	Level:      finding.Warning,
	Confidence: finding.High,
	Presets:    rule.Recommended,
	Langs:      withSnapshots,
	Check:      checkWholeComponent,
}

// Up to this size a snapshot of markup is read at a glance, and so only a note.
const fewLines, fewBytes = 20, 600

func checkWholeComponent(pass *rule.Pass) {
	for _, taken := range rule.Shared(pass, snapshot.Of).Taken {
		if taken.Subject == nil || rule.Shared(pass, noneReported)[taken] || !isWhole(pass.File, taken.Subject, 0) {
			continue
		}
		found := pass.Reportf(taken.Span(), "snapshot holds the whole rendered output, so any change of markup fails the test and none explains why")
		found.Help = "assert the text, roles and states that this test is about"
		if taken.Lines > 0 && taken.Lines <= fewLines && taken.Bytes <= fewBytes || holdsOnlyText(pass.File, taken) {
			found.Level = finding.Note
		}
	}
}

// holdsOnlyText recognises the inline snapshot of a component that only prints a value for its test.
func holdsOnlyText(file *model.File, taken *snapshot.Taken) bool {
	const tagsOfOneElement = 2
	return taken.Inline() && slices.ContainsFunc(taken.Expected, func(expected *model.Value) bool {
		tags := strings.Count(file.Text(expected), "<")
		return tags > 0 && tags <= tagsOfOneElement
	})
}

// renderers are the functions whose result stands for all that a component renders.
var renderers = []model.Symbol{
	{Module: "react-test-renderer", Name: "create"},
	{Module: "enzyme", Name: "mount"}, {Module: "enzyme", Name: "shallow"}, {Module: "enzyme", Name: "render"},
	{Module: "@vue/test-utils", Name: "mount"}, {Module: "@vue/test-utils", Name: "shallowMount"},
	{Module: "vitest-browser-react", Name: "render"}, {Module: "vitest-browser-vue", Name: "render"},
	{Module: `Livewire\Livewire`, Name: "test"}, {Name: "this.get"}, {Name: "this.view"}, {Name: "this.blade"}, {Name: "this.component"},
	{Name: "view"}, {Name: `pest\laravel\get`}, {Name: `pest\livewire\livewire`},
	{Module: "react-test-renderer/shallow", Name: "getRenderOutput"}, {Module: "@angular/core/testing", Name: "TestBed.createComponent"},
}

// sameMarkup are the steps from a renderer's result that leave none of its markup out.
var sameMarkup = []string{
	"container", "baseElement", "asFragment()", "toJSON()", "html()", "debug()", "element", "getContent()", "content()", "render()", "nativeElement",
	"firstChild", "firstElementChild", "children", "childNodes", "innerHTML", "outerHTML",
}

func isWhole(file *model.File, value *model.Value, depth int) bool {
	symbol := file.Origin(value.Unawaited()).Symbol
	if symbol.Module == "enzyme-to-json" || symbol.Module == "pretty" || strings.HasSuffix(symbol.Name, "prettyDOM()") {
		wrapped := value.Arg(0)
		return wrapped != nil && depth == 0 && isWhole(file, wrapped, 1)
	}
	name := strings.TrimPrefix(strings.TrimPrefix(symbol.Name, "default."), "window.")
	name = strings.Replace(name, "document.documentElement", "document.body", 1)
	renderer, steps, _ := strings.Cut(name, "()")
	switch body, inBody := strings.CutPrefix(name, "document.body"); {
	case symbol.Module == "" && inBody:
		steps = body
		if strings.Contains(steps, "first") || strings.Contains(steps, "child") {
			return false // one of several portals
		}
	case strings.HasPrefix(symbol.Module, "react-dom/server") && strings.HasPrefix(renderer, "renderToS"):
	case testinglibrary.IsPackage(symbol.Module) && renderer == "render":
	case !slices.Contains(renderers, model.Symbol{Module: symbol.Module, Name: renderer}):
		return false
	}
	path := strings.FieldsFunc(steps, func(r rune) bool { return r == '.' })
	return len(path) <= 3 && !slices.ContainsFunc(path, func(step string) bool { return !slices.Contains(sameMarkup, step) })
}
