package js

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/js/testinglibrary"
	"github.com/testvet/testvet/internal/workspace"
)

// renderers are the functions whose result stands for all that a component renders.
var renderers = []model.Symbol{
	{Module: "react-test-renderer", Name: "create"},
	{Module: "enzyme", Name: "mount"}, {Module: "enzyme", Name: "shallow"}, {Module: "enzyme", Name: "render"},
	{Module: "@vue/test-utils", Name: "mount"}, {Module: "@vue/test-utils", Name: "shallowMount"},
	{Module: "vitest-browser-react", Name: "render"}, {Module: "vitest-browser-vue", Name: "render"},
	{Module: "react-test-renderer/shallow", Name: "getRenderOutput"}, {Module: "@angular/core/testing", Name: "TestBed.createComponent"},
}

// sameMarkup are the steps from a renderer's result that leave none of its markup out.
var sameMarkup = []string{
	"container", "baseElement", "asFragment()", "toJSON()", "html()", "debug()", "element", "render()", "nativeElement",
	"firstChild", "firstElementChild", "children", "childNodes", "innerHTML", "outerHTML",
}

// isWholeMarkup is model.Dialect.IsWholeMarkup.
func isWholeMarkup(r model.Resolver, value *model.Value) bool {
	symbol := r.Origin(value.Unawaited()).Symbol
	if symbol.Module == "enzyme-to-json" || symbol.Module == "pretty" || strings.HasSuffix(symbol.Name, "prettyDOM()") {
		symbol = r.Origin(value.Arg(0).Unawaited()).Symbol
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
	return lang.OnlySteps(steps, sameMarkup...)
}

// isOwnModule is model.Dialect.IsOwnModule.
func isOwnModule(from *model.File, specifier string) bool {
	if Loader(from).Resolve(from.Path(), specifier) != "" {
		return true
	}
	// A path that leads nowhere is still the project's, unless it names a style sheet or an image.
	extension := path.Ext(specifier)
	return strings.HasPrefix(specifier, ".") && (extension == "" || slices.Contains(workspace.ScriptExtensions, extension))
}
