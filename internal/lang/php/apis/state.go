package apis

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
)

// Superglobals returns the keys of the state that PHPUnit's backupGlobals restores.
func Superglobals() []string {
	return []string{"$GLOBALS", "$_ENV", "$_SERVER", "$_GET", "$_POST", "$_COOKIE", "$_FILES", "$_REQUEST", "$_SESSION"}
}

// StaticProperties is the key of the state that PHPUnit's backupStaticProperties restores.
const StaticProperties = "static"

// StaticKey is the key of one static property.
func StaticKey(class, property string) string {
	return StaticProperties + ":" + class + "::" + property
}

func addState(t lang.Table) {
	t.Refine("", "date_default_timezone_set", func(r model.Resolver, call *model.Value) *model.API {
		isDefault := r.Text(call.Arg(0)) == "UTC"
		return &model.API{Effects: model.SetGlobal, Key: "time zone", Arg: model.NoArg, MayBeHarmless: isDefault || configuresZone(call.File())}
	})
	t.Add("", "locale_set_default", model.API{Effects: model.SetGlobal, Key: "default locale", Arg: model.NoArg})
	// After a move to a folder of the test's own, a relative path is no longer shared.
	t.Add("", "chdir", model.API{Effects: model.SetGlobal | model.FakeFiles, Key: "working folder", Covers: []string{"files"}, Arg: model.NoArg})
	t.Refine("", "ini_set ini_alter", func(r model.Resolver, call *model.Value) *model.API {
		return &model.API{Effects: model.SetGlobal, Key: "ini", MayBeHarmless: r.Text(call.Arg(1)) == ""} // most defaults are empty
	})
	t.Add("Locale", "setDefault", model.API{Effects: model.SetGlobal, Key: "default locale", Arg: model.NoArg})
	// Laravel sets this one anew for each test.
	t.Add(carbon, "setLocale", model.API{Effects: model.SetGlobal, Key: "Carbon's locale", Arg: model.NoArg, MayBeHarmless: true})
	t.Refine("", "define", func(_ model.Resolver, call *model.Value) *model.API {
		if call.In.Conditional() {
			return nil // it stands in for one that is missing
		}
		return &model.API{Effects: model.SetGlobal, Key: "constant", MayBeHarmless: true, Instead: "run the test in its own process: a constant cannot be taken back"}
	})
	for _, kind := range []string{"Uuids", "Ulids"} {
		t.Add("Str", "create"+kind+"Using create"+kind+"UsingSequence", model.API{
			Effects: model.SetGlobal, Key: kind, Arg: model.NoArg, MayBeHarmless: true, Instead: "call `Str::create" + kind + "Normally()` in `tearDown()`",
		})
		t.Add("Str", "create"+kind+"Normally", model.API{Effects: model.Restore, Covers: []string{kind}, Arg: model.NoArg})
	}
	t.Add("", "ini_restore", model.API{Effects: model.Restore, Key: "ini"})
	t.Refine("", "putenv", func(r model.Resolver, call *model.Value) *model.API {
		if setting := r.Text(call.Arg(0)); !strings.Contains(setting, "=") || strings.HasSuffix(setting, "=") {
			return &model.API{Effects: model.Restore | model.Clears, Key: "environment"}
		}
		return &model.API{Effects: model.SetGlobal, Key: "environment"}
	})
	t.Refine("", "setlocale", func(r model.Resolver, call *model.Value) *model.API {
		if r.Text(call.Arg(1)) == "0" {
			return nil // it only asks
		}
		return &model.API{Effects: model.SetGlobal, Key: "locale", Arg: model.NoArg}
	})
	t.Refine("", "error_reporting mb_internal_encoding bcscale umask", func(r model.Resolver, call *model.Value) *model.API {
		if len(call.Args) == 0 {
			return nil
		}
		if call.Arg(0).Name == "E_ALL" { // what PHP and the runners start with
			return &model.API{Effects: model.Restore, Covers: []string{call.CalleeName()}, Arg: model.NoArg}
		}
		return &model.API{Effects: model.SetGlobal, Key: call.CalleeName(), Arg: model.NoArg, MayBeHarmless: r.Text(call.Arg(0)) == "UTF-8"}
	})
	for _, kind := range []string{"error", "exception"} {
		t.Add("", "set_"+kind+"_handler", model.API{
			Effects: model.SetGlobal, Key: kind + " handler", Arg: model.NoArg, Instead: "call `restore_" + kind + "_handler()` in `finally` or `tearDown()`",
		})
		t.Add("", "restore_"+kind+"_handler", model.API{Effects: model.Restore, Covers: []string{kind + " handler"}, Arg: model.NoArg})
	}
}

// configuresZone reports whether a hook gives an application a time zone, which that then sets for each test.
func configuresZone(file *model.File) bool {
	return slices.ContainsFunc(file.Calls(), func(call *model.Value) bool {
		return call.In.Role == model.BeforeEach && call.Arg(0).Is(model.Record) &&
			slices.ContainsFunc(call.Arg(0).Args, func(field *model.Value) bool { return strings.EqualFold(field.Name, "timezone") })
	})
}

// assignmentRow covers writes to superglobals, and to the static properties of classes that are not the tests' own.
func assignmentRow(class, target string) *model.API {
	variable, entry, hasEntry := strings.Cut(target, ".")
	entry, _, _ = strings.Cut(entry, ".")
	key := variable
	switch {
	case class == "" && !slices.Contains(Superglobals(), variable), class != "" && !strings.HasPrefix(variable, "$"):
		return nil
	case class != "":
		key = StaticKey(class, variable)
	case hasEntry:
		key += ":" + entry
	}
	return &model.API{Refine: func(_ model.Resolver, assign *model.Value) *model.API {
		if class != "" && !isStatic(assign.X) || class == "" && !assign.X.Base().Is(model.Global) {
			return nil // an object's property, or a copy of the array
		}
		if isScratch(class, variable, entry, assign.File()) {
			return nil
		}
		if value := assign.Arg(0); value == nil || value.Is(model.Null) || !hasEntry && (lang.IsEmpty(value) || class == "" && !value.Is(model.Record)) {
			whole, _, _ := strings.Cut(key, ":"+model.Unknown)
			return &model.API{Effects: model.Restore, Covers: []string{whole}, Arg: model.NoArg}
		}
		fillsGap := assign.In.Cond != nil && strings.Contains(assign.In.Cond.Source(), assign.X.Source()) // as under !isset()
		isUnsure := class != "" || fillsGap || strings.Contains(entry, model.Unknown) || isResetByFramework(variable, assign)
		return &model.API{Effects: model.SetGlobal, Key: key, Arg: model.NoArg, MayBeHarmless: isUnsure}
	}}
}

// isResetByFramework reports whether a superglobal is the request's or the application's, in a test whose base class is likely to make a new one.
func isResetByFramework(variable string, assign *model.Value) bool {
	class := assign.In.Class()
	return lang.HasPrefix(variable, "$_GET $_POST $_COOKIE $_FILES $_REQUEST $_SESSION $GLOBALS") &&
		class != nil && len(class.Bases) > 0 && class.Bases[len(class.Bases)-1].Name != `PHPUnit\Framework\TestCase`
}

// resetsClass takes a hook's static call, such as Response::flushState(), to put back that class's static properties.
func resetsClass(call *model.Value) *model.API {
	class := call.Receiver()
	if !class.Is(model.Import) || !call.In.Owner().Role.IsHook() && !lang.HasPrefix(call.CalleeName(), "flush reset restore") {
		return nil
	}
	return &model.API{Effects: model.Restore, Covers: []string{StaticProperties + ":" + class.Name}, Arg: model.NoArg}
}

// isScratch recognises a flag through which a test's own stub or callback reports back, and that nothing else reads.
func isScratch(class, variable, entry string, file *model.File) bool {
	if class != "" {
		return file.Exports[class] != nil || slices.ContainsFunc([]string{"Test", "Fixture", "Stub", "Fake", "Mock"}, func(word string) bool { return strings.Contains(class, word) })
	}
	isSetting := entry == strings.ToUpper(entry) || entry == "argv" || entry == "argc"
	return strings.HasPrefix(entry, "__") || variable == "$_SERVER" && !isSetting
}

func isStatic(target *model.Value) bool {
	for target.Is(model.Index) {
		target = target.X
	}
	return target.Is(model.Member) && target.X.Is(model.Import)
}
