// Package godot has what the runners that are add-ons of the Godot engine share.
package godot

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/workspace"
)

// Detect returns a tool for each project that has an add-on's script.
func Detect(adapter runner.Adapter, plan *runner.Planner, script string) (tools []*runner.Tool) {
	engine := cmp.Or(os.Getenv("GODOT_BIN"), "godot")
	for _, project := range plan.Tree.Named("project.godot") {
		if !plan.Tree.Exists(path.Join(path.Dir(project), script)) {
			continue
		}
		tool := plan.NewTool(adapter, path.Dir(project), project, "godot")
		tool.Program = []string{engine, "--headless", "--path", ".", "-s", "res://" + script}
		if runner.MissingProgram(engine) != "" {
			tool.Missing = "Godot was not found; put godot on the PATH, or set GODOT_BIN"
		}
		tools = append(tools, tool)
	}
	return tools
}

// Scripts returns a project's scripts, without those of its add-ons.
func Scripts(tool *runner.Tool) []string {
	return runner.Those(tool.Tree.Under(tool.Dir), func(file string) bool {
		return path.Ext(file) == ".gd" && !workspace.Within(file, path.Join(tool.Dir, "addons"))
	})
}

// Resource names a file as the engine does.
func Resource(tool *runner.Tool, file string) string {
	return "res://" + strings.TrimPrefix(tool.Local(file), "./")
}

// FileOf is the inverse of Resource.
func FileOf(tool *runner.Tool, resource string) string {
	return path.Join(tool.Dir, strings.TrimPrefix(resource, "res://"))
}

var scriptError = lazy.Regexp(`SCRIPT ERROR: (Parse Error: .+)\n\s*at: .*\(res://(.+):(\d+)\)`)

// Read fails the test scripts that do not parse, which the add-ons leave out of their reports, and excuses those without a test.
func Read(job *runner.Job, reading *runner.Reading) {
	report := reading.Report
	for _, match := range scriptError().FindAllStringSubmatch(reading.Console, -1) {
		file := path.Join(job.Dir, match[2])
		if !slices.Contains(job.Files, file) || slices.ContainsFunc(report.Attempts, func(a results.Attempt) bool { return a.ID.File == file }) {
			continue
		}
		line, _ := strconv.Atoi(match[3])
		report.Attempts = append(report.Attempts, results.Attempt{
			ID: testid.ID{File: file}, Status: results.Failed, Phase: results.Load,
			Failures: []results.Failure{{Message: match[1], Text: match[0], Stack: []results.Frame{{File: file, Line: line}}}},
		})
	}
	reading.Excuse = func(m runner.Member) string {
		if !strings.Contains(job.Tree.Text(m.File), "func test") {
			return "it declares no test"
		}
		return ""
	}
}
