// Package mocha runs Mocha.
package mocha

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/runner/node"
	"github.com/testvet/testvet/internal/workspace"
)

var (
	//go:embed lister.cjs
	lister string
	//go:embed reporter.cjs
	reporter string
)

// Adapter is Mocha's.
type Adapter struct {
	loaded []string // the tool's files in Mocha's order, with those that only set things up
}

var spec = node.Spec{
	Program: "mocha", Module: "mocha",
	Grammar: runner.Grammar{
		Switches: []string{
			"--recursive", "--exit", "--bail", "--check-leaks", "--color", "--colors", "--parallel", "--sort", "--invert", "--watch", "--forbid-only", "--forbid-pending",
			"--full-trace", "--async-only", "--allow-uncaught", "--delay", "--diff", "--inline-diffs", "--fail-zero", "--enable-source-maps", "--throw-deprecation",
			"--trace-warnings", "--trace-deprecation", "--expose-gc", "--inspect-brk", "-A", "-C", "-S", "-c",
		},
		Aliases: map[string]string{
			"-g": "--grep", "-f": "--fgrep", "-i": "--invert", "-R": "--reporter", "-O": "--reporter-option", "--reporter-options": "--reporter-option",
			"-w": "--watch", "-b": "--bail", "-p": "--parallel", "-j": "--jobs", "-r": "--require", "--spec": runner.Paths, "--exclude": "--ignore",
		},
		Dropped: []string{"--watch", "--reporter", "--reporter-option", "--inspect-brk"},
	},
	Config: func(tree *workspace.Tree, dir string, _ bool) string {
		if manifest := tree.ManifestIn(dir); manifest.Fields["mocha"] != nil {
			return manifest.File
		}
		return tree.First(dir, ".mocharc.cjs", ".mocharc.js", ".mocharc.mjs", ".mocharc.yaml", ".mocharc.yml", ".mocharc.jsonc", ".mocharc.json")
	},
	Implied: func(manifest *workspace.Manifest) bool {
		return manifest.Needs("mocha") && manifest.Declares("cypress", "karma", "vitest", "jest") == ""
	},
}

func (Adapter) Name() runner.Name   { return "mocha" }
func (Adapter) Entry() runner.Entry { return spec.Entry() }

func (Adapter) Traits(string) runner.Traits {
	return runner.Traits{
		Isolation: runner.PerRun, ExactNames: true, KeepsOrder: true, NestedNames: true, StopsAtLoadError: true,
		Filters: []string{"--grep", "--fgrep"}, CauseMarkers: []string{"Exception during run", "ERROR:"},
	}
}

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	return spec.Detect(a, plan)
}

var declaresTest = lazy.Regexp(`(?m)(?:^|[\s;{(])[xf]?(?:describe|context|suite|it|test|specify)(?:\.\w+)?\s*[('"]|\bexports\b.*\bshould\b`)

func (Adapter) List(ctx context.Context, tool *runner.Tool, plan *runner.Planner) []runner.Member {
	if node.Covered(tool, plan) {
		return nil
	}
	node.FindMeter(tool)
	var files []string
	arguments := append(tool.With(), "--require", filepath.Join("{out}", "lister.cjs"))
	if !plan.AskWith(ctx, node.Unmetered(tool), map[string]string{"lister.cjs": lister}, &files, nil, arguments...) {
		return node.Guess(tool, plan)
	}
	for i, file := range files {
		files[i] = tool.FromRunner(file)
	}
	tool.Adapter = Adapter{files}
	tests := runner.Those(files, func(file string) bool { return declaresTest().MatchString(plan.Tree.Text(file)) })
	if len(tests) == 0 {
		tests = files
	}
	return runner.MembersOf(tests, "")
}

func (a Adapter) Command(job *runner.Job, trial runner.Trial, out string) (call runner.Invocation) {
	chosen, tool := job.Selection(trial), *job.Tool
	var last []string
	if !job.Everything(chosen) {
		files := a.withSetUp(job, chosen.Files)
		if job.ConfigMentions("spec") { // paths only add to the config's
			last = []string{"--ignore", "!{,./,**/}" + anyOf(job.Locals(files))}
		}
		call.Add(job.Locals(files)...)
	}
	if chosen.Tests != nil {
		tool.Flags = tool.Flags.Without("--fgrep", "--invert")
		call.Add("--grep=" + node.TitlePattern(chosen.Tests, " "))
	}
	call.AddIf(trial.Workers > 0 && job.Uses("--parallel"), fmt.Sprint("--jobs=", trial.Workers))
	call.AddIf(trial.NoRetries, "--retries=0")
	if out != "" {
		call.Add("--reporter=" + call.ReportEvents(out, "reporter.cjs", reporter))
	}
	call.Args = slices.Concat(node.Metered(&call, job, trial), tool.With(call.Args...), last)
	return call
}

// withSetUp adds the files that declare no test: their root hooks are for all the others.
func (a Adapter) withSetUp(job *runner.Job, files []string) []string {
	if a.loaded == nil {
		return files
	}
	wanted, tests := runner.SetOf(files), runner.SetOf(job.AllFiles())
	return runner.Those(a.loaded, func(file string) bool { return wanted[file] || !tests[file] })
}

var globSigns = lazy.Regexp(`[*?[(]`)

func anyOf(files []string) string {
	list := globSigns().ReplaceAllString(strings.Join(files, ","), "[$0]")
	if len(files) == 1 {
		return list
	}
	return "{" + list + "}"
}

func (Adapter) Read(job *runner.Job, reading *runner.Reading) {
	reading.Thresholds = node.MeterThresholds(job, reading)
	reading.Excuse = func(m runner.Member) string {
		if job.ConfigMentions("grep") {
			return "the filter in the config left it out"
		} else if !declaresCase().MatchString(job.Tree.Text(m.File)) {
			return "it declares no test"
		}
		return ""
	}
	if !reading.Unreported {
		return
	}
	// A file that does not load ends Mocha before any reporter starts.
	cause := results.ParseFailure(strings.TrimPrefix(runner.Cause(reading.Console, []string{"Exception during run: "}), "Exception during run: "), reading.Where)
	for _, file := range job.Files {
		if strings.Contains(filepath.ToSlash(cause.Text), "/"+file) {
			reading.Report.Attempts = []results.Attempt{{ID: testid.ID{File: file}, Status: results.Failed, Phase: results.Load, Failures: []results.Failure{cause}}}
			reading.Explained = true
			return
		}
	}
}

var declaresCase = lazy.Regexp(`(?m)^[^/*\n]*\bx?(?:it|test|specify)(?:\.\w+)?\s*[('"]`)
