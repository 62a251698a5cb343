// Package pest runs Pest.
package pest

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/php"
	"github.com/testvet/testvet/internal/runner/phpunit"
	"github.com/testvet/testvet/internal/workspace"
)

// Adapter is Pest's.
type Adapter struct{ phpunit.Adapter }

const module = "pestphp/pest"

func (Adapter) Name() runner.Name { return "pest" }

func (Adapter) Entry() runner.Entry {
	return php.Entry("pest", phpunit.Grammar, func(tree *workspace.Tree, dir, name string, arguments []string) int {
		checksOnly := slices.Contains(arguments, "--type-coverage") || slices.Contains(arguments, "--mutate")
		if checksOnly || name == "artisan" && !php.Needs(tree, dir, module) {
			return 0
		}
		return php.Starts(name, arguments, "pest", "test")
	})
}

func (a Adapter) Traits(version string) runner.Traits {
	traits := a.Adapter.Traits(version)
	traits.ExactNames, traits.KeepsOrder = false, false // it reports descriptions, which --filter does not see
	traits.ChangeFlags = []string{"--dirty"}
	return traits
}

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	return phpunit.Detect(a, plan, "pest", module)
}

func (Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	call, chosen := phpunit.Common(job, trial, out), job.Selection(trial)
	script, _ := job.Script() // a script says for itself whether its tests may run side by side
	parallel := !chosen.Narrowed && phpunit.InParallel(job, trial) && (script == "" || trial.Workers > 1)
	call.Add("--ci") // only the newest versions take that for "write no snapshots"
	call.Snapshots = job.Tree.Abs(path.Join(job.Dir, "tests/.pest"))
	call.AddIf(parallel, "--parallel")
	call.AddIf(parallel && trial.Workers > 1, fmt.Sprint("--processes=", trial.Workers))
	call.Add(phpunit.Select(job, chosen, true)...)
	call.Args = slices.Concat(job.Program, phpunit.Arguments(job, call.Args))
	return call
}
