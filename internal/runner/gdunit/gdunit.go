// Package gdunit runs gdUnit4.
package gdunit

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/godot"
)

// Adapter is gdUnit4's.
type Adapter struct{}

func (Adapter) Name() runner.Name                             { return "gdunit4" }
func (Adapter) Traits(string) runner.Traits                   { return runner.Traits{Isolation: runner.PerRun} }
func (Adapter) Read(job *runner.Job, reading *runner.Reading) { godot.Read(job, reading) }

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	return godot.Detect(a, plan, "addons/gdUnit4/bin/GdUnitCmdTool.gd")
}

var (
	extends      = lazy.Regexp(`(?m)^(?:class_name\s+\w+\s+)?extends\s+["']?([^\s"']+)`)
	className    = lazy.Regexp(`(?m)^class_name\s+(\w+)`)
	lookupFolder = lazy.Regexp(`(?m)^settings/test/test_lookup_folder="(?:res:/)?/?([^"/][^"]*?)/?"`)
)

// List finds the scripts that inherit from GdUnitTestSuite, at any remove, in the folders that project.godot names.
func (Adapter) List(_ context.Context, tool *runner.Tool, plan *runner.Planner) []runner.Member {
	parents, classes := map[string]string{}, map[string]string{}
	for _, file := range runner.Those(plan.Tree.Under(tool.Dir), func(file string) bool { return path.Ext(file) == ".gd" }) {
		text := plan.Tree.Text(file)
		if match := extends().FindStringSubmatch(text); match != nil {
			parents[file] = match[1]
		}
		if match := className().FindStringSubmatch(text); match != nil {
			classes[match[1]] = file
		}
	}
	folder := lookupFolder().FindStringSubmatch(plan.Tree.Text(tool.Config))
	return runner.MembersOf(runner.Those(godot.Scripts(tool), func(file string) bool {
		if folder != nil && !strings.Contains("/"+tool.Local(file), "/"+folder[1]+"/") {
			return false
		}
		for range 20 { // ends a cycle
			switch parent := parents[file]; {
			case parent == "GdUnitTestSuite" || strings.HasSuffix(parent, "/GdUnitTestSuite.gd"):
				return true
			case strings.HasPrefix(parent, "res://"):
				file = godot.FileOf(tool, parent)
			case path.Ext(parent) == ".gd":
				file = path.Join(path.Dir(file), parent)
			default:
				file = classes[parent]
			}
		}
		return false
	}), "")
}

func (Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	call := runner.Invocation{Args: slices.Clone(job.Program)}
	call.Add("--ignoreHeadlessMode", "-c") // without -c it stops at the first failure
	for _, entry := range job.Cover(job.Selection(trial).Files) {
		call.Add("-a", godot.Resource(job.Tool, entry))
	}
	if out != "" {
		folder := out
		if relative, err := filepath.Rel(job.AbsDir(), out); err == nil { // it reads /tmp/x as res://tmp/x
			folder = "res://" + filepath.ToSlash(relative)
		}
		call.Add("-rd", folder)
		call.Reports = []string{filepath.Join(out, "report_*", "results.xml")}
	}
	return call
}
