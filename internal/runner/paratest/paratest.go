// Package paratest runs ParaTest, and PHPUnit in its place where that is safer.
package paratest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/php"
	"github.com/testvet/testvet/internal/runner/phpunit"
	"github.com/testvet/testvet/internal/workspace"
)

// Adapter is ParaTest's.
type Adapter struct{ phpunit.Adapter }

func (Adapter) Name() runner.Name { return "paratest" }

func (Adapter) Entry() runner.Entry {
	grammar := phpunit.Grammar
	grammar.Aliases = maps.Clone(grammar.Aliases)
	grammar.Aliases["-p"] = "--processes"
	return php.Entry("paratest", grammar, func(_ *workspace.Tree, _, name string, arguments []string) int {
		return php.Starts(name, arguments, "paratest", "")
	})
}

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	return phpunit.Detect(a, plan, "phpunit", "brianium/paratest")
}

func (a Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	chosen := job.Selection(trial)
	script, _ := job.Script()
	isWhole := job.WholeGroups(chosen) != nil || job.Everything(chosen) // ParaTest 6 cannot filter
	if !isWhole || !phpunit.InParallel(job, trial) && (script == "" || trial.Workers == 1) {
		tool, alone := *job.Tool, *job
		tool.Program = renamed(job.Program, "paratest", "phpunit")
		tool.Flags = tool.Flags.Without("--processes", "--runner", "--functional", "--max-batch-size", "--passthru-php")
		alone.Tool = &tool
		return a.Adapter.Command(&alone, trial, out)
	}
	call := phpunit.Common(job, trial, out)
	call.AddIf(trial.Workers > 1, fmt.Sprint("--processes=", trial.Workers))
	call.Add(phpunit.Select(job, chosen, false)...)
	call.Args = slices.Concat(renamed(job.Program, "phpunit", "paratest"), phpunit.Arguments(job, call.Args))
	return call
}

func renamed(program []string, from, to string) []string {
	last := len(program) - 1
	if folder, found := strings.CutSuffix(program[last], from); found {
		return append(slices.Clone(program[:last]), folder+to)
	}
	return program
}
