package php

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/testvet/testvet/internal/analysis/model"
)

// bindTestCase returns what $this is in a Pest file: a class made of those that uses() and
// pest()->extend() name for it. It adds their hooks to the dialect. It returns nil if they name none.
func bindTestCase(dialect *model.Dialect, file *model.File, l *loader) *model.Value {
	class := &model.Block{Shape: model.ClassBody, Name: "TestCase", File: file, Parent: file.Root}
	for _, from := range append(slices.Clone(dialect.Setup), file) {
		for _, call := range from.Calls() {
			if call.X.Is(model.Global) && (call.X.Name == "uses" || call.X.Name == "pest") {
				class.Bases = append(class.Bases, usedClasses(call, file.Path())...)
			}
		}
	}
	if len(class.Bases) == 0 {
		return nil
	}
	lendInheritedHooks(dialect, class, l, map[*model.Block]bool{})
	class.Value = &model.Value{Kind: model.Class, Block: class, In: file.Root}
	return class.Value
}

// usedClasses reads a chain such as pest()->extend(A::class)->use(B::class)->in('Feature').
func usedClasses(head *model.Value, test string) (classes []*model.Value) {
	applies := head.File().Path() == test
	for call := head; call != nil; call = call.Parent.CalledBy() {
		for _, argument := range call.Args {
			switch call.CalleeName() {
			case "uses", "use", "extend", "extends":
				classes = append(classes, &model.Value{Kind: model.Import, Name: argument.Name, Span: argument.Span, In: argument.In})
			case "in":
				folder := "" // __DIR__, or something else that is computed
				if argument.Is(model.String) {
					folder = strings.ReplaceAll(argument.Name, `\`, "/")
				}
				applies = applies || doublestar.MatchUnvalidated(path.Join(path.Dir(head.File().Path()), folder, "**"), test)
			}
		}
	}
	if !applies {
		return nil
	}
	return classes
}

func lendInheritedHooks(dialect *model.Dialect, class *model.Block, l *loader, seen map[*model.Block]bool) {
	for _, base := range class.Bases {
		if found := l.class(base.File(), base.Name); found.Is(model.Class) && !seen[found.Block] {
			seen[found.Block] = true
			lendInheritedHooks(dialect, found.Block, l, seen)
			lendHooks(dialect, found.Block)
		}
	}
}
