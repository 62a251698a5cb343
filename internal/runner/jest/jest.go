// Package jest runs Jest, by itself or behind a wrapper such as react-scripts.
package jest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/node"
	"github.com/testvet/testvet/internal/workspace"
)

// Adapter is Jest's.
type Adapter struct{}

var spec = node.Spec{
	Program: "jest", Module: "jest", Wrappable: true,
	Starts: func(arguments []string) bool {
		return !slices.Contains(arguments, "--clearCache") && !slices.Contains(arguments, "--init") && !slices.Contains(arguments, "--version")
	},
	Grammar: runner.Grammar{
		Switches: []string{
			"--ci", "--coverage", "--watch", "--watchAll", "--runInBand", "--verbose", "--silent", "--forceExit", "--detectOpenHandles", "--passWithNoTests",
			"--updateSnapshot", "--colors", "--color", "--json", "--cache", "--expand", "--logHeapUsage", "--onlyChanged", "--lastCommit", "--runTestsByPath",
			"--noStackTrace", "--randomize", "--watchman", "--notify", "--errorOnDeprecated", "--findRelatedTests",
		},
		Lists: []string{
			"--setupFiles", "--setupFilesAfterEnv", "--roots", "--projects", "--selectProjects", "--ignoreProjects", "--reporters", "--testMatch", "--testRegex",
			"--testPathPattern", "--testPathPatterns", "--testPathIgnorePatterns", "--coverageReporters", "--coveragePathIgnorePatterns", "--moduleDirectories",
			"--modulePathIgnorePatterns", "--moduleFileExtensions", "--modulePaths", "--snapshotSerializers", "--transformIgnorePatterns",
		},
		Aliases: map[string]string{
			"-c": "--config", "-t": "--testNamePattern", "-i": "--runInBand", "-u": "--updateSnapshot", "-w": "--maxWorkers", "-o": "--onlyChanged", "-e": "--expand",
			"--collectCoverage": "--coverage", "--testPathPattern": runner.Paths, "--testPathPatterns": runner.Paths,
		},
		Dropped: []string{"--watch", "--watchAll", "--updateSnapshot", "--reporters", "--json", "--outputFile", "--notify", "--verbose"},
	},
	Config: func(tree *workspace.Tree, dir string, _ bool) string {
		if manifest := tree.ManifestIn(dir); manifest.Fields["jest"] != nil {
			return manifest.File
		}
		return ""
	},
	Implied: func(manifest *workspace.Manifest) bool { return manifest.Needs("jest") && !manifest.Needs("vitest") },
}

func (Adapter) Name() runner.Name   { return "jest" }
func (Adapter) Entry() runner.Entry { return spec.Entry() }

func (Adapter) Traits(version string) runner.Traits {
	return runner.Traits{
		Shuffles: version == "" || workspace.AtLeast(version, "29.5.0"), ExactNames: true, KeepsOrder: true, NestedNames: true,
		Filters:      []string{"--testNamePattern", "--shard", "--onlyFailures"},
		ChangeFlags:  []string{"--onlyChanged", "--changedSince", "--lastCommit", "--changedFilesWithAncestor", "--findRelatedTests"},
		CauseMarkers: []string{"Validation Error"},
	}
}

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	return spec.Detect(a, plan)
}

// unwatched keeps a wrapper from starting Jest's watch mode.
func unwatched(tool *runner.Tool) []string {
	if tool.Wrapped {
		return []string{"CI=true"}
	}
	return nil
}

func (Adapter) List(ctx context.Context, tool *runner.Tool, plan *runner.Planner) []runner.Member {
	if node.Covered(tool, plan) {
		return nil
	}
	settings := node.Settings(tool)
	configured, _ := cmp.Or(workspace.Dig(settings, "coverageProvider"), workspace.Dig(settings, "jest", "coverageProvider")).(string)
	tool.CoverageTool = cmp.Or(tool.Flags.Value("--coverageProvider"), configured, "babel")
	if tool.Flags.Off("--coverage") {
		tool.CoverageTool, tool.NoCoverage = "", runner.CoverageOff
	}
	var files []string
	if !plan.Ask(ctx, node.Unmetered(tool), &files, unwatched(tool), tool.With("--listTests", "--json")...) {
		return node.Guess(tool, plan)
	}
	projectOf := projects(ctx, tool, plan)
	members := make([]runner.Member, len(files))
	for i, file := range files {
		members[i] = runner.Member{File: tool.FromRunner(file), Group: projectOf[file], Tier: runner.TierOfProject(projectOf[file])}
	}
	return members
}

// projects finds the files of the projects that name a tier. A listing does not tell them apart.
func projects(ctx context.Context, tool *runner.Tool, plan *runner.Planner) map[string]string {
	var shown struct {
		Configs []struct{ DisplayName struct{ Name string } }
	}
	if !node.GathersProjects(tool) || !plan.Ask(ctx, tool, &shown, unwatched(tool), tool.With("--showConfig")...) {
		return nil
	}
	projectOf, selected := map[string]string{}, tool.Flags.Values("--selectProjects")
	for _, config := range shown.Configs {
		var files []string
		name := config.DisplayName.Name
		isWanted := runner.TierOfProject(name) != "" && (selected == nil || slices.Contains(selected, name))
		if isWanted && plan.Ask(ctx, tool, &files, unwatched(tool), tool.With("--selectProjects="+name, "--listTests", "--json")...) {
			for _, file := range files {
				projectOf[file] = name
			}
		}
	}
	return projectOf
}

func (Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	call, tool := runner.Invocation{Env: unwatched(job.Tool)}, *job.Tool
	tool.Flags = tool.Flags.Without("--coverage")
	chosen := job.Selection(trial)
	switch projects := job.WholeGroups(chosen); {
	case job.Everything(chosen):
	case projects != nil:
		for _, project := range projects {
			call.Add("--selectProjects=" + project)
		}
	default:
		tool.Flags = tool.Flags.Without("--runTestsByPath", "--findRelatedTests")
		call.Add(filters(job, chosen.Files)...)
	}
	if chosen.Tests != nil {
		call.Add("--testNamePattern=" + node.TitlePattern(chosen.Tests, " "))
	}
	call.AddIf(trial.Workers > 0 && !job.Uses("--runInBand"), fmt.Sprint("--maxWorkers=", trial.Workers)) // Jest refuses the two together
	call.AddIf(trial.Seed != 0 && job.Traits().Shuffles, "--randomize", fmt.Sprint("--seed=", trial.Seed))
	if out != "" {
		call.Reports = []string{filepath.Join(out, "report.json")}
		// When verbose, as it is by itself for one file, it does not keep what tests print.
		call.Add("--reporters=default", "--reporters="+node.AddJournal(&call, out), "--json", "--outputFile="+call.Reports[0], "--testLocationInResults")
		call.AddIf(!slices.Contains(job.Args, "--verbose"), "--verbose=false")
		call.AddIf(!trial.Coverage, "--coverage=false")
	}
	if trial.Coverage {
		call.Coverage = filepath.Join(out, "coverage", "coverage-final.json")
		call.Add("--coverage", "--coverageReporters=json", "--coverageDirectory="+filepath.Dir(call.Coverage))
	}
	call.Add("--ci") // last, so that no flag that takes a list swallows the user's arguments
	call.Args = slices.Concat(job.Program, tool.With(call.Args...))
	return call
}

func filters(job *runner.Job, files []string) []string {
	entries := job.Cover(files)
	if len(entries) == len(files) {
		return append(job.Locals(files), "--runTestsByPath")
	}
	return runner.Distinct(entries, func(entry string) string {
		filter := regexp.QuoteMeta(strings.TrimPrefix(job.Local(entry), "./"))
		if strings.HasSuffix(entry, "/") {
			return "/" + filter + "/"
		}
		return "/" + filter + "$"
	})
}

func (Adapter) Read(job *runner.Job, reading *runner.Reading) {
	node.ExcuseEmptyFiles(job, reading)
	var printed []struct{ File, Name, Output string }
	node.Side(reading, "printed.json", &printed)
	outputs := map[string]string{}
	for _, test := range printed {
		outputs[testid.ID{File: job.FromRunner(test.File), Name: test.Name}.Key()] = test.Output
	}
	for i := range reading.Report.Attempts {
		attempt := &reading.Report.Attempts[i]
		attempt.Output = cmp.Or(attempt.Output, runner.Plain(outputs[attempt.ID.Key()]))
	}
	if reading.Invocation.Coverage != "" {
		var configured map[string]map[string]any
		node.Side(reading, "thresholds.json", &configured)
		reading.Thresholds = thresholds(job, configured)
	}
}

// thresholds follows Jest: a path's files are judged together, a glob's one by one, and "global" is the rest.
func thresholds(job *runner.Job, configured map[string]map[string]any) (found []coverage.Threshold) {
	rest := coverage.Threshold{Config: job.Config, Include: ".", Optional: len(configured) > 1}
	for _, key := range slices.Sorted(maps.Keys(configured)) {
		if key != "global" {
			own := coverage.Threshold{Config: job.Config, Label: key, Include: path.Clean(job.FromRunner(key)), PerFile: strings.ContainsAny(key, "*?{[(")}
			rest.Exclude, found = append(rest.Exclude, own.Include), append(found, node.Thresholds(own, configured[key])...)
		}
	}
	return append(node.Thresholds(rest, configured["global"]), found...)
}
