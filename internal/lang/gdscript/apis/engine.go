package apis

import (
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/gdscript/lower"
)

const (
	engineClock     = "engine"
	globalGenerator = "randi"
	ownGenerator    = "RandomNumberGenerator"
)

func addTime(t lang.Table) {
	t.Add(self, "get_tree", model.API{Returns: model.Symbol{Module: "SceneTree"}})
	t.Add("Engine", "get_main_loop", model.API{Returns: model.Symbol{Module: "SceneTree"}})
	t.Refine(anyObject, "create_timer", func(_ model.Resolver, call *model.Value) *model.API {
		return &model.API{Effects: model.Sleep, Unit: time.Second, Async: !isAwaitedNext(call), Key: engineClock, Simulated: true}
	})
	t.Refine("", lower.Timeout, ownTimer)
	t.Refine(anyObject, "tween_interval", func(_ model.Resolver, call *model.Value) *model.API {
		if call.Receiver().CalleeName() != "create_tween" {
			return nil // a pause among a tween's other steps
		}
		return &model.API{Effects: model.Sleep, Unit: time.Second, Async: true, Key: engineClock, Simulated: true}
	})
	t.Add("OS", "delay_msec", model.API{Effects: model.Sleep, Unit: time.Millisecond, Key: engineClock})
	t.Add("OS", "delay_usec", model.API{Effects: model.Sleep, Unit: time.Microsecond, Key: engineClock})

	reading := model.API{Effects: model.Clock, Key: engineClock}
	for unit, names := range map[time.Duration]string{
		time.Microsecond: "get_ticks_usec",
		time.Millisecond: "get_ticks_msec get_system_time_msecs",
		time.Second:      "get_unix_time_from_system get_unix_time get_system_time_secs",
	} {
		reading.Unit = unit
		t.Add("Time", names, reading)
		t.Add("OS", names, reading) // Godot 3
	}
	reading.Effects, reading.Unit = model.Clock|model.Calendar, time.Second
	t.Add("Time", "get_datetime_dict_from_system get_datetime_string_from_system get_time_dict_from_system get_time_string_from_system", reading)
	t.Add("OS", "get_datetime get_time", reading)
	reading.Unit = 24 * time.Hour
	t.Add("Time", "get_date_dict_from_system get_date_string_from_system", reading)
	t.Add("OS", "get_date", reading)
	t.Add("Time", "get_date_dict_from_unix_time get_date_string_from_unix_time", model.API{Effects: model.Calendar, Unit: 24 * time.Hour})
	t.Add("Time", "get_datetime_dict_from_unix_time get_datetime_string_from_unix_time get_time_string_from_unix_time",
		model.API{Effects: model.Calendar, Unit: time.Second})
}

// ownTimer recognises a wait for a Timer that the test made and gave to nothing but the tree.
func ownTimer(r model.Resolver, wait *model.Value) *model.API {
	timer := wait.Arg(0)
	if r.Origin(timer).Symbol != (model.Symbol{Module: "Timer"}) || !timer.Var.Only().Is(model.Call) {
		return nil
	}
	row := &model.API{Effects: model.Sleep, Unit: time.Second, Async: true, Key: engineClock, Simulated: true}
	for _, read := range timer.Var.Reads {
		switch use := read.Parent; {
		case read == timer, lang.HasPrefix(read.PassedTo().CalleeName(), "add_child auto"):
		case !use.Is(model.Member) || use.Name == "connect" || use.Name == "timeout":
			return nil // the timer drives other code
		case use.Name == "start" && use.CalledBy().Arg(0) != nil:
			row.Operand = use.CalledBy().Arg(0)
		case use.Name == "wait_time" && use.IsTarget():
			row.Operand = use.Parent.Arg(0)
		}
	}
	if row.Operand == nil {
		return nil
	}
	return row
}

// isAwaitedNext recognises `var timer = create_timer(1)`, when all that happens to timer is an await.
func isAwaitedNext(call *model.Value) bool {
	if !call.Parent.Is(model.Assign) || call.Parent.X.Var == nil {
		return false
	}
	reads := call.Parent.X.Var.Reads
	return len(reads) > 0 && !slices.ContainsFunc(reads, func(read *model.Value) bool {
		return !read.Awaited() && read.PassedTo().CalleeName() != lower.Timeout
	})
}

func addRandom(t lang.Table) {
	const floats = "randf randfn randf_range rand_range"
	t.Add(self, floats+" randi", model.API{Effects: model.Random, Key: globalGenerator, Arg: model.NoArg})
	t.Add(self, "randi_range", model.API{Effects: model.Random, Key: globalGenerator, Arg: 1})
	t.Refine(anyObject, "pick_random", func(r model.Resolver, call *model.Value) *model.API {
		if class := r.Origin(call.Receiver()).Symbol; class.Module != "" && class.Module != "Array" && class.Name == "" {
			return nil // a method of the game's own
		}
		return &model.API{Effects: model.Random, Key: globalGenerator, Arg: model.NoArg}
	})
	t.Refine(anyObject, "shuffle", func(r model.Resolver, call *model.Value) *model.API {
		list, variable := r.Origin(call.Receiver()), call.Receiver().Var
		if variable != nil && variable.Type != nil {
			list = r.Origin(variable.Type)
		}
		if !list.Value.Is(model.List) && list.Symbol.Module != "Array" && list.Symbol.Name != "range()" {
			return nil // a deck of the game's own
		}
		return &model.API{Effects: model.Random | model.Shuffles, Key: globalGenerator, Arg: model.ReceiverArg}
	})
	t.Add(self, "seed", model.API{Effects: model.Seed, Covers: []string{globalGenerator}})
	t.Add(self, "randomize", model.API{Effects: model.Unseed, Covers: []string{globalGenerator}})

	const instead = "a fixed value, or set the generator's `seed`"
	t.Refine(ownGenerator, floats+" randi randi_range rand_weighted", func(_ model.Resolver, call *model.Value) *model.API {
		draw := &model.API{Effects: model.Random, Key: generatorKey(call), Arg: model.NoArg, Instead: instead}
		if call.CalleeName() == "randi_range" {
			draw.Arg = 1
		}
		if onlyDraws(call.Receiver()) {
			draw.Key = "unseeded " + ownGenerator // another generator's seed does not reach it
		}
		return draw
	})
	t.Add(ownGenerator, "seed= state= set_seed set_state", model.API{Effects: model.Seed, Covers: []string{ownGenerator}})
	t.Refine(ownGenerator, "randomize", func(_ model.Resolver, call *model.Value) *model.API {
		return &model.API{Effects: model.Unseed, Covers: []string{generatorKey(call)}}
	})
}

// generatorKey tells generators apart by name. A seed still counts for all, since a helper knows one by another name.
func generatorKey(call *model.Value) string {
	if generator := call.Receiver(); generator != nil {
		return ownGenerator + ":" + generator.Name
	}
	return ownGenerator
}

// onlyDraws reports whether a generator is made in sight and never used for anything else.
func onlyDraws(generator *model.Value) bool {
	return generator.Is(model.Ref) && generator.Var.Only().Is(model.Call) && generator.Var.Only().New &&
		!slices.ContainsFunc(generator.Var.Reads, func(read *model.Value) bool {
			return !read.Parent.Is(model.Member) || !strings.HasPrefix(read.Parent.Name, "rand")
		})
}

func addState(t lang.Table) {
	entry := func(class, setters, removers string) {
		t.Add(class, setters, model.API{Effects: model.SetGlobal, Key: class})
		t.Add(class, removers, model.API{Effects: model.Restore, Key: class})
	}
	entry("ProjectSettings", "set_setting set", "clear")
	entry("OS", "set_environment", "unset_environment")
	entry("Engine", "set_meta register_singleton", "remove_meta unregister_singleton")
	entry("InputMap", "add_action", "erase_action")
	entry("Input", "action_press", "action_release")
	t.Add("InputMap", "load_from_project_settings load_from_globals", model.API{Effects: model.Restore, Covers: []string{"InputMap"}, Arg: model.NoArg})

	property := func(class, name string) {
		t.Add(class, name+"= set_"+name, model.API{Effects: model.SetGlobal, Key: class + "." + name, Arg: model.NoArg})
	}
	for name := range strings.FieldsSeq("time_scale physics_ticks_per_second iterations_per_second max_fps target_fps physics_jitter_fix max_physics_steps_per_frame print_error_messages") {
		property("Engine", name)
	}
	t.Refine("Engine", "set", func(r model.Resolver, call *model.Value) *model.API {
		return t.Row("Engine", r.Text(call.Arg(0))+"=")
	})
	property("SceneTree", "paused")
	t.Add("SceneTree", "set_pause", *t.Row("SceneTree", "paused="))
	property("TranslationServer", "locale")
	property("Input", "mouse_mode")
	property("AudioServer", "bus_mute")
	property("AudioServer", "bus_volume_db")
}

// assignmentRow covers writes to an autoload's properties and to a class's static variables.
func assignmentRow(class string) *model.API {
	return &model.API{Refine: func(_ model.Resolver, assign *model.Value) *model.API {
		if !assign.X.Base().Is(model.Import) || assign.File().Exports[class] != nil {
			return nil
		}
		if assign.In.Owner().Role.IsHook() {
			return &model.API{Effects: model.Restore, Covers: []string{class}, Arg: model.NoArg}
		}
		return &model.API{Effects: model.SetGlobal, Key: class, Arg: model.NoArg, MayBeHarmless: true}
	}}
}

// autoloadRow takes a hook's call on an autoload, such as GameState.reset(), to put back all that it holds,
// and a test's call of a setter for an assignment.
func autoloadRow(call *model.Value) *model.API {
	switch class := call.Receiver(); {
	case !class.Is(model.Import) || call.New:
	case call.In.Owner().Role.IsHook() || lang.HasPrefix(call.CalleeName(), "reset restore clear"):
		return &model.API{Effects: model.Restore, Covers: []string{class.Name}, Arg: model.NoArg}
	case strings.HasPrefix(call.CalleeName(), "set_") && call.Parent == nil && len(call.Args) == 1 && call.File().Exports[class.Name] == nil:
		return &model.API{Effects: model.SetGlobal, Key: class.Name, Arg: model.NoArg, MayBeHarmless: true}
	}
	return nil
}

func addIO(t lang.Table) {
	t.Add("DirAccess", "open().get_next", model.API{Effects: model.Unordered})
	t.Add("HTTPRequest", "request request_raw", model.API{Effects: model.Network, Key: "http"})
	t.Add("IP", "resolve_hostname resolve_hostname_addresses", lang.ReachesHost(0, ""))
	for class := range strings.FieldsSeq("HTTPClient StreamPeerTCP PacketPeerUDP WebSocketPeer WebSocketClient") {
		t.Add(class, "connect_to_host connect_to_url", lang.ReachesHost(0, ""))
	}
	for class := range strings.FieldsSeq("ENetMultiplayerPeer WebSocketMultiplayerPeer NetworkedMultiplayerENet") {
		t.Add(class, "create_client", lang.ReachesHost(0, ""))
		t.Add(class, "create_server", model.API{Effects: model.Listen})
	}
	for class := range strings.FieldsSeq("TCPServer TCP_Server UDPServer WebSocketServer PacketPeerUDP") {
		t.Add(class, "listen bind", model.API{Effects: model.Listen})
	}

	t.Refine("FileAccess", "open open_compressed", opens)
	t.Refine("File", "open", opens)
	t.Refine("ResourceSaver", "save", func(r model.Resolver, call *model.Value) *model.API { return touches(r, call, model.WriteFile, 1) })
	writes := func(r model.Resolver, call *model.Value) *model.API { return touches(r, call, model.WriteFile, 0) }
	t.Refine("ConfigFile", "save", writes)
	t.Refine("DirAccess", "make_dir_absolute make_dir_recursive_absolute", writes)
	t.Refine("FileAccess", "get_file_as_string get_file_as_bytes", func(r model.Resolver, call *model.Value) *model.API {
		return touches(r, call, model.ReadFile, 0)
	})
}

func opens(r model.Resolver, call *model.Value) *model.API {
	if mode := call.Arg(1); mode != nil && strings.Contains(mode.Name, "WRITE") {
		return touches(r, call, model.WriteFile, 0)
	}
	return touches(r, call, model.ReadFile, 0)
}

// touches leaves out user://, which is where Godot means scratch files to go, and the reading of the project's own files.
func touches(r model.Resolver, call *model.Value, effect model.Effect, path int) *model.API {
	if text := r.Text(call.Arg(path)); strings.HasPrefix(text, "user://") || effect == model.ReadFile && strings.HasPrefix(text, "res://") {
		return nil
	}
	return &model.API{Effects: effect, Key: "files", Arg: path}
}

// addLanguage lists the functions that values pass through on their way to an assertion.
func addLanguage(t lang.Table) {
	t.Add(self, "print prints printt print_debug print_rich print_verbose push_warning", model.API{Effects: model.Log})
	t.Add(self, "push_error printerr quit", model.API{Effects: model.MayAssert}) // how home-made runners fail a test
	t.Add(self, "str var_to_str", model.API{Effects: model.Format | model.Pure})
	t.Add(self, "int float", model.API{Effects: model.Pure, Keeps: true})
	t.Add(self, "abs absf absi round roundi floor floori ceil ceili min max mini maxi minf maxf clamp clampf clampi", model.API{Effects: model.Pure})
	t.Add(self, "len", model.API{Effects: model.Pure, Relation: model.Length})
	for class := range strings.FieldsSeq("Vector2 Vector2i Vector3 Vector3i Color") {
		t.Add(class, "", model.API{Effects: model.Pure})
	}
	t.Add(anyObject, "append push_back push_front append_array", model.API{Effects: model.Appends, Arg: model.ReceiverArg})
	t.Add(anyObject, "get_overlapping_bodies get_overlapping_areas get_colliding_bodies", model.API{Effects: model.Unordered})
	t.Add(anyObject, "sort sort_custom", model.API{Effects: model.Sort, Arg: model.ReceiverArg})
	t.Add(anyObject, "filter reduce all any", model.API{Role: model.Repeated})
	t.Add(anyObject, "map", model.API{Effects: model.KeepsOrder, Role: model.Repeated})
	t.Add(anyObject, "join", model.API{Effects: model.KeepsOrder})
	t.Add(anyObject, "emit emit_signal", model.API{Effects: model.Signals, Arg: model.ReceiverArg})
	t.Add(anyObject, "format", model.API{Effects: model.Format | model.Pure})
	t.Add(anyObject, "size", model.API{Effects: model.Pure, Relation: model.Length})
	t.Add(anyObject, "duplicate", model.API{Effects: model.Pure})
}
