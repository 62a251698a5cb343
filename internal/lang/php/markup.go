package php

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

// renderers are the functions whose result stands for a whole page or component.
var renderers = []model.Symbol{
	{Module: `Livewire\Livewire`, Name: "test"}, {Name: "this.get"}, {Name: "this.view"}, {Name: "this.blade"}, {Name: "this.component"},
	{Name: "view"}, {Name: `pest\laravel\get`}, {Name: `pest\livewire\livewire`},
}

// isWholeMarkup is model.Dialect.IsWholeMarkup.
func isWholeMarkup(r model.Resolver, value *model.Value) bool {
	symbol := r.Origin(value).Symbol
	renderer, steps, _ := strings.Cut(symbol.Name, "()")
	return slices.Contains(renderers, model.Symbol{Module: symbol.Module, Name: renderer}) &&
		lang.OnlySteps(steps, "html()", "getContent()", "content()", "render()")
}
