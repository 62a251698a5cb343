// Package nodetest runs the test runner of Node.js itself.
package nodetest

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/node"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/internal/workspace/script"
)

//go:embed reporter.cjs
var reporter string

// Adapter is node:test's.
type Adapter struct{}

var grammar = runner.Grammar{
	Valued: []string{
		"--import", "--require", "--loader", "--experimental-loader", "--env-file", "--env-file-if-exists", "--conditions", "--tsconfig", "--disable-warning",
		"--test-reporter", "--test-reporter-destination", "--experimental-test-isolation", "--experimental-config-file",
		"--test-name-pattern", "--test-skip-pattern", "--test-concurrency", "--test-timeout", "--test-shard", "--test-isolation", "--test-global-setup",
		"--test-coverage-include", "--test-coverage-exclude", "--test-coverage-lines", "--test-coverage-branches", "--test-coverage-functions",
	},
	Aliases: map[string]string{"-r": "--require", "-C": "--conditions"},
	Dropped: []string{"--watch", "--test-reporter", "--test-reporter-destination", "--test-update-snapshots"},
}

var thresholdFlags = []string{"--test-coverage-lines", "--test-coverage-branches", "--test-coverage-functions"}

func (Adapter) Name() runner.Name { return "node:test" }

func (Adapter) Entry() runner.Entry {
	return runner.Entry{
		Ecosystem: node.Ecosystem, Program: "--test", Grammar: grammar, Locate: locate,
		Match: func(_ *workspace.Tree, _ string, words []string) script.Match {
			name, flags := script.ProgramName(words[0]), words[1:]
			if at := slices.IndexFunc(flags, func(word string) bool { return word == "--test" }); (name == "node" || name == "tsx") && at >= 0 && !grammar.Parse(flags[:at]).Has(runner.Paths) {
				return script.Match{Length: 1}
			}
			return script.Match{}
		},
	}
}

func locate(tool *runner.Tool, call script.Call) []string {
	words := slices.Concat(call.Launcher, call.Program)
	for _, at := range slices.Compact([]int{len(words) - 1, 0}) {
		if installed := node.Program(tool.Tree, tool.Dir, words[at], words[at]); installed != nil && !strings.Contains(words[at], "/") {
			words = slices.Concat(words[:at], installed, words[at+1:])
		}
	}
	tool.Missing = runner.MissingProgram("node")
	return words
}

func (Adapter) Traits(version string) runner.Traits {
	return runner.Traits{
		Shuffles:   workspace.AtLeast(version, "26.1.0") || workspace.AtLeast(version, "24.16.0") && !workspace.AtLeast(version, "25"),
		ExactNames: true, NestedNames: true, Filters: []string{"--test-name-pattern", "--test-skip-pattern", "--test-only", "--test-shard"},
	}
}

func (a Adapter) Detect(ctx context.Context, plan *runner.Planner) []*runner.Tool {
	tools := plan.Called(a)
	for _, manifest := range plan.Tree.Named("package.json") {
		dir := path.Dir(manifest)
		if plan.Scripted(a, dir) || plan.HasTestScript(dir) || plan.IsExample(dir) || !plan.Overlaps(dir) {
			continue
		}
		files := runner.Those(node.TestFiles(plan.Tree, dir), func(file string) bool {
			return strings.Contains(plan.Tree.Text(file), "node:test") && plan.Tree.Upward(path.Dir(file), "package.json") == manifest
		})
		if len(files) > 0 {
			tool := plan.NewTool(a, dir, manifest, node.Ecosystem.Stack)
			tool.Program, tool.Flags = locate(tool, script.Call{Program: []string{"node"}}), grammar.Parse(append([]string{"--test"}, tool.Locals(files)...))
			tools = append(tools, tool)
		}
	}
	for _, tool := range tools {
		printed, _ := runner.Command{Args: []string{"node", "--version"}, Dir: tool.Dir}.Run(ctx, plan.Tree, runner.ListLimit) // without it, Missing says why
		tool.PackageManager, tool.Version = plan.Tree.PackageManager(tool.Dir), strings.Trim(printed, "v\n")
	}
	return tools
}

// List follows Node's own search. It walks the disk, since compiled tests are seldom in git.
func (Adapter) List(_ context.Context, tool *runner.Tool, _ *runner.Planner) []runner.Member {
	if node.FindMeter(tool); tool.CoverageTool == "" && (tool.AtLeast("22.0.0") || tool.Flags.Has("--experimental-test-coverage")) {
		tool.CoverageTool, tool.NoCoverage = "v8", ""
	}
	extension := ".{js,cjs,mjs}"
	if tool.AtLeast("22.18.0") || tool.Flags.Has("--experimental-strip-types") || script.ProgramName(tool.Program[len(tool.Program)-1]) == "tsx" {
		extension = ".{js,cjs,mjs,ts,cts,mts}"
	}
	const usual = "**/{*[-._]test,test-*,test,test/**/*}"
	var globs []string
	for _, named := range tool.Flags.Values(runner.Paths) {
		if named = tool.FromRunner(named); !tool.Tree.IsFolder(named) {
			globs = append(globs, named)
		} else if globs = append(globs, path.Join(named, usual+extension)); path.Base(named) == "test" {
			globs = append(globs, path.Join(named, "**/*"+extension))
		}
	}
	if globs == nil {
		globs = []string{path.Join(tool.Dir, usual+extension)}
	}
	var files []string
	_ = fs.WalkDir(os.DirFS(tool.Tree.Root), tool.Dir, func(file string, entry fs.DirEntry, err error) error { // what cannot be read has no tests for Node either
		if err == nil && entry.IsDir() && file != tool.Dir && (entry.Name() == "node_modules" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && slices.ContainsFunc(globs, func(glob string) bool { return glob == file || doublestar.MatchUnvalidated(glob, file) }) {
			files = append(files, file)
		}
		return nil
	})
	return runner.MembersOf(files, "")
}

func (Adapter) Command(job *runner.Job, trial runner.Trial, out string) (call runner.Invocation) {
	chosen, tool := job.Selection(trial), *job.Tool
	tool.Flags = tool.Flags.Without(append(thresholdFlags, "--experimental-test-coverage")...)
	call.AddIf(!job.Everything(chosen), job.Locals(chosen.Files)...)
	if chosen.Tests != nil {
		call.Add("--test-name-pattern=" + namePattern(job, chosen.Tests))
	}
	call.AddIf(trial.Workers > 0 && job.AtLeast("20.10.0"), fmt.Sprint("--test-concurrency=", trial.Workers))
	call.AddIf(trial.Seed != 0 && job.Traits().Shuffles, "--test-randomize", fmt.Sprint("--test-random-seed=", trial.Seed))
	if out != "" {
		module := strings.TrimPrefix(filepath.ToSlash(call.ReportEvents(out, "reporter.cjs", reporter)), "/")
		call.Add("--test-reporter=file:///"+module, "--test-reporter-destination=stdout")
	}
	if trial.Coverage && job.CoverageTool == "v8" {
		call.Coverage = filepath.Join(out, "lcov.info")
		call.Add("--experimental-test-coverage", "--test-reporter=lcov", "--test-reporter-destination="+call.Coverage)
	}
	flags, paths := tool.Apart(call.Args...)
	call.Args, call.Last = slices.Concat(node.Metered(&call, job, trial), flags), paths
	return call
}

// namePattern also names what a test lies in, if that is itself a test: a subtest exists only once its parent runs.
// From Node 22 on a pattern sees the suites' names too.
func namePattern(job *runner.Job, tests []results.Attempt) string {
	return "^" + runner.AnyOf(runner.Distinct(tests, func(test results.Attempt) string {
		titles := test.Titles
		if len(titles) == 0 {
			titles = strings.Split(test.ID.Name, " > ")
		}
		text := job.Tree.Text(test.ID.File)
		if at := slices.IndexFunc(titles, func(title string) bool { return isTest(text, title) }); at >= 0 {
			titles = titles[:at+1]
		}
		if !job.AtLeast("22.0.0") {
			titles = titles[len(titles)-1:]
		}
		return regexp.QuoteMeta(strings.Join(titles, " "))
	})) + "$"
}

func isTest(source, title string) bool {
	return regexp.MustCompile(`\b(?:test|it)(?:\.\w+)?\(\s*["'` + "`" + `]` + regexp.QuoteMeta(strings.ToValidUTF8(title, "")) + `["'` + "`]").MatchString(source)
}

func (Adapter) Read(job *runner.Job, reading *runner.Reading) {
	passed := map[string]bool{}
	data, _ := os.ReadFile(filepath.Join(reading.Out, "passed.jsonl")) // it is there only if a file passed
	for line := range bytes.Lines(data) {
		var entry struct{ File string }
		if json.Unmarshal(line, &entry) == nil {
			passed[job.FromRunner(entry.File)] = true
		}
	}
	reading.Excuse = func(m runner.Member) string {
		if passed[m.File] {
			return "it ran to its end, and declares no test of its own"
		}
		return ""
	}
	reading.Thresholds = node.MeterThresholds(job, reading)
	for _, flag := range thresholdFlags {
		if minimum, err := strconv.ParseFloat(job.Flags.Value(flag), 64); err == nil && reading.Invocation.Coverage != "" {
			reading.Thresholds = append(reading.Thresholds, coverage.Threshold{Config: job.Config, Include: ".", Metric: flag[strings.LastIndex(flag, "-")+1:], Minimum: minimum})
		}
	}
}
