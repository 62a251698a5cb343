package runner

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

const (
	gutScript    = "addons/gut/gut_cmdln.gd"
	gdUnitScript = "addons/gdUnit4/bin/GdUnitCmdTool.gd"
)

type godot struct{}

func detectGodot(tree *Tree) []*Tool {
	var tools []*Tool
	for _, project := range tree.Named("project.godot") {
		engine := cmp.Or(os.Getenv("GODOT_BIN"), "godot")
		for _, addon := range []struct {
			runner Name
			script string
		}{{GdUnit, gdUnitScript}, {GUT, gutScript}} {
			tool := &Tool{
				Runner: addon.runner, Root: tree.Root, Dir: path.Dir(project), Config: project, Stack: "godot", driver: godot{},
				program: []string{engine, "--headless", "--path", ".", "-s", "res://" + addon.script},
			}
			if missingProgram(engine) != "" {
				tool.Missing = "Godot was not found; put godot on the PATH, or set GODOT_BIN"
			}
			if tree.Exists(path.Join(tool.Dir, addon.script)) {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

func (godot) list(_ context.Context, tool *Tool, plan *planner) []member {
	isGdUnit := func(file string) bool { return strings.Contains(plan.tree.Text(file), "extends GdUnitTestSuite") }
	return membersOf(slices.DeleteFunc(slices.Clone(plan.tree.Under(tool.Dir)), func(file string) bool {
		if path.Ext(file) != ".gd" || Within(file, path.Join(tool.Dir, "addons")) {
			return true
		}
		if tool.Runner == GdUnit {
			return !isGdUnit(file)
		}
		return !nameFits(file, "test_*") || isGdUnit(file)
	}), "")
}

func (godot) invoke(job *Job, options Options, out string) invocation {
	call := invocation{args: slices.Clone(job.program)}
	resource := func(entry string) string { return "res://" + strings.TrimPrefix(job.local(entry), "./") }
	files := job.selection(options).files
	if job.Runner == GdUnit {
		call.add("--ignoreHeadlessMode", "-c") // without -c it stops at the first failure
		for _, entry := range job.cover(files) {
			call.add("-a", resource(entry))
		}
		if out != "" {
			call.add("-rd", resourcePath(job, out))
			call.reports = []string{filepath.Join(out, "report_*", "results.xml")}
		}
		return call
	}
	// The empty -gdir replaces the folders of .gutconfig.json, whose other settings still hold.
	call.add("-gdir=", "-gtest="+strings.Join(distinct(files, resource), ","), "-gexit")
	if out != "" {
		call.reports = []string{filepath.Join(out, "report*.xml")} // the config may add a timestamp
		call.add("-gjunit_xml_file=" + filepath.Join(out, "report.xml"))
	}
	return call
}

// resourcePath names a folder outside the project. gdUnit4 reads /tmp/x as res://tmp/x.
func resourcePath(job *Job, folder string) string {
	if relative, err := filepath.Rel(job.AbsDir(), folder); err == nil {
		return "res://" + filepath.ToSlash(relative)
	}
	return folder
}

var scriptError = pattern(`SCRIPT ERROR: (Parse Error: .+)\n\s*at: .*\(res://(.+):(\d+)\)`)

// addUnloadedScripts fails the test scripts that do not parse. GUT leaves them out of its report, and exits with 0.
func (j *Job) addUnloadedScripts(outcome *Outcome) {
	report := outcome.Report
	for _, match := range scriptError().FindAllStringSubmatch(outcome.Console, -1) {
		file := path.Join(j.Dir, match[2])
		if !slices.Contains(j.Files, file) || slices.ContainsFunc(report.Attempts, func(a results.Attempt) bool { return a.ID.File == file }) {
			continue
		}
		line, _ := strconv.Atoi(match[3])
		report.Attempts = append(report.Attempts, results.Attempt{
			ID: testid.ID{File: file}, Status: results.Failed, Phase: results.Load,
			Failures: []results.Failure{{Message: match[1], Text: match[0], Stack: []results.Frame{{File: file, Line: line}}}},
		})
	}
}
