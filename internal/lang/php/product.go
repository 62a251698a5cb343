package php

import (
	"path"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/php/apis"
)

// rows returns model.Dialect.API. A static property goes by the class that declares it, whichever subclass is named.
func (l *loader) rows(file *model.File) func(model.Symbol) *model.API {
	return func(symbol model.Symbol) *model.API {
		if property, ok := strings.CutSuffix(symbol.Name, "="); ok && symbol.Module != "" && strings.HasPrefix(property, "$") {
			property, _, _ = strings.Cut(property, ".")
			symbol.Module = declaring(l.lineage(symbol.Module), property, symbol.Module)
		}
		row := apis.API(symbol)
		if row != nil && row.Has(model.Acts) && !drivesBrowser(l.files, path.Dir(file.Path())) {
			return apis.WithoutBrowser(symbol, row)
		}
		return row
	}
}

// guess is model.Dialect.Guess. It looks one step into the code under test, for a static method that sets a static property.
func (l *loader) guess(r model.Resolver, call *model.Value) *model.API {
	row, class := apis.Guess(r, call), call.Receiver()
	if call.Parent != nil || !class.Is(model.Import) || row != nil && !row.Has(model.Restore) {
		return row
	}
	lineage := l.lineage(class.Name)
	if row != nil { // what resets a class resets what it inherits
		for _, ancestor := range lineage {
			row.Covers = append(row.Covers, apis.StaticProperties+":"+ancestor.name)
		}
		return row
	}
	for at, ancestor := range lineage {
		if method := ancestor.Fields[call.CalleeName()].Only(); method.Is(model.Func) {
			return lang.Setter(call, method.Block, func(target *model.Value) string {
				if !target.Is(model.Member) || !target.X.Is(model.This) || target.CalledBy() != nil {
					return ""
				}
				return apis.StaticKey(declaring(lineage[at:], target.Name, ancestor.name), target.Name)
			})
		}
	}
	return nil
}

type productClass struct {
	*model.Block
	name string
}

// lineage returns a class of the project and those that it extends or uses, the nearest first.
func (l *loader) lineage(class string) (found []productClass) {
	const maxClasses = 12
	for names := []string{class}; len(names) > 0 && len(found) < maxClasses; names = names[1:] {
		if block := l.productClass(names[0]); block != nil {
			found = append(found, productClass{block, names[0]})
			for _, base := range block.Bases {
				names = append(names, base.Name)
			}
		}
	}
	return found
}

func (l *loader) productClass(name string) *model.Block {
	if apis.IsLibrary(name) {
		return nil
	}
	for _, p := range l.packages {
		for _, namespace := range p.Namespaces {
			if file := namespace.FileOf(name); file != "" {
				if read := l.reader.Helper(l.files, file); read != nil && read.Exports[name].Is(model.Class) {
					return read.Exports[name].Block
				}
			}
		}
	}
	return nil
}

// declaring returns the most distant class that has a property, or else the fallback.
func declaring(lineage []productClass, property, fallback string) string {
	for _, class := range lineage {
		if class.Fields[property] != nil {
			fallback = class.name
		}
	}
	return fallback
}
