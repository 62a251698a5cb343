package pytest

import (
	_ "embed"
	"slices"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
)

//go:embed testvet_probe.py
var probePlugin string

func (Adapter) Lacks(_ *runner.Job, how condition.How) string {
	switch {
	case how.Kind() == condition.Schedule:
		return "Python has no goroutines; late threads and timers change the order of its work"
	case how.Kind() == condition.Parallel || how == condition.Hold:
		return "it runs its files one after another"
	case how == condition.Watchdog:
		return "the plugin has no watchdog"
	case how == condition.File || how == condition.Map:
		return "Python has no such thing"
	}
	return ""
}

// Impose puts its plugin beside the one that reports, which is on the path already.
func (Adapter) Impose(job *runner.Job, trial runner.Trial, out string, call *runner.Invocation) {
	if condition.NeedPreload(trial.Conditions) || trial.Repeat > 1 {
		call.AddHelper(out, "testvet_probe.py", probePlugin)
		call.Args = slices.Insert(call.Args, len(job.Program), "-p", "testvet_probe")
		call.Env = append(call.Env, condition.Settings(job.Tree.Root, trial.Conditions, trial.Repeat))
	}
}
