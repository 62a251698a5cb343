// Package settings reads the literals in the runners' configuration files. It never runs them.
package settings

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/js/lower"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/workspace"
)

// Computed stands for what cannot be read without running code. If it comes from an installed
// package, Module and Name say from where, as in {"eslint-plugin-jest-dom", "configs.flat/recommended"}.
type Computed struct{ Module, Name string }

// Regexp is the source of a regular expression literal.
type Regexp string

// Spreads is the key under which an object lists, as []any, the Computed values that are spread into it.
const Spreads = "..."

// RootMark starts each string that was built from the file's own location. The rest is a path from the root.
const RootMark = "<root>/"

// Read returns what a JSON, JavaScript or TypeScript configuration file exports, as map[string]any,
// []any, string, float64, bool, Regexp, Computed or nil. It sees through variables, imports of the
// project's files, functions that return the settings, and wrappers such as defineConfig and mergeConfig.
// It returns nil for a missing file.
func Read(loader *modules.Loader, file string) any { return readWithout(loader, file, "") }

// readWithout leaves the fields of one name computed, which spares the parsing of what only they import.
func readWithout(loader *modules.Loader, file, field string) any {
	if !slices.Contains(workspace.ScriptExtensions, path.Ext(file)) {
		if path.Ext(file) != ".json" && !strings.HasSuffix(file, "rc") {
			return nil
		}
		if object := loader.Files.JSON(file); object != nil {
			return object
		}
		return nil
	}
	reader := reader{loader: loader, budget: 20000, skipped: field}
	return reader.export(file, "default")
}

type reader struct {
	loader        *modules.Loader
	skipped       string
	budget, depth int // end cycles
}

func (r *reader) export(file, name string) any {
	module := r.loader.Parsed(file)
	switch {
	case module == nil:
		return nil
	case module.Exports[name] != nil:
		return r.read(module.Exports[name])
	case name == "default":
		return r.read(module.Exports[lower.Whole])
	}
	return member(r.read(module.Exports[lower.Whole]), name)
}

func (r *reader) read(v *model.Value) any {
	r.budget--
	r.depth++
	defer func() { r.depth-- }()
	if v == nil || r.budget < 0 || r.depth > 64 {
		return Computed{}
	}
	switch v.Kind {
	case model.String:
		return v.Name
	case model.Number:
		return v.Num
	case model.Bool:
		return v.Num == 1
	case model.Null:
		return nil
	case model.Ref:
		return r.read(v.Var.Only())
	case model.Await:
		return r.read(v.X)
	case model.Import:
		return r.imported(v, "default")
	case model.Member, model.Index, model.Global, model.Opaque:
		return r.selected(v)
	case model.List:
		return r.list(v.Args)
	case model.Record:
		return r.object(v)
	case model.Func:
		var merged any = Computed{} // whichever path it takes, its settings are among these
		for _, returned := range v.Block.Returns {
			merged = merge(merged, r.read(returned))
		}
		return merged
	case model.Call:
		return r.call(v)
	case model.Template, model.Op:
		return r.joined(v)
	}
	return Computed{}
}

func (r *reader) imported(module *model.Value, name string) any {
	from := module.File().Path()
	if strings.HasSuffix(module.Name, ".json") && strings.HasPrefix(module.Name, ".") {
		return Read(r.loader, path.Join(path.Dir(from), module.Name))
	}
	if file := r.loader.Resolve(from, module.Name); file != "" {
		return r.export(file, name)
	}
	if name == "default" {
		name = ""
	}
	return Computed{module.Name, name}
}

func (r *reader) selected(v *model.Value) any {
	if v.Is(model.Member) && v.X.Is(model.Import) {
		return r.imported(v.X, v.Name)
	}
	switch text := v.Source(); {
	case text == "__dirname", text == "import.meta.dirname":
		return RootMark + path.Dir(v.File().Path())
	case text == "__filename", text == "import.meta.url", text == "import.meta.filename":
		return RootMark + v.File().Path()
	case v.Node().Kind() == "regex":
		return Regexp(v.Node().Field("pattern").Text())
	case v.Is(model.Member):
		return member(r.read(v.X), v.Name)
	case v.Is(model.Index):
		if key, ok := r.read(v.Arg(0)).(string); ok {
			return member(r.read(v.X), key)
		}
	}
	return Computed{}
}

func member(owner any, name string) any {
	switch owner := owner.(type) {
	case map[string]any:
		if value, ok := owner[name]; ok {
			return value
		}
	case Computed:
		if owner.Module != "" {
			return Computed{owner.Module, strings.TrimPrefix(owner.Name+"."+name, ".")}
		}
	}
	return Computed{}
}

func (r *reader) list(items []*model.Value) []any {
	list := []any{}
	for _, item := range items {
		if !item.Is(model.Spread) {
			list = append(list, r.read(item))
		} else if spread, ok := r.read(item.X).([]any); ok {
			list = append(list, spread...)
		} else {
			list = append(list, r.read(item.X))
		}
	}
	return list
}

func (r *reader) object(record *model.Value) map[string]any {
	object := map[string]any{}
	for _, field := range record.Args {
		var value any = Computed{}
		if field.Name == "" || field.Name != r.skipped {
			value = r.read(field.X)
		}
		if field.Is(model.Field) {
			object[field.Name] = value
		} else if spread, ok := value.(map[string]any); ok {
			maps.Copy(object, spread)
		} else {
			earlier, _ := object[Spreads].([]any)
			object[Spreads] = append(slices.Clone(earlier), value)
		}
	}
	return object
}

func (r *reader) joined(v *model.Value) any {
	if v.Is(model.Op) && v.Name != "+" {
		return Computed{}
	}
	var text strings.Builder
	for _, part := range v.Args {
		piece, ok := r.read(part).(string)
		if !ok {
			return Computed{}
		}
		text.WriteString(piece)
	}
	return text.String()
}

func (r *reader) call(call *model.Value) any {
	arguments := r.list(call.Args)
	if joined, ok := pathResult(call, arguments); ok {
		return joined
	}
	var objects []any
	for _, argument := range arguments {
		switch argument.(type) {
		case map[string]any, []any:
			objects = append(objects, argument)
		}
	}
	callee := r.read(call.X)
	outsider, isComputed := callee.(Computed)
	switch name := call.CalleeName(); {
	case !isComputed:
		objects = append([]any{callee}, objects...) // the project's own function, which may add defaults
	case len(objects) == 0:
		return outsider
	case name == "config" || name == "defineConfig" && len(arguments) > 1 && strings.Contains(outsider.Module, "eslint"):
		return flatten(arguments) // ESLint's helpers make a list of their arguments
	}
	merged := objects[0]
	for _, object := range objects[1:] {
		merged = merge(merged, object)
	}
	return merged
}

func flatten(items []any) []any {
	var flat []any
	for _, item := range items {
		if list, ok := item.([]any); ok {
			flat = append(flat, flatten(list)...)
		} else {
			flat = append(flat, item)
		}
	}
	return flat
}

// merge does what Vite's mergeConfig does: objects merge, lists join, and the rest is replaced.
func merge(base, over any) any {
	switch over := over.(type) {
	case map[string]any:
		if base, ok := base.(map[string]any); ok {
			merged := maps.Clone(base)
			for key, value := range over {
				merged[key] = merge(base[key], value)
			}
			return merged
		}
	case []any:
		if base, ok := base.([]any); ok {
			return slices.Concat(base, over)
		}
	}
	return over
}

// pathResult evaluates the calls with which configuration files name paths.
func pathResult(call *model.Value, arguments []any) (string, bool) {
	parts := workspace.Strings(arguments)
	if len(parts) == 0 || len(parts) != len(arguments) {
		return "", false
	}
	switch call.CalleeName() {
	case "resolve", "join":
		if !strings.HasPrefix(parts[0], RootMark) {
			parts = append([]string{RootMark + path.Dir(call.File().Path())}, parts...)
		}
	case "dirname":
		parts = append(parts, "..")
	case "URL":
		parts = []string{parts[len(parts)-1], "..", parts[0]}
	case "fileURLToPath":
	default:
		return "", false
	}
	first, ok := strings.CutPrefix(parts[0], RootMark)
	return RootMark + path.Join(first, path.Join(parts[1:]...)), ok
}
