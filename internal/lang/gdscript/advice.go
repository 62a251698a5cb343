package gdscript

import (
	"cmp"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/lang/gdscript/apis"
	"github.com/testvet/testvet/internal/workspace"
)

var advice = map[string]map[model.Effect]string{
	"": {
		model.Sleep:     "`await` on the signal that announces it",
		model.FakeClock: "a call of `_process(delta)`, or a clock that the test passes in",
		model.Random:    "a fixed value, or `seed(1)` before the draw",
		model.Network:   "a double of the client, or a local server",
		model.Listen:    "port 0, and read the port with `get_local_port()`",
		model.WriteFile: "a path under `user://`, removed after the test",
		model.SetGlobal: "put the old value back after the test",
		model.Unordered: "sort both sides",
		model.Assert:    "`assert(actual == expected)`",
	},
	apis.GUT: {
		model.Sleep:     "`await wait_for_signal(…)` or `await wait_until(…)`",
		model.FakeClock: "`gut.simulate(node, frames, delta)`, or a clock that the test passes in",
		model.Random:    "a fixed value, or `seed(1)` in `before_each()`",
		model.SetGlobal: "put the old value back in `after_each()`",
		model.Assert:    "`assert_eq(actual, expected)`",
	},
	apis.GdUnit: {
		model.Sleep:     "`await assert_signal(…).is_emitted(…)` or `await assert_func(…).wait_until(…)`",
		model.FakeClock: "the scene runner's `set_time_factor()`, or a clock that the test passes in",
		model.Random:    "a fixed value, or `seed(1)` in `before_test()`",
		model.WriteFile: "`create_temp_dir()`",
		model.SetGlobal: "put the old value back in `after_test()`",
		model.Unordered: "use `contains_exactly_in_any_order()`",
		model.Assert:    "`assert_that(actual).is_equal(expected)`",
	},
}

var (
	pluginVersion = lazy.Regexp(`(?m)^version\s*=\s*"v?([\d.]+)`)
	godot3Project = lazy.Regexp(`(?m)^config_version\s*=\s*[0-4]\b`)
)

// adviser returns model.Dialect.Advice.
func (l *loader) adviser(runner string) func(model.Effect) string {
	text := func(file string) string { return l.files.Text(l.resolve(l.test.Path(), "res://"+file)) }
	return func(effect model.Effect) string {
		if effect == model.Sleep && godot3Project().MatchString(text("project.godot")) {
			if runner == apis.GUT {
				return "`yield(yield_to(…), YIELD)`"
			}
			return "`yield` on the signal that announces it"
		}
		if effect == model.Sleep && runner == apis.GUT {
			if version := pluginVersion().FindStringSubmatch(text("addons/gut/plugin.cfg")); version != nil && !workspace.AtLeast(version[1], "9.3") {
				return "`await wait_for_signal(…)`"
			}
		}
		return cmp.Or(advice[runner][effect], advice[""][effect])
	}
}
