package playwright

import (
	_ "embed"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/node"
)

//go:embed hook.cjs
var hook string

func (Adapter) Lacks(job *runner.Job, how condition.How) string {
	switch {
	case how == condition.Watchdog:
		return "its own time limit names the test"
	case how.Kind() == condition.Clock:
		return "the clocks of the browser and of the application cannot be moved together"
	case how == condition.Reverse || how == condition.Twice:
		return "its tests have a browser context each, in workers that it orders itself"
	case how == condition.Hold || how.Kind() == condition.Parallel:
		return "its tests share one application, so only one run is made at a time"
	}
	return node.Lacks(how, true)
}

func (Adapter) Impose(job *runner.Job, trial runner.Trial, out string, call *runner.Invocation) {
	node.Preload(job, trial, out, call, hook)
}
