// Package gut runs GUT.
package gut

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/godot"
	"github.com/testvet/testvet/internal/workspace"
)

// Adapter is GUT's.
type Adapter struct{}

func (Adapter) Name() runner.Name           { return "gut" }
func (Adapter) Traits(string) runner.Traits { return runner.Traits{Isolation: runner.PerRun} }

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	return godot.Detect(a, plan, "addons/gut/gut_cmdln.gd")
}

func configOf(tool *runner.Tool) map[string]any {
	return tool.Tree.JSON(path.Join(tool.Dir, ".gutconfig.json"))
}

// List follows .gutconfig.json. Where that names no folder or script, it takes the whole project.
func (Adapter) List(_ context.Context, tool *runner.Tool, plan *runner.Planner) []runner.Member {
	config := configOf(tool)
	text := func(key, usual string) string {
		if value, set := config[key].(string); set {
			return value
		}
		return usual
	}
	fileOf := func(resource string) string { return godot.FileOf(tool, resource) }
	folders, named := runner.Distinct(workspace.Strings(config["dirs"]), fileOf), runner.Distinct(workspace.Strings(config["tests"]), fileOf)
	candidates, deep := plan.Tree.Under(tool.Dir), config["include_subdirs"] == true
	if len(folders)+len(named) == 0 {
		candidates, folders, deep = godot.Scripts(tool), []string{tool.Dir}, true
	}
	return runner.MembersOf(runner.Those(candidates, func(file string) bool {
		name := path.Base(file)
		isFound := strings.HasPrefix(name, text("prefix", "test_")) && strings.HasSuffix(name, cmp.Or(text("suffix", ""), ".gd")) &&
			slices.ContainsFunc(folders, func(folder string) bool { return path.Dir(file) == folder || deep && workspace.Within(file, folder) })
		return (isFound || slices.Contains(named, file)) && strings.Contains(name, text("selected", ""))
	}), "")
}

func (Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	call := runner.Invocation{Args: slices.Clone(job.Program)}
	scripts := runner.Distinct(job.Selection(trial).Files, func(file string) string { return godot.Resource(job.Tool, file) })
	// The empty -gdir replaces the folders of .gutconfig.json, whose other settings still hold.
	call.Add("-gdir=", "-gtest="+strings.Join(scripts, ","), "-gexit")
	if out != "" {
		call.Reports = []string{filepath.Join(out, "report*.xml")} // the config may add a timestamp
		call.Add("-gjunit_xml_file=" + filepath.Join(out, "report.xml"))
	}
	return call
}

func (Adapter) Read(job *runner.Job, reading *runner.Reading) {
	godot.Read(job, reading)
	config := configOf(job.Tool)
	if strings.Join(slices.Concat(workspace.Strings(config["unit_test_name"]), workspace.Strings(config["inner_class"])), "") != "" {
		reading.Excuse = func(runner.Member) string { return "the filter in .gutconfig.json left it out" }
	}
}
