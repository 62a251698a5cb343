package gotest

import (
	"fmt"
	"slices"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/workspace"
)

func (a Adapter) Lacks(job *runner.Job, how condition.How) string {
	switch {
	case how == condition.Watchdog:
		return "its own alarm names the test"
	case how == condition.Work:
		return "Go's background work is its goroutines"
	case how.Kind() == condition.Parallel && a.arguments(job).serial:
		return "it runs its packages one after another"
	case how == condition.Twice || how.Kind() == condition.Order && how != condition.Reverse || !condition.NeedPreload([]condition.Condition{{How: how}}):
	case job.Version != "" && !workspace.AtLeast(job.Version, "1.22.0"):
		return "that needs Go 1.22 or later"
	case how == condition.Map && job.Version != "" && !workspace.AtLeast(job.Version, "1.24.0"):
		return "that needs Go 1.24 or later"
	case !a.arguments(job).understood:
		return "testvet cannot build the tests ahead with these arguments"
	}
	return ""
}

func (a Adapter) Impose(job *runner.Job, trial runner.Trial, _ string, call *runner.Invocation) {
	if at := slices.Index(call.Args, "-count=1"); at >= 0 { // it is `go test`, not a binary that was built ahead
		call.Args[at] = fmt.Sprint("-count=", max(1, trial.Repeat))
		if condition.Has(trial.Conditions, condition.Race) {
			call.Args = slices.Insert(call.Args, at, "-race")
		}
	}
	if condition.NeedPreload(trial.Conditions) {
		call.Env = append(call.Env, condition.Settings(job.Tree.Root, trial.Conditions, 1))
	}
}
