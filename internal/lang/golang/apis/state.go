package apis

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

func (t table) addState() {
	t.Refine("os", "Setenv", func(r model.Resolver, call *model.Value) *model.API {
		if r.Text(call.Arg(1)) == "" {
			return &model.API{Effects: model.Restore, Key: "env"}
		}
		return &model.API{Effects: model.SetGlobal, Key: "env", Instead: "use `t.Setenv`, which puts the old value back"}
	})
	t.Add("os", "Unsetenv", model.API{Effects: model.Restore | model.Clears, Key: "env", Instead: "call `t.Setenv` first, which puts the old value back"})
	t.Add("os", "Clearenv", model.API{Effects: model.Restore | model.Clears, Key: "env", Arg: model.NoArg, Covers: []string{"env"}})
	t.Add("testing", "T.Setenv", model.API{Effects: model.Restore, Key: "env", Role: model.Deferred})

	sets := func(module, name string) {
		t.Add(module, name, model.API{Effects: model.SetGlobal, Key: module + "." + name, Arg: model.NoArg})
	}
	sets("log/slog", "SetDefault")
	sets("runtime/debug", "SetGCPercent")
	t.Refine("runtime", "GOMAXPROCS", func(r model.Resolver, call *model.Value) *model.API {
		if count, known := r.Number(call.Arg(0)); known && count < 1 {
			return nil // it only asks
		}
		return &model.API{Effects: model.SetGlobal, Key: "GOMAXPROCS", Arg: model.NoArg}
	})
	for _, library := range []struct{ module, sets, resets, instead string }{
		{"github.com/spf13/viper", "Set", "Reset", "call `t.Cleanup(viper.Reset)`"},
		{"bou.ke/monkey", "Patch PatchInstanceMethod", "Unpatch UnpatchAll UnpatchInstanceMethod Patch().Unpatch PatchInstanceMethod().Unpatch", "defer `monkey.UnpatchAll()`"},
		{"github.com/agiledragon/gomonkey", "ApplyFunc ApplyMethod ApplyGlobalVar", "ApplyFunc().Reset ApplyMethod().Reset ApplyGlobalVar().Reset", "defer the patch's `Reset()`"},
	} {
		t.Add(library.module, library.sets, model.API{Effects: model.SetGlobal, Key: library.module, Arg: model.NoArg, Instead: library.instead})
		t.Add(library.module, library.resets, model.API{Effects: model.Restore, Covers: []string{library.module}, Arg: model.NoArg})
	}
	t.Add("flag", "Set", model.API{Effects: model.SetGlobal, Key: "flag"})
	t.Refine("log", "SetOutput", func(_ model.Resolver, call *model.Value) *model.API {
		if isStandardStream(call.Arg(0)) {
			return &model.API{Effects: model.Restore, Key: "log", Arg: model.NoArg}
		}
		return &model.API{Effects: model.SetGlobal, Key: "log", Arg: model.NoArg}
	})

	t.Refine("", "delete clear", func(_ model.Resolver, call *model.Value) *model.API {
		if variable := call.Arg(0); variable.Is(model.Member) && variable.X.Is(model.Import) {
			return &model.API{Effects: model.Restore, Arg: model.NoArg, Covers: []string{canonicalModule(variable.X.Name) + "." + variable.Name}}
		}
		return nil
	})

	// After a change of folder, a relative path may well be a temporary one. Files have the key "".
	anywhere := []string{"", "working folder"}
	t.Add("os", "Chdir", model.API{Effects: model.SetGlobal | model.FakeFiles, Arg: model.NoArg, Key: "working folder", Covers: anywhere, Instead: "use `t.Chdir`, which goes back when the test ends"})
	t.Add("testing", "T.Chdir", model.API{Effects: model.FakeFiles | model.Restore, Arg: model.NoArg, Covers: anywhere, Role: model.Deferred})
}

// Assignment is the row of a write to a package's variable, given as "Name" or "Name.Field".
func Assignment(module, variable string, assign *model.Value) *model.API {
	row := &model.API{Effects: model.SetGlobal, Arg: model.NoArg, Key: module + "." + strings.ReplaceAll(variable, ".", ":")}
	if putsBack(assign) {
		row.Effects, row.Covers = model.Restore, []string{row.Key}
	}
	if module == "net/http" && strings.HasPrefix(variable, "Default") {
		row.Effects, row.Covers = model.SetGlobal|model.FakeNetwork, []string{"http"}
	}
	return row
}

// putsBack reports whether a write empties a cache, a hook or a sync.Once, or is the last of a
// function's writes to a variable and gives it a flag or a library's own value, as in `now = time.Now`.
func putsBack(assign *model.Value) bool {
	value := assign.Arg(0)
	if isEmpty(value) || isStandardStream(value) {
		return true
	}
	writes, last := 0, assign
	for _, other := range assign.In.Func().Assigns {
		if model.Same(other.X, assign.X) {
			writes, last = writes+1, other
		}
	}
	return writes > 1 && last == assign && (value.Is(model.Bool) || value.Is(model.Member) && value.X.Is(model.Import))
}

func isEmpty(v *model.Value) bool {
	return lang.IsEmpty(v) || v.Is(model.Opaque) && strings.HasSuffix(v.Source(), "[:0]")
}

func isStandardStream(v *model.Value) bool {
	return v.Is(model.Member) && v.X.Is(model.Import) && v.X.Name == "os" && strings.HasPrefix(v.Name, "Std")
}
