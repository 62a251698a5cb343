// Package pytest runs pytest, with xdist and pytest-cov where the project has them.
package pytest

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/workspace"
)

//go:embed testvet_events.py
var plugin string

const pluginName = "testvet_events"

// Adapter is that of one project, with what its listing told; the zero value finds them.
type Adapter struct {
	Version   string
	Files     []struct{ File, Tier string }
	Plugins   []string
	Measures  bool // its own options say what coverage is measured of
	FailUnder float64
}

func (Adapter) Name() runner.Name { return "pytest" }

func (a Adapter) Traits(string) runner.Traits {
	return runner.Traits{
		Isolation: runner.PerRun, Shuffles: a.has("randomly"), ExactNames: true, StopsAtLoadError: true,
		Filters: []string{"-k", "-m", "--deselect", "--ignore", "--lf", "--last-failed"}, CauseMarkers: []string{"ImportError while loading", "ERROR: "},
	}
}

func (a Adapter) has(plugin string) bool { return slices.Contains(a.Plugins, plugin) }

func isTestFile(file string) bool {
	return workspace.NameFits(file, "test_*.py", "*_test.py") && !workspace.IsSample(file)
}

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) (tools []*runner.Tool) {
	tree, configs := plan.Tree, map[string]string{}
	for _, file := range tree.Named("pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py", "requirements*.txt") {
		isOwn := strings.HasPrefix(path.Base(file), "pytest.")
		if dir := path.Dir(file); isOwn || configs[dir] == "" && strings.Contains(tree.Text(file), "pytest") {
			configs[dir] = file
		}
	}
	for _, file := range tree.Named("conftest.py") {
		if !slices.ContainsFunc(workspace.Upwards(path.Dir(file)), func(dir string) bool { return configs[dir] != "" }) {
			configs[path.Dir(cmp.Or(tree.Upward(path.Dir(file), "pyproject.toml", "setup.py"), file))] = file
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(configs)) {
		isReplaced := slices.ContainsFunc(plan.Tiers, func(entry config.RunTier) bool {
			return entry.Command != "" && (strings.Contains(entry.Command, "pytest") && workspace.Within(dir, path.Clean(entry.Dir)) || path.Clean(entry.Dir) == dir && dir != ".")
		})
		if isReplaced || plan.IsExample(dir) || !slices.ContainsFunc(tree.Under(dir), isTestFile) && !strings.Contains(tree.Text(configs[dir]), "python_files") {
			continue
		}
		tool := plan.NewTool(a, dir, configs[dir], "python")
		tool.Program = []string{"pytest"}
		if own := tree.Upward(dir, ".venv/bin/pytest", "venv/bin/pytest", ".venv/Scripts/pytest.exe", "venv/Scripts/pytest.exe"); own != "" {
			tool.Program = []string{tool.Local(own)}
		} else if runner.MissingProgram("pytest") != "" {
			tool.Missing = "pytest is in neither .venv nor the PATH; install it, or activate the project's environment"
		}
		tools = append(tools, tool)
	}
	return tools
}

func withPlugin(folder string) string {
	return strings.TrimSuffix("PYTHONPATH="+folder+string(os.PathListSeparator)+os.Getenv("PYTHONPATH"), string(os.PathListSeparator))
}

func (a Adapter) List(ctx context.Context, tool *runner.Tool, plan *runner.Planner) (members []runner.Member) {
	env := []string{withPlugin("{out}"), "COVERAGE_FILE={out}/coverage", "PYTHONDONTWRITEBYTECODE=1"}
	if !plan.AskWith(ctx, tool, map[string]string{pluginName + ".py": plugin}, &a, env, "-p", pluginName, "--collect-only", "-q") {
		return runner.MembersOf(runner.Those(plan.Tree.Under(tool.Dir), isTestFile), "")
	}
	tool.Adapter, tool.Version, tool.NoCoverage = a, a.Version, "install pytest-cov"
	if a.has("pytest_cov") {
		tool.CoverageTool, tool.NoCoverage = "coverage.py", ""
	}
	for _, listed := range a.Files {
		members = append(members, runner.Member{File: tool.FromRunner(listed.File), Tier: runner.Tier(listed.Tier)})
	}
	return members
}

func (a Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	call := runner.Invocation{Args: slices.Clone(job.Program)}
	switch chosen := job.Selection(trial); {
	case chosen.Tests != nil:
		call.Add(runner.Distinct(chosen.Tests, func(test results.Attempt) string { return job.Local(test.ID.File) + "::" + test.ID.Name })...)
	case !job.Everything(chosen):
		call.Add(job.Locals(chosen.Files)...)
	}
	if trial.Workers > 0 && a.has("xdist") {
		call.Add(fmt.Sprint("--numprocesses=", map[bool]int{true: trial.Workers}[trial.Workers > 1])) // 0 stays in one process
	}
	call.AddIf(trial.Seed != 0 && a.has("randomly"), fmt.Sprint("--randomly-seed=", trial.Seed))
	call.AddIf(trial.NoRetries && a.has("rerunfailures"), "--reruns=0")
	if out != "" {
		call.ReportEvents(out, pluginName+".py", plugin)
		call.Env = []string{withPlugin(out), "COVERAGE_FILE=" + filepath.Join(out, "coverage")}
		call.Add("-p", pluginName, "--tb=short")
	}
	if trial.Coverage && a.has("pytest_cov") {
		call.Coverage = filepath.Join(out, "coverage.xml")
		call.AddIf(!a.Measures, "--cov")
		call.Add("--cov-report=xml:"+call.Coverage, "--cov-fail-under=0")
	} else if a.Measures {
		call.Add("--no-cov") // a part of the tests would miss the project's threshold
	}
	return call
}

func (a Adapter) Read(job *runner.Job, reading *runner.Reading) {
	if a.FailUnder > 0 && reading.Invocation.Coverage != "" {
		// coverage.py rounds to whole percents before it compares, unless the threshold is 100.
		minimum := a.FailUnder
		if minimum < 100 && !job.ConfigMentions("precision") {
			minimum -= 0.5
		}
		reading.Thresholds = []coverage.Threshold{{Config: job.Config, Include: ".", Metric: "total", Minimum: minimum}}
	}
}
