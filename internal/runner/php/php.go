// Package php has what the PHP runners share: how they show in Composer scripts, where they are installed, and coverage.
package php

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/internal/workspace/script"
)

// Ecosystem is that of composer.json.
var Ecosystem = &runner.Ecosystem{Manifest: "composer.json", Stack: "php", TestFiles: func(tree *workspace.Tree, dir string) []string {
	return runner.Those(tree.Under(dir), func(file string) bool {
		return workspace.NameFits(file, "*Test.php", "*Cest.php") && !workspace.IsSample(file)
	})
}}

// Entry is that of a runner. starts returns how many of a command's words name it, or 0 if it is another's.
func Entry(program string, grammar runner.Grammar, starts func(tree *workspace.Tree, dir, name string, arguments []string) int) runner.Entry {
	return runner.Entry{
		Ecosystem: Ecosystem, Program: program, Grammar: grammar, Locate: locate,
		Match: func(tree *workspace.Tree, dir string, words []string) script.Match {
			length := starts(tree, dir, script.ProgramName(words[0]), words[1:])
			return script.Match{Length: length, Wrapped: length > 1}
		},
	}
}

// Starts knows a program by its name, and Laravel's `artisan COMMAND` if a command is given.
func Starts(name string, arguments []string, program, command string) int {
	switch {
	case name == program:
		return 1
	case name == "artisan" && len(arguments) > 0 && arguments[0] == command:
		return 2
	}
	return 0
}

// Needs reports whether the package around a folder requires another.
func Needs(tree *workspace.Tree, dir, name string) bool {
	return tree.Composer(tree.Upward(dir, "composer.json")).Needs(name)
}

// Bare returns a tool that no script starts.
func Bare(adapter runner.Adapter, plan *runner.Planner, dir, config string, program ...string) *runner.Tool {
	tool := plan.NewTool(adapter, dir, config, Ecosystem.Stack)
	tool.Rank = runner.Gathering + runner.Depth(dir) // a root config gathers its packages' suites
	tool.Program = locate(tool, script.Call{Program: program})
	return tool
}

// locate prefers Composer's copy of a runner to the system's.
func locate(tool *runner.Tool, call script.Call) []string {
	tree, words := tool.Tree, slices.Clone(call.Program)
	manifest := tree.Upward(tool.Dir, "composer.json")
	if manifest != "" {
		tool.PackageManager = "composer"
	}
	own := cmp.Or(tree.Upward(tool.Dir, "vendor/bin/"+words[0]), tree.First(tool.Dir, words[0]))
	isFile := own != "" && tree.IsFile(own)
	switch {
	case isFile:
		words[0] = tool.Local(own)
	case manifest != "" && tree.Upward(tool.Dir, "vendor/autoload.php") == "":
		tool.Missing = "the Composer packages are not installed; run `composer install` in " + runner.FolderName(path.Dir(manifest))
	case runner.MissingProgram(words[0]) != "":
		tool.Missing = words[0] + " is in neither vendor/bin nor the PATH; add it with `composer require --dev`"
	}
	tool.Missing = cmp.Or(tool.Missing, runner.MissingProgram("php"))
	if isFile && len(call.Launcher) == 0 {
		return append([]string{"php"}, words...)
	}
	return slices.Concat(call.Launcher, words)
}

var versionNumber = lazy.Regexp(`\d+\.\d+\.\d+`)

// Probe asks for the runner's version and for a coverage driver.
func Probe(ctx context.Context, tool *runner.Tool, hasSources bool) {
	if tool.Missing != "" {
		return
	}
	printed, _ := tool.Command(nil, "--version").Run(ctx, tool.Tree, runner.ListLimit)
	if tool.Version = versionNumber().FindString(printed); tool.Wrapped { // the wrapper tells its own
		tool.Version = tool.Tree.ComposerVersion(tool.Dir, "phpunit/phpunit")
	}
	modules, _ := runner.Command{Args: []string{"php", "-m"}, Dir: tool.Dir}.Run(ctx, tool.Tree, runner.ListLimit)
	switch loaded := strings.Fields(strings.ToLower(modules)); {
	case !hasSources:
		tool.NoCoverage = "name the source folders for coverage in " + tool.Config
	case slices.Contains(loaded, "pcov"):
		tool.CoverageTool = "pcov"
	case slices.Contains(loaded, "xdebug"):
		tool.CoverageTool = "xdebug"
	default:
		tool.NoCoverage = "install the PCOV extension"
	}
}

// Measure asks for a Clover report with a flag, if the trial wants coverage.
func Measure(call *runner.Invocation, job *runner.Job, trial runner.Trial, out, flag string) {
	if trial.Coverage && job.CoverageTool != "" {
		call.Coverage = filepath.Join(out, "clover.xml")
		call.Add(flag + "=" + call.Coverage)
		if job.CoverageTool == "xdebug" {
			call.Env = append(call.Env, "XDEBUG_MODE=coverage")
		}
	}
}

var namespace = lazy.Regexp(`(?m)^(?:<\?php.*?)?\s*namespace\s+([^\s;{]+)`)

// ClassOf returns the full name of the class that a file is named after.
func ClassOf(tree *workspace.Tree, file string) string {
	class := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if match := namespace().FindStringSubmatch(tree.Text(file)); match != nil {
		return match[1] + `\` + class
	}
	return class
}

var (
	abstract = lazy.Regexp(`(?m)^(?:<\?php)?\s*(?:abstract\s+class|trait|interface)\s+\w+`)
	concrete = lazy.Regexp(`(?m)^(?:<\?php)?\s*(?:(?:final|readonly)\s+)*class\s+\w+`)
)

// IsBase reports whether a file has only what tests inherit from.
func IsBase(tree *workspace.Tree, file string) bool {
	text := tree.Text(file)
	return abstract().MatchString(text) && !concrete().MatchString(text)
}

// Fatal is how PHP and PHPUnit begin to tell why they ended.
var Fatal = []string{"PHP Parse error", "PHP Fatal error", "Parse error:", "Fatal error:", "An error occurred inside PHPUnit"}

// ExplainCrash gives a fatal error to the file that did not load, or to the test in which the process ended.
func ExplainCrash(reading *runner.Reading) {
	if !reading.Unreported || !slices.ContainsFunc(Fatal, func(marker string) bool { return strings.Contains(reading.Console, marker) }) {
		return
	}
	cause, report := results.ParseFailure(runner.Cause(reading.Console, Fatal), reading.Where), reading.Report
	if last := len(report.Attempts) - 1; last >= 0 && report.Attempts[last].Unfinished {
		report.Attempts[last].Failures, reading.Explained = []results.Failure{cause}, true
	} else if last < 0 && len(cause.Stack) > 0 {
		report.Attempts = []results.Attempt{{ID: testid.ID{File: cause.Stack[0].File}, Status: results.Failed, Phase: results.Load, Failures: []results.Failure{cause}}}
		reading.Explained = true
	}
}
