// Package vitest runs Vitest.
package vitest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/node"
	"github.com/testvet/testvet/internal/workspace"
)

// Adapter is Vitest's.
type Adapter struct{}

var spec = node.Spec{
	Program: "vitest", Module: "vitest", Wrappable: true,
	Starts: func(arguments []string) bool {
		return len(arguments) == 0 || !slices.Contains([]string{"bench", "init", "list", "related", "typecheck"}, arguments[0])
	},
	Grammar: runner.Grammar{
		Switches: []string{
			"--run", "--watch", "--ui", "--open", "--coverage", "--coverage.enabled", "--update", "--globals", "--dom", "--silent", "--passWithNoTests",
			"--typecheck", "--allowOnly", "--isolate", "--fileParallelism", "--logHeapUsage", "--hideSkippedTests", "--color", "--threads", "--inspect-brk",
		},
		Aliases: map[string]string{"-c": "--config", "-t": "--testNamePattern", "-w": "--watch", "-u": "--update", "-r": "--root"},
		Dropped: []string{"run", "watch", "dev", "--run", "--watch", "--ui", "--open", "--update", "--reporter", "--outputFile", "--inspect-brk"},
	},
	Config: func(tree *workspace.Tree, dir string, scripted bool) string {
		if !scripted && (!tree.ManifestIn(dir).Needs("vitest") || !strings.Contains(tree.Text(tree.MainConfig(dir, "vite")), "test")) {
			return cmp.Or(append(tree.In(dir, "vitest.workspace.*"), "")...)
		}
		return cmp.Or(append([]string{tree.MainConfig(dir, "vite")}, tree.In(dir, "vitest.workspace.*")...)...)
	},
	Implied: func(manifest *workspace.Manifest) bool {
		return manifest.Needs("vitest") && manifest.Fields["jest"] == nil
	},
}

func (Adapter) Name() runner.Name   { return "vitest" }
func (Adapter) Entry() runner.Entry { return spec.Entry() }

func (Adapter) Traits(string) runner.Traits {
	return runner.Traits{
		Shuffles: true, ExactNames: true, KeepsOrder: true, NestedNames: true, FailsBehindHooks: true,
		Filters:      []string{"--testNamePattern", "--shard", "--tagsFilter"},
		ChangeFlags:  []string{"--changed"},
		CauseMarkers: []string{"Unhandled Rejection", "Uncaught Exception", "Unhandled Error ", "Startup Error"},
	}
}

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	return spec.Detect(a, plan)
}

func (Adapter) List(ctx context.Context, tool *runner.Tool, plan *runner.Planner) []runner.Member {
	if node.Covered(tool, plan) {
		return nil
	}
	findProvider(tool)
	var listed []struct{ File, ProjectName string }
	cannotList := tool.Wrapped || tool.Version != "" && !tool.AtLeast("2.1.0") // it would take "list" for a filter, and run tests
	if cannotList || !plan.Ask(ctx, node.Unmetered(tool), &listed, nil, append([]string{"list"}, unmeasured(tool).With("--filesOnly", "--json={file}")...)...) {
		return node.Guess(tool, plan)
	}
	members := make([]runner.Member, len(listed))
	for i, entry := range listed {
		members[i] = runner.Member{File: tool.FromRunner(entry.File), Group: entry.ProjectName, Tier: runner.TierOfProject(entry.ProjectName)}
	}
	return members
}

// findProvider keeps to the provider that the project names, and otherwise takes one that is installed.
func findProvider(tool *runner.Tool) {
	if tool.Flags.Off("--coverage", "--coverage.enabled") {
		tool.NoCoverage = runner.CoverageOff
		return
	}
	providers := []string{"v8", "istanbul"}
	configured, _ := workspace.Dig(node.Settings(tool), "test", "coverage", "provider").(string)
	if named := cmp.Or(tool.Flags.Value("--coverage.provider"), configured); named != "" {
		providers = []string{named}
	}
	tool.NoCoverage = "install @vitest/coverage-" + providers[0]
	for _, provider := range providers {
		module := "@vitest/coverage-" + provider
		if provider == "custom" || tool.Tree.Installed(tool.Dir, module).Version != "" || tool.Tree.Upward(tool.Dir, ".pnp.cjs") != "" && tool.Tree.Locked(tool.Dir, module) != "" {
			tool.CoverageTool, tool.NoCoverage = provider, ""
			return
		}
	}
}

func (Adapter) Command(job *runner.Job, trial runner.Trial, out string) (call runner.Invocation) {
	chosen := job.Selection(trial)
	switch projects := job.WholeGroups(chosen); {
	case job.Everything(chosen):
	case projects != nil:
		for _, project := range projects {
			call.Add("--project=" + project)
		}
	default:
		call.Add(filters(job, chosen.Files)...)
	}
	if chosen.Tests != nil {
		call.Add("--testNamePattern=" + node.TitlePattern(chosen.Tests, map[bool]string{false: " ", true: " > "}[job.AtLeast("5.0.0")]))
	}
	if job.AtLeast("4.1.0") {
		call.Add("--update=none")
	} else {
		call.Env = []string{"CI=true"} // before 4.1, the only way to keep it from writing new snapshots
	}
	call.AddIf(trial.Workers > 0, fmt.Sprint("--maxWorkers=", trial.Workers))
	call.AddIf(trial.Workers > 0 && job.Version != "" && !job.AtLeast("4.0.0"), "--minWorkers=1")
	call.AddIf(trial.Seed != 0, "--sequence.shuffle.files", "--sequence.shuffle.tests", fmt.Sprint("--sequence.seed=", trial.Seed))
	call.AddIf(trial.NoRetries, "--retry=0")
	if out != "" {
		report(&call, job, trial, out)
	}
	call.Args = slices.Concat(job.Program, []string{map[bool]string{false: "run", true: "--run"}[job.Wrapped]}, unmeasured(job.Tool).With(call.Args...))
	return call
}

// unmeasured leaves it to the trial whether coverage is on.
func unmeasured(tool *runner.Tool) *runner.Tool {
	plain := *tool
	plain.Flags = tool.Flags.Without("--coverage", "--coverage.enabled")
	return &plain
}

func report(call *runner.Invocation, job *runner.Job, trial runner.Trial, out string) {
	call.Reports = []string{filepath.Join(out, "report.json"), filepath.Join(out, "report.xml")}
	call.AddIf(job.AtLeast("3.0.0") && !trial.NoLines, "--includeTaskLocation") // it takes a stack trace for each test
	// Only the console names an unhandled error, and "dot" prints little else.
	call.Add("--reporter="+node.AddJournal(call, out), "--reporter=dot", "--reporter=json", "--reporter=junit",
		"--outputFile.json="+call.Reports[0], "--outputFile.junit="+call.Reports[1])
	if !trial.Coverage || job.CoverageTool == "" {
		call.Add("--coverage.enabled=false")
		return
	}
	call.Coverage = filepath.Join(out, "coverage", "coverage-final.json")
	call.Add("--coverage.enabled", "--coverage.reportOnFailure", "--coverage.reporter=json", "--coverage.reportsDirectory="+filepath.Dir(call.Coverage))
	call.AddIf(job.CoverageTool == "istanbul", "--coverage.provider=istanbul") // v8 is its default
}

func filters(job *runner.Job, files []string) (arguments []string) {
	for _, entry := range job.Cover(files) {
		if strings.HasSuffix(entry, "/") {
			arguments = append(arguments, filepath.ToSlash(job.Tree.Abs(entry))+"/") // a relative folder misses the projects below it
		} else {
			arguments = append(arguments, job.Local(entry))
		}
	}
	return arguments
}

func (Adapter) Read(job *runner.Job, reading *runner.Reading) {
	node.ExcuseEmptyFiles(job, reading)
	var configured map[string]any
	if node.Side(reading, "thresholds.json", &configured); reading.Invocation.Coverage == "" {
		return
	}
	root := path.Join(job.Dir, job.Flags.Value("--root"))
	// A file that a glob holds counts towards the project's figure too.
	reading.Thresholds = thresholds(coverage.Threshold{Config: job.Config, Include: "."}, configured, configured["perFile"])
	for _, glob := range slices.Sorted(maps.Keys(configured)) {
		if entry, isGlob := configured[glob].(map[string]any); isGlob && glob != "perFile" {
			perFile, own := entry["perFile"]
			if !own && !job.AtLeast("5.0.0") {
				perFile = configured["perFile"]
			}
			like := coverage.Threshold{Config: job.Config, Label: glob, Include: path.Join(root, glob), Optional: true}
			reading.Thresholds = append(reading.Thresholds, thresholds(like, entry, perFile)...)
		}
	}
}

// thresholds takes perFile as a switch, or as figures of its own.
func thresholds(like coverage.Threshold, entry map[string]any, perFile any) []coverage.Threshold {
	if entry["100"] == true {
		entry = map[string]any{"lines": 100.0, "statements": 100.0, "branches": 100.0, "functions": 100.0}
	}
	like.PerFile = perFile == true
	found := node.Thresholds(like, entry)
	if each, hasFigures := perFile.(map[string]any); hasFigures {
		found = append(found, thresholds(like, each, true)...)
	}
	return found
}
